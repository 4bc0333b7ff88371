"""Posts go to the screen and files to a folder."""

import asyncio
import itertools
import re
import time
import uuid
from pathlib import Path
from typing import Literal

from rich.console import Console
from rich.text import Text

from adapters.channel import RefusedError
from adapters.messages import Attachment, Discussion, File, Incoming, Person, Place, Post, Receipt
from adapters.terminal import attachments

PLACE = Place(platform="terminal", chat="terminal", private=True)

_STYLES = {"plain": "", "bold": "bold", "code": "cyan", "block": "cyan", "link": ""}
# Typed, these are commands for whatever is current, which a button of one post is not.
_COMMAND_WORDS = {
    "ok",
    "finish",
    "cancel",
    "retry",
    "undo",
    "abbrechen",
    "wiederholen",
    "rückgängig",
}
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_SLASH = re.compile(r"/(?:uml(?:\s+|$)|(?=\w+(?:\s|$)))", re.I)


def printable(text: str) -> str:
    """Without the characters by which a text could steer the terminal."""
    return _CONTROL.sub("", text)


class TerminalChannel:
    def __init__(self, folder: Path, person: Person, out: Console, progress: Console) -> None:
        self._folder = folder
        self._person = person
        self._out = out
        self._progress = progress
        self._last_order = 0
        self._last_progress = ""
        # For each post whose buttons still stand, oldest first: their values by label.
        self._standing: dict[str, dict[str, str]] = {}
        self.written: dict[Path, bytes] = {}

    def incoming(self, line: str) -> Incoming:
        """A typed line. The label of a button that still stands is a press of it."""
        buttons = {label: value for own in self._standing.values() for label, value in own.items()}
        kind: Literal["command", "text", "button"] = "text"
        text, files = attachments.take_attachments(line.strip())
        if slash := _SLASH.match(text):
            kind, text = "command", text[slash.end() :]
            # A command may start another diagram, in which an old label is just a word.
            self._standing = dict(list(self._standing.items())[-1:])
        elif (
            not files and (label := text.strip("[]").casefold()) in buttons.keys() - _COMMAND_WORDS
        ):
            kind, text = "button", buttons[label]
        id_ = uuid.uuid4().hex
        return Incoming(
            kind=kind,
            key=id_,
            place=PLACE,
            author=self._person,
            text=text,
            message_id=id_,
            order=self._next_order(),
            sent_at=time.time(),
        ).with_attachments(files)

    def split(self, post: Post) -> list[Post]:
        return [post]

    async def send(self, place: Place, post: Post) -> Receipt:
        receipt = Receipt(message_id=uuid.uuid4().hex, order=self._next_order())
        if post.transient:
            self._show_progress(post)
            return receipt
        shown = ((f"{s.text}: {s.url}" if s.url else s.text, s.style) for s in post.spans)
        text = Text.assemble(*((printable(said), _STYLES[style]) for said, style in shown))
        for row in post.buttons:
            text.append("\n" + " ".join(f"[{button.label}]" for button in row), "green")
        self._out.print(text, end="\n\n", soft_wrap=True)
        if post.asks_reply:
            self._standing.clear()
        if own := {b.label.casefold(): b.value for row in post.buttons for b in row}:
            self._standing[receipt.message_id] = own
        return receipt

    async def send_with_picture(self, place: Place, post: Post, picture: File) -> Receipt:
        raise RefusedError("A terminal shows no pictures")

    async def show_sign(self, place: Place, activity: str) -> None:
        raise RefusedError("A terminal has no such sign")

    async def send_file(self, place: Place, file: File) -> Receipt:
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            path = self._free_path(file)
            path.write_bytes(file.content)
        except OSError as error:
            raise RefusedError(f"{self._folder}: {error.strerror}") from error
        self.written[path] = file.content
        self._out.print(Text(printable(str(path)), "underline"), soft_wrap=True)
        return Receipt(message_id="")

    async def edit(self, place: Place, message_id: str, post: Post) -> None:
        if not post.buttons:
            self._standing.pop(message_id, None)
        if post.transient:
            self._show_progress(post)

    async def delete(self, place: Place, message_id: str) -> None:
        self._last_progress = ""

    async def send_fallback(self, place: Place, post: Post) -> None:
        await self.send(place, post)

    async def read_discussion(self, place: Place) -> Discussion:
        return Discussion(remarks=())

    async def download(self, place: Place, attachment: Attachment, max_bytes: int) -> File:
        return await asyncio.to_thread(attachments.read, attachment, max_bytes)

    async def display_name(self, person: Person, place: Place) -> str:
        return person.name

    def _show_progress(self, post: Post) -> None:
        if post.text != self._last_progress:
            self._progress.print(Text(post.text, "dim"))
        self._last_progress = post.text

    def _free_path(self, file: File) -> Path:
        """Replaces only what this run wrote and nobody has edited since."""
        first = self._folder / file.name
        others = (first.with_stem(f"{first.stem}-{n}") for n in itertools.count(2))
        return next(
            path
            for path in itertools.chain([first], others)
            if not path.exists() or path.read_bytes() in (self.written.get(path), file.content)
        )

    def _next_order(self) -> tuple[int]:
        self._last_order = max(self._last_order + 1, time.time_ns())
        return (self._last_order,)
