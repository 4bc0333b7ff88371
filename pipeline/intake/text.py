"""Text files in any common encoding, within the limits."""

import re
from dataclasses import dataclass
from pathlib import Path

import chardet

from diagram.core.notice import Notice, UserError
from pipeline.intake import refusals
from pipeline.intake.documents import ReadingLimits
from pipeline.intake.signatures import is_unreadable, signature_of

_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
# Beside them only one Latin page is a candidate: short files do not tell those apart.
_NON_LATIN = ("cp1251", "cp1253", "cp1255", "cp1256", "cp874", "cp932", "gb18030", "cp949", "big5")


@dataclass(frozen=True)
class Decoded:
    text: str
    # Names the encoding, unless that is Unicode.
    notices: tuple[Notice, ...]


def read_text(path: Path, limits: ReadingLimits) -> Decoded:
    return decode(read_within(path, limits.file_mb), str(path), limits.latin_code_page)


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


def decode(content: bytes, name: str, latin_code_page: int) -> Decoded:
    not_text = refusals.BinaryError(
        Notice("{name} is not a text file. Save its text as UTF-8 and use that.", name=name)
    )
    if signature_of(content) or is_unreadable(content):
        raise not_text
    candidates = (*_UNICODE, *_NON_LATIN, f"cp{latin_code_page}")
    found = chardet.detect(
        content, max_bytes=len(content) + 1, include_encodings=candidates, no_match_encoding="utf-8"
    )
    # It names none for what looks binary to it, such as a text that begins with "BMW".
    encoding = found["encoding"] or "utf-8"
    try:
        text = content.decode(encoding).replace("\0", "")
    except UnicodeError:
        raise not_text from None
    named = Notice(
        "I read {name} as {encoding}. If letters look wrong, save it as UTF-8.",
        name=name,
        encoding=encoding,
    )
    is_unicode = text.isascii() or encoding.lower().startswith("utf")
    # A file that went through two conversions to Windows line ends has two returns.
    text = re.sub(r"\r{1,2}\n|\r", "\n", text.lstrip("\ufeff")).removesuffix("\x1a")
    return Decoded(text, () if is_unicode else (named,))


def check_length(text: str, limit: int) -> None:
    if len(text) > limit:
        raise UserError(
            Notice(
                "The text has {size} characters, and the limit is {limit}. Send a shorter one.",
                size=len(text),
                limit=limit,
            )
        )
