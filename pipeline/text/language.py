"""Whether a text is German, which decides the example that a small model sees."""

import re
from typing import Literal

_GERMAN = re.compile(
    r"\b(?:de[rnms]|das|ein(?:e[nmr]?)?|und|oder|ist|sind|hat|haben|mit|von|zu[mr]?|im|auf|aus|bei"
    r"|nach|nicht|noch|soll|kann|bitte|dann|wenn|wird|werden|jeder?|auch|als|vor|zwischen"
    r"|\w*diagramm)\b|[äöüß]",
    re.IGNORECASE,
)
_ENGLISH = re.compile(
    r"\b(?:the|a|of|to|and|or|is|are|has|have|with|for|from|on|at|not|should|can|please|then|if"
    r"|each|it|that|we|as|between|diagram)\b",
    re.IGNORECASE,
)


def language_of(text: str) -> Literal["de", "en"]:
    """English stands for all other languages too."""
    return "de" if len(_GERMAN.findall(text)) > len(_ENGLISH.findall(text)) else "en"
