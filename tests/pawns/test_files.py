"""Boards and records in files and graphs, sound and damaged."""

import json
import pickle
import random

import networkx as nx
import numpy as np
import pytest

import geomove as gm
from geomove import Board, Pawn
from tests.damage import damaged_data, outcome

ANN = {"name": "Ann", "player": "red", "at": [0, 0], "attributes": [3]}
GRID = {"game": "pawns", "grid": "..D.\n.#.S", "pawn": [ANN]}
GRAPH = {"game": "pawns", "square": [{"name": "Inn"}, {"name": "Mill"}], "links": [["Inn", "Mill"]]}


def played(board, seed):
    rng, record = np.random.default_rng(seed), gm.Record(board)
    for _ in range(6):
        for name in record.now:
            reach = list(record.now.reach(name))
            plan = record.now.route(name, reach[rng.integers(len(reach))])
            if plan:
                spend = {"use": plan.use, "cards": plan.cards, "seed": rng}
                record = record.play("move", name, plan.path, **spend, force=True)
        record = record.play("deal", record.now.turn, [int(rng.integers(4))]).play("end_turn")
    return record


@pytest.mark.parametrize("seed", range(16))
@pytest.mark.parametrize("suffix", ["toml", "json"])
def test_boards_and_records_come_back_as_saved(random_board, tmp_path, seed, suffix):
    record, path = played(random_board(seed), seed), tmp_path / f"game.{suffix}"
    gm.save(record, path)
    assert gm.load_record(path) == record

    for board in record.states[::5]:
        gm.save(board, path)
        assert gm.load(path) == board == pickle.loads(pickle.dumps(board))
        assert hash(gm.load(path)) == hash(board)


def test_a_record_keeps_its_dice_and_refuses_a_doctored_one():
    board = Board("." * 8, [Pawn("Ann", "red", (0, 0), ["2d6"])])
    data = gm.Record(board).play("move", "Ann", [(1, 0), (2, 0)], ["2d6"], seed=1).to_dict()
    [play] = data["play"]
    assert "seed" not in play
    assert 2 <= play["rolls"][0] <= 12

    play.update(rolls=[2], path=[[1, 0], [2, 0], [3, 0]])
    with pytest.raises(gm.ScenarioError, match=r"play 1.*too-far"):
        gm.from_dict(data)
    assert gm.from_dict(data | {"play": [play | {"forced": True}]})["Ann"].at == (3, 0)


def test_force_pays_what_there_is_but_cannot_overfill_a_square():
    pawns = [Pawn("Ann", "red", (0, 0), [1], spent=[1]), Pawn("Bo", "blue", (2, 0))]
    record = gm.Record(Board("...", pawns))

    forced = record.play("move", "Ann", [(1, 0)], use=[1, 4], cards=[2], force=True)
    assert forced.now == record.now.replace("Ann", at=(1, 0))
    with pytest.raises(gm.BadArgument, match="even by force"):
        record.play("move", "Ann", [(1, 0), (2, 0)], use=[1], force=True)


def test_results_are_plain_data_and_can_be_pickled():
    board = gm.example("crossroads")
    plan = board.route("Pedlar", "Keep")
    for result in (plan, plan.verdict, board.reach("Pedlar"), board.report()):
        assert json.loads(json.dumps(result.to_dict())) == result.to_dict()
        assert pickle.loads(pickle.dumps(result)) == result
        assert len(repr(result)) < 120


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (GRID | {"pawn": [ANN | {"attributes": ["fly"]}]}, "pawn 'Ann'.*'fly' is no attribute"),
        (GRID | {"pawn": [ANN | {"at": [1, 1]}]}, r"names \(1, 1\).*'#' there"),
        (GRID | {"pawn": [ANN | {"spent": [3, 3]}]}, "'spent' has a counter too many, on 3"),
        (GRID | {"pawn": [ANN, ANN | {"name": "Bo"}]}, r"'Ann' and 'Bo' on the normal square \(0"),
        (GRID | {"pawn": [ANN, ANN | {"at": [1, 0]}]}, "'name' is used twice"),
        (GRID | {"pawn": [ANN, ANN | {"name": "B", "player": "Red", "at": [1, 0]}]}, "one way"),
        (GRID | {"players": ["Red"]}, "Did you mean 'Red'"),
        (GRID | {"turn": "blue"}, "'turn' names 'blue'"),
        (GRID | {"hands": {"rde": [1]}}, "'hands' names 'rde'"),
        (GRID | {"hand": {}}, "Did you mean 'hands'"),
        (GRID | {"blocks": {"A": [[0, 0]], "B": [[0, 0]]}}, "in both 'A' and 'B'"),
        (GRID | {"modifiers": [{"at": [9, 9], "steps": 1}]}, r"'modifiers' names \(9, 9\)"),
        (GRID | {"grid": "..x"}, "'x' at column 2, row 0"),
        (GRID | {"grid": "." * 2049}, "limit of 2,048"),
        (GRID | {"links": []}, "a grid or a graph"),
        (GRID | {"diagonal": True, "rules": {"diagonal": False}}, "disagrees"),
        (GRAPH | {"links": [["Inn", "Mil"]]}, "Did you mean 'Mill'"),
        (GRAPH | {"links": [["Inn", "Inn"]]}, "to itself"),
        (GRAPH | {"square": [{"name": "Inn", "kind": "triple"}, {"name": "Mill"}]}, "'triple'"),
        ({"game": "pawns"}, "'grid' is missing"),
    ],
)
def test_a_fault_is_named_once(data, message):
    with pytest.raises(gm.ScenarioError, match=message) as caught:
        gm.from_dict(data)
    assert len(caught.value.faults) == 1


