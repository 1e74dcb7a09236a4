"""Small maps for the tests to show their positions with."""

import numpy as np
import shapely

import geomove as gm


def box(name, left, bottom, right, top, **fields):
    return gm.Eido(name, [(left, bottom), (right, bottom), (right, top), (left, top)], **fields)


def grid(text, *beings, fields=None, **rules):
    """A square Eido, 10 wide, for each letter. Capitals are land, and small letters sea."""
    rows = [line.split() for line in text.strip().splitlines()][::-1]
    eidos = [
        box(name, 10 * x, 10 * y, 10 * x + 10, 10 * y + 10,
            **{"terrain": "land" if name.isupper() else "sea"} | (fields or {}).get(name, {}))
        for y, row in enumerate(rows)
        for x, name in enumerate(row)
        if name != "."
    ]  # fmt: skip
    return gm.World(sorted(eidos, key=lambda eido: eido.name), beings, rules=rules)


def pairs(world):
    """Each adjacent pair, as "A-B"."""
    return {"-".join(sorted(pair)) for pair in world.to_networkx().edges}


def voronoi(count, seed):
    frame = shapely.box(0, 0, 1000, 1000)
    sites = shapely.multipoints(np.random.default_rng(seed).uniform(0, 1000, (count, 2)))
    cells = shapely.get_parts(shapely.voronoi_polygons(sites, extend_to=frame))
    return shapely.intersection(cells, frame)


def from_shapes(shapes, **rules):
    eidos = [gm.Eido(str(index), shape.exterior.coords[:-1]) for index, shape in enumerate(shapes)]
    return gm.World(eidos, rules=rules)


def random_world(seed):
    rng = np.random.default_rng(seed)
    eidos = [
        gm.Eido(
            f"É{index}",
            cell.exterior.coords,
            terrain=str(rng.choice(["land", "sea", "marsh"])),
            place="cave" if rng.random() < 0.2 else None,
        )
        for index, cell in enumerate(voronoi(25, seed))
    ]
    costs = {"land": 1, "sea": 2.5, "marsh": 0.5}
    del costs[str(rng.choice([terrain for terrain in costs if terrain != eidos[0].terrain]))]
    beings = [
        gm.Being("Ana", "É0", costs=costs, bonus=int(rng.integers(-1, 3))),
        gm.Being("Gull", "É1", "animal", "air", str(rng.choice(["neutral", "hostile"]))),
        gm.Being("Bat", "É2", "npc", "air", active=bool(rng.integers(2))),
    ]
    rules = {
        "gap": rng.uniform(0, 2),
        "corners": bool(rng.integers(2)),
        "wander_rest": str(rng.choice(["stay", "reroll"])),
        "directions": rng.permutation(["north", "east", "south", "west"]).tolist(),
    }
    world = gm.World(eidos, beings, links=[("É3", "É20")], cuts=[("É4", "É5")], rules=rules)
    return world.replace("É3", wander={"north": ["É20"]})


def story(events):
    return [" ".join(filter(None, (e.kind, e.eido, e.being))) for e in events]
