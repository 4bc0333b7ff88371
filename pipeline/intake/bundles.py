"""The files in a folder or a ZIP archive, without those that describe nothing."""

import io
import lzma
import os
import re
import stat
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from diagram.core.notice import Notice, UserError
from pipeline.intake import refusals
from pipeline.intake.documents import ReadingLimits
from pipeline.intake.signatures import HEAD_BYTES, is_unreadable, signature_of
from pipeline.intake.text import read_bytes
from pipeline.text.secrets import is_key_file

_VENDORED = re.compile(
    r"\..+|__\w+__|__MACOSX|node_modules|bower_components|vendor(?:ed)?|third[_-]?party|venv"
    r"|site-packages|Pods|dist|build|target|obj|.+\.egg-info"
)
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


@dataclass(frozen=True)
class _Entry:
    path: str
    size: int
    # Gives at most this many bytes.
    read: Callable[[int], bytes]
    is_link: bool = False


def open_folder(folder: Path, name: str, limits: ReadingLimits) -> Bundle:
    bundle = Bundle()
    return _filled(bundle, _walk(folder, name, bundle), name, limits)


def open_archive(archive: zipfile.ZipFile, name: str, limits: ReadingLimits) -> Bundle:
    """Nothing is written to disk."""
    entries = [
        _Entry(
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
    return _filled(Bundle(), sorted(entries, key=lambda entry: entry.path), name, limits)


def as_zip(content: bytes, name: str) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(io.BytesIO(content))
    except ZIP_FAULTS as error:
        raise refusals.damaged(name) from error


def _filled(bundle: Bundle, entries: Iterable[_Entry], name: str, limits: ReadingLimits) -> Bundle:
    unpacked = 0
    for entry in entries:
        try:
            if skipped := _skipped_part(entry, name):
                bundle.skipped.append(skipped)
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
    bundle.skipped = list(dict.fromkeys(bundle.skipped))
    return bundle


def _is_icon(content: bytes) -> bool:
    if signature_of(content) != "picture":
        return False
    # Slow to import, and seldom needed.
    from pipeline.intake.pictures import is_decoration

    return is_decoration(content)


def _skipped_part(entry: _Entry, name: str) -> str:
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
    for depth, folder in enumerate(folders, 1):
        if _VENDORED.fullmatch(folder):
            return "/".join(folders[:depth]) + "/"
    is_unwanted = _GENERATED.fullmatch(file) or is_key_file(file)
    is_noise = entry.is_link or not entry.size or is_unwanted
    return entry.path if is_noise or is_unreadable(entry.read(HEAD_BYTES)) else ""


def _walk(root: Path, name: str, bundle: Bundle) -> Iterator[_Entry]:
    def note(error: OSError) -> None:
        bundle.refused += refusals.inaccessible(str(error.filename), error).notices

    for folder, folders, files in os.walk(root, onerror=note):
        here = Path(folder).relative_to(root)
        unwanted = {f for f in folders if _VENDORED.fullmatch(f) or Path(folder, f).is_symlink()}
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
            yield _Entry(inside, status.st_size, read, not stat.S_ISREG(status.st_mode))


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
