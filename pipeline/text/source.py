"""The one answer to "is this diagram source?", and the words that stand around it."""

import json
import re
from dataclasses import dataclass

from diagram.types import MODELS
from pipeline.text.captions import is_caption
from render.engines.catalogue import JSON, type_of_file
from render.engines.finding import detect, find_sources, guess
from render.formats.textual.blocks import find_blocks
from render.formats.textual.lines import split_lines
from render.formats.uxf.parsing import is_uxf

# With more words than this around them, diagrams only illustrate a document.
_MOST_WORDS_AROUND = 60
_UXF = re.compile(
    r"(?:^|(?<=[`:]))[ \t]*+((?:<\?xml[^<>]*>\s*)?<(diagram|umlet_diagram)\b.*?(?:</\2>|\Z))",
    re.S | re.M,
)
_JSON_START = re.compile(r"\{\s*+\"(?:version|type)\"|(?:^|(?<=`)|(?<=`json))[ \t]*+\{", re.M)
_MARKER = re.compile(r"`{3,}\w*|~{3,}\w*|@end[a-z]+")
# Unless a fence's label names it, a language counts only if no prose or table could look like it.
_UNMISTAKABLE = re.compile(r"graphviz|\w+diag|vega(?:lite)?|bpmn|structurizr|excalidraw")
# These are imported, or are read as requirements.
_NOT_FOREIGN = (None, JSON, "mermaid", "plantuml", "umlet", "tikz")
# Mermaid's first words are also commands, so what follows them has to tell.
_MERMAID_OPENING = re.compile(
    r"flowchart (?:T[DB]|LR|RL|BT)\b|erDiagram\s|mindmap\s+\w*[(\[]"
    r"|gantt\s+(?:title|dateFormat|axisFormat|section) "
    r"|(?:class|sequence|state)Diagram\s(?P<rest>.*)",
    re.S,
)
_MEMBER_LINE = re.compile(r"^\s*+\w++ ?: ?[-+#~]", re.M)


@dataclass(frozen=True)
class Pasted:
    # Each is for `Drawer.parse`. Empty for a language that only another engine draws.
    importable: tuple[str, ...]
    words: str

    @property
    def illustrates(self) -> bool:
        return len(self.words.split()) > _MOST_WORDS_AROUND


def source_in(text: str) -> Pasted | None:
    """A UMLet file, diagram JSON, PlantUML or Mermaid, or what is plainly another language."""
    if is_uxf(text) or _is_diagram_json(text):
        return Pasted((text,), "")
    found = [match[1] for match in _UXF.finditer(text) if is_uxf(match[1])]
    for uxf in found:
        text = text.replace(uxf, "\n")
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
    elif start := _JSON_START.search(text):
        braces = text[start.start() : text.rfind("}") + 1]
        if _is_diagram_json(braces):
            found.append(braces)
            text = text.replace(braces, "\n")
    return Pasted(tuple(found), _MARKER.sub("", text).strip()) if found else _foreign(text)


def opens_with_source(text: str) -> bool:
    """Though its first word could be a command, as in "classDiagram" and Mermaid's lines."""
    opening = _MERMAID_OPENING.match(text)
    if not opening or (rest := opening["rest"]) is None:
        return bool(opening)
    return bool(find_blocks(text)) and bool(guess(rest) or _MEMBER_LINE.search(rest))


def is_foreign_file(name: str) -> bool:
    return type_of_file(name) not in _NOT_FOREIGN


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


def _is_diagram_json(text: str) -> bool:
    """Also a faulty one, whose reader then names the faults."""
    if not text.lstrip().startswith("{"):
        return False
    try:
        data, end = json.JSONDecoder().raw_decode(text.strip())
        types, keys = [data.get("type")] if end == len(text.strip()) else [], set(data)
    except (ValueError, RecursionError):
        types = re.findall(r'"type"\s*:\s*"(\w+)"', text)[:1]
        keys = set(re.findall(r'"(\w+)"\s*:', text))
    return any(
        name in types and keys & (model.model_fields.keys() - {"type", "title"})
        for name, model in MODELS.items()
    )
