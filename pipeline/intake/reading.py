"""Reading a request's files, each in a capped child process, and saying how that went."""

import asyncio
import os
import posixpath
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from diagram.core.notice import Notice, UserError
from pipeline.intake import refusals
from pipeline.intake.bundles import Bundle, printable
from pipeline.intake.child import ReadingChild
from pipeline.intake.documents import Document, Progress, ReadingLimits, Received
from pipeline.intake.report import abridged, listed, what_was_read
from pipeline.intake.seeing import Eyes
from pipeline.intake.sources import too_much_code
from pipeline.intake.text import read_within
from pipeline.text.secrets import is_key_file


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
    homes = [file.resolve().parent for file in files if isinstance(file, Path)]
    try:
        for file in files:
            # Code keeps as much of its path as tells the files apart.
            path = (
                file.resolve().relative_to(os.path.commonpath(homes))
                if isinstance(file, Path)
                else None
            )
            await reader.add(file, printable(path.as_posix()) if path else "")
    finally:
        await reader.child.aclose()
    return reader.reading


class _Reader:
    def __init__(self, limits: ReadingLimits, eyes: Eyes | None, on_progress: Progress) -> None:
        self.reading = Reading()
        self.child = ReadingChild(limits)
        self._limits = limits
        self._eyes = eyes
        self._on_progress = on_progress

    async def add(self, file: Received | Path, path: str = "") -> None:
        name = printable(str(file) if isinstance(file, Path) else file.name)
        attached: Sequence[tuple[str, bytes]] = ()
        try:
            self._check_room(name, [], 1)
            opened: Document | Bundle = await self._open(file, name)
            if isinstance(opened, Bundle) and opened.project:
                is_folder = isinstance(file, Path) and file.is_dir()
                read = _project(_below(opened.project, path * is_folder), opened)
            elif isinstance(opened, Bundle):
                read = await self._read_bundle(opened, name)
            else:
                opened = replace(
                    opened, sources=tuple(replace(f, path=path or f.path) for f in opened.sources)
                )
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

    async def _open(self, file: Received | Path, name: str) -> Any:
        limits = self._limits
        if isinstance(file, Received) and file.link:
            return await self._call(name, "bundles:open_repository", file, limits)
        if isinstance(file, Received):
            content = file.content
        elif file.is_dir():
            return await self._call(name, "bundles:open_folder", file, name, limits)
        else:
            content = await asyncio.to_thread(read_within, file, limits.file_mb)
        if is_key_file(name, content):
            raise refusals.key_file(name)
        if len(content) > limits.file_mb * 1_000_000:
            raise refusals.too_large(name, limits.file_mb)
        return await self._call(name, "opening:open_file", content, name, limits, False)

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
        if self._eyes is None or document.sources:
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
        if (
            sum(len(file.text) for d in documents for file in d.sources if not file.is_aside)
            > limits.code_mb * 1_000_000
        ):
            raise too_much_code(name, limits)

    async def _call(self, name: str, function: str, *arguments: object) -> Any:
        self._on_progress(Notice("Reading {name}…", name=name))
        return await self.child.call(name, f"pipeline.intake.{function}", *arguments)


def _below(document: Document, folder: str) -> Document:
    sources = (replace(file, path=posixpath.join(folder, file.path)) for file in document.sources)
    return replace(document, sources=tuple(sources))


def _project(project: Document, bundle: Bundle) -> Reading:
    name, count = project.name, sum(not file.is_aside for file in project.sources)
    report = [
        Notice(
            "Read in {name}: {count} files of code.", name=name, count=count or len(project.sources)
        )
    ]
    if bundle.skipped:
        skipped = listed(sorted(bundle.skipped, key=lambda path: (path.count("/", 0, -1), path)))
        report.append(
            Notice(
                "Skipped in {name} as no code, or not its own: {files}.", name=name, files=skipped
            )
        )
    return Reading(
        [replace(project, is_inside=True)], [*report, *abridged(bundle.refused), *project.notices]
    )
