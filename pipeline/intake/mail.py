"""An e-mail's text and attachments. Also a "single file web page", as Word and browsers save it."""

import base64
import email
import email.policy
import re
from collections.abc import Iterator
from email.message import MIMEPart

import webencodings

from pipeline.intake import refusals
from pipeline.intake.bundles import printable
from pipeline.intake.documents import Document, Page, ReadingLimits
from pipeline.intake.markup import html_as_text
from pipeline.intake.text import Decoded, decode

_MAIL = re.compile(rb"(?:\xef\xbb\xbf)?(?:[\w-]+:.*\n(?:[ \t].*\n)*)*?MIME-Version:", re.IGNORECASE)
# Providers put many kilobytes of signatures before the first header that people know.
_MOST_HEADER_BYTES = 50_000
# A forwarded mail's headers are passed on unparsed, so that an odd one costs nothing.
_POLICY = email.policy.default.clone(refold_source="none")


def is_mail(content: bytes) -> bool:
    return bool(_MAIL.match(content[:_MOST_HEADER_BYTES]))


def read_mail(content: bytes, name: str, limits: ReadingLimits) -> Document:
    message = email.message_from_bytes(content.lstrip(b"\xef\xbb\xbf"), policy=_POLICY)
    bodies = _bodies(message)
    attached = tuple(_attachments(message))
    if not (bodies or attached):
        raise refusals.damaged(name)
    read = [_text_of(body, name, limits) for body in bodies]
    subject = [f"Subject: {message['subject']}\n"] if message["subject"] else []
    page = Page("\n".join([*subject, *(part.text for part in read)]))
    notices = tuple(notice for part in read for notice in part.notices)[:1]
    return Document(name, "prose", (page,), len(content), notices, attached=attached)


def _bodies(part: MIMEPart) -> list[MIMEPart]:
    """Several where files were put into the middle of the text."""
    kind = part.get_content_type()
    if kind in ("text/plain", "text/html", "text/markdown"):
        return [] if _is_file(part) else [part]
    inner = (
        [found for p in part.iter_parts() if (found := _bodies(p))] if "multipart" in kind else []
    )
    if kind == "multipart/alternative":
        written = [found for found in inner if any(_bytes_of(body).strip() for body in found)]
        return (written or inner or [[]])[-1]
    if kind == "multipart/related":
        del inner[1:]
    return [body for found in inner for body in found]


def _text_of(body: MIMEPart, name: str, limits: ReadingLimits) -> Decoded:
    # Programs that do not know what they send call it ASCII.
    label = body.get_content_charset("us-ascii")
    # By the web's labels, as mail programs use them: their ISO-8859-1 is Windows-1252.
    declared = webencodings.lookup(label)
    if declared and label != "us-ascii" and declared.name != "replacement":
        decoded = Decoded(webencodings.decode(_bytes_of(body), declared)[0], ())
    else:
        decoded = decode(_bytes_of(body), name, limits.latin_code_page)
    text, is_html = decoded.text.replace("\r\n", "\n"), body.get_content_subtype() == "html"
    return Decoded(html_as_text(text) if is_html else text, decoded.notices)


def _is_file(part: MIMEPart) -> bool:
    return bool(part.get_filename()) or part.is_attachment()


def _attachments(part: MIMEPart) -> Iterator[tuple[str, bytes]]:
    kind = part.get_content_type()
    if part.get_content_maintype() == "multipart":
        for inner in part.iter_parts():
            yield from _attachments(inner)
    elif kind in ("message/rfc822", "message/global"):
        mail = b"".join(inner.as_bytes() for inner in part.iter_parts())
        # The standard forbids it, so the library does not undo it; mail programs do it anyway.
        if part.get("content-transfer-encoding", "").lower() == "base64":
            mail = base64.b64decode(mail)
        # With the header by which it is known as a mail, which a plain one may lack.
        yield printable(part.get_filename() or "attached.eml"), b"MIME-Version: 1.0\n" + mail
    elif _is_file(part):
        yield printable(part.get_filename() or kind.replace("/", ".")), _bytes_of(part)


def _bytes_of(part: MIMEPart) -> bytes:
    content = part.get_payload(decode=True)
    return content if isinstance(content, bytes) else b""
