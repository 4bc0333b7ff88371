"""Telling a diagram's own source from a text that describes one."""

import json
import re

from diagram.types import MODELS
from render.formats.source import looks_like_source
from render.formats.textual.blocks import find_blocks

# With more words than this around them, diagrams only illustrate a document.
_CAPTION_WORDS = 60
_MARKER_WORDS = 8


def is_source(text: str) -> bool:
    return looks_like_source(text) or _is_diagram_json(text)


def is_diagram_file(text: str) -> bool:
    if _is_diagram_json(text):
        return True
    blocks = find_blocks(text)
    inside = sum(len(line.text.split()) for block in blocks for line in block.lines)
    around = len(text.split()) - inside - _MARKER_WORDS * len(blocks)
    return bool(blocks) and around <= _CAPTION_WORDS


def _is_diagram_json(text: str) -> bool:
    """Also a faulty one, whose reader then names the faults."""
    if not text.lstrip().startswith("{"):
        return False
    try:
        data = json.loads(text)
        types, keys = [data.get("type")], set(data)
    except (ValueError, RecursionError):
        types = re.findall(r'"type"\s*:\s*"(\w+)"', text)[:1]
        keys = set(re.findall(r'"(\w+)"\s*:', text))
    return any(
        name in types and keys & (model.model_fields.keys() - {"type", "title"})
        for name, model in MODELS.items()
    )