def test_all_faults_come_at_once():
    pawns = [ANN | {"at": [7, 7]}, ANN | {"name": "Bo", "modifier": "x"}]
    with pytest.raises(gm.ScenarioError) as caught:
        gm.from_dict(GRID | {"pawn": pawns, "blocks": {"A": [[1, 1]]}, "rules": {"diagonl": True}})
    assert {f.field for f in caught.value.faults} == {"at", "modifier", "blocks", "diagonl"}


def test_other_ways_to_write_the_same_board():
    loose = {"grid": "\n    ..D.\n    . .S\n", "diagonal": True}
    loose["pawn"] = [ANN | {"at": [0.0, 0], "attributes": ["3"]}]
    assert gm.from_dict(GRID | loose) == gm.from_dict(GRID).with_rules(diagonal=True)

    inside = [
        {"name": "Inn", "block": "A", "modifier": 1},
        {"name": "Mill", "links": [["Mill", "Inn"]]},
    ]
    outside = {"blocks": {"A": ["Inn"]}, "modifiers": [{"at": "Inn", "steps": 1}]}
    assert gm.from_dict({"game": "pawns", "square": inside}) == gm.from_dict(GRAPH | outside)


@pytest.mark.parametrize("name", ["courtyard", "crossroads"])
def test_damage_gives_a_state_or_a_geomove_error(name):
    sound, rng = played(gm.example(name), 0).to_dict(), random.Random(0)
    sound["play"] = sound["play"][:3]

    outcomes = {outcome(lambda: gm.from_dict(damaged_data(sound, rng))) for _ in range(300)}

    assert outcomes == {"read", "refused"}


@pytest.mark.parametrize("seed", range(8))
def test_a_board_plays_the_same_after_networkx(random_board, seed):
    board = random_board(seed)
    setup = {"players": board.players, "hands": board.hands, "rules": board.rules}
    twin = Board.from_networkx(board.to_networkx(), board.pawns, **setup)

    assert twin.reach("Mover").odds == board.reach("Mover").odds
    assert (dict(twin.squares), twin.blocks) == (dict(board.squares), board.blocks)
    assert gm.from_dict(twin.to_dict()) == twin
    assert (twin == board) == ("square" in board.to_dict())


def test_any_node_names_a_square():
    ring = Board.from_networkx(nx.MultiGraph([(0, 1), (0, 1), (1, 1)]), [Pawn("A", "red", 0, [1])])
    assert ring.reach("A") == {"0": 0, "1": 1}
    assert ring.reach("A")[1] == ring.route("A", 1).length == 1
    assert "(0, 1, 1)" in Board.from_networkx(nx.hypercube_graph(3)).squares


@pytest.mark.parametrize(
    ("graph", "message"),
    [
        (nx.DiGraph([(1, 2)]), "runs one way"),
        (nx.Graph([(1, "1")]), "used twice"),
        (nx.Graph(), "has nodes"),
        ("a-b", "Give a NetworkX graph"),
    ],
)
def test_a_graph_that_is_no_board_is_refused(graph, message):
    with pytest.raises(gm.BadArgument, match=message):
        Board.from_networkx(graph)
