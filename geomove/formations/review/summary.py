"""A review in words and in sheets."""

from __future__ import annotations

from collections.abc import Iterator

from geomove.core.sheet import Sheet
from geomove.core.words import (
    Message,
    joined,
    lines,
    listing,
    number,
    valued,
)
from geomove.formations.battle import story
from geomove.formations.battle.battle import Battle, fight_of, state_of
from geomove.formations.review.findings import Findings
from geomove.formations.review.goes import MARKS, ReviewedGo, go_of, place
from geomove.formations.review.remarks import KINDS, Remark
from geomove.formations.review.wording import chance, signed

KEY_GOES = Message("The goes that mattered most")
REMARKS = Message("Remarks")
OF_REMARKS = Message("These are geometry, and hold whatever the rules of combat.")

_LEAST_SWING = 0.1  # of the chance to win, for a go to have turned the game

_SIDE, _GO, _TURN = Message("side"), Message("go"), Message("turn")
_LOSS, _LUCK, _FORMATION = Message("loss"), Message("luck"), Message("formation")


def standing(found: Findings) -> str:
    """A battle's result, or how it stands; or how long a record is."""
    if found.battle is not None:
        return story.standing(state_of(found.battle))
    count = len(found.record.plays)
    return joined(
        [
            Message.plural("{count} play", "{count} plays", count=count),
            Message.plural("{count} remark", "{count} remarks", count=len(found.remarks)),
        ]
    )


def verdict(found: Findings) -> list[str]:
    """The game in a few sentences: who played better, whom the dice favoured, where it turned."""
    if not (found.goes if found.battle else found.record.plays):
        return [Message("Nothing has been played yet."), *_prospects(found)]
    if found.battle is None:
        return [] if found.remarks else [Message("The geometry has nothing against any move.")]
    luck = found.total("luck")
    given = (
        Message.plural(
            "{side} gives away {count} point", "{side} gives away {count} points",
            count=round(found.mean_loss(side), 1), side=side,
        )
        for side in found.sides
    )  # fmt: skip
    told = [Message("In an average go, {losses}.", losses=listing(given))]
    lucky, next_best, *_ = sorted(luck, key=lambda side: -luck[side])
    if (gap := round(luck[lucky] - luck[next_best], 1)) and len(luck) > 2:
        told.append(Message("The dice are kindest to {side}.", side=lucky))
    elif gap:
        told.append(
            Message.plural(
                "The dice favour {side} by {count} point.",
                "The dice favour {side} by {count} points.",
                count=gap, side=lucky,
            )
        )  # fmt: skip
    if (worst := max(found.goes, key=lambda go: go.loss)).mark:
        told.append(
            Message(
                "The costliest play is go {number}, by {side}, in turn {turn}.",
                number=worst.index + 1, side=worst.side, turn=worst.turn,
            )
        )  # fmt: skip
    else:
        told.append(Message("No go costs enough to earn a mark."))
    return [*told, *_turning_point(found), *_prospects(found)]


def _turning_point(found: Findings) -> Iterator[str]:
    """The go that did most for the side that leads in the end, if any did much."""
    side = max(found.end.win, key=found.end.win.get)
    go = max(found.goes, key=lambda go: go.win[side] - found.before(go).win[side])
    if (after := go.win[side]) - (before := found.before(go).win[side]) < _LEAST_SWING:
        return
    values = {"number": go.index + 1, "side": side}
    values |= {"before": chance(before), "after": chance(after)}
    if abs(go.luck) > go.loss:
        yield Message(
            "The game turns on the dice of go {number}, which take the chances of {side}"
            " from {before} to {after}.",
            **values,
        )
    else:
        yield Message(
            "The game turns on go {number}, which takes the chances of {side}"
            " from {before} to {after}.",
            **values,
        )


def _prospects(found: Findings) -> Iterator[str]:
    if found.battle is not None and not found.battle.over:
        side = max(found.end.win, key=found.end.win.get)
        yield Message(
            "As it stands, {side} should win {chance} of the time.",
            side=side, chance=chance(found.end.win[side]),
        )  # fmt: skip


