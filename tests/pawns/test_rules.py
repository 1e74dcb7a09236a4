"""Each rule of a move, on a board small enough to see."""

from fractions import Fraction

import pytest

import geomove as gm
from geomove import Board, Pawn


def lane(*attributes, grid="." * 14, others=(), hand=(), **fields):
    """Ann, at the left end of one row."""
    blue = [Pawn(f"Other {n}", "blue", (x, 0), [1]) for n, x in enumerate(others)]
    ann = Pawn("Ann", "red", (0, 0), attributes, **fields)
    return Board(grid, [ann, *blue], players=["red", "blue"], hands={"red": hand})


def east(steps):
    return [(x, 0) for x in range(1, steps + 1)]


def altered(board, **keys):
    return gm.from_dict(board.to_dict() | keys)


def test_not_your_turn():
    assert lane(3).end_turn().check("Ann", east(1), use=[3]).broken == {"not-your-turn"}


def test_immobile_whatever_else_it_has():
    assert lane(3, "none").check("Ann", [], use=[3]).broken == {"immobile"}


@pytest.mark.parametrize(
    "spend",
    [{}, {"use": ["cards"]}, {"use": [5]}, {"use": [3, 3]}, {"cards": [2]}, {"use": ["2d6"]}],
)
def test_no_attribute(spend):
    assert lane(3, "1d6", hand=[2]).check("Ann", east(1), **spend).broken == {"no-attribute"}


def test_spent_even_if_no_step_was_taken_until_the_owners_next_turn():
    used = lane(3).move("Ann", [], use=[3])

    assert used.check("Ann", east(1), use=[3]).broken == {"spent"}
    assert used.end_turn()["Ann"].spent == (3,)
    assert used.end_turn().end_turn() == lane(3)


def test_two_attributes_of_one_kind_have_a_counter_each():
    once = lane(3, 3).move("Ann", east(1), use=[3])

    assert once.check("Ann", [(2, 0)], use=[3]).after["Ann"].spent == (3, 3)
    assert once.check("Ann", [(2, 0)], use=[3, 3]).broken == {"spent"}


def test_no_card_counts_copies_and_a_played_card_is_gone():
    board = lane("cards", hand=[2, 3])

    assert board.check("Ann", east(4), cards=[2, 2]).broken == {"no-card"}
    assert board.move("Ann", east(1), cards=[2]).hands == {"red": (3,), "blue": ()}
    assert board.deal("red", [2]).check("Ann", east(4), cards=[2, 2]).legal


def test_not_adjacent_unless_corners_join():
    #  A.
    #  ..
    board = lane(3, grid="..\n..")
    [violation] = board.check("Ann", [(1, 0), (0, 1)], use=[3]).violations

    assert (violation.rule, violation.step) == ("not-adjacent", 2)
    assert board.with_rules(diagonal=True).check("Ann", [(1, 0), (0, 1)], use=[3]).legal
    assert board.check("Ann", [(0, 0)], use=[3]).broken == {"not-adjacent"}


@pytest.mark.parametrize(
    ("own", "square", "steps"), [(0, 0, 8), (1, 0, 12), (0, -1, 4), (1, -1, 8), (-1, -1, 1)]
)
def test_too_far_with_modifiers_once_a_source_and_none_below_zero(own, square, steps):
    board = lane(3, "1d6", "cards", hand=[1, 2], modifier=own)
    board = altered(board, modifiers=[{"at": [0, 0], "steps": square}, {"at": [1, 0], "steps": 1}])
    spend = {"use": [3, "1d6"], "cards": [1, 2], "rolls": [2]}

    [violation] = board.check("Ann", east(steps + 1), **spend).violations

    assert (violation.rule, violation.measured, violation.limit) == ("too-far", steps + 1, steps)
    assert board.check("Ann", east(steps), **spend).legal


