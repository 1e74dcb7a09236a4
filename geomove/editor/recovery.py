"""Keeping every game on the disk until the player discards it, and offering it back.

A recovery file is an ordinary JSON record, named OPENED-SAVED-NAME.json. The first two parts are
hashes of a start and of where it is played: as it was opened, and as it was last saved, since
set-up may have changed the start. NAME is random, so that two editors never share a file. A game
that was set aside has a number after it. Beside the file may lie the editor's settings.
"""

from __future__ import annotations

import hashlib
import json
import os
import secrets
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from pathlib import Path

import platformdirs
from pydantic import BaseModel

from geomove.core.editing.controls import Command
from geomove.core.editing.history import EditHistory
from geomove.core.errors import GeomoveError
from geomove.core.record import Game, record_of
from geomove.core.words import Message, joined, listing
from geomove.core.writing import write_text
from geomove.editor.saving import Content, SaveFile
from geomove.files.saving import save

_SETTINGS = ".settings"


class Settings(BaseModel):
    """What a record does not hold: where it is saved, and the tool's own, such as its bots."""

    path: Path | None = None
    tool: dict[str, str] = {}


@dataclass(frozen=True, eq=False)
class OtherGame:
    """A game that is not in the log, as it was left at a POSIX `time`.

    It is in the recovery file of that `name`, if it has one. Its `game` may not be read yet.
    """

    content: Content
    time: float
    name: str | None = None
    game: Game | None = None
    settings: Settings = field(default_factory=Settings)

    @property
    def was_set_aside(self) -> bool:
        return "-" in (self.name or "")


class RecoveryFiles:
    """The recovery files of one start. Those that this editor writes have names from `own`."""

    def __init__(self, opened: Game, path: Path | None) -> None:
        chosen = os.environ.get("GEOMOVE_RECOVERY")
        usual = platformdirs.user_state_path("geomove") / "recovery"
        self._folder = Path(chosen).absolute() if chosen else usual
        self._opened_key = self._saved_key = _key(opened, path)
        self.own = secrets.token_hex(4)

    def earlier(self) -> Iterator[OtherGame]:
        """The games in them. A damaged file is passed over."""
        for file in self._folder.glob(f"*{self._opened_key}-*.json"):
            with suppress(OSError, ValueError, TypeError):
                content, settings = Content.split(json.loads(file.read_bytes())), Settings()
                with suppress(OSError, ValueError):
                    settings = Settings.model_validate_json(
                        file.with_suffix(_SETTINGS).read_bytes()
                    )
                name = file.stem.split("-", 2)[-1]
                yield OtherGame(content, file.stat().st_mtime, name, settings=settings)

    def path_of(self, name: str) -> Path:
        return next(self._folder.glob(f"*-{name}.json"), self._path(name))

    def write(self, name: str, game: Game, settings: Settings) -> None:
        with suppress(OSError):  # `save` then says what is wrong
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        save(game, self._path(name))
        if settings != Settings():
            write_text(self._path(name).with_suffix(_SETTINGS), settings.model_dump_json())

    def remove(self, name: str) -> None:
        for file in list(self._folder.glob(f"*-{name}.*")):
            with suppress(OSError):
                file.unlink()

    def follow(self, saved: Game, path: Path | None) -> None:
        """Rename this editor's files, so that opening the game that was saved finds them."""
        own = list(self._folder.glob(f"*-{self.own}[-.]*"))
        self._saved_key = _key(saved, path)
        for file in own:
            with suppress(OSError):
                file.replace(self._path(file.stem.split("-", 2)[-1]).with_suffix(file.suffix))

    def _path(self, name: str) -> Path:
        return self._folder / f"{self._opened_key}-{self._saved_key}-{name}.json"


