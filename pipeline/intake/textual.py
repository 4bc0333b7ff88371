"""What a text file holds: a web page, data, source code, a diagram or prose."""

import json
import re

from diagram.core.notice import Notice, UserError
from pipeline.intake import refusals
from pipeline.intake.documents import Document, Kind, Page, ReadingLimits
from pipeline.intake.markup import html_as_text, parse_xml
from pipeline.intake.office import is_office_xml, xml_as_text
from pipeline.intake.text import decode
from pipeline.text.source import source_in
from render.formats.xml import xml_language

_PROLOGUE = r"\s*+(?:(?:<\?xml[^>]*+>|<!--.*?-->)\s*+)*+"
_WEB_PAGE = re.compile(_PROLOGUE + r"<(?:!doctype html|html|head|body|meta)\b", re.I | re.S)
_CLOSED = re.compile("</(?:head|p|div)>", re.IGNORECASE)
_PAGE_END = re.compile(r"</(?:body|html)\s*>", re.IGNORECASE)
_FRAGMENT = re.compile(r"\s*<(?:h[1-6]|p|div|table|[ou]l|section|article|main|title)[\s>]", re.I)
_MARKDOWN = re.compile(r"^(?:#{1,6} |```|[-*] )", re.MULTILINE)
_XML = re.compile(_PROLOGUE + r"<(?:!DOCTYPE|(?P<root>[A-Za-z_][\w:.-]*+)[\s/>])", re.S)
_SLACK_TITLE = re.compile(r"<title>\s*(?:[^<]{0,80}\| |Sign in (?:to|-) )?Slack\s*</title>", re.I)
_SIGN_IN = re.compile(r"sign.?in|log.?in|redir=|slack-edge", re.IGNORECASE)
_JSON = re.compile(r'\s*(?:\[\s*)*\{\s*"|\s*\[\s*"')
_ESCAPES = re.compile(r"\\\\|(?:\\u(?!00[0-7])[0-9a-fA-F]{4})+")
_CODE_LINE = re.compile(
    r"[{}]\s*$|[\w)\]];$|^\s*(?:(?:async )?def \w+\(|class \w+.*:$|(?:from [\w.]+ )?import \w"
    r"|#include|package [\w.]+|func |fn |@\w+|return\b|end$|self\.|[\w.]+(?:: [\w\[\], |.]+)? :?= "
    r"|CREATE TABLE|\w+: (?:str|int|float|bool|list|dict)\b)"
)


def read_textual(content: bytes, name: str, limits: ReadingLimits) -> Document:
    decoded = decode(content, name, limits.latin_code_page)
    text = decoded.text
    kind, read = _read(text, name)
    # HTML may leave its end tags out, so this is only a suspicion.
    is_open = _WEB_PAGE.match(text) and _CLOSED.search(text) and not _PAGE_END.search(text)
    cut = Notice("{name} has no closing tag, so its end may be missing.", name=name)
    notices = (*decoded.notices, *([cut] if is_open else []))
    return Document(name, kind, (Page(read),), len(content), notices, source=text)


def _read(text: str, name: str) -> tuple[Kind, str]:
    if _WEB_PAGE.match(text) or _is_html_fragment(text):
        return "prose", _page_as_text(text, name)
    if _is_xml(text):
        return _read_xml(text, name)
    if (pasted := source_in(text)) and pasted.importable and not pasted.illustrates:
        return "diagram", text
    if _JSON.match(text):
        return "code", _readable_json(text, name)
    lines = [line for line in text.splitlines() if line.strip()]
    is_code = sum(bool(_CODE_LINE.search(line[-200:])) for line in lines) > len(lines) / 4
    return "code" if is_code else "prose", text


def _is_html_fragment(text: str) -> bool:
    return (
        bool(_FRAGMENT.match(text)) and text.rstrip().endswith(">") and not _MARKDOWN.search(text)
    )


def _is_xml(text: str) -> bool:
    """Prose may open with a tag or a "<name>" too, but does not end by closing it."""
    opening = _XML.match(text)
    if opening is None:
        return False
    is_declared = text.lstrip().startswith("<?xml") or not opening["root"]
    return is_declared or text.rstrip().endswith(f"</{opening['root']}>")


def _page_as_text(html: str, name: str) -> str:
    if _SLACK_TITLE.search(html) and _SIGN_IN.search(html):
        raise UserError(
            Notice(
                "{name} is Slack's sign-in page, not the file. The app needs the files:read "
                "scope; or download the file yourself and send that.",
                name=name,
            )
        )
    if "<!ENTITY" in html[:5000]:
        raise refusals.entities(name)
    return html_as_text(html)


def _read_xml(text: str, name: str) -> tuple[Kind, str]:
    root = parse_xml(text, name)
    if is_office_xml(root):
        return "prose", xml_as_text(root)
    is_diagram = root.tag in ("diagram", "umlet_diagram") or xml_language(text)
    return "diagram" if is_diagram else "code", text


def _readable_json(text: str, name: str) -> str:
    # Comments, trailing commas and one value a line are common, and a model reads them well.
    bare = re.sub(r'"(?:[^"\\\n]|\\.)*+"?|//.*', "", text)
    if bare.count("{") + bare.count("[") > bare.count("}") + bare.count("]"):
        raise refusals.malformed(name, text.rstrip().count("\n") + 1)
    return _ESCAPES.sub(_unescaped, text)


def _unescaped(escape: re.Match[str]) -> str:
    text: str = json.loads(f'"{escape[0]}"')
    return escape[0] if text == "\\" else text
