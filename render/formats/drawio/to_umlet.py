"""A page with a class, use case, activity or state diagram, as UMLet's elements in its places."""

import re
from collections.abc import Iterator

from render.formats.drawio.document import END_BOX
from render.formats.drawio.lines import heads, is_dashed, labels, way
from render.formats.drawio.parsing import RULE, Cell, Page, number
from render.formats.uxf.document import UxfElement
from render.formats.uxf.graph import line_type, relation_box
from render.formats.uxf.markup import escape_label, styled
from render.formats.uxf.reading_signs import pointing
from render.formats.uxf.sticking import is_near
from render.picture.theme import Theme
from render.scene import Head, Line, Point, Pointer, Rect

# Nobody has chosen these: they are what our own files have.
PLAIN_FILLS = (Theme().tone().fill, Theme().container.pale, Theme().note.fill, "#ffffff")
_ARROW: Head = "open"
_USUAL_FONT = 12
_PSEUDO_STATES = {
    "startState": "initial",
    "endState": "final",
    "sumEllipse": "flow_final",
    "rhombus": "decision",
    "decision": "decision",
}
_HISTORY = {"H": "history_shallow", "H*": "history_deep"}
_ELEMENTS = {
    "umlActor": "UMLActor",
    "actor": "UMLActor",
    "note": "UMLNote",
    "note2": "UMLNote",
    "text": "Text",
    "folder": "UMLPackage",
    "umlFrame": "UMLFrame",
    "cube": "UMLDeployment",
}
_POINTERS: dict[str, Pointer] = {"▶": ">", "►": ">", "◀": "<", "◄": "<", "▲": "^", "▼": "v"}
_THICKEST_BAR, _LARGEST_DOT = 12, 45


def is_flow(page: Page) -> bool:
    # A diamond among classes is an association.
    has_classes = any(shape.rows for shape in page.shapes) or any(
        "diamond" in head for line in page.lines for head in heads(line)
    )
    marks = {"startState", "endState", "sumEllipse", *["rhombus", "decision"] * (not has_classes)}
    return any(shape.shape in marks or _is_dot(shape) for shape in page.shapes)


def _is_dot(shape: Cell) -> bool:
    is_dark = re.fullmatch(r"#[0-6].[0-6].[0-6].|strokeColor", shape.style.get("fillColor", ""))
    return shape.shape == "ellipse" and bool(is_dark) and shape.box.w <= _LARGEST_DOT


def elements_of(page: Page) -> list[UxfElement]:
    shapes = [s for s in page.wholes if s.shape != "group"]
    boxed = [shape for shape in shapes if END_BOX in shape.style]
    shapes = [s for s in shapes if s not in boxed and (s.lines or s.shape != "text")]
    flows, solid = is_flow(page), [shape for shape in shapes if shape.shape != "text"]
    joined = {end.whole() for line in page.lines for end in line.ends if end}
    elements = []
    for shape in shapes:
        is_frame = any(map(shape.holds, solid))
        kind, *commands = _kind(shape, flows, is_frame, shape in joined)
        lines = (*_text(shape), *commands, *_looks(shape, kind, is_frame))
        elements.append(UxfElement(kind, _box(shape), lines))
    has_classes = any(element.kind == "UMLClass" and RULE in element.lines for element in elements)
    has_roles = has_classes or not (flows or any(e.kind == "UMLUseCase" for e in elements))
    return elements + [k for line in page.lines for k in _relation(line, boxed, flows, has_roles)]