class Recovery:
    """Keeps the game in the log, and offers the `others`: earlier games, and those it replaced.

    `settings` are the playing tool's, which come back with a game that is taken up.
    """

    def __init__(self, history: EditHistory, file: SaveFile, settings: dict[str, str]) -> None:
        self._history, self._file, self._tool_settings = history, file, settings
        self.files = RecoveryFiles(file.opened, file.path)
        self.others: list[OtherGame] = []
        self._is_unfolded = False
        self._numbers = count(1)
        self._kept = history.last, self._settings
        self._taken_up: OtherGame | None = None

    def look_back(self, resume: bool) -> None:
        """Find the earlier games from this start. With `resume`, take up the last of them."""
        opened = Content.of(self._file.opened)
        found = [*self.files.earlier(), *self._in_save_file(opened)]
        found.sort(key=lambda other: (other.was_set_aside, -other.time))
        for other in reversed(found):
            self._offer(other)
        self.others = [other for other in self.others if not other.content.leads_to(opened)]
        left = [other for other in found if not other.was_set_aside]
        self._is_unfolded = bool(left) and not left[0].content.leads_to(opened)
        if (last := next((o for o in left if not self._other_terms(o)), None)) is None:
            return
        if last.content.leads_to(opened):
            self._restore(next((o for o in left if o.name and o.content == last.content), last))
            self._kept = self._history.last, self._settings
        elif resume:
            with suppress(GeomoveError):  # it stays on offer, and a click on it says what is wrong
                self._take_up(next(o for o in self.others if last.content.leads_to(o.content)))

    def keep(self) -> str:
        """Write whatever has changed. Returns what to tell the player, or raises a GeomoveError."""
        history, told = self._history, ""
        replaced, history.replaced = history.replaced, []
        for game, surprising in replaced:
            if self.set_aside(game):
                self._is_unfolded |= surprising
                told = Message("What it replaced is kept under Other games.")
        last, settings = self._kept
        if history.last is not last or settings != self._settings or self._taken_up:
            self._kept = history.last, self._settings
            taken_up, self._taken_up = self._taken_up, None
            self.files.write(self.files.own, *self._kept)
            if taken_up:
                self._remove_file(taken_up)
        return told

    def set_aside(self, game: Game) -> bool:
        """Keep a game that is in the log no more. Returns whether anything would have been lost."""
        content = Content.of(game)
        is_untouched = game is self._file.opened and not self._file.count_plays(content)
        if is_untouched or content.leads_to(Content.of(self._history.last)):
            return False
        name = f"{self.files.own}-{next(self._numbers)}"
        try:
            self.files.write(name, game, self._settings)
        except GeomoveError:  # it can still be offered, and `keep` gives the warning
            self._offer(OtherGame(content, time.time(), game=game))
        else:
            self._offer(OtherGame(content, time.time(), name, game, self._settings))
        return True

    def commands(self) -> list[Command]:
        if not self.others:
            return []
        label = Message("Other games ({count})", count=len(self.others))
        switch = Command(Message("Game"), label, self._fold, on=self._is_unfolded)
        return [switch, *(self._offers() if self._is_unfolded else ())]

    @property
    def _settings(self) -> Settings:
        return Settings(path=self._file.path, tool=dict(self._tool_settings))

    def _in_save_file(self, opened: Content) -> Iterator[OtherGame]:
        path = self._file.path
        if path is None or (game := self._file.held_in(path)) is None:
            return
        content, start = Content.of(game), record_of(self._file.opened).start
        if record_of(game).start == start and (content != opened or record_of(game).plays):
            yield OtherGame(content, path.stat().st_mtime, game=game)

    def _offer(self, new: OtherGame) -> None:
        """Put it first in the list, in the place of any that it goes on from."""
        longer = [o for o in self.others if o.name and new.content.leads_to(o.content)]
        if longer and not (new.name and longer[0].content == new.content):
            self._remove_file(new)
            return
        for other in [other for other in self.others if other.content.leads_to(new.content)]:
            self.others.remove(other)
            if new.name:  # or it is the user's own file, which they may yet change
                self._remove_file(other)
        self.others.insert(0, new)

    def _other_terms(self, other: OtherGame) -> list[str]:
        """The terms in which a battle differs from the one that was opened, such as its seed."""
        ours, theirs = Content.of(self._file.opened).head, other.content.head
        sections = ours.keys() - record_of(self._file.opened).start.to_dict().keys()
        pairs = [(ours[section], theirs.get(section, {})) for section in sections]
        return [key for a, b in pairs for key in a | b if a.get(key) != b.get(key)]

    def _offers(self) -> Iterator[Command]:
        for number, other in enumerate(self.others, 1):
            words = self._described(other)
            row = joined([number, words], ". ") if len(self.others) > 1 else words
            answer = partial(Command, row, place="question", guarded=True)
            yield answer(Message("Take it up"), partial(self._take_up, other), leading=number == 1)
            yield answer(Message("Discard"), partial(self._discard, other))
            if number == 1:
                yield answer(Message("Not now"), self._fold)

    def _described(self, other: OtherGame) -> str:
        when = time.strftime("%Y-%m-%d %H:%M", time.localtime(other.time))
        plays = self._file.count_plays(other.content)
        if other.was_set_aside and plays:
            words = Message.plural(
                "A game of {count} play was replaced on {when}.",
                "A game of {count} plays was replaced on {when}.",
                count=plays,
                when=when,
            )
        elif plays:
            words = Message.plural(
                "A game of {count} play was left on {when}.",
                "A game of {count} plays was left on {when}.",
                count=plays,
                when=when,
            )
        else:
            words = Message("A set-up was left on {when}.", when=when)
        if terms := self._other_terms(other):
            return joined([words, Message("It differs in {terms}.", terms=listing(terms))], " ")
        return words

    def _take_up(self, other: OtherGame) -> None:
        game = other.game or self._file.read(self.files.path_of(other.name or ""))
        self._history.take_up(game)
        self._restore(other)
        self.others.remove(other)
        self._taken_up, self._is_unfolded = other, False

    def _restore(self, other: OtherGame) -> None:
        self._tool_settings.update(other.settings.tool)
        file = self._file
        file.path = file.path or other.settings.path
        if file.path and (saved := file.held_in(file.path)) is not None:
            self.files.follow(saved, file.path)

    def _discard(self, other: OtherGame) -> None:
        self.others.remove(other)
        self._remove_file(other)

    def _remove_file(self, other: OtherGame) -> None:
        if other.name:
            self.files.remove(other.name)

    def _fold(self) -> None:
        self._is_unfolded = not self._is_unfolded


def _key(game: Game, path: Path | None) -> str:
    place = str(path or Path.cwd())
    text = json.dumps([place, type(game).__name__, record_of(game).start.to_dict()])
    return hashlib.sha256(text.encode()).hexdigest()[:16]
