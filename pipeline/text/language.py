"""Whether a text is German or English, by its commonest words."""

import re
from typing import Literal

_GERMAN = re.compile(
    r"\b(?:de[rnms]|das|ein(?:e[nmr]?)?|und|oder|ist|sind|hat|haben|mit|von|zu[mr]?|im|auf|aus|bei"
    r"|nach|nicht|noch|soll|kann|bitte|dann|wenn|wird|werden|jede[rs]?|auch|als|vor|zwischen"
    r"|ich|wir|für|kannst|\w*diagramm)\b|[äöüß]",
    re.IGNORECASE,
)
_ENGLISH = re.compile(
    r"\b(?:the|a|of|to|and|or|is|are|has|have|with|for|from|on|at|not|should|can|please|then|if"
    r"|each|it|that|we|as|between|diagram)\b",
    re.IGNORECASE,
)
# Other languages share these, and a name can have an umlaut.
_SHARED = {
    "des",
    "der",
    "den",
    "dem",
    "hat",
    "als",
    "im",
    "ä",
    "ö",
    "ü",
    "ß",
    "a",
    "to",
    "on",
    "as",
}
_ENOUGH = 4000


def language_of(text: str) -> Literal["de", "en"]:
    """English stands for all other languages too."""
    return "de" if len(_GERMAN.findall(text)) > len(_ENGLISH.findall(text)) else "en"


def evident_language(text: str) -> Literal["de", "en"] | None:
    """None for words such as "ok" or "add MIT licence", which say nothing about their writer."""
    language = language_of(text := text[:_ENOUGH].lower())
    found = (_GERMAN if language == "de" else _ENGLISH).findall(text)
    return language if len({*found}) > 1 and {*found} - _SHARED else None
