"""One message that holds diagram source and requirements, taken apart."""

import re

from render.formats.textual.blocks import find_blocks
from render.formats.textual.lines import split_lines

_UXF = re.compile(r"(?:<\?xml[^<>]*>\s*)?<(diagram|umlet_diagram)\b.*?(?:</\1>|\Z)", re.S)
_JSON = re.compile(r"\{\s*\"(?:version|type)\".*\}", re.S)
_MARKER = re.compile(r"`{3,}\w*|~{3,}\w*|@end[a-z]+")


def source_and_prose(text: str) -> tuple[list[str], str]:
    """Each source is for `Drawer.parse`."""
    sources = [found[0] for found in _UXF.finditer(text)]
    text = _UXF.sub("\n", text)
    blocks = find_blocks(text)
    if not blocks and (found := _JSON.search(text, 0, text.rfind("}") + 1)):
        sources.append(found[0])
        text = text.replace(found[0], "\n")
    prose = {line.number: line.text for line in split_lines(text)}
    for block in blocks:
        # A chat client may have joined the opening marker to the sentence before it.
        before = prose[block.opening.number].partition(block.opening.text)[0]
        prose |= dict.fromkeys((line.number for line in block.lines), "")
        prose[block.opening.number] = before
    return sources + [text] * bool(blocks), _MARKER.sub("", "\n".join(prose.values())).strip()
