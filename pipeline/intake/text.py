"""Text files in any common encoding, within the limits."""

import contextlib
import re
from pathlib import Path

from charset_normalizer import from_bytes

from diagram.notice import Notice, UserError
from pipeline.intake import refusals
from pipeline.intake.signatures import signature_of

# Short texts are easily mistaken for a rare code page, so only those in use are candidates.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_32", "cp1252", "cp1251"]
# "Café" misread as Cyrillic.
_MIXED = re.compile("[a-z][а-яё]|[а-яё][a-z]", re.I)


def read_text(path: Path, max_megabytes: float) -> str:
    return decode(read_within(path, max_megabytes), str(path))


def read_within(path: Path, max_megabytes: float) -> bytes:
    limit = int(max_megabytes * 1_000_000)
    content = read_bytes(path, str(path), limit + 1)
    if len(content) > limit:
        raise refusals.too_large(str(path), max_megabytes)
    return content


def read_bytes(path: Path, name: str, most: int) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(most)
    except OSError as error:
        raise refusals.inaccessible(name, error) from error


def decode(content: bytes, name: str, declared: str | None = None) -> str:
    """`declared` is the encoding that the file names, which an editor may since have changed."""
    text = None if signature_of(content) else _as_text(content, declared)
    if text is None or "\0" in text:
        raise refusals.BinaryError(
            Notice("{name} is not a text file. Save its text as UTF-8 and use that.", name=name)
        )
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _as_text(content: bytes, declared: str | None) -> str | None:
    # What is valid UTF-8 is UTF-8, however unusual its characters look to a guesser.
    with contextlib.suppress(UnicodeDecodeError):
        if b"\0" not in content:
            return content.decode()
    with contextlib.suppress(UnicodeDecodeError, LookupError):
        if declared and not declared.startswith("utf") and b"\0" not in content:
            return content.decode("cp1252" if declared == "iso-8859-1" else declared)
    matches = from_bytes(content, cp_isolation=_ENCODINGS, threshold=1)
    likely = (str(m) for m in matches if m.encoding != "cp1251" or not _MIXED.search(str(m)))
    return next(likely, None)


def check_length(text: str, limit: int) -> None:
    if len(text) > limit:
        raise UserError(
            Notice(
                "The text has {size} characters, and the limit is {limit}. Send a shorter one.",
                size=len(text),
                limit=limit,
            )
        )
