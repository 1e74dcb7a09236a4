"""The editor's tools for a board of pawns."""

from __future__ import annotations

from functools import partial

from shapely.geometry.base import BaseGeometry

from geomove.core.dice import dice_of
from geomove.core.editing.controls import Command, Field, Form
from geomove.core.editing.forms import read_typed, typed_field
from geomove.core.editing.history import EditHistory
from geomove.core.editing.places import TOKEN_RADIUS, OnPlaces, PlaceSetUp, PlaceTool, disc
from geomove.core.editing.setting_up import next_of
from geomove.core.editing.tool import Tools
from geomove.core.errors import IllegalMove
from geomove.core.fields import Point, argument, read_names
from geomove.core.play import Play
from geomove.core.results import Plan
from geomove.core.words import Message, listing
from geomove.pawns.attributes import CARDS, Attribute
from geomove.pawns.board import Board
from geomove.pawns.layout import Graph
from geomove.pawns.pieces import Pawn, Place
from geomove.pawns.results import BoardPlan, BoardReach


class _OnSquares(OnPlaces[Board]):
    @property
    def label_room(self) -> float:
        squares = self.state.squares
        return 2 * squares.placing.radius if isinstance(squares, Graph) else 1.0

    def locate(self, point: Point) -> Place | None:
        return self.state.locate(point)

    def token(self, place: Place) -> BaseGeometry:
        return disc(self.state.position(place), TOKEN_RADIUS * self.label_room)

    def _dealing(self) -> list[Form]:
        fields = [
            Field(player, "", partial(self._deal, player), example="2, 3")
            for player in self.state.players
        ]
        return [Form(Message("Deal cards"), fields, folded=True)] if fields else []

    def _deal(self, player: str, text: str) -> str | None:
        return self._change("deal", player, read_typed(text, [tuple])) if text.strip() else None

    def _change(self, action: str, *arguments: object) -> str:
        return self.history.play(action, *arguments)


class BoardTool(_OnSquares, PlaceTool[Board]):
    """The player picks what a pawn spends, by its place among its attributes and in the hand.

    While nothing is picked, `route` suggests what to spend, and the verdict says what that is.
    """

    def __init__(self, history: EditHistory) -> None:
        super().__init__(history)
        self._attributes: set[int] = set()
        self._cards: set[int] = set()

    def reach(self, name: str) -> BoardReach:
        return self.state.reach(name, *self._spending(name))

    def route(self, name: str, place: Place) -> BoardPlan:
        return self.state.route(name, place, *self._spending(name))

    def choices(self) -> object:
        return set(self._attributes), set(self._cards)

    def status(self) -> str:
        if (turn := self.state.turn) is None:
            return ""
        if cards := listing(self.state.hands[turn]):
            return Message("{player} to play, holding {cards}.", player=turn, cards=cards)
        return Message("{player} to play.", player=turn)

    def commands(self) -> list[Command]:
        end = Command(
            Message.within("a group of buttons", "Turn"),
            Message("End the turn"),
            partial(self.history.play, "end_turn"),
            ("t",),
        )
        if self.name is None:
            return [*super().commands(), end]
        pawn = self.state[self.name]
        hand = self.state.hands[pawn.player] if CARDS in pawn.attributes else ()
        return [
            *super().commands(),
            *_picks(Message("Spend attributes"), pawn.ready, self._attributes),
            *_picks(Message("Spend cards"), hand, self._cards),
            *[Command(self.name, Message("Roll"), self._roll, ("d",))] * bool(self._dice()),
            end,
        ]

    def forms(self) -> list[Form]:
        typed = Field(
            ", ".join(map(str, self._dice())),
            "",
            self._type_roll,
            example=Message("the total of each"),
        )
        return [Form(Message("Your own dice"), [typed], folded=True)] * bool(
            self._dice()
        ) + self._dealing()

    def carry_out(self, plan: Plan) -> str:
        """Dice are rolled first, as a play of their own, so that a poor roll stands."""
        [move] = plan.actions
        use = list(move.arguments.get("use", ()))
        if not (dice := list(filter(dice_of, use))):
            return self.history.play(plan)
        rolled = self.history.play("roll", plan.name, dice, seed=self.history.seed)
        rest = {"use": [attribute for attribute in use if attribute not in dice]}
        try:
            return f"{rolled} {self.history.play(Play('move', {**move.arguments, **rest}))}"
        except IllegalMove:
            return f"{rolled} {Message('That falls short: click a nearer square.')}"

    def position_changed(self) -> None:
        """A pawn that has rolled must move next, so it is chosen."""
        self.deselect()
        self.name = next((pawn.name for pawn in self.state.pawns if pawn.rolled), None)

    def deselect(self) -> None:
        super().deselect()
        self._attributes, self._cards = set(), set()

    def _dice(self) -> list[Attribute]:
        """The chosen pawn's dice that are picked, or else all that are ready."""
        if self.name is None:
            return []
        picked, _ = self._spending(self.name)
        return list(filter(dice_of, picked or ())) or list(
            filter(dice_of, self.state[self.name].ready)
        )

    def _roll(self) -> str:
        return self.history.play("roll", self.name, self._dice(), seed=self.history.seed)

    def _type_roll(self, text: str) -> str:
        return self.history.play("roll", self.name, self._dice(), rolls=read_typed(text, [tuple]))

    def _spending(self, name: str) -> tuple[list[Attribute] | None, list[int] | None]:
        if name != self.name:
            return None, None
        pawn = self.state[name]
        use = [pawn.ready[index] for index in sorted(self._attributes)]
        cards = [self.state.hands[pawn.player][index] for index in sorted(self._cards)]
        return use or None, cards or None


class BoardSetUp(_OnSquares, PlaceSetUp[Board]):
    def palette(self) -> list[Command]:
        first = self.state.turn or "red"
        return [
            self.adding(
                Message("Pawn, {player}", player=player),
                partial(self._pawn, player),
                *["a"] * (player == first),
            )
            for player in self.state.players or [first]
        ]

    def piece_commands(self, piece: Pawn) -> list[Command]:
        player = next_of(self.state.players, piece.player)
        return [
            Command(piece.name, Message("Next player"), partial(self.change, player=player), ("n",))
        ]

    def ground_forms(self) -> list[Form]:
        players = typed_field("players", self.state.players, tuple, self._seat)
        return [Form(Message("Board"), [players]), *self._dealing()]

    def _pawn(self, player: str, at: Point) -> Pawn:
        return Pawn("Pawn", player, self.place_at(at), (3,))

    def _seat(self, players: object) -> str:
        board, names = self.state, argument("players", players, read_names)
        hands = {player: hand for player, hand in board.hands.items() if player in names}
        turn = board.turn if board.turn in names else None
        return self.history.start_from(
            Board(board.squares, board.pawns, names, turn, hands, board.rules)
        )

    def _change(self, action: str, *arguments: object) -> str:
        return self.history.set_up(action, *arguments)


def _picks(group: str, things: tuple[Attribute, ...], picked: set[int]) -> list[Command]:
    """A switch for each thing. Like things are told apart by primes: 3, 3′."""
    return [
        Command(
            group,
            f"{thing}{'′' * things[:index].count(thing)}",
            partial(picked.symmetric_difference_update, {index}),
            on=index in picked,
        )
        for index, thing in enumerate(things)
    ]


TOOLS = Tools(BoardTool, BoardSetUp)