@pytest.mark.parametrize(
    ("kind", "there", "holds", "legal"),
    [
        (".", 1, 2, False),
        ("D", 1, 2, True),
        ("D", 2, 2, False),
        ("D", 2, 3, True),
        ("S", 5, 2, True),
    ],
)
def test_occupied(kind, there, holds, legal):
    board = lane(3, grid=f".{kind}.", others=[1] * there).with_rules(double_holds=holds)

    assert board.check("Ann", east(1), use=[3]).broken == (set() if legal else {"occupied"})
    assert board.check("Ann", east(2), use=[3]).legal, "it may always step through"


def test_a_pawn_may_end_where_it_began():
    assert lane(3, grid="D.", others=[0]).check("Ann", [(1, 0), (0, 0)], use=[3]).legal


@pytest.mark.parametrize(
    ("path", "use", "broken"),
    [
        ([(4, 0)], ["block"], set()),
        ([], ["block"], set()),
        ([(1, 0)], ["block"], {"not-adjacent"}),
        ([(5, 0)], ["block"], {"not-adjacent"}),
        ([(6, 0)], ["block"], {"not-adjacent"}),
        ([(3, 0)], ["block"], {"occupied"}),
        ([(1, 0), (2, 0)], ["block"], {"too-far"}),
        ([(4, 0)], ["block", 3], {"no-attribute"}),
    ],
)
def test_a_block_move_goes_alone_to_an_adjacent_block_and_ignores_modifiers(path, use, broken):
    #  A. .o. . .     blocks West, Middle and East, then a square in none
    blocks = {"West": [[0, 0], [1, 0]], "Middle": [[2, 0], [3, 0], [4, 0]], "East": [[5, 0]]}
    board = altered(lane("block", 3, others=[3], modifier=-1), blocks=blocks)

    assert board.check("Ann", path, use=use).broken == broken


def test_unrolled_dice_give_odds_and_no_state():
    board = lane("2d6")
    verdict = board.check("Ann", east(10), use=["2d6"])

    assert (verdict.legal, verdict.odds, verdict.after) == (True, Fraction(1, 6), None)
    assert board.check("Ann", east(13), use=["2d6"]).broken == {"too-far"}
    with pytest.raises(gm.IllegalMove) as caught:
        board.move("Ann", east(10), use=["2d6"], rolls=[9])
    assert caught.value.verdict.broken == {"too-far"}


def test_a_seed_rolls_fairly_and_the_same_each_time():
    def arrives(seed):
        try:
            return bool(lane("1d6").move("Ann", east(5), use=["1d6"], seed=seed))
        except gm.IllegalMove:
            return False

    outcomes = [arrives(seed) for seed in range(300)]
    assert outcomes[:30] == [arrives(seed) for seed in range(30)]
    assert sum(outcomes) == pytest.approx(100, abs=25)


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ({"use": ["fly"]}, "'fly' is no attribute"),
        ({"use": [True]}, "True is no attribute"),
        ({"use": ["16d6"]}, "limit of 15 dice"),
        ({"use": ["1d101"]}, "limit of 100 sides"),
        ({"use": [1] * 101}, "limit is 100 attributes"),
        ({"use": ["2d6"], "rolls": [1]}, "1, which 2d6 cannot give"),
        ({"use": ["2d6"], "rolls": [13]}, "13, which 2d6 cannot give"),
        ({"use": ["2d6"], "rolls": [3, 4]}, "one total for each"),
        ({"use": [3], "rolls": [3]}, "rolls no dice"),
        ({"use": ["2d6"], "rolls": [7], "seed": 1}, "either 'seed' or 'rolls'"),
        ({"cards": [-1]}, "'cards' is"),
        ({"path": [(20, 0)]}, r"no square \(20, 0\)"),
        ({"path": ["Inn"]}, "no square 'Inn'"),
        ({"path": (1, 0)}, "Give a list of the squares"),
        ({"path": [(0.5, 0)]}, "'path' is"),
        ({"name": "Anne"}, "Did you mean 'Ann'"),
    ],
)
def test_a_call_that_makes_no_sense_names_its_fault(arguments, named):
    with pytest.raises(gm.GeomoveError, match=named):
        lane(3, "2d6").move(**{"name": "Ann", "path": []} | arguments)
