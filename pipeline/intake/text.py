"""Text files in any common encoding, within the limits."""

import contextlib
import re
from pathlib import Path

from diagram.notice import Notice, UserError
from pipeline.intake import refusals
from pipeline.intake.signatures import WIDE_MARKS, has_few_controls, signature_of

# Short texts are easily mistaken for a rare code page, so only those in use are candidates.
_ENCODINGS = [
    *(f"cp{number}" for number in (*range(1250, 1258), 850, 874, 932, 949)),
    *("gb18030", "big5hkscs", "mac_roman", "utf-16-le", "utf-16-be", "utf-32-le"),
    *("utf-8", "utf-16", "utf-32"),
]
# Word's quotes and dashes in English text, which a guesser takes for a Mac's accents.
_ONLY_PUNCTUATION = re.compile(rb"[\x01-\x80\x85\x91-\x97\xa0]*")
_STRAY = re.compile("[\udc80-\udcff]")
_BEYOND_ASCII = re.compile("[^\0-\x7f]")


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
    if text is None or not has_few_controls(text[:1000].encode(errors="replace")):
        raise refusals.BinaryError(
            Notice("{name} is not a text file. Save its text as UTF-8 and use that.", name=name)
        )
    # A file that went through two conversions to Windows line ends has two returns.
    return re.sub(r"\r{1,2}\n|\r", "\n", text.lstrip("\ufeff")).removesuffix("\x1a")


def _as_text(content: bytes, declared: str | None) -> str | None:
    if has_few_controls(content) and not content.startswith(WIDE_MARKS):
        content = content.replace(b"\0", b"")
        # What is valid UTF-8 is UTF-8, however unusual its characters look to a guesser.
        text = content.decode(errors="surrogateescape")
        strays = len(_STRAY.findall(text))
        if not strays or len(_BEYOND_ASCII.findall(text)) > 3 * strays:
            # A line that was pasted in from elsewhere does not change that.
            return _STRAY.sub(lambda byte: _windows(byte[0]), text)
        if _ONLY_PUNCTUATION.fullmatch(content) or declared == "iso-8859-1":
            declared = "cp1252"
        with contextlib.suppress(UnicodeError, LookupError):
            if declared and not declared.startswith("utf"):
                return content.decode(declared)
    # Slow to import, and seldom needed.
    import chardet

    encoding = chardet.detect(content, include_encodings=_ENCODINGS)["encoding"]
    with contextlib.suppress(UnicodeError):
        return content.decode(encoding) if encoding else None
    return None


def _windows(stray: str) -> str:
    return stray.encode(errors="surrogateescape").decode("cp1252", "replace")


def check_length(text: str, limit: int) -> None:
    if len(text) > limit:
        raise UserError(
            Notice(
                "The text has {size} characters, and the limit is {limit}. Send a shorter one.",
                size=len(text),
                limit=limit,
            )
        )
