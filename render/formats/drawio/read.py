"""A draw.io file's pages as typed diagrams."""

from collections.abc import Iterator

from diagram.core.linking import link
from diagram.core.naming import one_line
from diagram.core.notice import Notice, UserError
from diagram.types import Diagram
from render.formats.drawio.document import END_BOX
from render.formats.drawio.embedding import read_embedded
from render.formats.drawio.lines import heads
from render.formats.drawio.parsing import RULE, Cell, Page, read_pages
from render.formats.drawio.read_boxes import read_boxes, read_tables
from render.formats.drawio.read_sequence import read_sequence
from render.formats.drawio.to_umlet import elements_of, is_flow
from render.formats.uxf.document import Document
from render.formats.uxf.parsing import check_amount
from render.formats.uxf.read import read_drawing
from render.scene import FEET

_MOST_NAMED = 10
# Each is compared with each, to find what holds it.
MOST_SHAPES = 1000


def read_drawio(text: str) -> list[tuple[Diagram, list[Notice]]]:
    """Those that are not empty."""
    if not (pages := [page for page in read_pages(text) if page.shapes]):
        raise UserError(Notice("The draw.io file has no shapes. Send one with a diagram in it."))
    return list(map(_read, pages))


def _read(page: Page) -> tuple[Diagram, list[Notice]]:
    own, remarks = read_embedded(page)
    diagram, warnings = (own, []) if own else _read_shapes(page)
    return diagram, remarks + warnings


def _read_shapes(page: Page) -> tuple[Diagram, list[Notice]]:
    shapes = {shape.shape for shape in page.shapes}
    ends = {head for line in page.lines for head in heads(line)}
    diagram: Diagram
    if len(page.wholes) > MOST_SHAPES:
        raise UserError(
            Notice(
                "A draw.io page has {count} shapes, and I read up to {limit}. Split it.",
                count=len(page.wholes),
                limit=MOST_SHAPES,
            )
        )
    if "umlLifeline" in shapes:
        diagram, lost = read_sequence(page)
    elif ends & FEET or _has_tables(page):
        diagram, lost = read_tables(page)
    elif is_flow(page) or _has_classes(page) or _has_use_cases(page):
        elements = elements_of(page)
        check_amount(elements)
        diagram, warnings = read_drawing(Document(tuple(elements)))
        unplaced = [
            line for line in page.lines if not all(map(any, zip(line.ends, line.tips, strict=True)))
        ]
        return diagram, [*warnings, *_left_out(unplaced)]
    else:
        diagram, lost = read_boxes(page)
    return link(diagram), list(_left_out(lost))


def _has_tables(page: Page) -> bool:
    """Beside lines between other shapes, a table is a legend."""
    joined = {end.whole().shape for line in page.lines for end in line.ends if end}
    return "table" in (joined or {shape.shape for shape in page.shapes})


def _has_classes(page: Page) -> bool:
    lists = (s for s in page.shapes if s.shape == "swimlane" and (s.rows or not s.children))
    has_members = any(lists) or any(RULE in shape.lines for shape in page.shapes)
    is_plain = all(
        s.shape in ("", "text", "note", "folder", "rhombus") or END_BOX in s.style
        for s in page.shapes
    )
    is_related = any({"triangle", "diamond", "filled_diamond"} & {*heads(k)} for k in page.lines)
    return has_members or (is_plain and is_related)


def _has_use_cases(page: Page) -> bool:
    has_actors = any(shape.shape in ("umlActor", "actor") for shape in page.shapes)
    return has_actors and any(s.shape == "ellipse" and s.box.w > s.box.h for s in page.shapes)


def _left_out(cells: list[Cell]) -> Iterator[Notice]:
    def described(cell: Cell) -> str:
        x, y = map(round, next(filter(None, cell.tips), cell.box[:2]))
        sort = "→" if cell.is_line else cell.shape or "□"
        return f"{sort} “{one_line(cell.text)[:40]}”" if cell.text else f"{sort} ({x}, {y})"

    if cells:
        more = f", … (+{len(cells) - _MOST_NAMED})" * (len(cells) > _MOST_NAMED)
        yield Notice(
            "I left out these parts of the draw.io file, which I could not interpret: {parts}.",
            parts=", ".join(map(described, cells[:_MOST_NAMED])) + more,
        )
