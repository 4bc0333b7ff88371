"""What reading a class, use case, activity or state diagram has in common."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import cached_property
from typing import Generic, TypeVar

from diagram.core.base import BaseDiagram, Fill, Note
from render.formats.uxf.colours import nearest_fill
from render.formats.uxf.sheet import CAPTION, DIAGRAM, Piece, Sheet
from render.formats.uxf.wires import End, Wire, find_wires
from render.geometry import grown, overlap
from render.scene import TITLE_ID

D = TypeVar("D", bound=BaseDiagram)

_CAPTION_REACH = 15


class Reader(ABC, Generic[D]):
    def __init__(self, sheet: Sheet, diagram: D) -> None:
        self.sheet = sheet
        self.diagram = diagram
        # By the id of the connector in a scene: its owner's id, and the wire.
        self.connectors: dict[str, tuple[str, Wire]] = {}

    @abstractmethod
    def read_items(self) -> None: ...

    def read(self) -> D:
        self.read_items()
        self._read_notes()
        self._read_title()
        for id_, piece in self.sheet.shapes.items():
            if self.sheet.is_item(piece) and (colour := nearest_fill(piece.panel.settings)):
                self.diagram.style.fills.append(Fill(element=id_, colour=colour))
        return self.diagram

    @cached_property
    def wires(self) -> list[Wire]:
        return find_wires(self.sheet)

    def between(self, pieces: list[Piece]) -> list[Wire]:
        among = set(pieces)
        return [wire for wire in self.wires if all(end.on in among for end in wire.ends)]

    def leaving(self, piece: Piece) -> Iterator[tuple[Wire, End]]:
        """The wires at a shape, each with its far end."""
        for wire in self.wires:
            if piece in (wire.first.on, wire.last.on):
                yield wire, wire.last if wire.first.on is piece else wire.first

    def take(self, wire: Wire, owner: str = "", part: str = "") -> str:
        """Makes it the line of an item, or a part of the `owner`, and gives that item's id."""
        owner = owner or wire.id
        self.connectors[f"{owner}/{part}" if part else owner] = owner, wire
        self.sheet.owned[owner] += wire.pieces
        return owner

    def item_at(self, end: End) -> str | None:
        if self.sheet.is_item(end.on):
            return end.on.id
        links = (id_ for id_, (owner, w) in self.connectors.items() if end.on in w.pieces)
        return next((id_ for id_ in links if self.connectors[id_][0] == id_), None)

    def caption(self, diamond: Piece) -> str:
        """A diamond's own text, or the bare text that stands beside it."""
        taken = set(self.sheet.shapes.values())
        texts = [text for text in self.sheet.of_kind("Text") if text not in taken]
        reach = grown(diamond.box, _CAPTION_REACH)
        beside = [text for text in texts if text.element.id == diamond.id + CAPTION] or [
            text for text in texts if not text.element.id and overlap(text.box, reach)
        ]
        beside = [text for text in beside if text.panel.name]
        if diamond.panel.name or not beside:
            return diamond.panel.name
        text = min(beside, key=lambda text: math.dist(text.box.centre, diamond.box.centre))
        self.sheet.give(text, diamond.id, diamond.id + CAPTION)
        return text.panel.name

    def _read_notes(self) -> None:
        pieces = self.sheet.of_kind("UMLNote")
        self.diagram.notes = [Note(id=self.sheet.take(p), text=p.panel.text) for p in pieces]
        used: set[Wire] = set()
        for note, piece in zip(self.diagram.notes, pieces, strict=True):
            for wire, far in self.leaving(piece):
                target = self.item_at(far)
                is_own = far.on.kind != "UMLNote" or wire.first.on is piece
                if (
                    is_own
                    and wire not in used
                    and target
                    and target not in (note.id, *note.targets)
                ):
                    used.add(wire)
                    self.take(wire, note.id, str(len(note.targets)))
                    note.targets.append(target)

    def _read_title(self) -> None:
        """Ours, or else bold text above everything."""
        texts = [piece for piece in self.sheet.unclaimed() if piece.kind == "Text"]
        top = min((piece.box.y for piece in self.sheet.shapes.values()), default=0)
        titles = [text for text in texts if text.element.id == TITLE_ID] or [
            text
            for text in texts
            if text.box.centre.y < top and all(row.line.bold for row in text.panel.rows)
        ]
        if titles and titles[0].panel.name and not self.diagram.title:
            self.diagram.title = titles[0].panel.name
            self.sheet.give(titles[0], DIAGRAM, TITLE_ID)
