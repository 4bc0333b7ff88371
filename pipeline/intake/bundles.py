"""The files in a folder or a ZIP archive, without those that describe nothing."""

import io
import lzma
import os
import re
import stat
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice
from pathlib import Path

from diagram.core.notice import Notice, UserError
from pipeline.intake import refusals
from pipeline.intake.documents import Document, ReadingLimits, Received
from pipeline.intake.signatures import HEAD_BYTES, is_unreadable, signature_of
from pipeline.intake.sources import Entry, read_project
from pipeline.intake.text import read_bytes
from pipeline.text.secrets import is_key_file

_VENDORED = re.compile(
    r"\..+|__\w+__|__MACOSX|node_modules|bower_components|vendor(?:ed)?|third[_-]?party|venv"
    r"|site-packages|Pods|.+\.egg-info"
)
_OUTPUT = ("dist", "build", "target", "obj")
_SOURCES = re.compile(r"(?:^|/)(?:src/(?:main|test)|internal|pkg)/|(?:^|/)src/$")
_PACKAGE_MARK = "__init__.py"
# Also those that are skipped have to be listed.
_ENTRIES_PER_FILE = 10
# Hidden files are a tool's settings; "~$" marks Word's lock.
_GENERATED = re.compile(
    r"\..+|~\$.+|.+\.(?:lock|lockb|lockfile|map|min\.js|min\.css|svg)|go\.sum"
    r"|.+[-.]lock\.(?:json|yaml)|npm-shrinkwrap\.json|(?:LICEN[CS]E|COPYING)(?:\.txt|\.md)?"
)
_LEAVES = re.compile(r"^/|^[A-Za-z]:|(?:^|/)\.\.(?:/|$)")
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
ZIP_FAULTS = (
    *(zipfile.BadZipFile, zlib.error, lzma.LZMAError),
    *(EOFError, NotImplementedError, OSError, ValueError),
)


@dataclass
class Bundle:
    # Their paths and their content.
    files: list[tuple[str, bytes]] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    refused: list[Notice] = field(default_factory=list)
    # Of a code base, in place of `files`.
    project: Document | None = None


def open_folder(folder: Path, name: str, limits: ReadingLimits) -> Bundle:
    bundle = Bundle()
    return _filled(bundle, _walk(folder, name, bundle), name, limits)


def open_archive(archive: zipfile.ZipFile, name: str, limits: ReadingLimits) -> Bundle:
    return _filled(Bundle(), _entries(archive, name), name, limits)


def open_repository(file: Received, limits: ReadingLimits) -> Bundle:
    archive, (*above, last) = as_zip(file.content, file.name), file.folder.split("/")
    # All lies in one folder, whose name changes with each commit.
    entries = [replace(e, path=e.path.partition("/")[2]) for e in _entries(archive, file.name)]
    if not any(entry.path == file.folder for entry in entries):
        above, last = [*above, last], ""
    inside = "".join(f"{step}/" for step in above if step)
    chosen = [
        replace(entry, path=entry.path.removeprefix(inside))
        for entry in entries
        if (entry.path == file.folder if last else entry.path.startswith(inside))
    ]
    bundle = _filled(Bundle(), chosen, f"{file.name}/{inside}".rstrip("/"), limits)
    if project := bundle.project:
        # Git names the commit in the archive, and a link to it stays true.
        commit = archive.comment.decode() if re.fullmatch(b"[0-9a-f]{40}", archive.comment) else ""
        home, link = (
            inside or f"{file.name.rpartition('/')[2]}/",
            f"{file.link}/{commit or file.branch}",
        )
        sources = (
            replace(f, path=home + f.path, link=f"{link}/{inside}{f.path}") for f in project.sources
        )
        bundle.project = replace(project, sources=tuple(sources))
    return bundle


def _entries(archive: zipfile.ZipFile, name: str) -> list[Entry]:
    """Nothing is written to disk."""
    entries = [
        Entry(
            _path_of(info),
            info.file_size,
            partial(_unpacked, archive, info, f"{name}/{_path_of(info)}"),
            stat.S_ISLNK(info.external_attr >> 16),
        )
        for info in archive.infolist()
        if not _path_of(info).endswith("/")
    ]
    if {info.flag_bits & _ENCRYPTED for info in archive.infolist() if info.file_size} == {
        _ENCRYPTED
    }:
        raise refusals.encrypted(name)
    return sorted(entries, key=lambda entry: entry.path)


def as_zip(content: bytes, name: str) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(io.BytesIO(content))
    except ZIP_FAULTS as error:
        raise refusals.damaged(name) from error


