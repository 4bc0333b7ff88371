"""Results as files in a folder: their paths go to stdout, warnings to stderr."""

import itertools
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from adapters.terminal.channel import printable
from render.options import ending
from umlbot.result import Result, UmlbotError


def report(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)


def numbered(stem: str) -> Iterator[str]:
    return itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise _unwritable(folder, error) from error


def write_result(
    result: Result, folder: Path, stem: str, spared: Sequence[Path] = ()
) -> list[Path]:
    """A file that would replace one of `spared` gets a number instead."""
    make_folder(folder)
    written = []
    for extension, content in result.files.items():
        candidates = (folder / f"{name}.{ending(extension)}" for name in numbered(stem))
        path = next(path for path in candidates if not _is_among(path, spared))
        try:
            path.write_bytes(content)
        except OSError as error:
            raise _unwritable(path, error) from error
        print(printable(str(path)), flush=True)
        written.append(path)
    for warning in result.warnings:
        report(f"{stem}: {warning}")
    return written


def _is_among(path: Path, others: Sequence[Path]) -> bool:
    return path.exists() and any(other.exists() and path.samefile(other) for other in others)


def _unwritable(path: Path, error: OSError) -> UmlbotError:
    return UmlbotError(f"Cannot write {path}: {error.strerror}. Choose another folder with --out.")
