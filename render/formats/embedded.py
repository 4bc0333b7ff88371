"""A whole diagram inside a file for an editor, whose drawing alone would not tell all of it.

It counts while the drawing has only been moved, coloured, retyped or thinned out.
"""

import json
import re
from collections.abc import Iterator, Mapping

from pydantic import BaseModel, JsonValue, ValidationError

from diagram.core.base import Colour, Fill, Item, Part, Position
from diagram.core.edits import Remove, apply_edits
from diagram.core.linking import link
from diagram.core.notice import Notice, UserError
from diagram.io.files import dump_diagram, load_diagram
from diagram.types import CORE_TYPES, SPECS, Diagram
from diagram.types.er import Column
from diagram.types.gantt.model import GanttDiagram
from diagram.types.gantt.schedule import first_day, predecessors, schedule
from render.formats.textual.columns import read_column
from render.geometry import overlap
from render.scene import TITLE_ID, Rect

_TEXT_FIELDS = (
    "name", "label", "text", "type", "technology", "description", "class_name", "owner",
    "trigger", "guard", "effect",
)  # fmt: skip
# In the core types these say more than a name does, and the drawing's own reader knows what.
_NOTATION = set("«»<>()[]{}/:=,▶◀▲▼")
# In these, a place is a time.
_UNMOVABLE = ("gantt", "sequence")
_LONGEST_TEXT = 5000


class Drawn(BaseModel):
    """A shape or a line of the file."""

    text: str = ""
    # What may not change: its figure and its type faces, a line's heads and what they stick to.
    build: list[str] = []
    # A shape's left, top, width and height.
    place: tuple[int, int, int, int] | None = None
    fill: Colour | None = None


class Embedded(BaseModel):
    diagram: JsonValue
    drawn: dict[str, Drawn]


def embedded(diagram: Diagram, drawn: dict[str, Drawn], places: list[Position]) -> Embedded:
    bare = diagram.model_copy(deep=True)
    # Quotes from the requirements stay out of the file.
    for part in (bare, *bare.items()):
        part.evidence, part.opaque = [], {}
    bare.layout.previous, bare.requirements, bare.assumptions, bare.area = places, [], [], ""
    return Embedded(diagram=json.loads(dump_diagram(bare)), drawn=drawn)


def recovered(data: str, now: Mapping[str, Drawn]) -> tuple[Diagram | None, list[Notice]]:
    """With no diagram, the drawing has to be read."""
    try:
        stored = Embedded.model_validate_json(data)
        diagram = link(load_diagram(json.dumps(stored.diagram)).diagram)
    except (ValidationError, UserError):
        return None, []
    notice = Notice(
        "This was {what}, and was changed in ways that I cannot follow. I read it from its shapes "
        "alone, so its type may differ and details may be missing.",
        what=SPECS[diagram.type].in_a_sentence,
    )
    followed = _followed(diagram, stored.drawn, now)
    return followed, [notice] * (not followed)


def _followed(
    diagram: Diagram, was: Mapping[str, Drawn], now: Mapping[str, Drawn]
) -> Diagram | None:
    if now.keys() - was.keys():
        return None
    before = {item.id for item in diagram.items()}
    gone = [Remove(target=id_) for id_ in was if id_ not in now and id_ in before]
    diagram = _without(diagram, gone) if gone else diagram
    items = {item.id: item for item in diagram.items()}
    steps = {}
    for id_, old in was.items():
        # A caption has an id of the form "<its item's id>/<part>".
        owner = id_ if id_ in before else id_.rpartition("/")[0]
        if owner in before and owner not in items:
            if id_ in now and old.place and id_ == owner:
                return None
        elif not (id_ in now and _take_over(diagram, items.get(owner), id_, old, now[id_])):
            return None
        elif old.place and (place := now[id_].place):
            steps[id_] = tuple(new - earlier for new, earlier in zip(place, old.place, strict=True))
    is_moved = len(set(steps.values())) > 1 or any(any(step[2:]) for step in steps.values())
    if is_moved and (diagram.type in _UNMOVABLE or _holders(was, items) != _holders(now, items)):
        return None
    if is_moved:
        diagram.layout.pinned = diagram.layout.previous = [
            Position(element=at.element, x=at.x + step[0], y=at.y + step[1])
            for at in diagram.layout.previous
            if (step := steps.get(at.element))
        ]
    return diagram


def _without(diagram: Diagram, gone: list[Remove]) -> Diagram:
    """The bars of a plan stay where they stood, though what they waited for is gone."""
    rest = apply_edits(diagram, gone).diagram
    if isinstance(diagram, GanttDiagram) and isinstance(rest, GanttDiagram):
        spans, before, after = schedule(diagram), predecessors(diagram), predecessors(rest)
        for task in rest.tasks:
            if first_day(diagram) and before[task.id] != after[task.id] and not task.end:
                task.start = spans[task.id].start.date()
        if first_day(rest) != first_day(diagram):
            rest.start = first_day(diagram)
    return rest


def _holders(drawn: Mapping[str, Drawn], items: Mapping[str, Item]) -> set[tuple[str, str]]:
    """Each container with each shape in it."""
    boxes = {id_: Rect(*each.place) for id_, each in drawn.items() if each.place and id_ in items}
    return {
        (outer, inner)
        for outer, box in boxes.items()
        if getattr(items[outer], "is_container", False)
        or getattr(items[outer], "kind", "") == "state"
        for inner, other in boxes.items()
        if other.w * other.h < box.w * box.h and overlap(box, Rect(*other.centre, 1, 1))
    }


def _take_over(diagram: Diagram, item: Item | None, id_: str, old: Drawn, new: Drawn) -> bool:
    """False if the change is none that we can follow."""
    if old.build != new.build or (old.fill != new.fill and not item):
        return False
    if old.fill != new.fill and item:
        fills = [fill for fill in diagram.style.fills if fill.element != item.id]
        diagram.style.fills = fills + ([Fill(element=item.id, colour=new.fill)] if new.fill else [])
    if old.text == new.text:
        return True
    if id_ == TITLE_ID:
        diagram.title = " ".join(new.text.split())
        return True
    readings = list(_retypings(item, old.text, new.text)) if item else []
    is_notation = diagram.type in CORE_TYPES and any(
        new.text.count(c) != old.text.count(c) for c in _NOTATION
    )
    if len(readings) != 1 or is_notation:
        return False
    part, field, value = readings[0]
    setattr(part, field, value)
    if isinstance(part, Column) and (typed := read_column(f"name: {part.type}", str)):
        # Keys are typed after the type.
        vars(part).update(typed.model_dump(exclude_defaults=True, exclude={"name"}))
    return True


def _retypings(item: Item, old: str, new: str) -> Iterator[tuple[Part, str, str]]:
    """The fields in which alone the two texts can differ, with their new values."""
    if old.count("\n") != new.count("\n") or len(old) > _LONGEST_TEXT:
        return
    for part in item.parts():
        for field in (field for field in _TEXT_FIELDS if field in type(part).model_fields):
            words = r"\s+".join(map(re.escape, str(getattr(part, field)).split()))
            for found in re.finditer(rf"(?<!\w){words}(?!\w)", old) if words else ():
                before, after = old[: found.start()], old[found.end() :]
                value = " ".join(new[len(before) : len(new) - len(after)].split())
                if value and new.startswith(before) and new.endswith(after):
                    yield part, field, value
