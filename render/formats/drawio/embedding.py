"""The diagram inside our own draw.io files, as data of the page."""

from urllib.parse import unquote
from xml.etree.ElementTree import Element

from diagram.core.base import Position
from diagram.core.notice import Notice
from diagram.types import Diagram
from render.formats.drawio.document import OWNER, Document
from render.formats.drawio.lines import heads, is_dashed
from render.formats.drawio.parsing import DATA, MAX_CELLS, Cell, Page, number, read_page
from render.formats.embedded import Drawn, embedded, recovered
from render.formats.textual.colours import nearest_colour
from render.formats.uxf.document import xml_text


def write_with_diagram(document: Document, diagram: Diagram, places: list[Position]) -> bytes:
    if len(document.root) <= MAX_CELLS:
        data = embedded(diagram, _drawn(read_page(document.page)), places)
        text = xml_text(data.model_dump_json(exclude_defaults=True))
        document.root[0] = Element("object", {"id": "0", DATA: text})
        document.root[0].append(Element("mxCell"))
    return document.to_bytes()


def read_embedded(page: Page) -> tuple[Diagram | None, list[Notice]]:
    return recovered(page.data, _drawn(page)) if page.data else (None, [])


def _id(cell: Cell) -> str:
    return unquote(cell.style.get(OWNER, "")) or f"#{cell.id}"


def _drawn(page: Page) -> dict[str, Drawn]:
    found: dict[str, Drawn] = {}
    is_sequence = any(shape.shape == "umlLifeline" for shape in page.shapes)
    for cell in (*page.wholes, *page.lines):
        parts = [cell, *(c for c in cell.children if cell.is_line or c.whole() is cell)]
        drawn = Drawn(text="\n".join(line for part in parts for line in part.lines))
        if cell.is_line:
            ends = (_id(end) if end else "" for end in cell.ends)
            sides = "".join(str(int(label.along < 0)) for label in cell.children)
            drawn.build = [*heads(cell), str(is_dashed(cell)), *ends, sides]
            if is_sequence:
                heights = (str(round(bend.y)) for bend in cell.bends)
                drawn.build += [cell.style.get("exitY", ""), cell.style.get("entryY", ""), *heights]
        else:
            # Italics and underlines have a meaning, and bold has none.
            faces = "".join(str(int(number(p.style.get("fontStyle"))) & 6) for p in parts)
            x, y, w, h = map(round, cell.box)
            drawn.build, drawn.place = [cell.shape, faces], (x, y, w, h)
            drawn.fill = nearest_colour(cell.style.get("fillColor", ""))
        # A copy has the mark of its original.
        found[f"#{cell.id}" if _id(cell) in found else _id(cell)] = drawn
    return found
