"""`reach`, `odds` and `route` against trying every path and roll with `check`."""

from collections import Counter
from fractions import Fraction
from itertools import combinations, product

import pytest

import geomove as gm
from geomove import Board, Pawn

SEEDS = range(40)


def subsets(items):
    return {part for size in range(len(items) + 1) for part in combinations(items, size)}


def every_spend(board):
    attributes = [a for a in board["Mover"].attributes if a != "cards"]
    return sorted(product(subsets(attributes), subsets(board.hands["red"])), key=str)


def every_roll(use):
    """Each list of totals, with the number of ways that the faces give it."""
    dice = [map(int, a.split("d")) for a in use if "d" in str(a)]
    totals = [map(sum, product(range(1, sides + 1), repeat=count)) for count, sides in dice]
    return Counter(product(*totals))


def tried(board, use, cards):
    """The fewest steps and the odds of each square, asking nothing but `check`."""
    steps, ways, rolls = {}, Counter(), every_roll(use)
    for roll, count in rolls.items():
        # One path to each square is enough: a longer one can do nothing that it cannot.
        paths, seen = [()], {board["Mover"].at}
        for path in paths:
            verdict = board.check("Mover", path, use=use, cards=cards, rolls=roll)
            if verdict.legal:
                steps[verdict.end.at] = len(path)
                ways[verdict.end.at] += count
            for square in board.squares if verdict.broken <= {"occupied"} else ():
                if square in seen:
                    continue
                longer = board.check("Mover", (*path, square), use=use, cards=cards, rolls=roll)
                if "not-adjacent" not in longer.broken:
                    seen.add(square)
                    paths.append((*path, square))
    return steps, {square: Fraction(n, rolls.total()) for square, n in ways.items()}


@pytest.mark.parametrize("seed", SEEDS)
def test_reach_odds_and_route_equal_trying_everything(random_board, seed):
    board = random_board(seed)
    start, best = board["Mover"].at, {}
    for use, cards in every_spend(board):
        steps, odds = tried(board, use, cards)
        reach = board.reach("Mover", use=use, cards=cards)

        assert reach == steps | {start: 0}
        assert reach.odds == odds | {start: 1}
        for square in board.squares:
            assert board.odds("Mover", square, use=use, cards=cards) == odds.get(square, 0)
        for square, chance in odds.items():
            best.setdefault(square, []).append((-chance, len(cards), len(use)))

    assert board.reach("Mover").odds == {s: -min(best[s])[0] for s in best} | {start: 1}
    for square in board.squares:
        plan = board.route("Mover", square)
        assert plan.status == ("found" if square in best else "impossible")
        assert board.odds("Mover", square) == plan.odds
        if plan:
            assert (-plan.odds, len(plan.cards), len(plan.use)) == min(best[square])
            assert plan.verdict == board.check("Mover", plan.path, plan.use, plan.cards)
            assert (plan.verdict.legal, plan.verdict.end.at) == (True, square)
        else:
            assert plan.reason


def test_the_random_boards_hold_every_kind_of_answer(random_board):
    plans = [b.route("Mover", at) for b in map(random_board, SEEDS) for at in b.squares]

    assert sum(0 < plan.odds < 1 for plan in plans) >= 10
    assert sum("block" in plan.use for plan in plans) >= 10
    assert sum(bool(plan.cards) for plan in plans) >= 10
    assert sum(not plan for plan in plans) >= 10


@pytest.mark.parametrize(
    ("steps", "use", "cards", "odds"),
    [
        (1, (3,), (), 1),  # no die where a number will do, and the 5 is kept
        (4, (5,), (), 1),
        (9, (3, 5, "1d6"), (), 1),  # any number of attributes before a card
        (10, (3, 5), (2,), 1),  # the weakest card that will do
        (12, (3, 5), (4,), 1),
        (17, (3, 5, "1d6"), (1, 2, 4), Fraction(5, 6)),
    ],
)
def test_route_spends_as_little_as_it_can(steps, use, cards, odds):
    ann = Pawn("Ann", "red", (0, 0), [3, 5, "1d6", "cards"])
    plan = Board("." * 30, [ann], hands={"red": [1, 2, 4]}).route("Ann", (steps, 0))

    assert (plan.use, plan.cards, plan.odds, plan.length) == (use, cards, odds, steps)


def test_route_and_reach_take_the_dice_as_they_fell():
    board = Board("." * 9, [Pawn("Ann", "red", (0, 0), ["1d6"])])

    assert len(board.reach("Ann", use=["1d6"], rolls=[4])) == 5
    assert board.route("Ann", (4, 0), use=["1d6"], rolls=[4]).verdict.after["Ann"].at == (4, 0)
    assert board.route("Ann", (5, 0), use=["1d6"], rolls=[4]).nearest.broken == {"too-far"}


def test_an_impossible_route_says_why():
    board = Board("....#.", [Pawn("Ann", "red", (0, 0), [2]), Pawn("Bo", "blue", (1, 0), [1])])

    assert "no links lead" in board.route("Ann", (5, 0)).reason
    assert "takes 3 steps but has only 2" in board.route("Ann", (3, 0)).reason
    assert "already holds Bo" in board.route("Ann", (1, 0)).reason
    assert "red's turn" in board.route("Bo", (2, 0)).reason == board.reach("Bo").reason


def test_the_largest_grid_and_the_most_dice_are_answered():
    board = Board(["." * 2048] * 2048, [Pawn("Ann", "red", (9, 9), [2])])
    assert len(board.reach("Ann")) == 13
    assert "beyond the 2 steps" in board.route("Ann", (2000, 2000)).reason

    lucky = Board("." * 32, [Pawn("Ann", "red", (0, 0), ["15d100", "15d100"])])
    assert lucky.odds("Ann", (31, 0)) == 1 - Fraction(1, 100**30)


def test_a_report_shows_waiting_pawns_as_on_their_next_turn():
    board = gm.example("courtyard")
    rows = {row["pawn"]: row for row in board.report().to_dict()["sheets"][0]["rows"]}

    assert int(rows["Guard"]["sure"]) == len(board.end_turn().reach("Guard")) - 1 > 0
    assert int(rows["Scout"]["possible"]) == len(board.reach("Scout")) - 1