def basis(battle: Battle) -> list[str]:
    """What a battle's figures rest on."""
    fight = Message("They rest on geomove’s usual fight, and hold for no other.")
    if fight_of(battle) is not None:
        fight = Message("They rest on this battle’s own fight, as tried with other dice.")
    elif state_of(battle).terms.own_fight:
        fight = Message(
            "This battle has a fight of its own, which its file does not hold."
            " They rest on geomove’s usual fight instead, and may be far out."
        )
    return [Message("Loss, luck and the chance to win are estimates."), fight]


def account(found: Findings, side: str) -> list[tuple[str, float]]:
    """The steps from a side's first expected score to its last, which is the last row."""
    assert found.battle is not None
    losses = [
        (Message("Given away by {side}", side=loser), -loss if loser == side else loss)
        for loser, loss in found.total("loss").items()
    ]
    last = Message("Final score") if found.battle.over else Message("Expected now")
    return [
        (Message("Expected at the start"), found.start.score[side]),
        *losses,
        (Message("The dice"), found.swing("luck", side)),
        (Message("Drift of the estimate"), found.drift[side]),
        (last, found.end.score[side]),
    ]


def remark_place(found: Findings, remark: Remark) -> str:
    go = found.go_at(remark)
    return Message("Play {number}", number=remark.index + 1) if go is None else place(go)


def review_text(found: Findings) -> str:
    parts = [lines(standing(found), verdict(found), "  ")]
    if found.battle is not None:
        parts.append(joined(basis(found.battle), "\n"))
    if found.key_goes:
        told = (line for go in found.key_goes for line in str(go).split("\n"))
        parts.append(lines(KEY_GOES, told, "  "))
    if found.remarks:
        remarks = (joined([remark_place(found, r), r.text], ": ") for r in found.remarks)
        parts.append(lines(REMARKS, [OF_REMARKS, *remarks], "  "))
    return joined(parts, "\n\n")


def sheets(found: Findings) -> tuple[Sheet, ...]:
    goes = [_goes_sheet(found)] if found.battle else []
    return _sides_sheet(found), *goes, _remarks_sheet(found)


def _sides_sheet(found: Findings) -> Sheet:
    """A Battle's sums and marks, or else how many remarks of each kind."""
    kinds = {name: each.word for name, each in (MARKS if found.battle else KINDS).items()}
    sums: dict[str, dict[str, float]] = {}
    if found.battle:
        sums = {
            Message("start"): dict(found.start.score),
            _LOSS: found.total("loss"),
            _LUCK: found.total("luck"),
            Message("drift"): found.drift,
            Message("score"): dict(found.end.score),
        }
    rows = (
        (
            side,
            *(number(by_side[side], 1) for by_side in sums.values()),
            *(number(found.counts(side)[kind]) for kind in kinds),
        )
        for side in found.sides
    )
    return Sheet(Message("Sides"), (_SIDE, *sums, *kinds.values()), tuple(rows))


def _goes_sheet(found: Findings) -> Sheet:
    def row(go: ReviewedGo) -> tuple[str, ...]:
        return (
            *(number(go.index + 1), number(go.turn), go.side, story.sentences(go_of(go))[0]),
            *(number(go.loss, 1), signed(go.luck)),
            *(chance(go.win[side]) for side in found.sides),
            valued(MARKS[go.mark].word if go.mark else "", go.mark),
            go.advice if go.mark else "",
        )

    wins = (Message("win {side}", side=side) for side in found.sides)
    played, rest = Message.within("of a go", "play"), (Message("mark"), Message("better"))
    columns = (_GO, _TURN, _SIDE, played, _LOSS, _LUCK, *wins, *rest)
    return Sheet(Message("Goes"), columns, tuple(map(row, found.goes)))


def _remarks_sheet(found: Findings) -> Sheet:
    def row(remark: Remark) -> tuple[str, ...]:
        go, kind = found.go_at(remark), valued(KINDS[remark.kind].word, remark.kind)
        where = (remark.index + 1,) if go is None else (go.index + 1, go.turn)
        return *map(number, where), remark.side, kind, remark.name, remark.other or "", remark.text

    where = (_GO, _TURN) if found.battle else (Message.within("of a record", "play"),)
    about = (Message("kind"), _FORMATION, Message("other"), Message("remark"))
    return Sheet(REMARKS, (*where, _SIDE, *about), tuple(map(row, found.remarks)))
