"""`gm.review`, and the Review that it gives."""

from __future__ import annotations

import base64
import operator
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, takewhile
from typing import TYPE_CHECKING, Any, TypeVar

from geomove.core.drawable import Drawable
from geomove.core.errors import BadArgument, warn
from geomove.core.fields import argument, read_flag
from geomove.core.narration import Played
from geomove.core.options import Options, takes_options
from geomove.core.plain import plain, plain_fields
from geomove.core.reading import FilePath
from geomove.core.record import Record, history
from geomove.core.sheet import Sheet
from geomove.core.text import brief, counted
from geomove.core.words import Message, joined, lines
from geomove.formations.battle.battle import Battle, fight_of, state_of
from geomove.formations.review import summary
from geomove.formations.review.findings import Findings
from geomove.formations.review.goes import ReviewedGo, reviewed_go
from geomove.formations.review.remarks import Remark, remarks_on_play
from geomove.formations.table import Table

if TYPE_CHECKING:
    from geomove.core.draw.canvas import Canvas

T = TypeVar("T")


class Review(Drawable):
    """Where a game was lost, and what was better. A Record has only `remarks`.

    A side's first evaluation (`start`), less its `loss`, plus its `luck`, and with the other
    sides' the other way round, comes to its final score once its `drift` is added.
    """

    def __init__(self, found: Findings) -> None:
        self._found = found

    @property
    def game(self) -> Record | Battle:
        return self._found.game

    @property
    def remarks(self) -> tuple[Remark, ...]:
        """Facts that hold under any rules of combat, in the order of play."""
        return self._found.remarks

    @property
    def goes(self) -> tuple[ReviewedGo, ...]:
        """Each go of a Battle, with its `loss` against `best`, its `luck`, `win` and `mark`."""
        return self._found.goes

    @property
    def key_goes(self) -> tuple[ReviewedGo, ...]:
        """The few marked goes that mattered most, in the order played."""
        return tuple(self._found.key_goes)

    @property
    def start(self) -> Any:
        """The evaluation before the first go, with its `score` and `win`; None for a Record."""
        return self._found.start

    @property
    def loss(self) -> dict[str, float]:
        """By side, the points that its plays gave away."""
        return self._found.total("loss")

    @property
    def luck(self) -> dict[str, float]:
        """By side, the points that the dice gave it in its own goes."""
        return self._found.total("luck")

    @property
    def drift(self) -> dict[str, float]:
        """By side, the points by which the evaluation changed its own mind."""
        return self._found.drift

    @property
    def sheets(self) -> tuple[Sheet, ...]:
        """The sides, then a Battle's goes, then the remarks."""
        return summary.sheets(self._found)

    def to_dict(self) -> dict[str, Any]:
        if self.start is None:
            return {"remarks": plain(self.remarks)}
        ends = {"start": self.start, "end": self._found.end}
        prospects = {key: plain_fields(each, "score", "win") for key, each in ends.items()}
        return prospects | plain_fields(self, "loss", "luck", "drift", "goes", "remarks")

    @takes_options
    def to_html(self, path: FilePath, *, title: str | None = None, options: Options) -> None:
        """Write the review as one page, which needs no other file and runs no script."""
        from geomove.core.draw.page import save_page
        from geomove.formations.review.page import review_page, usual_title

        title = usual_title(self._found) if title is None else title
        save_page(path, title, partial(review_page, self._found, options=options))

    def __str__(self) -> str:
        return str(summary.review_text(self._found))

    def __repr__(self) -> str:
        goes = f"{len(self.goes):,} {'go' if len(self.goes) == 1 else 'goes'}"
        played = goes if self._found.battle else counted(len(self._found.record.plays), "play")
        return f"<Review of {played}: {counted(len(self.remarks), 'remark')}>"

    def _paint(self, canvas: Canvas) -> None:
        from geomove.formations.review.graph import draw_graph
        from geomove.formations.review.maps import draw_places

        if (found := self._found).battle is not None:
            draw_graph(canvas, found)
            return
        ends = {r.index + 1: found.record.verdicts[r.index].end for r in found.remarks}
        draw_places(canvas, found.record.now, ends)
        told = (joined([r.index + 1, r.text], ". ") for r in found.remarks)
        canvas.headline(lines(summary.standing(found), told))

    def _repr_mimebundle_(self, include: object = None, exclude: object = None) -> dict[str, str]:
        from geomove.formations.review.page import review_cell

        picture = base64.b64encode(self._repr_png_()).decode()
        return {"text/html": review_cell(self._found), "image/png": picture}


