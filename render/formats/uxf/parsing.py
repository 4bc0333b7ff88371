"""From XML to elements at 100% zoom, in today's notation and without code."""

import re
from collections.abc import Sequence
from dataclasses import replace
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from diagram.core.notice import Notice, UserError
from render.formats.uxf.document import (
    CODE_REMOVED,
    FARTHEST,
    KIND,
    SCRIPT,
    Document,
    UxfElement,
    without_code,
    xml_text,
)
from render.formats.uxf.legacy import modernised
from render.scene import Point, Rect

# Far above the limits of a diagram: these only bound the work of finding out its size.
MAX_CHARACTERS = 5_000_000
MAX_ELEMENTS = 2000
MAX_POINTS = 8000

_OPENING = re.compile(r"[\s\ufeff]*+(?:```[a-z]*+\s*+)?")
_ROOT = re.compile(r"<umlet_diagram[\s>/]|<diagram\s[^<>]{0,200}program\s*=\s*[\"']umlet")
_FIRST_TAG = re.compile(r"<[A-Za-z]")


def is_uxf(text: str) -> bool:
    xml = unwrapped(text)
    root = _FIRST_TAG.search(xml) if xml.startswith("<") else None
    if root is None:
        return False
    if _ROOT.match(xml, root.start()):
        return True
    return xml.startswith("<diagram", root.start()) and "<panel_attributes" in xml


def parse_document(text: str) -> tuple[Document, list[Notice]]:
    root = _root(text)
    nodes = list(root.iter("element"))
    if len(nodes) > MAX_ELEMENTS:
        raise _too_large()
    zoom = _number(root.findtext("zoom_level", "").strip() or "10")
    if zoom is None or zoom < 1:
        raise UserError(Notice("The zoom level of the UMLet file is not a number from 1 up."))
    groups = {
        node: (f"group={number}",)
        for number, group in enumerate(root.findall("group"), 1)
        for node in group.iter("element")
    }
    help_lines, had_code = without_code(root.findtext("help_text", ""))
    had_code |= next(root.iter("custom_code"), None) is not None
    elements = []
    for number, node in enumerate(nodes, 1):
        lines, cut = without_code(node.findtext("panel_attributes", ""))
        had_code |= cut
        elements.append(_element(node, number, (*lines, *groups.get(node, ())), 10 / zoom))
    check_amount(elements)
    document = Document(tuple(elements), help_lines if any(help_lines) else ())
    return document, [CODE_REMOVED] * had_code


def check_amount(elements: Sequence[UxfElement]) -> None:
    points = sum(len(element.points) for element in elements)
    scripts = (line for element in elements if element.kind == SCRIPT for line in element.lines)
    commands = sum(1 + line.count(";") for line in scripts if not line.startswith("//"))
    if len(elements) > MAX_ELEMENTS or points + commands > MAX_POINTS:
        raise _too_large()


def unwrapped(text: str) -> str:
    """Without a byte order mark or the fence of a chat message."""
    opening = _OPENING.match(text)
    assert opening
    return text[opening.end() :].rstrip().removesuffix("```")


def _root(text: str) -> Element:
    if len(text) > MAX_CHARACTERS:
        raise _too_large()
    try:
        root: Element = fromstring(xml_text(unwrapped(text)), forbid_dtd=True)
    except DefusedXmlException:
        raise UserError(
            Notice(
                "The UMLet file declares a DOCTYPE or XML entities, which UMLet never writes and "
                "I do not read. Remove the declaration."
            )
        ) from None
    except ParseError as error:
        raise UserError(
            Notice(
                "The UMLet file is cut off or damaged in line {line}. Save it again in UMLet, "
                "and send the whole file.",
                line=error.position[0],
            )
        ) from None
    return root


def _too_large() -> UserError:
    return UserError(
        Notice(
            "The UMLet file is too large: I read up to {elements} elements, {points} points of "
            "lines or steps of a script, and {characters} characters. Split it into several.",
            elements=MAX_ELEMENTS,
            points=MAX_POINTS,
            characters=MAX_CHARACTERS,
        )
    )


def _number(text: str, scale: float = 1) -> float | None:
    try:
        value = float(text) * scale
    except ValueError:
        return None
    return value if abs(value) <= FARTHEST else None


def _element(node: Element, number: int, lines: tuple[str, ...], scale: float) -> UxfElement:
    given = [_number(node.findtext(f"coordinates/{name}", ""), scale) for name in "xywh"]
    values = [round(value) for value in given if value is not None]
    if len(values) < 4:
        raise UserError(
            Notice(
                "Element {number} of the UMLet file has no usable position or size: each must be "
                "a number up to {limit}. Mend or remove it.",
                number=number,
                limit=FARTHEST,
            )
        )
    x, y, w, h = values
    kind = node.findtext("id", "").strip()
    is_old = not kind
    kind = kind or node.findtext("type", "").strip()
    extra = node.findtext("additional_attributes", "")
    element = UxfElement(kind, Rect(x, y, max(w, 1), max(h, 1)), lines, extra=extra)
    if is_old:
        element = modernised(element)
    if not re.fullmatch(KIND, element.kind) or node.find("custom_code") is not None:
        return replace(element, kind="UMLGeneric", extra="")
    # Only an old relation has its points zoomed.
    return _with_points(element, scale if is_old else 1) if element.kind == "Relation" else element


def _with_points(element: UxfElement, scale: float) -> UxfElement:
    given = [_number(value, scale) for value in element.extra.strip().rstrip(";").split(";")]
    values = [round(value, 1) for value in given if value is not None]
    if len(values) < max(len(given), 4) or len(values) % 2:
        return element
    x, y, _, _ = element.box
    points = (Point(x + dx, y + dy) for dx, dy in zip(values[::2], values[1::2], strict=True))
    return replace(element, points=tuple(points), extra="")
