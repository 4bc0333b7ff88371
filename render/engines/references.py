"""Takes out the files and addresses that source names, before any engine or server sees it.

This tells the user what is missing. It is not the only guard: each local engine is also run so
that it cannot open them, however they are spelt.
"""

import json
import re
from collections.abc import Iterator
from typing import Any

from diagram.core.notice import Notice, UserError
from render.engines.base import RefusedError
from render.formats.uxf.parsing import parse_document

_QUOTED = r'"(?:[^"\\]|\\.)*+"'
_IMG = r"(?i:<img\b[^<>]*+>)"
_DIRECTIVE = r"^[ \t]*+!(?:include\w*+|import|docs|adrs|script|plugin)\b(?![ \t]*+<)[^\n]*+"
_DOT_FILE = "(?:image|shapefile|imagepath|fontpath|stylesheet)"
_DIAG = rf"\b(?:background|icon|fontpath)\s*+=\s*+{_QUOTED},?"
# By language: what is left out. A group named `keep` is text that is only passed over.
_REFERENCES = {
    language: re.compile(pattern, re.MULTILINE)
    for language, pattern in {
        "plantuml": rf"{_DIRECTIVE}|^[ \t]*+!theme [^\n]* from (?!<)[^\n]*+"
        rf"|^[^\n]*%load_?(?i:json)[^\n]*+|(?!<img:data:){_IMG}",
        "graphviz": rf'(?:\b{_DOT_FILE}|"{_DOT_FILE}")\s*+=\s*+'
        rf"(?:{_QUOTED}|[\w.]++)[,;]?|{_IMG}|(?P<keep>{_QUOTED})",
        "d2": rf"(?P<keep>^[ \t]*+#[^\n]*+|{_QUOTED})|(?:\.\.\.|: *+)@[^\n;}}]++"
        rf"|(?<![\w-])(?i:icon) *+: *+(?:{_QUOTED}|[^\s;{{}}]++)|(?<![\w-])shape: *+image\b",
        "mermaid": rf"{_IMG}|\bimg: *+{_QUOTED},?",
        "structurizr": rf"{_DIRECTIVE}|^[ \t]*+(?:themes?|icon|logo) ++(?!default)[^\n]++"
        r"|(?<=workspace )extends [^\s{]++",
        "tikz": r"\\(?:input|include(?:graphics)?|openin|lstinputlisting|verbatiminput)\b"
        r"(?:\[[^\]\n]*+\])?(?:\{[^}\n]*+\})?",
        "wireviz": r"^[ \t]*+src:[^\n]*+",
        **dict.fromkeys(("blockdiag", "seqdiag", "actdiag", "nwdiag", "rackdiag"), _DIAG),
    }.items()
}
# PlantUML ships this library, which most people include from the web.
_C4_ADDRESS = re.compile(r"!include(?:url)? ++(?:\S*/)?(C4(?:_[A-Za-z]++)?)\.puml")
_LINES_NAMED = 8


def without_references(text: str, language: str, first_line: int = 1) -> tuple[str, list[Notice]]:
    """Lines keep their numbers."""
    if language in ("vega", "vegalite"):
        _refuse_addresses(text)
    if language == "umlet":
        _refuse_code(text)
    if language == "plantuml":
        text = _C4_ADDRESS.sub(r"!include <C4/\1>", text)
    if language not in _REFERENCES:
        return text, []
    places: list[int] = []

    def left_out(found: re.Match[str]) -> str:
        if found.lastgroup == "keep":
            return found[0]
        places.append(found.start())
        # What D2 is given must not end in a dot, as "server.icon: x" would.
        is_key = language == "d2" and text[found.start() - 1 : found.start()] == "."
        # PlantUML refuses a label that has become empty.
        if language == "plantuml" and found[0].startswith("<"):
            return "<U+00A0>" + "\n" * found[0].count("\n")
        return "style.opacity: 1" * is_key + "\n" * found[0].count("\n")

    cleaned = _REFERENCES[language].sub(left_out, text)
    if not places:
        return text, []
    lines = dict.fromkeys(str(first_line + text.count("\n", 0, at)) for at in places[:_LINES_NAMED])
    notice = Notice(
        "I open no files or links, so I left out those in these lines: {lines}.",
        lines=", ".join(lines) + ", …" * (len(places) > _LINES_NAMED),
    )
    return cleaned, [notice]


def _refuse_code(text: str) -> None:
    """A server's UMLet would run it. A file that we cannot read may hide some."""
    try:
        _, removed = parse_document(text)
    except UserError as error:
        raise RefusedError(error.notices[0]) from None
    if removed:
        notice = Notice(
            "The UMLet file holds program code, so I pass it to no server. Name no engine and no "
            "theme, and I draw it myself, without the code."
        )
        raise RefusedError(notice)


def _refuse_addresses(text: str) -> None:
    """A chart without its data would be an empty frame."""
    try:
        names_one = "url" in _keys(json.loads(text))
    except (ValueError, RecursionError):
        return
    if names_one:
        raise RefusedError(
            Notice("I open no files or links. Put the data into the source, under “values”."),
            text.count("\n", 0, max(text.find('"url"'), 0)) + 1,
        )


def _keys(data: Any) -> Iterator[str]:
    if isinstance(data, list):
        for entry in data:
            yield from _keys(entry)
    elif isinstance(data, dict):
        for key in data.keys() - {"values", "datasets", "usermeta"}:
            yield key
            yield from _keys(data[key])
