"""From tabs to the page, and back. Users' text is in it only as JSON, which no script runs."""

import hashlib
import json
import re
from base64 import b64encode
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files
from typing import Any

from diagram.core.notice import Notice

# What `viewer.js` shows of one diagram.
Tab = dict[str, Any]

VIEWER_WORDS = {
    "search": Notice("Search"),
    "in": Notice("Zoom in"),
    "out": Notice("Zoom out"),
    "fit": Notice("Show all"),
    "theme": Notice("Light or dark"),
    "close": Notice("Close"),
    "none": Notice("Nothing found."),
    "diagram": Notice("Diagram"),
    "keys": Notice("Arrow keys move, + and - zoom, 0 shows all, and / searches."),
}
_DATA = re.compile(r'<script id="data" type="application/json">(.*?)</script>')


def picture_tab(svg: str, width: float, height: float, *, is_dark: bool) -> Tab:
    """Of another engine's picture, whose parts we do not know. The page searches its texts."""
    return {
        "title": "",
        "svg": svg,
        "size": [width, height],
        "dark": is_dark,
        "parts": [],
        "lines": [],
    }


def write_page(tabs: Sequence[Tab], words: Mapping[str, str], *, as_app: bool = False) -> bytes:
    """`words` translates those of `VIEWER_WORDS`. An app gets its tabs from its host."""
    said = {key: words.get(word.template, word.template) for key, word in VIEWER_WORDS.items()}
    data = json.dumps({"tabs": tabs, "words": said}, separators=(",", ":"))
    style, script = _file("viewer.css"), _file("viewer.js") + _file("app.js") * as_app
    policy = (
        f"default-src 'none'; img-src data:; style-src {_hash(style)}; script-src {_hash(script)}; "
        "base-uri 'none'; form-action 'none'"
    )
    filled = {
        "policy": policy,
        "style": style,
        "script": script,
        "data": data.replace("<", r"\u003c"),
    }
    return _file("viewer.html").format_map(filled).encode()


def tabs_in(page: bytes) -> list[Tab]:
    found = _DATA.search(page.decode())
    assert found
    return list(json.loads(found[1])["tabs"])


@cache
def _file(name: str) -> str:
    return files(__package__).joinpath(name).read_text("utf-8")


def _hash(text: str) -> str:
    return f"'sha256-{b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
