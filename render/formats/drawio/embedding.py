"""The diagram inside our own draw.io files, as data of the page."""

from urllib.parse import unquote
from xml.etree.ElementTree import Element

from diagram.core.base import Position
from diagram.core.notice import Notice
from diagram.types import Diagram
from render.formats.drawio.document import OWNER, Document
from render.formats.drawio.lines import heads, is_dashed
from render.formats.drawio.parsing import DATA, MAX_CELLS, Cell, Page, read_page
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
    for cell in (*(shape for shape in page.shapes if shape.whole() is shape), *page.lines):
        parts = (child for child in cell.children if cell.is_line or child.whole() is cell)
        drawn = Drawn(text="\n".join(line for part in (cell, *parts) for line in part.lines))
        if cell.is_line:
            ends = (_id(end) if end else "" for end in cell.ends)
            drawn.build = [*heads(cell), str(is_dashed(cell)), *ends]
            if cell.ends[0] and cell.ends[0].shape == "umlLifeline":
                drawn.build += [cell.style.get("exitY", ""), cell.style.get("entryY", "")]
        else:
            drawn.build = [cell.shape]
            drawn.place = round(cell.box.x), round(cell.box.y), round(cell.box.w)
            drawn.fill = nearest_colour(cell.style.get("fillColor", ""))
        # A copy has the mark of its original.
        found[f"#{cell.id}" if _id(cell) in found else _id(cell)] = drawn
    return found
