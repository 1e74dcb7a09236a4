"""The state of a game of pawns."""

from __future__ import annotations

import dataclasses
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, Self

from geomove.core.checked import Checked, read_pieces, read_rules
from geomove.core.dice import Seed, generator
from geomove.core.entries import file_content
from geomove.core.errors import BadArgument, refuse
from geomove.core.fields import Point, argument, read_list, read_name, read_point
from geomove.core.frozen import FrozenMap, trusted_copy
from geomove.core.names import find
from geomove.core.plain import plain
from geomove.core.play import Play
from geomove.core.recorder import Arguments, Recorder, Ruling, recorder_for
from geomove.core.state import BaseState
from geomove.core.text import brief, counted
from geomove.core.verdict import required
from geomove.core.words import Message, joined, lines, template
from geomove.pawns import graphs, planning
from geomove.pawns.attributes import Attribute, Spend, dice_to_roll, read_cards
from geomove.pawns.layout import Grid, Layout
from geomove.pawns.pieces import Pawn, Place, Rules
from geomove.pawns.results import BoardPlan, BoardReach, BoardReport, BoardVerdict, RollVerdict
from geomove.pawns.rules import (
    Mover,
    occupants,
    pawn_faults,
    player_faults,
    read_hands,
    read_players,
    unaffordable,
    violations,
)

if TYPE_CHECKING:
    import networkx as nx

    from geomove.core.draw.canvas import Canvas

Use = Iterable[Attribute] | Attribute | None
Numbers = Iterable[int] | int | None


