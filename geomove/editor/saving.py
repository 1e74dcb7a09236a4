"""The file that Save writes, and what must be asked before it is replaced."""

from __future__ import annotations

import os
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple, Self

from geomove.core.document import Document
from geomove.core.editing.tool import tools_for
from geomove.core.errors import BadArgument, GeomoveError
from geomove.core.reading import FilePath
from geomove.core.record import Game, Match, record_of
from geomove.core.words import Message
from geomove.files.loading import load_game, suffix_of
from geomove.files.pictures import save_picture
from geomove.files.saving import content_of, save


@dataclass(frozen=True)
class Content:
    """A game as its file holds it, which can be compared with another without playing it again.

    The `head` is all but the `plays`: the start, and a battle's terms.
    """

    head: dict[str, Any]
    plays: list[dict[str, Any]]

    @classmethod
    def of(cls, game: Game) -> Self:
        return cls.split(content_of(game))

    @classmethod
    def split(cls, data: dict[str, Any]) -> Self:
        head = dict(data)
        return cls(head, [dict(play) for play in head.pop("play", [])])

    def leads_to(self, other: Content, notes: bool = True) -> bool:
        """Whether `other` is this game or goes on from it, with all its `notes` if they count."""

        def is_kept(mine: dict[str, Any], theirs: dict[str, Any]) -> bool:
            no_note = {"note": ""}
            counts = notes and "note" in mine
            return mine == theirs if counts else mine | no_note == theirs | no_note

        if len(self.plays) > len(other.plays) or self.head != other.head:
            return False
        return all(map(is_kept, self.plays, other.plays))


class Question(NamedTuple):
    """Why `path` is not replaced unasked."""

    words: str
    path: Path


class SaveFile:
    """Where one editor saves. With no `path`, a set-up goes back to the `scenario` it came from."""

    def __init__(self, opened: Game, path: FilePath | None, scenario: FilePath | None) -> None:
        if path is not None and suffix_of(path) not in (".toml", ".json"):
            raise BadArgument(f"{path}: the editor saves a record. End it in .toml or .json.")
        self.path = None if path is None else Path(path).absolute()
        self._scenario = None if scenario is None else Path(scenario).absolute()
        self.opened = self.saved = opened
        self._written: dict[Path, Game] = {}
        self._sheet: Path | None = None

    def target(self, game: Game) -> Path:
        scenario = None if record_of(game).plays else self._scenario
        return self.path or scenario or self.new_path()

    def new_path(self) -> Path:
        return _free(Path("record.toml").absolute())

    def write_sheet(self, sheet: Document) -> Path:
        """Beside the game's own file. It replaces only the last sheet that this editor wrote."""
        beside = self._scenario or self.path or Path("scenario").absolute()
        path = self._sheet or _free(beside.with_suffix(".pdf"))
        save_picture(sheet, path)
        self._sheet = path
        return path

    def question(self, game: Game, path: Path) -> Question | None:
        """None if nothing would be lost."""
        if not os.path.lexists(path):
            return None
        held = self.held_in(path)
        if held is not None and Content.of(held).leads_to(Content.of(game)):
            return None
        if held is None or held != self._written.get(path, self.opened):
            return Question(Message("{file} holds something else.", file=path.name), path)
        if self.count_plays(Content.of(held)):
            words = Message("{file} holds plays that this game does not.", file=path.name)
            only_notes_differ = Content.of(held).leads_to(Content.of(game), notes=False)
            return None if only_notes_differ else Question(words, path)
        words = Message("Save this set-up over {file}? Any comments in it will go.", file=path.name)
        return None if path in self._written else Question(words, path)

    def write(self, game: Game, path: Path) -> None:
        if path != self._scenario:
            save(game, path)
            self.path, self._written[path] = path, game
        elif self.held_in(path) != game:  # or else it may as well keep its comments
            save(record_of(game).start, path)
            self._written[path] = game
        self.saved = game

    def held_in(self, file: Path) -> Game | None:
        """The game in a file, if it can be read and is of the kind that was opened."""
        try:
            game = self.read(file)
        except GeomoveError:
            return None
        return game if type(game) is type(self.opened) else None

    def read(self, file: Path) -> Game:
        """The game in a file, with the user's own functions that the opened one has."""
        rules = (getattr(state.rules, "house", ()) for state in record_of(self.opened).states)
        house = {rule.id: rule for some in rules for rule in some}
        game = load_game(file, house=list(house.values()) or None)
        match = tools_for(self.opened).match
        are_matches = isinstance(game, Match) and isinstance(self.opened, Match)
        return match.revived(game, self.opened) if match and are_matches else game

    def count_plays(self, content: Content) -> int:
        match = tools_for(self.opened).match if isinstance(self.opened, Match) else None
        return match.count_goes(content.plays) if match else len(content.plays)


def _free(path: Path) -> Path:
    """That path, or else the first with a number that no file has."""
    paths = (path.with_stem(f"{path.stem}-{n}") if n > 1 else path for n in count(1))
    return next(path for path in paths if not os.path.lexists(path))
