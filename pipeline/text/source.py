"""The one answer to "is this diagram source?", and the words that stand around it."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass

from diagram.types import MODELS
from pipeline.text.captions import is_caption
from render.engines.catalogue import JSON, XML_LANGUAGES, type_of_file
from render.engines.finding import detect, find_sources, guess
from render.formats.textual.blocks import find_blocks
from render.formats.textual.lines import split_lines
from render.formats.uxf.parsing import is_uxf
from render.formats.xml import xml_language

# With more words than this around them, diagrams only illustrate a document.
_MOST_WORDS_AROUND = 60
_UXF = re.compile(r"(?:<\?xml[^<>]*+>\s*+)?<(diagram|umlet_diagram)\b.*?(?:</\1>|\Z)", re.S)
_JSON_START = re.compile(r'\{\s*+"')
# Where source stands apart. Within a sentence it is only spoken of.
_APART = re.compile(r"(?:\A\ufeff?|\n|```\w*)[ \t]*\Z")
_INTRODUCED, _LINE_END = re.compile(r"[:`] ?\Z"), re.compile(r"`*+[ \t\r]*+(?:\n|\Z)")
_MOST_JSON_OBJECTS = 20
_MARKER = re.compile(r"`{3,}\w*|~{3,}\w*|@end[a-z]+")
# Unless a fence's label names it, a language counts only if no prose or table could look like it.
_UNMISTAKABLE = re.compile(r"graphviz|\w+diag|vega(?:lite)?|bpmn|structurizr|excalidraw")
# These are imported, or are read as requirements.
_NOT_FOREIGN = (None, JSON, "mermaid", "plantuml", *XML_LANGUAGES, "tikz")
# Mermaid's first words are also commands, so what follows them has to tell.
_MERMAID_OPENING = re.compile(
    r"flowchart (?:T[DB]|LR|RL|BT)\b|erDiagram\s|mindmap\s+\w*[(\[]"
    r"|gantt\s+(?:title|dateFormat|axisFormat|section) "
    r"|(?:class|sequence|state)Diagram\s(?P<rest>.*)",
    re.S,
)
_MERMAID_STATEMENT = re.compile(
    r"\w++(?: : |: ?[-+#~])|%%|(?:direction|autonumber|title|note|namespace|box"
    r"|loop|alt|opt|par|rect|critical|state|classDef)\b"
)


@dataclass(frozen=True)
class Pasted:
    # Each is for `Drawer.parse`. Empty for a language that only another engine draws.
    importable: tuple[str, ...]
    words: str

    @property
    def illustrates(self) -> bool:
        return len(self.words.split()) > _MOST_WORDS_AROUND


def source_in(text: str, *, is_expected: bool = False) -> Pasted | None:
    """What we can import, such as a UMLet file or PlantUML, or what is plainly another language.

    Where source `is_expected`, it also counts within a sentence, and with a type that is unknown.
    """
    if (is_uxf(text) or xml_language(text)) and text.rstrip("` \r\n").endswith(">"):
        return Pasted((text,), "")
    found: list[str] = []

    def take_uxf(match: re.Match[str]) -> str:
        if is_expected or (_stands_apart(match.string, *match.span()) and is_uxf(match[0])):
            found.append(match[0])
            return "\n"
        return match[0]

    text = _without_json(_UXF.sub(take_uxf, text), found, is_expected)
    if blocks := find_blocks(text):
        lines = {line.number: line.text for line in split_lines(text)}
        for block in blocks:
            # A chat client may have joined the opening marker to the sentence before it.
            before = lines[block.opening.number].partition(block.opening.text)[0]
            lines |= dict.fromkeys((line.number for line in block.lines), "")
            lines[block.opening.number] = before
        # As a whole, so that errors name the lines of the message.
        found.append(text)
        text = "\n".join(lines.values())
    return Pasted(tuple(found), _MARKER.sub("", text).strip()) if found else _foreign(text)


def opens_with_source(text: str) -> bool:
    """Though its first word could be a command, as in "classDiagram" and Mermaid's lines."""
    opening = _MERMAID_OPENING.match(text)
    if not opening or (rest := opening["rest"]) is None:
        return bool(opening)
    first = rest.lstrip().partition("\n")[0]
    return bool(find_blocks(text)) and bool(guess(first) or _MERMAID_STATEMENT.match(first))


def is_foreign_file(name: str) -> bool:
    return type_of_file(name) not in _NOT_FOREIGN


def are_only_to_draw(names: Sequence[str], words: str) -> bool:
    """Whether all the files are in other engines' languages, with no more than a caption."""
    return bool(names) and all(map(is_foreign_file, names)) and is_caption(words)


def has_label(text: str) -> bool:
    """Whether a fence names its language."""
    return any(type_of_file(f".{label}") for label in re.findall(r"```(\w+)\n", text))


def _foreign(text: str) -> Pasted | None:
    if "```" not in text:
        return Pasted((), "") if _UNMISTAKABLE.fullmatch(detect(text) or "") else None
    words = re.sub(r"(?s)```.*?(?:```|\Z)", " ", text).strip()
    # Among more words, code only helps to describe something.
    if not is_caption(words):
        return None
    types = {str(source.type) for source in find_sources(text) if source.type not in _NOT_FOREIGN}
    is_plain = types and (has_label(text) or any(map(_UNMISTAKABLE.fullmatch, types)))
    return Pasted((), words) if is_plain else None


def _stands_apart(text: str, start: int, end: int) -> bool:
    before = (text, max(0, start - 80), start)
    return bool(
        _APART.search(*before) or (_INTRODUCED.search(*before) and _LINE_END.match(text, end))
    )


def _without_json(text: str, found: list[str], is_expected: bool) -> str:
    """Moves diagram JSON to `found`. Also a faulty one, whose reader then names the faults."""
    position = 0
    for _ in range(_MOST_JSON_OBJECTS):
        if not (opening := _JSON_START.search(text, position)):
            break
        start = opening.start()
        try:
            data, end = json.JSONDecoder().raw_decode(text, start)
            type_, keys = data.get("type"), set(data)
        except (ValueError, RecursionError):
            end = len(text) if (fence := text.find("```", start)) < 0 else fence
            type_ = next(iter(re.findall(r'"type"\s*+:\s*+"(\w+)"', text[start:end])), None)
            keys = set(re.findall(r'"(\w+)"\s*+:', text[start:end]))
        is_ours = any(
            name == type_ and keys & (model.model_fields.keys() - {"type", "title", "version"})
            for name, model in MODELS.items()
        )
        is_all = type_ and text[start:end] == text.strip("` \n")
        if (is_ours and _stands_apart(text, start, end)) or (is_expected and (is_ours or is_all)):
            found.append(text[start:end])
            # Its lines stay, so that errors in other source name the lines of the message.
            text, end = text[:start] + "\n" * text.count("\n", start, end) + text[end:], start
        position = end
    return text
