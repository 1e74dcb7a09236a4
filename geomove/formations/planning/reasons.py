"""The words for why there is no plan."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from geomove.core.verdict import Verdict, Violation
from geomove.core.words import Message, broken_rule
from geomove.formations.model.contacts import edge_of
from geomove.formations.model.position import position_of
from geomove.formations.planning.request import Request
from geomove.formations.results.verdict import Margined, MoveVerdict


def barred_by(verdict: Verdict) -> str:
    """The first rule that a verdict finds broken, with its id."""
    return broken_rule(verdict.violations[0].rule, verdict.violations[0].text)


def in_the_way(verdicts: Sequence[Verdict]) -> str:
    """What stopped those moves most often. A house rule that alone stops one comes first."""
    house = _house(verdicts[0])
    alone = [verdict for verdict in verdicts if verdict.broken and verdict.broken <= house]
    violations = [violation for verdict in alone or verdicts for violation in verdict.violations]
    counts = Counter((violation.rule, violation.other) for violation in violations)
    # Falling short is how most moves fail, but not why.
    worst = max(violations, key=lambda v: (v.rule != "falls-short", counts[v.rule, v.other]))
    if worst.rule == "falls-short":
        return broken_rule(worst.rule, Message("none gets near enough"))
    what = blamed(verdicts[0], worst)
    return broken_rule(worst.rule, Message("most often in the way: {what}", what=what))


def blamed(verdict: Verdict, violation: Violation) -> str:
    """What is in the way of a move that commits `violation`."""
    if violation.other:
        return violation.other
    if violation.rule in _house(verdict):
        return Message("a house rule")
    if violation.rule in ("off-table", "no-passage"):
        return Message("the table's edge")
    return Message("its own move")


def _house(verdict: Verdict) -> set[str]:
    return {rule.id for rule in position_of(verdict.before).rules.house}


def none_as_asked(best: MoveVerdict, request: Request) -> str:
    """That no move has the margin or the edge asked for, and what the `best` of all has instead."""
    if not request.on_edge(best):
        assert request.edge is not None
        return Message("no charge meets {edge}", edge=edge_of(best.target or "", request.edge))
    return too_tight(best, request.margin or 0.0)


def too_tight(best: Margined, margin: float) -> str:
    """That no move has `margin` to spare, and where the `best` of all is tightest."""
    if best.tightest is None or (best.margin or 0.0) >= margin:
        return Message("no move in whole degrees does it")
    said = position_of(best.before).units.said
    return Message(
        "no move in whole degrees has {margin} to spare; in the best, {tightest}",
        margin=said(margin),
        tightest=broken_rule(best.tightest.rule, best.tightest.text),
    )