@dataclass(frozen=True, init=False, repr=False)
class Board(BaseState[Pawn]):
    """Squares, pawns, the players' hands and whose turn it is.

    `squares` is a grid typed as in a file, or another board's `.squares`, which maps each square
    to its kind. By default the `players` are those of the pawns, and the first has the `turn`.
    """

    squares: Layout
    pawns: tuple[Pawn, ...]
    players: tuple[str, ...]
    turn: str | None
    hands: Mapping[str, tuple[int, ...]]
    rules: Rules

    game: ClassVar[str] = "pawns"
    _piece_types: ClassVar[Mapping[str, type[Checked]]] = {"pawn": Pawn}

    def __init__(
        self,
        squares: str | Sequence[str] | Layout,
        pawns: Iterable[Pawn] = (),
        players: Iterable[str] = (),
        turn: str | None = None,
        hands: Mapping[str, Iterable[int]] | None = None,
        rules: Rules | Mapping[str, Any] | None = None,
    ) -> None:
        layout = squares if isinstance(squares, Layout) else argument("squares", squares, Grid.read)
        pawns = tuple(argument("pawns", pawns, read_pieces, Pawn))
        rules = argument("rules", rules, read_rules, Rules)
        held = {} if hands is None else argument("hands", hands, read_hands)
        players = argument("players", players, read_players)
        players = players or tuple(dict.fromkeys(pawn.player for pawn in pawns))
        turn = next(iter(players), None) if turn is None else argument("turn", turn, read_name)
        faults = player_faults(players, turn, held, pawns)
        refuse([*faults, *pawn_faults(pawns, layout, rules)])
        hands = FrozenMap({player: held.get(player, ()) for player in players})
        self.__dict__.update(
            squares=layout, pawns=pawns, players=players, turn=turn, hands=hands, rules=rules
        )

    @classmethod
    def from_networkx(
        cls,
        graph: nx.Graph[Any],
        pawns: Iterable[Pawn] = (),
        players: Iterable[str] = (),
        turn: str | None = None,
        hands: Mapping[str, Iterable[int]] | None = None,
        rules: Rules | Mapping[str, Any] | None = None,
    ) -> Self:
        """A board whose squares are the nodes. It reads their attributes "kind", "block",
        "modifier" and "at" (or "pos"). A node that is not a (column, row) is named by its text.
        """
        return cls(graphs.from_networkx(graph), pawns, players, turn, hands, rules)

    def to_networkx(self) -> nx.Graph[Any]:
        """A new graph of the squares and links, with the attributes that `from_networkx` reads."""
        graph: nx.Graph[Any] = graphs.to_networkx(self.squares, self.rules.diagonal)
        return graph

    @property
    def blocks(self) -> Mapping[str, tuple[Place, ...]]:
        """The squares of each block."""
        return self.squares.blocks

    @property
    def modifiers(self) -> Mapping[Place, int]:
        """The modifier of each square that has one."""
        return self.squares.modifiers

    def check(
        self,
        name: str,
        path: Iterable[Place],
        use: Use = None,
        cards: Numbers = None,
        rolls: Numbers = None,
    ) -> BoardVerdict:
        """Referee a move along `path`, which lists the squares stepped on, without the start.

        `use` lists attributes, `cards` the cards played, and `rolls` a total for each attribute
        in `use` that rolls dice. Without `rolls`, the verdict gives the `.odds`.
        """
        return self._verdict(self._mover(name), self._path(path), Spend.read(use, cards, rolls))

    def move(
        self,
        name: str,
        path: Iterable[Place],
        use: Use = None,
        cards: Numbers = None,
        rolls: Numbers = None,
        seed: Seed = None,
    ) -> Board:
        """The board after the move, or IllegalMove. Without `rolls`, dice come from `seed`."""
        after: Board = required(self._move(name, path, use, cards, rolls, seed)).after
        return after

    def roll(self, name: str, use: Use = None, seed: Seed = None, rolls: Numbers = None) -> Board:
        """Roll first and choose the square after; or raise IllegalMove.

        The dice in `use`, by default all that are ready, take their counters whatever they show.
        Their steps count in the pawn's next move, and no other pawn may move or roll before it.
        """
        after: Board = required(self._roll(name, use, seed, rolls)).after
        return after

    def reach(
        self, name: str, use: Use = None, cards: Numbers = None, rolls: Numbers = None
    ) -> BoardReach:
        """The squares where one move may end, with their steps and `.odds`.

        With neither `use` nor `cards`, the pawn spends whatever it can.
        """
        return self._reach(self._mover(name), use, cards, rolls)

    def odds(self, name: str, to: Place, use: Use = None, cards: Numbers = None) -> Fraction:
        """The chance that one move can end on `to`; by default with whatever it can spend."""
        mover = self._mover(name)
        return planning.odds_of(mover, self._way(mover, to, use, cards, None))

    def route(
        self, name: str, to: Place, use: Use = None, cards: Numbers = None, rolls: Numbers = None
    ) -> BoardPlan:
        """The shortest move that ends on `to`, and what to spend, unless `use` or `cards` say.

        It takes the fewest cards, then the fewest attributes, that surely get there. Where only
        a good roll can, it takes those with the best odds.
        """
        mover, to = self._mover(name), self.squares.find(to, "to")
        way, name = self._way(mover, to, use, cards, rolls), mover.pawn.name
        verdict = None if way.path is None else self._verdict(mover, way.path, way.spend)
        if not verdict:
            return BoardPlan(
                before=self, name=name, to=to, status="impossible", reason=way.reason,
                nearest=verdict,
            )  # fmt: skip
        play = Play("move", {"name": name, "path": verdict.path, **way.spend.arguments()})
        return BoardPlan(
            before=self, name=name, to=to, status="found", verdict=verdict, actions=(play,),
            length=len(verdict.path), path=verdict.path, use=verdict.use, cards=verdict.cards,
            odds=verdict.odds,
        )  # fmt: skip

    def deal(self, player: str, cards: Iterable[int] | int) -> Self:
        """This board with those cards added to the player's hand."""
        player = find(player, {name: name for name in self.players}, "player")
        hand = self.hands[player] + argument("cards", cards, read_cards)
        return trusted_copy(self, hands=FrozenMap({**self.hands, player: hand}))

    def end_turn(self) -> Self:
        """The next player's turn, at the start of which that player's counters come off.

        A roll that has not been moved on is lost.
        """
        if self.turn is None:
            raise BadArgument("The board has no players, so no turn to end. Add a pawn.")
        turn = self.players[(self.players.index(self.turn) + 1) % len(self.players)]
        pawns = tuple(_refreshed(p) if p.player == turn else _without_roll(p) for p in self.pawns)
        return trusted_copy(self, turn=turn, pawns=pawns)

    def report(self) -> BoardReport:
        """Each pawn's reach with all that it can spend: now, or else in its player's next turn."""
        movers = (
            mover if pawn.player == self.turn
            else dataclasses.replace(mover, pawn=_refreshed(pawn), turn=pawn.player, due=None)
            for pawn in self.pawns
            for mover in [self._mover(pawn.name)]
        )  # fmt: skip
        return BoardReport(state=self, reaches=tuple(map(self._reach, movers)))

    def position(self, place: Place) -> Point:
        """The middle of a square, in the coordinates of `plot`."""
        return self.squares.position(self.squares.find(place, "place"))

    def locate(self, point: Point) -> Place | None:
        """The square under a point of the plot, if there is one."""
        return self.squares.locate(argument("point", point, read_point))

    def to_dict(self) -> dict[str, Any]:
        fields = {
            "players": list(self.players),
            "turn": self.turn,
            "hands": plain({player: hand for player, hand in self.hands.items() if hand}),
            "rules": self.rules.to_dict(),
            "pawn": plain(self.pawns),
        }
        return file_content(self.game, self.squares.to_dict() | fields)

    def __repr__(self) -> str:
        turn = "" if self.turn is None else f", {self.turn} to play"
        size = counted(len(self.squares), "square")
        return f"<Board of {size}: {counted(len(self.pawns), 'pawn')}{turn}>"

    @cached_property
    def _pieces(self) -> Mapping[str, Pawn]:
        return {pawn.name: pawn for pawn in self.pawns}

    @cached_property
    def _occupants(self) -> Mapping[Place, Sequence[str]]:
        return occupants(self.pawns)

    @cached_property
    def _due(self) -> str | None:
        return next((p.name for p in self.pawns if p.rolled and p.player == self.turn), None)

    def _with_pieces(self, pieces: list[Pawn]) -> Self:
        return dataclasses.replace(self, pawns=tuple(pieces))

    def _mover(self, name: str) -> Mover:
        pawn = self[name]
        return Mover(
            pawn, self.hands[pawn.player], self.players, self.turn, self.squares, self.rules,
            self._occupants, self._due,
        )  # fmt: skip

    def _move(
        self,
        name: str,
        path: Iterable[Place],
        use: Use = None,
        cards: Numbers = None,
        rolls: Numbers = None,
        seed: Seed = None,
    ) -> BoardVerdict:
        spend = Spend.read(use, cards, rolls).rolled(generator(seed, rolls))
        return self._verdict(self._mover(name), self._path(path), spend)

    def _roll(
        self, name: str, use: Use = None, seed: Seed = None, rolls: Numbers = None
    ) -> RollVerdict:
        mover = self._mover(name)
        dice = dice_to_roll(mover.pawn.attributes, mover.pawn.ready, use)
        spend = mover.spending(Spend.read(dice, None, rolls).rolled(generator(seed, rolls)))
        return RollVerdict(
            before=self, name=mover.pawn.name, violations=tuple(unaffordable(mover, spend)),
            path=(), _mover=mover, _spend=spend, _carry_out=self._carry_out,
        )  # fmt: skip

    def _path(self, path: object) -> tuple[Place, ...]:
        fix = "Give a list of the squares stepped on, even if there is only one."
        steps = argument("path", path, read_list, fix)
        if isinstance(self.squares, Grid) and steps and isinstance(steps[0], int):
            raise BadArgument(f"'path' is {brief(path)}. {fix}")
        return tuple(self.squares.find(step, "path") for step in steps)

    def _verdict(self, mover: Mover, path: tuple[Place, ...], spend: Spend) -> BoardVerdict:
        spend = mover.spending(spend)
        return BoardVerdict(
            before=self, name=mover.pawn.name, violations=tuple(violations(mover, path, spend)),
            path=path, _mover=mover, _spend=spend, _carry_out=self._carry_out,
        )  # fmt: skip

    def _carry_out(self, moved: Pawn, cards: tuple[int, ...]) -> Self:
        """Move and pay. A forced move pays only with the cards that the player holds."""
        pawn = self[moved.name]
        pawns = tuple(moved if other is pawn else _without_roll(other) for other in self.pawns)
        if not self._mover(pawn.name).may_end_on(moved.at):
            refuse(pawn_faults(pawns, self.squares, self.rules))
        hand = list(self.hands[pawn.player])
        for card in (Counter(cards) & Counter(hand)).elements():
            hand.remove(card)
        hands = FrozenMap({**self.hands, pawn.player: tuple(hand)})
        return trusted_copy(self, pawns=pawns, hands=hands)

    def _reach(
        self, mover: Mover, use: Use = None, cards: Numbers = None, rolls: Numbers = None
    ) -> BoardReach:
        free = use is None and cards is None
        spend = planning.everything(mover) if free else mover.spending(Spend.read(use, cards))
        ends = planning.ends(mover, spend.with_rolls(rolls), or_by_block=free)
        return BoardReach(
            before=self, name=mover.pawn.name, costs=FrozenMap(ends.steps),
            odds=FrozenMap(ends.odds), reason=ends.reason, _mover=mover,
        )  # fmt: skip

    def _way(
        self, mover: Mover, to: Place, use: Use, cards: Numbers, rolls: Numbers
    ) -> planning.Way:
        goal = self.squares.find(to, "to")
        if use is None and cards is None:
            if rolls is not None:
                raise BadArgument("'rolls' needs 'use', to say which dice were rolled.")
            return planning.best_way(mover, goal)
        return planning.way_with(mover, goal, mover.spending(Spend.read(use, cards, rolls)))

    def _paint(self, canvas: Canvas) -> None:
        from geomove.pawns.draw import ground, pawns

        ground.draw(canvas, self.squares, self._occupants)
        pawns.draw(canvas, self.squares, self.pawns, self.players)
        held = [joined([player, joined(hand)], " ") for player, hand in self.hands.items() if hand]
        cards = [Message("Cards in hand: {hands}", hands=joined(held, "; "))] if held else []
        if self.turn is not None:
            canvas.headline(lines(Message("{player} to play", player=self.turn), cards))


class BoardRecorder(Recorder[Board]):
    """A record keeps the dice of each roll and each move."""

    actions = (*Recorder.actions, "roll", "deal", "end_turn")
    sayings: ClassVar[Mapping[str, str]] = {
        **Recorder.sayings,
        "deal": template("{player} is dealt cards {cards}"),
        "end_turn": template("The turn ends"),
    }

    def referee(self, action: str, arguments: Arguments) -> Ruling:
        if action not in ("move", "roll"):
            return super().referee(action, arguments)
        verdict: BoardVerdict
        if action == "roll":
            verdict, way = self.state._roll(**arguments), {}
        else:
            verdict = self.state._move(**arguments)
            way = {"path": verdict.path}
        spend = Spend(verdict.use, verdict.cards, verdict.rolls)
        return Ruling.by(verdict, plain({"name": verdict.name, **way, **spend.arguments()}))


recorder_for.register(Board, BoardRecorder)


def _refreshed(pawn: Pawn) -> Pawn:
    return trusted_copy(pawn, spent=(), rolled=()) if pawn.spent else pawn


def _without_roll(pawn: Pawn) -> Pawn:
    return trusted_copy(pawn, rolled=()) if pawn.rolled else pawn
