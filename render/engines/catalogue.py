"""The types of diagram source, the words for them, and their themes."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache
from importlib.resources import files
from pathlib import PurePath
from typing import Any, Literal

import yaml

from diagram.core.notice import Notice, UserError

# Our own diagram JSON.
JSON = "json"
# The files of drawing and modelling programs. Only we draw them.
XML_LANGUAGES = ("umlet", "drawio", "xmi")
# What our own pictures have, of whatever source.
OUR_THEMES = ("dark", "strict")
MOST_MATCHES = 8
_WRAPPING_ENDINGS = (".json", ".txt", ".xml", ".yaml", ".yml")

D2_THEMES = {"dark": "200"} | {
    str(number): str(number)
    for number in (0, 1, *range(3, 9), *range(100, 106), 200, 201, 300, 301, 302, 303)
}
THEMES = {
    "mermaid": ("dark", "forest", "neutral", "base"),
    "d2": tuple(D2_THEMES),
    "plantuml": tuple(
        """amiga aws-orange black-knight bluegray blueprint carbon-gray cerulean cerulean-outline
        cloudscape-design crt-amber crt-green cyborg cyborg-outline hacker lightgray mars materia
        materia-outline metal mimeograph minty mono plain reddress-darkblue reddress-darkgreen
        reddress-darkorange reddress-darkred reddress-lightblue reddress-lightgreen
        reddress-lightorange reddress-lightred sandstone silver sketchy sketchy-outline spacelab
        sunlust superhero superhero-outline toy united vibrant""".split()  # noqa: SIM905
    ),
}

# These write in a light colour, and leave the page to whoever shows the picture.
_LIGHT_WRITING = re.compile(
    r"(?:neo-|redux-)?dark(?:-color)?|20[01]|black-knight|hacker|minty|sandstone|sketchy|spacelab"
    r"|united|(?:cyborg|superhero)(?:-outline)?"
)
_THEME_IN_SOURCE = re.compile(r"""(?:!theme|\btheme["']?\s*+:)\s*+["']?([\w-]++)""")


@dataclass(frozen=True)
class SourceType:
    name: str
    language: str
    example: str
    other_names: tuple[str, ...] = ()
    opening: str = ""


class UnknownNameError(UserError):
    """A type, theme or engine that does not exist. `matches` are the nearest that do."""

    def __init__(
        self, what: Literal["type", "theme", "engine"], word: str, known: Iterable[str]
    ) -> None:
        self.what, self.word, known = what, word, list(known)
        begun = [name for name in known if word.lower() in name]
        close = get_close_matches(word.lower(), known, MOST_MATCHES, cutoff=0.5)
        nearest = close + begun or get_close_matches(word.lower(), known, MOST_MATCHES, cutoff=0)
        self.matches = tuple(dict.fromkeys(nearest))[:MOST_MATCHES]
        shown, matches = word[:40], ", ".join(self.matches)
        notices = {
            "type": Notice(
                "There is no type “{word}”. Nearest: {names}.", word=shown, names=matches
            ),
            "theme": Notice(
                "There is no theme “{word}”. Nearest: {names}.", word=shown, names=matches
            ),
            "engine": Notice(
                "There is no engine “{word}”. Nearest: {names}.", word=shown, names=matches
            ),
        }
        super().__init__(notices[what])


@cache
def source_types() -> dict[str, SourceType]:
    text = files("render.engines").joinpath("catalogue.yaml").read_text(encoding="utf-8")
    entries: dict[str, Any] = yaml.load(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
    return {
        name: SourceType(
            name,
            entry.get("language", name),
            entry["example"],
            tuple(entry.get("names", ())),
            entry.get("opening", ""),
        )
        for name, entry in entries.items()
    }


def needs_dark_page(source: str, theme: str | None) -> bool:
    own = _THEME_IN_SOURCE.search(source)
    return bool(_LIGHT_WRITING.fullmatch(own[1] if own else theme or ""))


def language_of(type_: str) -> str:
    return source_types()[type_].language if type_ in source_types() else type_


def type_named(word: str, added: Iterable[str] = ()) -> str | None:
    """`added` are the types of plug-ins."""
    if word.lower() in added:
        return word.lower()
    word = re.sub(r"[-_ ]|(?<=\w)diagram$", "", word.lower())
    return next((t.name for t in source_types().values() if word in (t.name, *t.other_names)), None)


def type_of_file(name: str, added: Iterable[str] = ()) -> str | None:
    """By its ending; in "sales.vl.json" by the one before."""
    inner, last = ("", "", *PurePath(f"x{name}".lower()).suffixes)[-2:]
    if last not in _WRAPPING_ENDINGS:
        return type_named(last[1:], added)
    # "shop.class.txt" tells what the text is about, not its language.
    named = type_named(inner[1:], added)
    return named if named and language_of(named) == named else None


def file_ending(type_: str) -> str:
    """One that `type_of_file` knows."""
    usual = {"plantuml": "puml", "mermaid": "mmd", "graphviz": "gv", "umlet": "uxf"}
    language = language_of(type_)
    return (usual | {"vega": "vg.json", "vegalite": "vl.json"}).get(language, language)


def title_in(source: str) -> str:
    """As Mermaid and PlantUML write it."""
    found = re.search(r"(?m)^[ \t]*+(?:pie )?title:? ++([^\n]++)", source)
    return found[1].strip("\"' ")[:80] if found else ""
