"""Reading a request's files, each in a capped child process, and saying how that went."""

import asyncio
import logging
import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from diagram.core.notice import Notice, UserError
from pipeline.intake import refusals
from pipeline.intake.bundles import Bundle, printable
from pipeline.intake.documents import Document, Progress, ReadingLimits
from pipeline.intake.report import abridged, listed, what_was_read
from pipeline.intake.seeing import Eyes
from pipeline.intake.text import read_within
from pipeline.text.secrets import is_key_file
from pipeline.workers.child import ChildDiedError, ChildFailedError, ChildPool, ChildTooLargeError
from pipeline.workers.fairness import FairSlots

log = logging.getLogger(__name__)

# Over all conversations, so that their memory caps do not add up without end.
_PARALLEL_FILES = 4


@dataclass(frozen=True)
class Received:
    name: str
    content: bytes


@dataclass
class Reading:
    documents: list[Document] = field(default_factory=list)
    # What was read, and what was not and why, in the order of the files.
    report: list[Notice] = field(default_factory=list)


async def read_files(
    files: Sequence[Received | Path],
    limits: ReadingLimits,
    eyes: Eyes | None,
    on_progress: Progress = lambda _: None,
) -> Reading:
    """A bad file does not stop the others. Without `eyes`, pictures stay pictures."""
    reader = _Reader(limits, eyes, on_progress)
    try:
        for file in files:
            await reader.add(file)
    finally:
        await reader.child.close()
    return reader.reading


class _Reader:
    def __init__(self, limits: ReadingLimits, eyes: Eyes | None, on_progress: Progress) -> None:
        self.reading = Reading()
        # One of its own, so that what a file did to it ends with the request.
        self.child = ChildPool(1, quiet=True, memory_mb=limits.memory_mb)
        self._limits = limits
        self._eyes = eyes
        self._on_progress = on_progress
        # Waiting for other requests, or for a model's look at a picture, does not count.
        self._seconds_left = limits.seconds

    async def add(self, file: Received | Path) -> None:
        name = printable(str(file) if isinstance(file, Path) else file.name)
        attached: Sequence[tuple[str, bytes]] = ()
        try:
            self._check_room(name, [], 1)
            opened = await self._open(file, name)
            if isinstance(opened, Bundle):
                read = await self._read_bundle(opened, name)
            else:
                read, attached = await self._seen(opened), opened.attached
                read.report[:0] = [n for d in read.documents for n in what_was_read(d)]
            self._check_room(name, read.documents)
        except UserError as error:
            self.reading.report += error.notices
        else:
            self.reading.documents += read.documents
            self.reading.report += read.report
        for inner, content in attached:
            await self.add(Received(f"{name}/{inner}", content))

    async def _open(self, file: Received | Path, name: str) -> Document | Bundle:
        limits = self._limits
        if isinstance(file, Received):
            content = file.content
        elif file.is_dir():
            bundle: Bundle = await self._call(name, "bundles:open_folder", file, name, limits)
            return bundle
        else:
            content = await asyncio.to_thread(read_within, file, limits.file_mb)
        if is_key_file(name, content):
            raise refusals.key_file(name)
        if len(content) > limits.file_mb * 1_000_000:
            raise refusals.too_large(name, limits.file_mb)
        opened: Document | Bundle = await self._call(
            name, "opening:open_file", content, name, limits, False
        )
        return opened

    async def _read_bundle(self, bundle: Bundle, name: str) -> Reading:
        opened: list[Document] = []
        read, skipped = Reading(report=bundle.refused), bundle.skipped
        for path, content in bundle.files:
            full = f"{name}/{path}"
            if is_key_file(path, content):
                skipped.append(path)
                continue
            try:
                opened.append(
                    await self._call(full, "opening:open_file", content, full, self._limits, True)
                )
                # An e-mail's attachments join the list that is being walked.
                bundle.files += [(f"{path}/{n}", inner) for n, inner in opened[-1].attached]
            except refusals.BinaryError:
                skipped.append(path)
            except UserError as error:
                read.report += error.notices
            self._check_room(name, opened)
        for document in opened:
            seen = await self._seen(replace(document, is_inside=True))
            read.documents += seen.documents
            read.report += seen.report
        paths = [document.name.removeprefix(f"{name}/") for document in read.documents]
        if paths:
            summary = [Notice("Read in {name}: {files}.", name=name, files=listed(paths))]
        else:
            summary = [Notice("{name} holds nothing that I can read.", name=name)]
        if skipped:
            summary.append(
                Notice(
                    "Skipped in {name} as binary, generated, hidden, secret or vendored: {files}.",
                    name=name,
                    files=listed(sorted(skipped)),
                )
            )
        return Reading(read.documents, summary + abridged(read.report))

    async def _seen(self, document: Document) -> Reading:
        if self._eyes is None:
            return Reading([document], list(document.notices))
        document = await self._eyes.read(document, self._on_progress)
        return Reading([document] if document.text else [], list(document.notices))

    def _check_room(self, name: str, new: Sequence[Document], further: int = 0) -> None:
        limits, documents = self._limits, (*self.reading.documents, *new)
        if len(documents) + further > limits.files:
            raise refusals.too_many_files(name, limits.files)
        if sum(document.size for document in documents) > limits.unpacked_mb * 1_000_000:
            raise refusals.unpacks_too_large(name, limits.unpacked_mb)
        if sum(len(page.text) + 2 for d in documents for page in d.pages) - 2 > limits.characters:
            raise refusals.too_long(name, limits.characters)

    async def _call(self, name: str, function: str, *arguments: object) -> Any:
        limits = self._limits
        self._on_progress(Notice("Reading {name}…", name=name))
        try:
            return await self._in_time(f"pipeline.intake.{function}", *arguments)
        except TimeoutError as error:
            raise UserError(
                Notice(
                    "{name} was not read: the files took longer than the limit of {seconds} s. "
                    "Send fewer or smaller ones.",
                    name=name,
                    seconds=f"{limits.seconds:g}",
                )
            ) from error
        except ChildTooLargeError as error:
            raise UserError(
                Notice(
                    "Reading {name} took more than the limit of {limit} MB of memory. Use a part "
                    "of it.",
                    name=name,
                    limit=limits.memory_mb,
                )
            ) from error
        except (ChildFailedError, ChildDiedError) as error:
            # The libraries raise all sorts of things for a damaged file.
            log.debug("A file could not be read", exc_info=True)
            raise refusals.damaged(name) from error

    async def _in_time(self, function: str, *arguments: object) -> Any:
        if self._seconds_left <= 0:
            raise TimeoutError
        async with _slots(asyncio.get_running_loop()).taken():
            started = time.monotonic()
            try:
                return await self.child.call(function, *arguments, timeout=self._seconds_left)
            finally:
                self._seconds_left -= time.monotonic() - started


@lru_cache(maxsize=1)
def _slots(_: asyncio.AbstractEventLoop) -> FairSlots:
    return FairSlots(_PARALLEL_FILES - 1, spare=1)
