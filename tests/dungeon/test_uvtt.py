import json

import numpy as np
import pytest
import shapely

import geomove as gm
from geomove.dungeon import Door, from_uvtt
from tests.damage import damaged_text


def points(*pairs):
    return [{"x": x, "y": y} for x, y in pairs]


def uvtt(walls=(), doors=(), size=(3, 2), origin=(0, 0), closed=True):
    resolution = {"map_origin": points(origin)[0], "map_size": points(size)[0]}
    portals = [{"bounds": points(*door), "closed": closed} for door in doors]
    lines = [points(*wall) for wall in walls]
    return json.dumps({"resolution": resolution, "line_of_sight": lines, "portals": portals})


@pytest.fixture
def read(tmp_path):
    def read(text, **options):
        (tmp_path / "map.uvtt").write_text(text)
        return from_uvtt(tmp_path / "map.uvtt", **options)

    return read


def parted(lines, width, height):
    """The edges between the centres that `lines` part, by Shapely."""
    squares = [(column, row) for column in range(width) for row in range(height)]
    edges = [(a, (a[0] + 1, a[1])) for a in squares if a[0] + 1 < width]
    edges += [(a, (a[0], a[1] + 1)) for a in squares if a[1] + 1 < height]
    links = shapely.linestrings(np.array(edges) + np.array((0.5 + 1e-6, 0.5 + 1.7e-6)))
    crossed = shapely.intersects(shapely.MultiLineString(lines), links)
    return {edge for edge, cut in zip(edges, crossed, strict=True) if cut}


def test_squares_are_counted_from_the_maps_origin(read):
    dungeon = read(uvtt([[(11, 20), (11, 21)]], origin=(10, 20)))
    assert (dungeon.map, dungeon.walls) == ("...\n...", (((0, 0), (1, 0)),))


@pytest.mark.parametrize(
    ("wall", "floor"),
    [
        ([(1.5, 0), (1.5, 3)], ".## .## .##"),
        ([(0, 0), (3, 3)], ".## ..# ..."),
        ([(0, 3), (3, 0)], "..# .## ###"),
    ],
)
def test_a_wall_through_the_centres_leaves_no_gap(read, wall, floor):
    assert read(uvtt([wall], size=(3, 3)), inside=(0, 1)).map.split() == floor.split()


def test_a_door_beats_a_wall_and_inside_passes_through_it(read):
    #  . . | .      the lower half of the wall is a door
    #  . . D .
    wall, door = [(2, 0), (2, 2)], [(2, 1), (2, 2)]
    dungeon = read(uvtt([wall], [door]), inside=(0, 0))
    assert (dungeon.walls, dungeon.doors) == ((((1, 0), (2, 0)),), (Door([(1, 1), (2, 1)]),))
    assert dungeon.map == "...\n..."
    assert read(uvtt([wall]), inside=(0, 0)).map == "..#\n..#"
    assert read(uvtt([wall], [door], closed=False), open_portals="doors").doors[0].open


@pytest.mark.parametrize(
    ("door", "edges"),
    [
        ([(1.1, 0.1), (1.1, 0.4)], [((0, 0), (1, 0))]),
        ([(2.6, 1), (2.9, 1)], [((2, 0), (2, 1))]),
        ([(0, 0), (1, 0)], []),
        ([(3, 0.1), (3, 0.4)], []),
        ([(7, 0), (7, 1)], []),
    ],
)
def test_a_door_that_parts_no_centres_takes_the_nearest_edge_if_that_is_on_the_map(
    read, door, edges
):
    assert [hung.between for hung in read(uvtt(doors=[door])).doors] == edges


@pytest.mark.parametrize("seed", range(10))
def test_random_walls_agree_with_shapely(read, seed):
    lines = (np.random.default_rng(seed).integers(-4, 24, (3, 4, 2)) / 2).tolist()
    assert set(read(uvtt(lines, size=(9, 7))).walls) == parted(lines, 9, 7) != set()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("{}", "no Universal VTT map"),
        (uvtt(size=(2049, 1)), "limit of 2,048 × 2,048"),
        (uvtt(size=(0, 1)), "'map_size'"),
        (uvtt([[(0, 0), (1, float("nan"))]]), "'line_of_sight'"),
        (uvtt([[(0, 0)] * 200_001]), "limit of 200,000 points"),
        (uvtt([[(x, 0), (x, 2048)] for x in range(500)], size=(500, 2048)), "1,000,000 edges"),
    ],
    ids=range(6),
)
def test_a_map_that_cannot_be_read_says_why(read, text, message):
    with pytest.raises(gm.ScenarioError, match=f"map.uvtt: .*{message}"):
        read(text)