def review(
    game: Record | Battle, *, earlier: Review | None = None, progress: bool = True
) -> Review:
    """Review a Battle, or a Record of formations: where it was lost, and what was better.

    Given an `earlier` review of the same game, longer or shorter, it keeps all that the two share.
    With `progress`, a terminal or a notebook shows a bar if it takes long.
    """
    from geomove.formations.planning.parallel import collected

    _require_game(game)
    if earlier is not None and not isinstance(earlier, Review):
        raise BadArgument(f"'earlier' is {brief(earlier)}. Give a review, or leave it out.")
    found = Findings(game, ())
    known = earlier._found if earlier and _is_same_game(earlier._found, found) else None

    def gathered(coming: Iterable[T], count: int, title: str) -> list[T]:
        shown = argument("progress", progress, read_flag)
        return collected(coming, count, title) if shown else list(coming)

    if isinstance(game, Battle):
        goes = gathered(_goes(game, known), len(game.goes), Message("Weighing the goes"))
        found = replace(found, goes=tuple(goes), start=game.at(0).evaluate())
    count = len(history(found.record))
    by_play = gathered(_remarks(found, known), count, Message("Checking the moves"))
    return Review(replace(found, remarks=tuple(chain.from_iterable(by_play))))


def findings_of(review: Review) -> Findings:
    return review._found


def _require_game(game: object) -> None:
    if isinstance(game, Battle):
        if state_of(game).terms.own_fight and fight_of(game) is None:
            warn(
                "this battle has a fight of its own, which a file cannot hold, so its goes are"
                " weighed by the usual fight. For its own, use load_battle(path, fight=...)"
            )
    elif not isinstance(game, Record):
        fix = "Give a Battle or a Record, such as gm.load_battle(path) or gm.load_record(path)."
        raise BadArgument(f"{brief(game)} is not a game that has been played. {fix}")
    elif not isinstance(game.start, Table):
        raise BadArgument(f"A review is for formations, and this is a record of {game.start.game}.")


def _is_same_game(one: Findings, other: Findings) -> bool:
    """Whether they began alike, and so judge the same play alike. The seed may differ."""

    def setting(found: Findings) -> tuple[object, ...]:
        if (battle := found.battle) is None:
            return (found.scenario,)
        return found.scenario, replace(state_of(battle).terms, seed=0), fight_of(battle)

    return setting(one) == setting(other)


def _goes(battle: Battle, known: Findings | None) -> Iterator[ReviewedGo]:
    kept: tuple[ReviewedGo, ...] = ()
    if known is not None and known.battle is not None:
        # A go's luck takes in the order dice that follow it, so those must be the same too.
        steps = (
            zip(
                each.goes, [*(go.orders for go in each.goes[1:]), state_of(each).turn], strict=False
            )
            for each in (battle, known.battle)
        )
        kept = known.goes[: _shared(*steps)]
    yield from kept
    before = battle.at(len(kept))
    for index, go in enumerate(battle.goes[len(kept) :], len(kept)):
        yield reviewed_go(index, go, before, after := battle.at(index + 1))
        before = after


def _remarks(found: Findings, known: Findings | None) -> Iterator[list[Remark]]:
    """Those on each play in turn."""
    shared = 0 if known is None else _shared(_plays(found), _plays(known))
    for index, (played, fell_short) in enumerate(_plays(found)):
        if known is not None and index < shared:
            yield [remark for remark in known.remarks if remark.index == index]
        else:
            yield list(remarks_on_play(played, index, fell_short))


def _plays(found: Findings) -> list[tuple[Played, bool]]:
    """Each play of the record, and whether it stands in for a charge whose dice fell short."""
    short = {id(go.move) for go in (found.battle.goes if found.battle else ()) if go.fell_short}
    return [(played, id(played) in short) for played in history(found.record)]


def _shared(one: Iterable[T], other: Iterable[T]) -> int:
    """How many items the two begin with in common."""
    return sum(takewhile(bool, map(operator.eq, one, other)))