def _filled(bundle: Bundle, entries: Iterable[Entry], name: str, limits: ReadingLimits) -> Bundle:
    wanted = _wanted(bundle, entries, name, limits)
    if found := read_project(wanted, name, limits):
        bundle.project, others = found
        bundle.skipped += others
        return bundle
    unpacked = 0
    for entry in wanted:
        try:
            if not entry.size or is_unreadable(entry.read(HEAD_BYTES)):
                bundle.skipped.append(entry.path)
                continue
            if entry.size > limits.file_mb * 1_000_000:
                raise refusals.too_large(f"{name}/{entry.path}", limits.file_mb)
            # Never more than it claims to hold, so a forged size unpacks no bomb.
            content = entry.read(entry.size)
        except UserError as error:
            bundle.refused += error.notices
            continue
        if _is_icon(content):
            bundle.skipped.append(entry.path)
        else:
            bundle.files.append((entry.path, content))
        unpacked += entry.size
        if unpacked > limits.unpacked_mb * 1_000_000:
            raise refusals.unpacks_too_large(name, limits.unpacked_mb)
        if len(bundle.files) > limits.files:
            raise refusals.too_many_files(name, limits.files)
    return bundle


def _wanted(
    bundle: Bundle, entries: Iterable[Entry], name: str, limits: ReadingLimits
) -> list[Entry]:
    """By their paths alone."""
    listed = list(islice(entries, _ENTRIES_PER_FILE * limits.code_files + 1))
    if len(listed) > _ENTRIES_PER_FILE * limits.code_files:
        raise refusals.too_many_files(name, _ENTRIES_PER_FILE * limits.code_files)
    packages = {
        e.path.removesuffix(_PACKAGE_MARK) for e in listed if e.path.endswith(_PACKAGE_MARK)
    }
    wanted = []
    for entry in listed:
        try:
            if skipped := _skipped_part(entry, name, packages):
                bundle.skipped.append(skipped)
            else:
                wanted.append(entry)
        except UserError as error:
            bundle.refused += error.notices
    bundle.skipped = list(dict.fromkeys(bundle.skipped))
    return wanted


def _is_vendored(above: str, folder: str, *, is_in_package: bool) -> bool:
    """Among the sources, `build` is a package like any other."""
    is_among_sources = is_in_package or bool(_SOURCES.search(above))
    return bool(_VENDORED.fullmatch(folder)) or (folder in _OUTPUT and not is_among_sources)


def _is_icon(content: bytes) -> bool:
    if signature_of(content) != "picture":
        return False
    # Slow to import, and seldom needed.
    from pipeline.intake.pictures import is_decoration

    return is_decoration(content)


def _skipped_part(entry: Entry, name: str, packages: set[str]) -> str:
    """The file or the folder around it, if that is not to be read."""
    if _LEAVES.search(entry.path):
        raise UserError(
            Notice(
                "{name} holds the path {path}, which leads out of the archive. I left it out.",
                name=name,
                path=entry.path,
            )
        )
    *folders, file = entry.path.split("/")
    above = ""
    for folder in folders:
        if _is_vendored(above, folder, is_in_package=above in packages):
            return f"{above}{folder}/"
        above += f"{folder}/"
    return entry.path if entry.is_link or _GENERATED.fullmatch(file) or is_key_file(file) else ""


def _walk(root: Path, name: str, bundle: Bundle) -> Iterator[Entry]:
    def note(error: OSError) -> None:
        bundle.refused += refusals.inaccessible(str(error.filename), error).notices

    for folder, folders, files in os.walk(root, onerror=note):
        here = Path(folder).relative_to(root)
        is_vendored = partial(
            _is_vendored, f"{here.as_posix()}/", is_in_package=_PACKAGE_MARK in files
        )
        unwanted = {f for f in folders if is_vendored(f) or Path(folder, f).is_symlink()}
        bundle.skipped += [f"{(here / f).as_posix()}/" for f in sorted(unwanted)]
        folders[:] = sorted(set(folders) - unwanted)
        for file in sorted(files):
            path, inside = Path(folder, file), printable((here / file).as_posix())
            try:
                status = path.lstat()
            except OSError as error:
                note(error)
                continue
            read = partial(read_bytes, path, f"{name}/{inside}")
            yield Entry(inside, status.st_size, read, not stat.S_ISREG(status.st_mode))


def _unpacked(archive: zipfile.ZipFile, info: zipfile.ZipInfo, name: str, size: int) -> bytes:
    if info.flag_bits & _ENCRYPTED:
        raise refusals.encrypted(name)
    try:
        with archive.open(info) as file:
            return file.read(size)
    except ZIP_FAULTS as error:
        raise refusals.damaged(name) from error


def _path_of(info: zipfile.ZipInfo) -> str:
    path = info.filename
    if not info.flag_bits & _UTF8_NAME:
        # macOS and Linux write UTF-8 without saying so.
        try:
            path = path.encode("cp437").decode()
        except UnicodeError:
            path = info.filename
    return printable(re.sub(r"^(?:\./)+", "", path.replace("\\", "/")))


def printable(name: str) -> str:
    """A file's name on one line, and of a length that fits a report."""
    name = "".join(character if character.isprintable() else " " for character in name)
    return name if len(name) <= 200 else f"{name[:100]}…{name[-99:]}"
