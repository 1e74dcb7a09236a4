"""How good a battle's evaluation is, on other games than it was fitted to.

Each section plays many games. GEOMOVE_GAMES, GEOMOVE_WORKERS and GEOMOVE_CHECKPOINTS are as for
`battles`.
"""

from functools import partial
from itertools import product

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

import geomove as gm
from benchmarks.battlefields import varied_battle
from benchmarks.battles import SIDES, games, studied
from benchmarks.measure import Figure

SEED = 2
BOTS = ("random", "greedy", "search")
PAIRINGS = list(product(BOTS, BOTS))
INACCURACY = 0.02  # the share of a side's starting points that a go must lose to be flagged
_FLAGGED_A_GAME = 4


def _starting_points(battle, side):
    own = (f for f in battle.scenario.formations if f.side == side)
    return sum(battle.base_points[f.name] * len(f.bases) for f in own)


def _loss(done, number):
    """What that go gave away, and the best play."""
    battle, go = done.at(number), done.goes[number]
    scores = battle.expected_scores(plays := battle.legal_plays())
    loss = scores.max() - battle.evaluate(go.play).score[go.side]
    return max(loss, 0), plays[int(scores.argmax())]


def _watched(number, rng):
    """A game between any two bots: how it stood before each go, and what some of its goes lost."""
    bots = dict(zip(SIDES, PAIRINGS[number // 12 % len(PAIRINGS)], strict=True))
    done = gm.play_out(varied_battle(number, rng), bots)
    points, battles = _starting_points(done, "blue"), map(done.at, range(len(done.goes)))
    losses = {bot: [] for bot in bots.values()}
    for n in rng.permutation(len(done.goes))[:8]:
        losses[bots[side := done.goes[n].side]].append(
            _loss(done, n)[0] / _starting_points(done, side)
        )
    return {
        "goes": [(b.evaluate().win["blue"], b.score["blue"] / points, b.turn) for b in battles],
        "result": done.evaluate().win["blue"],
        "is_even": len(losses) == 1,
        "losses": losses,
    }


def _from_the_score(rows):
    """The best logistic guess from the score and the turn. It is fitted to these very games."""

    def guess(weights, row):
        _, lead, turn = np.array(row["goes"]).T
        return expit(weights[0] + lead * np.polyval(weights[1:], turn / 6))

    found = minimize(lambda w: np.mean([_brier(guess(w, r), r) for r in rows]), np.zeros(4))
    return [_brier(guess(found.x, row), row) for row in rows]


def _brier(wins, row):
    return np.mean((wins - row["result"]) ** 2)


def calibration():
    rows = studied(_watched, range(games(648)), SEED)
    wins = [np.array(row["goes"])[:, 0] for row in rows]
    ours = np.array(list(map(_brier, wins, rows)))
    even = np.flatnonzero([row["is_even"] for row in rows])
    for name, these, target in (("any", range(len(rows)), 0.16), ("equal", even, None)):
        found, plain = gm.mean(ours[these]), _from_the_score([rows[n] for n in these])
        yield Figure(f"Brier score, {name} bots", found.value, "", None, target, str(found))
        found = gm.mean(plain)
        yield Figure("from the score and the turn", found.value, "", detail=str(found))
        found = gm.mean(plain - ours[these])
        yield Figure("better than that by at least", found.low, "", target and 0, None, str(found))
    yield from _reliability(wins, rows)
    for bot in BOTS:
        found = gm.mean(100 * np.mean(own) for row in rows if (own := row["losses"].get(bot)))
        yield Figure(f"loss a go, {bot}", found.value, "% of its points", detail=str(found))


def _reliability(wins, rows):
    """For the side that it favours, by how much it does."""
    for low, high in ((0.5, 0.65), (0.65, 0.8), (0.8, 0.95), (0.95, 1)):
        said, counts = [], []
        for win, row in zip(wins, rows, strict=True):
            chance = np.maximum(win, 1 - win)
            these = (chance > low) & (chance <= high)
            won = np.where(win > 0.5, row["result"], 1 - row["result"])[these]
            said += chance[these].tolist()
            counts.append((round(2 * won.sum()), 2 * len(won)))
        found = gm.share(counts)
        yield Figure(
            f"won, where it says {np.mean(said):.0%}", 100 * found.value, "%", detail=str(found)
        )


def _replayed(bot, number, rng):
    """Some flagged goes of one game, each played again as it was and with the best play.

    Both then get the same fresh dice, and `greedy` plays on for both sides.
    """
    done, rows = gm.play_out(varied_battle(number, rng), bot), []
    for n in rng.permutation(len(done.goes)):
        go, (loss, best) = done.goes[n], _loss(done, n)
        if loss >= INACCURACY * (points := _starting_points(done, go.side)):
            fork = done.at(n).fork(rng)
            made, better = (gm.play_out(fork.play(p), "greedy").score for p in (go.play, best))
            gain = better[go.side] - made[go.side]
            rows.append((best.action, 100 * loss / points, 100 * gain / points))
        if len(rows) == _FLAGGED_A_GAME:
            break
    return rows


def advice():
    """In random games. Gains are in hundredths of the side's starting points."""
    found = studied(partial(_replayed, "random"), range(games(152)), SEED + 1)
    for name, actions in (
        ("flagged goes", ("move", "charge", "shoot", "pass")),
        ("a simple move", ("move",)),
    ):
        rows = [row for game in found for row in game if row[0] in actions]
        promised, gained = (gm.mean(row[column] for row in rows) for column in (1, 2))
        detail = f"gained {gained}; promised {promised.value:.3g}"
        if len(actions) > 1:
            yield Figure(
                name, gained.value / promised.value, "× what was promised", 0.5, None, detail
            )
        else:
            yield Figure(f"those whose best is {name}", gained.low, "% at least", 0, None, detail)


SECTIONS = (calibration, advice)
