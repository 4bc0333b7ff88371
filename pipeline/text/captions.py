"""Words that come with a file."""

import re

_CAPTION_WORDS = 15
_POINTING = (
    r"attach\w+|th(?:is|ese)|here|too|anhang|anbei|angehängt\w*|dies(?:e[nmrs]?)?|hier"
    r"|(?:the|my|our|die|das|de[rmn]) (?:files?|pdf|doc\w*|spec\w*|picture|photo|code|repo\w*"
    r"|folder|datei\w*|dokument\w*|bild|foto)"
)
_FILLING = (
    r"is|are|s|it|see|use|draw|please|the|my|our|new|updated|latest|version|file|diagram|model|of|from"
    r"|ist|sind|siehe|nimm|zeichne|bitte|im|die|das|meine?|unsere?|neue|datei|diagramm|modell"
)


def points_at_a_file(text: str) -> bool:
    is_short = len(text.split()) <= _CAPTION_WORDS
    return is_short and bool(re.search(rf"\b(?:{_POINTING})\b", text, re.I))


def is_caption(text: str) -> bool:
    """Whether the words mean nothing without the files that came with them."""
    return len(text.split()) < 3 or points_at_a_file(text)


def only_hands_over(text: str) -> bool:
    """As "here is the file" does. Such words surely ask for nothing."""
    return not re.search(r"\w", re.sub(rf"\b(?:{_POINTING}|{_FILLING})\b", "", text, flags=re.I))
