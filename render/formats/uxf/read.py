"""The way in: from the text of a UXF file to a typed diagram that keeps all the rest."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from diagram.core.base import Position
from diagram.core.naming import one_line
from diagram.core.notice import Notice, UserError
from diagram.types import CoreDiagram, CoreType, Diagram
from diagram.types.activity.model import ActivityDiagram
from diagram.types.classes.model import ClassDiagram
from diagram.types.state import StateDiagram
from diagram.types.usecase import POINTS_HEADING, UseCaseDiagram
from render.formats.uxf.all_in_one import read_all_in_one
from render.formats.uxf.comments import correct, diagram_remark, identified, members_in
from render.formats.uxf.document import SCRIPT, Document
from render.formats.uxf.embedding import read_embedded
from render.formats.uxf.kept import keep
from render.formats.uxf.parsing import parse_document
from render.formats.uxf.read_classes import CLASSES, ClassReader
from render.formats.uxf.read_flows import FLOW_SYMBOLS, ActivityReader, StateReader, shows_states
from render.formats.uxf.read_lifelines import LifelineReader
from render.formats.uxf.read_script import ScriptReader
from render.formats.uxf.read_usecases import UseCaseReader
from render.formats.uxf.reader import Reader
from render.formats.uxf.sheet import DIAGRAM, SCRIPT_ID, Piece, Sheet

READERS: dict[str, Callable[[Sheet], Reader[Any]]] = {
    "class": lambda sheet: ClassReader(sheet, ClassDiagram()),
    "usecase": lambda sheet: UseCaseReader(sheet, UseCaseDiagram()),
    "activity": lambda sheet: ActivityReader(sheet, ActivityDiagram()),
    "state": lambda sheet: StateReader(sheet, StateDiagram()),
}
_MOST_NAMED = 20


def read_uxf(text: str) -> tuple[Diagram, list[Notice]]:
    """A linked diagram, and what was removed or not interpreted."""
    document, warnings = parse_document(text)
    if not document.elements:
        raise UserError(Notice("The UMLet file has no elements. Send one with a diagram in it."))
    own, remarks = read_embedded(document)
    if own:
        return own, warnings + remarks
    diagram, further = read_all_in_one(document.elements) or read_drawing(document)
    return diagram, warnings + remarks + further


def read_drawing(document: Document) -> tuple[CoreDiagram, list[Notice]]:
    whole = diagram_remark(document.help)
    elements, remarks = identified(document.elements)
    members = {element.id: members_in(element.lines) for element in elements if element.id}
    sheet = Sheet.of(elements)
    sheet.view, sheet.members = whole.view, members
    type_, unread = _type_of(sheet, whole.type), []
    diagram: CoreDiagram
    if type_ != "sequence":
        diagram = READERS[type_](sheet).read()
        diagram.layout.pinned = [
            Position(element=id_, x=round(piece.box.x), y=round(piece.box.y))
            for id_, piece in sheet.shapes.items()
            if sheet.is_item(piece)
        ]
    elif script := _script_of(sheet):
        sheet.give(script, DIAGRAM, SCRIPT_ID)
        reader = ScriptReader(script.element.lines)
        diagram, remarks, unread = reader.diagram, reader.remarks, reader.unread
    else:
        diagram = LifelineReader(sheet).read()
    diagram.style.view, diagram.style.dark, diagram.style.strict = (
        whole.view,
        whole.dark,
        whole.strict,
    )
    is_coloured = any(piece.panel.settings.keys() & {"bg", "fg"} for piece in sheet.pieces)
    diagram.style.monochrome = whole.monochrome and not is_coloured
    diagram.layout.direction, diagram.layout.shape = whole.layout.direction, whole.layout.shape
    visible_fills = list(diagram.style.fills)
    correct(diagram, whole, remarks)
    if whole.monochrome and is_coloured:
        # Colouring one box does not bring back the fills that black and white hid.
        diagram.style.fills = visible_fills
    keep(diagram, sheet, document.help)
    return diagram, list(_not_interpreted(sheet, type_, unread))


def _script_of(sheet: Sheet) -> Piece | None:
    """The longest that has lifelines."""
    scripts = [
        piece
        for piece in sheet.of_kind(SCRIPT)
        if any(
            line.strip().startswith("obj=") and line.strip(" |")[4:] for line in piece.element.lines
        )
    ]
    return max(scripts, key=lambda piece: len(piece.element.lines), default=None)


def _type_of(sheet: Sheet, noted: CoreType | None) -> CoreType:
    """The type with the most shapes. Our comment decides between activity and state."""
    script, lifelines = _script_of(sheet), LifelineReader(sheet)
    messages = lifelines.count_messages()
    diamonds = len(sheet.of_kind("decision"))
    flow: CoreType = "state" if shows_states(sheet) else "activity"
    counts: dict[CoreType, float] = {
        "class": len(sheet.of_kind(*CLASSES)) + len(sheet.of_kind("UMLPackage")) / 10,
        "usecase": len(sheet.of_kind("UMLUseCase", "UMLActor")),
        noted if noted in ("activity", "state") else flow: len(sheet.of_kind(*FLOW_SYMBOLS))
        - 0.99 * diamonds,
        "sequence": len(script.panel.rows) if script else len(sheet.boxes) + 1 if messages else -1,
    }
    if noted == "sequence" and not script and lifelines.columns:
        return noted
    if noted and noted != "sequence" and not script and counts[noted] > 0:
        # In our own file, a note's line to a lane is no lifeline.
        del counts["sequence"]
    return max(counts, key=lambda type_: (counts[type_], type_ == noted))


def _not_interpreted(sheet: Sheet, type_: CoreType, commands: Sequence[str]) -> Iterator[Notice]:
    parts = [*map(_described, sheet.unclaimed()), *(f"“{one_line(text)}”" for text in commands)]
    if parts:
        yield Notice(
            "I keep these parts of the file as they are, but could not interpret them, so "
            "feedback cannot change them: {parts}.",
            parts=_listed(parts),
        )
    claimed = dict.fromkeys(piece for pieces in sheet.owned.values() for piece in pieces)
    if partly := [_described(piece) for piece in claimed if _is_partly_read(piece, type_)]:
        yield Notice(
            "I keep these elements whole, but did not interpret their inner classes, templates, "
            "qualifiers or further text: {parts}.",
            parts=_listed(partly),
        )


def _is_partly_read(piece: Piece, type_: CoreType) -> bool:
    panel = piece.panel
    has_body = any(row.line.text.strip() for rows in panel.compartments[1:] for row in rows)
    is_named_only = piece.kind in ("UMLUseCase", "UMLActor", "UMLPackage", "UMLGeneric")
    has_body &= POINTS_HEADING not in panel.text.lower()
    has_extras = "template" in panel.settings or (type_ != "class" and any(panel.end_boxes))
    has_extras |= type_ == "usecase" and any(map(panel.label, ("m1", "m2", "r1", "r2")))
    return panel.has_more or has_extras or (has_body and is_named_only)


def _described(piece: Piece) -> str:
    kind, text = piece.kind.rpartition(".")[2], one_line(piece.panel.name or piece.panel.text)
    x, y = map(round, piece.points[0] if piece.points else piece.box[:2])
    return f"{kind} “{text[:40]}{'…' * (len(text) > 40)}”" if text else f"{kind} ({x}, {y})"


def _listed(parts: Sequence[str]) -> str:
    more = len(parts) - _MOST_NAMED
    return ", ".join(parts[:_MOST_NAMED]) + (f", … (+{more})" if more > 0 else "")
