"""What a file is, by its first bytes."""

import re
from typing import Literal

Signature = Literal["pdf", "zip", "ole", "rtf", "picture"]
HEAD_BYTES = 4096

_SIGNATURES: dict[Signature, re.Pattern[bytes]] = {
    # Some mail gateways and printers put a few lines before it.
    "pdf": re.compile(
        rb"(?:\xef\xbb\xbf)?\s*%PDF-|(?s:.{0,1024}?)%PDF-\d\.\d[\r\n]+%[\x80-\xff]{4}"
    ),
    "zip": re.compile(rb"PK(?:\x03\x04|\x05\x06)"),
    "ole": re.compile(rb"\xd0\xcf\x11\xe0"),
    "rtf": re.compile(rb"\{\\rtf"),
    "picture": re.compile(
        rb"(?s)\x89PNG\r\n|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\0|MM\0\*|BM....\0{4}|....ftypavif"
    ),
}
# The byte order marks of UTF-16 and UTF-32.
WIDE_MARKS = (b"\xff\xfe", b"\xfe\xff", b"\0\0\xfe\xff")
_CONTROLS = re.compile(rb"[\x00-\x08\x0e-\x19\x1c-\x1f]")


def signature_of(content: bytes) -> Signature | None:
    return next((name for name, start in _SIGNATURES.items() if start.match(content)), None)


def is_unreadable(content: bytes) -> bool:
    """Whether it is plainly neither text nor a kind of file that has a reader."""
    head = content[:HEAD_BYTES]
    if signature_of(head) or head.startswith(WIDE_MARKS):
        return False
    # UTF-16 without a mark has its zeros and other low bytes in every second place.
    is_wide = any(max(head[side::2], default=0) < 0x31 for side in (0, 1)) and b"\0\0\0" not in head
    return not is_wide and not has_few_controls(head)


def has_few_controls(content: bytes) -> bool:
    """Exports leave a stray one in text, while every tenth byte of other data is one."""
    return len(_CONTROLS.findall(content[:HEAD_BYTES])) <= max(1, len(content[:HEAD_BYTES]) / 50)
