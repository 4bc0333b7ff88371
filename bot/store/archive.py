"""A backup: gzipped JSON lines, a header and then records in no store's shape.

What a record holds as text (a session, a request) is carried as it is, with its own version.
"""

import contextlib
import gzip
import json
import os
import tempfile
import zlib
from collections.abc import AsyncIterator, Callable, Iterable, Iterator
from pathlib import Path
from typing import Annotated, Literal, Protocol

from pydantic import Field, TypeAdapter

from adapters.messages import Place
from bot.store.base import StoreError
from bot.store.records import Record

FORMAT_VERSION = 1
_MARK = "umlbot_backup"


class SavedMessage(Record):
    request: str
    cancels: bool
    at: float


class SavedConversation(Record):
    kind: Literal["conversation"] = "conversation"
    id: str
    place: Place
    revision: int
    session: str
    owner: str
    updated: float
    inbox: list[SavedMessage]
    outbox: list[str]
    set_aside: list[str]
    receipts: list[str]
    # Chat and alias.
    aliases: list[tuple[str, str]]
    blobs: dict[str, bytes]


class SavedSetting(Record):
    kind: Literal["setting"] = "setting"
    chat: str
    name: str
    value: str


class SavedKey(Record):
    """Of a message that must not be accepted again."""

    kind: Literal["seen"] = "seen"
    key: str
    at: float


class SavedEvent(Record):
    kind: Literal["counted"] = "counted"
    counter: str
    event: str
    at: float


class SavedValue(Record):
    kind: Literal["value"] = "value"
    space: str
    key: str
    value: str
    expires: float | None


class SavedList(Record):
    kind: Literal["list"] = "list"
    name: str
    entries: list[str]


Saved = SavedConversation | SavedSetting | SavedKey | SavedEvent | SavedValue | SavedList
_SAVED: TypeAdapter[Saved] = TypeAdapter(Annotated[Saved, Field(discriminator="kind")])


class Archive(Protocol):
    """A store as a whole, apart from its cache."""

    name: str

    def dump(self) -> AsyncIterator[Saved]: ...

    async def replace(self, records: Iterable[Saved]) -> None:
        """Nobody can use the store with only some of them."""


@contextlib.contextmanager
def writing_backup(path: Path) -> Iterator[Callable[[Saved], object]]:
    """The file appears whole or not at all, and only its owner can read it."""
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".umlbot-") as folder:
        draft = Path(folder, path.name)
        draft.touch(0o600)
        with draft.open("wb") as raw:
            with gzip.GzipFile("", "wb", 6, raw) as file:
                file.write(json.dumps({_MARK: FORMAT_VERSION}).encode() + b"\n")
                yield lambda record: file.write(record.model_dump_json().encode() + b"\n")
            raw.flush()
            os.fsync(raw.fileno())
        draft.replace(path)


def read_backup(path: Path) -> Iterator[Saved]:
    try:
        with gzip.open(path) as file:
            version = json.loads(file.readline(1000))[_MARK]
            if version > FORMAT_VERSION:
                raise StoreError(
                    f"{path} was written by a newer umlbot (format {version}; this one reads "
                    f"{FORMAT_VERSION}). Nothing was changed. Upgrade umlbot."
                )
            yield from map(_SAVED.validate_json, file)
    except (gzip.BadGzipFile, zlib.error, EOFError, ValueError, LookupError, TypeError):
        raise StoreError(
            f"{path} is damaged, or is not a file from `umlbot backup`. Nothing was changed."
        ) from None