def test_inside_must_be_on_the_map(read):
    with pytest.raises(gm.BadArgument, match="3 × 2"):
        read(uvtt(), inside=(-1, 0))


def test_a_damaged_map_gives_a_dungeon_or_an_error_of_ours(read):
    sample, outcomes = uvtt([[(2, 0), (2, 2), (0, 1)]], [[(2, 1), (2, 2)]]), set()
    for seed in range(300):
        try:
            outcomes.add(type(read(damaged_text(sample, seed))))
        except gm.GeomoveError as error:
            outcomes.add(type(error))
    assert outcomes == {gm.Dungeon, gm.ScenarioError}


@pytest.mark.parametrize(
    ("file", "size", "doors", "opened"),
    [
        ("the-litch-and-his-tomb", (48, 27), 5, 0),
        ("headmasters-quarters", (10, 10), 6, 0),
        ("red-tower-base", (10, 12), 4, 0),
        ("sampleMap", (10, 10), 2, 1),
    ],
)
def test_published_maps_agree_with_shapely(public_maps, file, size, doors, opened):
    path = public_maps / f"dungeons/uvtt/{file}.dd2vtt"
    data, dungeon = json.loads(path.read_text()), from_uvtt(path)
    origin = data["resolution"]["map_origin"]

    def shifted(line):
        return [(point["x"] - origin["x"], point["y"] - origin["y"]) for point in line]

    hung = {door.between for door in dungeon.doors}
    by_door = [parted([shifted(door["bounds"])], *size) for door in data["portals"]]
    if file == "sampleMap":  # its open door is too short to part any centres
        by_door[1] = {((4, 7), (5, 7))}
    assert (dungeon.size, len(dungeon.squares)) == (size, size[0] * size[1])
    assert set(dungeon.walls) == parted(list(map(shifted, data["line_of_sight"])), *size) - hung
    assert (sum(map(bool, by_door)), set().union(*by_door)) == (doors, hung)
    assert sum(door.open for door in dungeon.doors) == opened


def room_with_a_window_and_a_pillar():
    room = [(7, 4.1), (7, 2), (2, 2), (2, 7), (7, 7), (7, 4.9)]
    pillar = [(4.1, 4.6), (4.1, 4.9), (4.9, 4.9), (4.9, 4.1), (4.1, 4.1), (4.1, 4.4)]
    drawn = json.loads(uvtt([room], [[(7, 4.1), (7, 4.9)]], size=(9, 9), closed=False))
    return json.dumps(drawn | {"objects_line_of_sight": [points(*pillar)]})


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("open_portals", "objects", "squares", "doors"),
    [("doors", False, 81, 1), ("windows", False, 25, 0), ("windows", True, 24, 0)],
)
def test_windows_and_pillars_can_be_walls(read, open_portals, objects, squares, doors):
    text = room_with_a_window_and_a_pillar()
    dungeon = read(text, inside=(3, 3), open_portals=open_portals, objects=objects)
    assert (len(dungeon.squares), len(dungeon.doors)) == (squares, doors)


def test_windows_and_pillars_are_warned_of_only_where_they_matter(read, recwarn):
    text = room_with_a_window_and_a_pillar()
    assert len(read(text, inside=(3, 3)).squares) == 81
    assert ["open_portals=" in str(w.message) for w in recwarn] == [True, False]
    assert "objects=True" in str(recwarn[1].message)
    read(text, inside=(0, 0), open_portals="windows")  # the pillar is out of reach
    read(uvtt(doors=[[(1, 0), (1, 1)]]))
    assert len(recwarn) == 2


def test_objects_that_are_only_warned_of_are_read_only_in_part(read):
    pillar = points((0.2, 0.2), (0.8, 0.2), (0.8, 0.8), (0.2, 0.8)) * 6_000
    text = json.dumps(json.loads(uvtt()) | {"objects_line_of_sight": [[*pillar, "no point"]]})

    with pytest.warns(gm.GeomoveWarning, match="walk through its objects"):
        assert not read(text).walls
    with pytest.raises(gm.ScenarioError, match="Give each point"):
        read(text, objects=True)
