"""Source code and schemas among a request's files. They have limits of their own, since no model
has to read them."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from diagram.core.notice import Notice, UserError
from pipeline.code.files import (
    SourceFile,
    is_aside_by_name,
    is_generated,
    kind_by_name,
    kind_of,
    may_be_source,
)
from pipeline.code.schemas.statements import without_rows
from pipeline.intake import refusals
from pipeline.intake.documents import Document, ReadingLimits
from pipeline.intake.report import abridged
from pipeline.intake.text import decode
from pipeline.text.secrets import is_key_file, mask, masked_in_file

# With fewer, code may only illustrate the documents beside it.
_SURELY_A_PROJECT = 10
_DOCUMENT = re.compile(r"(?i)\.(?:pdf|docx|odt|rtf|xlsx|eml)$")
_PROSE = re.compile(r"(?i)\.(?:md|txt|rst|adoc|html?|puml|mmd|uxf|drawio|csv)$")


@dataclass(frozen=True)
class Entry:
    """A file in a folder or an archive."""

    path: str
    size: int
    # Gives at most this many bytes.
    read: Callable[[int], bytes]
    is_link: bool = False


def read_source_file(content: bytes, name: str, limits: ReadingLimits) -> Document | None:
    """One that came on its own."""
    if not may_be_source(name) or kind_by_name(name) == "text":
        return None
    notices: list[Notice] = []
    if not (file := _source(content, name, name, limits, notices)) or not file.text.strip():
        return None
    return Document(
        name, "code", (), len(content), tuple(notices), source=file.text, sources=(file,)
    )


def read_project(
    entries: Sequence[Entry], name: str, limits: ReadingLimits
) -> tuple[Document, list[str]] | None:
    """With the paths of the files that are no part of it. None if they are no code base."""
    # An archive often holds one folder, and all in that.
    tops = {entry.path.partition("/")[0] for entry in entries}
    top = f"{tops.pop()}/" if len(tops) == 1 else ""
    aside = {
        e: is_aside_by_name(e.path.removeprefix(top)) for e in entries if may_be_source(e.path)
    }
    own = [e for e in aside if kind_by_name(e.path) in ("program", "other") and not aside[e]]
    if len(own) > limits.code_files:
        raise refusals.too_many_files(name, limits.code_files)
    if sum(entry.size for entry in own) > limits.code_mb * 1_000_000:
        raise too_much_code(name, limits)
    files, notices, room = list[SourceFile](), list[Notice](), limits.code_mb * 1_000_000
    unpacked, spare = 0, room / 4 if own else room
    for entry, is_aside in sorted(aside.items(), key=lambda pair: pair[1]):
        # Tests are kept, as far as they fit, in case somebody asks for them.
        if is_aside and (entry.size > min(spare, room) or len(files) >= limits.code_files):
            continue
        spare -= entry.size * is_aside
        if (unpacked := unpacked + entry.size) > limits.unpacked_mb * 1_000_000:
            raise refusals.unpacks_too_large(name, limits.unpacked_mb)
        if file := _from_entry(entry, f"{name}/{entry.path}", limits, [] if is_aside else notices):
            is_made = file.kind in ("program", "other") and is_generated(file.text)
            files.append(replace(file, is_aside=is_aside or is_made))
            if (room := room - len(file.text)) < 0:
                raise too_much_code(name, limits)
    read = {file.path for file in files}
    others = [entry.path for entry in entries if entry.path not in read]
    count = sum(file.kind != "text" for file in files)
    is_illustration = len([*filter(_PROSE.search, others)]) > 2 * count + 2 or any(
        map(_DOCUMENT.search, others)
    )
    if not count or (count < _SURELY_A_PROJECT and is_illustration):
        return None
    ordered = tuple(sorted(files, key=lambda file: file.path))
    return Document(name, "code", (), unpacked, tuple(abridged(notices)), sources=ordered), others


def too_much_code(name: str, limits: ReadingLimits) -> UserError:
    return UserError(
        Notice(
            "{name} has more than the limit of {limit} MB of code. Send one of its folders.",
            name=name,
            limit=f"{limits.code_mb:g}",
        )
    )


def _from_entry(
    entry: Entry, name: str, limits: ReadingLimits, notices: list[Notice]
) -> SourceFile | None:
    try:
        if entry.size > limits.file_mb * 1_000_000:
            raise refusals.too_large(name, limits.file_mb)
        # Never more than it claims to hold, so a forged size unpacks no bomb.
        content = entry.read(entry.size)
        if not is_key_file(entry.path, content):
            return _source(content, entry.path, name, limits, notices)
    except refusals.BinaryError:
        pass
    except UserError as error:
        notices += error.notices
    return None


def _source(
    content: bytes, path: str, name: str, limits: ReadingLimits, notices: list[Notice]
) -> SourceFile | None:
    decoded = decode(content, name, limits.latin_code_page)
    if (kind := kind_of(path, text := decoded.text)) is None:
        return None
    is_program, text = kind in ("program", "other"), text.replace("\xa0", " ")
    masked = mask(without_rows(text) if kind == "sql" else text, path, is_program=is_program)
    notices += [*decoded.notices, *([masked_in_file(name, masked.found)] if masked.found else [])]
    return SourceFile(path, kind, masked.text)
