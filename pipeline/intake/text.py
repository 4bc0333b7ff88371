"""Text files in any common encoding, within the limits."""

import contextlib
import re
from pathlib import Path

from charset_normalizer import from_bytes

from diagram.notice import Notice, UserError

# Short texts are easily mistaken for a rare code page, so only those in use are candidates.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_32", "cp1252", "cp1251"]
# "Café" misread as Cyrillic.
_MIXED = re.compile("[a-z][а-яё]|[а-яё][a-z]", re.I)
_DOCUMENT_SIGNATURES = (b"%PDF-", b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"{\\rtf")


def read_text(path: Path, max_megabytes: float) -> str:
    limit = int(max_megabytes * 1_000_000)
    try:
        with path.open("rb") as file:
            content = file.read(limit + 1)
    except OSError as error:
        raise UserError(
            Notice("{name} cannot be read: {cause}.", name=str(path), cause=error.strerror or "")
        ) from error
    if len(content) > limit:
        raise UserError(
            Notice(
                "{name} is larger than the limit of {limit} MB. Use a part of it.",
                name=str(path),
                limit=f"{max_megabytes:g}",
            )
        )
    return decode(content, str(path))


def decode(content: bytes, name: str) -> str:
    text = None if content.startswith(_DOCUMENT_SIGNATURES) else _as_text(content)
    if text is None or "\0" in text:
        raise UserError(
            Notice("{name} is not a text file. Save its text as UTF-8 and use that.", name=name)
        )
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _as_text(content: bytes) -> str | None:
    # What is valid UTF-8 is UTF-8, however unusual its characters look to a guesser.
    with contextlib.suppress(UnicodeDecodeError):
        if b"\0" not in content:
            return content.decode()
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