def _kind(shape: Cell, flows: bool, is_frame: bool, is_joined: bool) -> tuple[str, ...]:
    name, (w, h) = shape.shape, shape.box[2:]
    if name == "text" and is_joined:
        name = ""
    if name in _ELEMENTS:
        return (_ELEMENTS[name],)
    pseudo = _PSEUDO_STATES.get(name) or ("initial" if _is_dot(shape) else "")
    if pseudo := pseudo or (_HISTORY.get(shape.text, "") if name == "ellipse" else ""):
        return "UMLSpecialState", f"type={pseudo}"
    if flows and not shape.lines and (name == "line" or min(w, h) <= _THICKEST_BAR):
        return ("UMLSyncBarHorizontal" if w > h else "UMLSyncBarVertical",)
    is_state = is_joined or (shape.style.get("rounded") == "1" and not is_dashed(shape))
    if is_frame and not (flows and is_state):
        # A pool's name must keep clear of its first lane's.
        is_pool = any(child.shape == "swimlane" for child in shape.children)
        return (
            "UMLGeneric",
            f"valign={'bottom' if is_pool else 'top'}",
            *["halign=left"] * (shape.style.get("horizontal") == "0"),
        )
    if flows:
        return "UMLState", *["valign=top"] * (is_frame or bool(shape.rows))
    is_plain = not shape.rows and RULE not in shape.lines
    return ("UMLUseCase",) if name == "ellipse" else ("UMLClass", *["valign=center"] * is_plain)


def _box(shape: Cell) -> Rect:
    x, y, w, h = shape.box
    if _ELEMENTS.get(shape.shape) == "UMLActor":
        return Rect(round(x + w / 2) - 30, round(y), 60, 70)
    return Rect(round(x), round(y), max(round(w), 1), max(round(h), 1))


def _text(shape: Cell) -> Iterator[str]:
    if shape.text in _HISTORY and shape.shape == "ellipse":
        return
    rows = shape.rows
    for cell in (shape, *rows):
        font = int(number(cell.style.get("fontStyle"), cell.shape == "swimlane"))
        yield from [RULE] * (cell.shape == "line" or cell in rows[:1])
        for text in cell.lines:
            shown = text.replace("<<", "«").replace(">>", "»") if text.startswith("<<") else text
            bold, italic, underline = (bool(font & bit) and shown[0] != "«" for bit in (1, 2, 4))
            yield RULE if text == RULE else styled(Line(shown, bold, italic, underline))


def _looks(shape: Cell, kind: str, is_frame: bool) -> Iterator[str]:
    style = shape.style
    yield f"fontsize={number(style.get('fontSize'), _USUAL_FONT):.0f}"
    if style.get("whiteSpace") == "wrap" and kind != "UMLActor" and not shape.rows:
        yield "style=wordwrap"
    if kind == "Text" and style.get("align") != "left":
        yield from ("halign=center", "valign=center")
    fill = style.get("fillColor", "").lower()
    if (
        re.fullmatch("#[0-9a-f]{6}", fill)
        and fill not in PLAIN_FILLS
        and "Special" not in kind
        and "Bar" not in kind
    ):
        yield from (f"bg={fill}", f"transparency={60 * (is_frame or bool(shape.rows))}")
    yield from ["lt=."] * is_dashed(shape)
    yield from ["layer=-1"] * is_frame


def _relation(line: Cell, boxed: list[Cell], flows: bool, has_roles: bool) -> Iterator[UxfElement]:
    def box_of(end: Cell) -> Rect:
        # It may end on another line.
        tip = line.tips[line.ends.index(end)]
        return Rect(*tip, 0, 0) if end.is_line and tip else _box(end.whole())

    if not (points := way(line, box_of)):
        return
    near, far = (_end_box(points[end], boxed) for end in (0, -1))
    # In a flow, every head is an arrow.
    tail, head = (_ARROW if flows and each != "none" else each for each in heads(line))
    commands = [line_type((tail, head), is_dashed(line), (near, far))]
    for key, texts in labels(line, has_roles=has_roles).items():
        pointer: Pointer = next(
            (_POINTERS[c] for text in texts for c in text if c in _POINTERS), ""
        )
        bare = (re.sub("<<(.*)>>", r"«\1»", text.strip(" " + "".join(_POINTERS))) for text in texts)
        if lines := [escape_label(text) for text in bare if text]:
            commands += pointing(lines, pointer) if key == "c" else [f"{key}=" + "\\n".join(lines)]
    if line.offset:
        commands.append(f"cpos={line.offset.x:.0f},{line.offset.y:.0f}")
    commands.append(f"fontsize={number(line.style.get('fontSize'), _USUAL_FONT):.0f}")
    yield UxfElement("Relation", relation_box(points), tuple(commands), tuple(points))


def _end_box(point: Point, boxed: list[Cell]) -> str | None:
    return next((box.text for box in boxed if is_near(point, box.box, 1)), None)
