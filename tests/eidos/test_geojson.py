import json
from collections import Counter

import pytest

import geomove as gm
from tests.eidos.maps import pairs

pytestmark = pytest.mark.filterwarnings("ignore::geomove.GeomoveWarning")


def square(x, y=0, size=1):
    return [[x, y], [x + size, y], [x + size, y + size], [x, y + size], [x, y]]


def feature(name, *rings, kind="Polygon", **properties):
    geometry = {"type": kind, "coordinates": list(rings)}
    return {"type": "Feature", "properties": {"NAME": name, **properties}, "geometry": geometry}


@pytest.fixture
def read(tmp_path):
    def read(*features, **options):
        path = tmp_path / "map.geojson"
        path.write_text(json.dumps({"type": "FeatureCollection", "features": features}))
        return gm.eidos.from_geojson(path, **options)

    return read


def gal_pairs(path):
    lines = [line.split() for line in path.read_text().splitlines()[1:]]
    rows = zip(lines[::2], lines[1::2], strict=False)
    return {"-".join(sorted((head[0], other))) for head, others in rows for other in others}


@pytest.mark.parametrize("gap", [0, 1e-9, 1e-6, 1e-4, 1e-3])
@pytest.mark.parametrize(
    ("file", "gal", "name", "lines", "corners", "apart"),
    [
        ("columbus", "columbus", "POLYID", 100, 18, 0),
        ("us48", "states48", "gal_id", 105, 2, 0),
        ("mexico", "mexico", "gal_id", 65, 4, 1),
    ],
)
def test_real_maps_give_their_published_pairs(
    public_maps, file, gal, name, lines, corners, apart, gap
):
    world = gm.eidos.from_geojson(public_maps / "regions" / f"{file}.geojson", name, gap=gap)
    published = gal_pairs(public_maps / "regions" / f"{gal}.gal")
    touching = pairs(world.with_rules(corners=True))
    assert (len(pairs(world)), len(touching - pairs(world))) == (lines, corners)
    assert touching <= published
    assert len(published - touching) == apart


@pytest.mark.parametrize("gap", [0, 1e-6, 1e-3])
def test_an_azgaar_export_gives_its_own_neighbours(public_maps, gap):
    path = public_maps / "regions" / "azgaar_cells.geojson"
    world = gm.eidos.from_geojson(path, "id", "type", {"ocean": "sea", "island": "land"}, gap=gap)
    cells = [cell["properties"] for cell in json.loads(path.read_text())["features"]]
    listed = {"-".join(sorted((str(c["id"]), str(n)))) for c in cells for n in c["neighbors"]}
    assert Counter(eido.terrain for eido in world.eidos) == {"land": 511, "sea": 366}
    assert (len(pairs(world)), len(pairs(world.with_rules(corners=True)))) == (2536, 2573)
    assert pairs(world) <= listed


def test_properties_are_read_in_any_case_and_names_as_text(read):
    world = read(
        feature(1.0, square(0), kind_="Ocean", site="wreck"),
        feature(2**60 + 1, square(1), kind_=None, site=""),
        name="name", terrain="KIND_", terrains={"ocean": "sea"}, place="site",
    )  # fmt: skip
    assert [(e.name, e.terrain, e.place) for e in world.eidos] == [
        ("1", "sea", "wreck"),
        ("1152921504606846977", "land", None),
    ]


def test_parts_holes_and_heights_are_read(read):
    high = [[x, y, 40] for x, y in square(10)]
    world = read(feature("A", [square(0, 0, 5), square(1, 1)], [high], kind="MultiPolygon"))
    assert world.shape("A").area == 25 - 1 + 1


def test_y_down_puts_north_at_the_top_of_the_picture(read):
    world = read(feature("Top", square(0, 0)), feature("Low", square(0, 1)), y_down=True)
    assert world.position("Top")[1] > world.position("Low")[1]


def test_every_faulty_feature_is_named(read):
    with pytest.raises(gm.ScenarioError) as caught:
        read(
            feature("Well", 1, 2, kind="Point"),
            feature(None, square(0)),
            feature("Void") | {"geometry": None},
            feature("Torn", [[0, 0], [1, "x"], [1, 1]]),
        )
    assert "map.geojson" in str(caught.value)
    assert [str(fault).split(". ")[0] for fault in caught.value.faults] == [
        "feature 1 ('Well'): has no polygon (its geometry is 'Point')",
        "feature 2: 'NAME' is missing",
        "feature 3 ('Void'): has no polygon",
        "feature 4 ('Torn'): 'coordinates' are not a polygon's",
    ]


@pytest.mark.parametrize(
    ("second", "options", "message"),
    [
        ("A", {}, "'A': 'name' is used twice"),
        ("B", {"name": "NAMES"}, "'NAMES' is not a property.*Did you mean 'NAME'"),
        ("B", {"links": [("A", "Z")]}, "'links' names 'Z'"),
        ("B", {"terrains": {"ocean": "sea"}}, "Name it with terrain="),
        ("B", {"gapp": 1}, "Did you mean 'gap'"),
    ],
)
def test_a_mistake_is_named(read, second, options, message):
    with pytest.raises(gm.GeomoveError, match=message):
        read(feature("A", square(0)), feature(second, square(1)), **options)


def test_the_limit_on_eidos_is_named(read):
    with pytest.raises(gm.ScenarioError, match="limit of 100,000"):
        read(*[{}] * 100_001)
