"""Diagram source packed into addresses, as editors and servers unpack it."""

import base64
import json
import string
import zlib
from urllib.parse import quote

_PLANTUML_ALPHABET = bytes.maketrans(
    b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/=",
    b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz-_0",
)


def drawio_link(xml: str) -> str:
    """A browser sends no server what follows the #."""
    # draw.io undoes percent signs after inflating. The fewer there are, the shorter the link.
    escaped = quote(xml, safe=string.printable.replace("%", ""), errors="replace")
    request = {"type": "xml", "compressed": True, "data": _deflated(escaped).decode()}
    packed = quote(json.dumps(request, separators=(",", ":")), safe="/+=:,")
    return f"https://app.diagrams.net/#create={packed}"


def mermaid_link(source: str) -> str:
    return f"https://mermaid.live/edit#{for_mermaid(source, json.dumps({'theme': 'default'}))}"


def for_mermaid(source: str, configuration: object) -> str:
    return "pako:" + for_kroki(json.dumps({"code": source, "mermaid": configuration}))


def for_kroki(source: str) -> str:
    return base64.urlsafe_b64encode(zlib.compress(source.encode(errors="replace"), 9)).decode()


def for_plantuml(source: str) -> str:
    return _deflated(source).translate(_PLANTUML_ALPHABET).decode()


def _deflated(text: str) -> bytes:
    return base64.b64encode(zlib.compress(text.encode(errors="replace"), 9, wbits=-15))
