"""From one file's bytes to its text, judged by content. Runs in a child process.

The readers are imported on use, since a request seldom needs more than one.
"""

import re
import unicodedata
from dataclasses import replace
from functools import cache, partial

from diagram.core.notice import Notice, UserError
from pipeline.intake import refusals
from pipeline.intake.bundles import Bundle, as_zip, open_archive
from pipeline.intake.documents import Document, ReadingLimits
from pipeline.intake.signatures import is_unreadable, signature_of
from pipeline.intake.sources import read_source_file
from pipeline.text.secrets import mask, masked_in_file

# Colour codes, soft hyphens, zero-width spaces and controls would break up words.
_INVISIBLE = re.compile(
    "\x1b\\[[0-9;]*m|[\x00-\x08\x0e-\x1f\x7f\xad\u200b\u2060\ufeff\ud800-\udfff]"
)
_TYPESET = str.maketrans(
    dict.fromkeys("\xa0\u202f", " ")
    | dict.fromkeys("\v\f\x85\u2028\u2029", "\n")
    | {ligature: unicodedata.normalize("NFKC", ligature) for ligature in "ﬀﬁﬂﬃﬄﬅﬆ"}
)


def open_file(
    content: bytes, name: str, limits: ReadingLimits, is_inside: bool
) -> Document | Bundle:
    """`is_inside` a folder or an archive, where an empty file or a further archive is skipped."""
    opened = _open(content, name, limits, is_inside)
    if isinstance(opened, Bundle) or opened.sources:
        return opened
    if opened.kind == "diagram":
        return without_secrets(opened)
    pages = tuple(replace(page, text=_plain(page.text)) for page in opened.pages)
    if not any(page.text or page.picture is not None for page in pages) and not opened.attached:
        error = refusals.BinaryError if is_inside else UserError
        raise error(Notice("{name} is empty.", name=name))
    if sum(len(page.text) for page in pages) > limits.characters:
        raise refusals.too_long(name, limits.characters)
    return without_secrets(replace(opened, pages=pages))


def without_secrets(document: Document) -> Document:
    name = document.name
    # A text file's source is mostly its one page.
    once = cache(partial(mask, file=name))
    masked, source = [once(page.text) for page in document.pages], once(document.source)
    found = [label for page in masked for label in page.found]
    return replace(
        document,
        pages=tuple(replace(p, text=m.text) for p, m in zip(document.pages, masked, strict=True)),
        source=source.text,
        notices=(*document.notices, *([masked_in_file(name, found)] if found else [])),
    )


def _open(content: bytes, name: str, limits: ReadingLimits, is_inside: bool) -> Document | Bundle:
    signature = signature_of(content)
    if signature == "pdf":
        from pipeline.intake.pdf import read_pdf

        return read_pdf(content, name, limits)
    if signature == "picture":
        from pipeline.intake.pictures import read_picture

        return read_picture(content, name, limits)
    if is_unreadable(content):
        raise refusals.unknown_kind(name)
    from pipeline.intake import mail, office, textual

    if signature == "zip":
        archive = as_zip(content, name)
        if document := office.read_package(archive, content, name, limits):
            return document
        if is_inside:
            raise refusals.unknown_kind(name)
        return open_archive(archive, name, limits)
    if signature == "ole":
        raise office.old_format(content, name)
    if signature == "rtf":
        return office.read_rtf(content, name)
    if source := read_source_file(content, name, limits):
        return source
    if mail.is_mail(content):
        return mail.read_mail(content, name, limits)
    return textual.read_textual(content, name, limits)


def _plain(text: str) -> str:
    text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text.translate(_TYPESET)))
    # Empty lines at the top stay, so that a line keeps its number.
    return text.rstrip()
