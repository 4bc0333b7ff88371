"""Typed edits: how they are applied, and those that every diagram type has.

A model writes these, so their docstrings and descriptions are addressed to it.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from diagram.core.base import (
    Assumption,
    BaseDiagram,
    Colour,
    Element,
    Fill,
    Item,
    Layout,
    Note,
    Placement,
)
from diagram.core.editor import EditError, Editor, NamingError, name_key
from diagram.core.graphs import reachable
from diagram.core.naming import bare_guard

D = TypeVar("D", bound=BaseDiagram)

_TEXT_FIELDS = ("name", "text", "label", "trigger", "guard")
LIST_FIELDS = ("targets", "participants", "activities", "slots", "extension_points")
_END_FIELDS = ("", "_multiplicity", "_role", "_constraint", "_qualifier", "_port")
# A list of `field: value`, in place of fields that are seldom needed.
MORE = "more"
_COUNTED = re.compile(r"(.+?) ?\[([\d*nm., ]+)\]")


class Proposal(BaseModel):
    """Written by a model: an unknown key is a fault, and `null` means that it is left out."""

    model_config = ConfigDict(
        extra="forbid", str_strip_whitespace=True, coerce_numbers_to_str=True, defer_build=True
    )

    @model_validator(mode="before")
    @classmethod
    def _as_fields(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        fields = {key: value for key, value in data.items() if value is not None}
        for entry in fields.pop(MORE) if isinstance(fields.get(MORE), list) else ():
            key, _, value = (part.strip(" `") for part in str(entry).partition(":"))
            known = cls.model_fields.get(key)
            if known and isinstance(known.default, list):
                words = (word.strip(' "') for word in value.strip("[]").split(","))
                fields[key] = [*fields.get(key, ()), *filter(None, words)]
            elif key in fields and known and known.annotation is str:
                fields[key] += f", {value}"
            elif key and (value or not known or known.annotation is bool):
                fields[key] = value or "true"
        for end in (
            end for end in ("source", "target") if f"{end}_multiplicity" in cls.model_fields
        ):
            if counted := _COUNTED.fullmatch(str(fields.get(end))):
                fields[end], fields[f"{end}_multiplicity"] = counted.groups()
        return fields


class Edit(Proposal):
    op: str
    # Whether the name of its `target` is free afterwards.
    frees_name: ClassVar[bool] = False

    def apply(self, editor: Editor[Any]) -> None:
        """Change the editor's diagram, or raise `EditError` and leave it as it is."""
        raise NotImplementedError


@dataclass(frozen=True)
class Refusal:
    edit: Edit
    reason: str

    def __str__(self) -> str:
        return f"{self.edit.op} {self.edit.model_dump_json(exclude_defaults=True)}: {self.reason}"


@dataclass(frozen=True)
class Edited(Generic[D]):
    diagram: D
    refusals: tuple[Refusal, ...]


def apply_edits(diagram: D, edits: Sequence[Edit]) -> Edited[D]:
    """A copy with the edits applied in order, apart from those that cannot apply."""
    editor = Editor(diagram)
    failed = _attempt(editor, edits)
    # A later edit may have cleared the way. Names are settled: by now one may mean another element.
    while waiting := [edit for edit, error in failed if not isinstance(error, NamingError)]:
        again = _attempt(editor, waiting)
        failed = [entry for entry in failed if isinstance(entry[1], NamingError)] + again
        if len(again) == len(waiting):
            break
    return Edited(editor.diagram, tuple(Refusal(edit, str(error)) for edit, error in failed))


def _attempt(editor: Editor[Any], edits: Sequence[Edit]) -> list[tuple[Edit, EditError]]:
    """An edit that gives or frees a name moves ahead of one that needs it. The rest keep order."""
    failed: list[tuple[Edit, EditError]] = []
    queue, moved = list(range(len(edits))), set[int]()
    while queue:
        current, *queue = queue
        edit = edits[current]
        later = {index: edits[index] for index in queue if index not in moved}
        editor.coming = [name for other in later.values() if (name := _name_given(other))]
        try:
            edit.apply(editor)
        except EditError as error:
            if ahead := _needed_first(edit, error, later):
                moved |= {current, *ahead}
                queue = [*ahead, current, *(index for index in queue if index not in ahead)]
            else:
                failed.append((edit, error))
        except ValidationError as error:
            fault = error.errors()[0]
            failed.append((edit, EditError(f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}")))
    return failed


def _name_given(edit: Edit) -> str:
    return getattr(edit, "name", "")


def _needed_first(edit: Edit, error: EditError, later: dict[int, Edit]) -> list[int]:
    if not isinstance(error, NamingError):
        return []
    if holder := error.holder:
        refs = (holder.id, name_key(getattr(holder, "name", "")))
        targets = {i: getattr(e, "target", "") for i, e in later.items() if e.frees_name}
        return [i for i, ref in targets.items() if name_key(ref.strip("[]")) in refs][:1]
    for index, giver in later.items():
        if error.missing and name_key(_name_given(giver)) == name_key(error.missing):
            if giver.frees_name or giver.op == edit.op:
                return [index]
            # Elements of one sort stand in the order in which they were added.
            return [i for i, other in later.items() if i <= index and other.op == giver.op]
    return []


class Remove(Edit):
    """Remove an element, relation, step or note, and whatever hangs on it."""

    op: Literal["remove"] = "remove"
    frees_name = True
    target: str

    def apply(self, editor: Editor[Any]) -> None:
        if not editor.was_removed(self.target):
            for item in self.doomed(editor, editor.find_to_remove(self.target, Item)):
                editor.remove(item)

    def doomed(self, editor: Editor[Any], item: Item) -> list[Item]:
        return [item]


class Rename(Edit):
    """Give an element a new name, or a relation, step or note a new text. Lines stay attached."""

    op: Literal["rename"] = "rename"
    frees_name = True
    target: str
    name: str

    def apply(self, editor: Editor[Any]) -> None:
        item = editor.find(self.target, Item)
        field = next((name for name in _TEXT_FIELDS if name in type(item).model_fields), "name")
        editor.set(item, field, bare_guard(self.name) if field == "guard" else self.name)


class Change(Edit):
    op: Literal["change"] = "change"
    target: str
    field: str
    value: str = Field(
        "", description="Empty clears it. A flag is true or false. A list has one entry a line."
    )

    def apply(self, editor: Editor[Any]) -> None:
        value: str | list[str] = bare_guard(self.value) if self.field == "guard" else self.value
        if self.field in LIST_FIELDS:
            value = [line.strip() for line in self.value.splitlines() if line.strip()]
        editor.set(editor.find(self.target, Item), self.field, value)


class Reverse(Edit):
    """Swap the source and target of a line. Multiplicities and roles stay with their elements."""

    op: Literal["reverse"] = "reverse"
    target: str

    def apply(self, editor: Editor[Any]) -> None:
        line = editor.find(self.target, Item)
        if not hasattr(line, "source"):
            raise EditError(f"{self.target!r} is not a line; give the id of one")
        swap_ends(line)


def swap_ends(line: Item) -> None:
    for suffix in _END_FIELDS:
        source, target = f"source{suffix}", f"target{suffix}"
        if hasattr(line, source):
            at_source, at_target = getattr(line, source), getattr(line, target)
            setattr(line, source, at_target)
            setattr(line, target, at_source)


class AddNote(Edit):
    """A note, attached to the targets if there are any."""

    op: Literal["add_note"] = "add_note"
    text: str = Field(min_length=1)
    targets: list[str] = []

    def apply(self, editor: Editor[BaseDiagram]) -> None:
        editor.add(Note(text=self.text, targets=self.targets), editor.diagram.notes)


class SetTitle(Edit):
    op: Literal["set_title"] = "set_title"
    title: str

    def apply(self, editor: Editor[BaseDiagram]) -> None:
        editor.diagram.title = self.title


class Paint(Edit):
    """Fill elements or notes with a colour."""

    op: Literal["colour"] = "colour"
    targets: list[str]
    colour: Literal[Colour, "none"]

    def apply(self, editor: Editor[BaseDiagram]) -> None:
        ids = [editor.find_among(target, (Element, Note)).id for target in self.targets]
        style = editor.diagram.style
        colours: dict[str, Colour | Literal["none"]] = {f.element: f.colour for f in style.fills}
        colours |= dict.fromkeys(ids, self.colour)
        style.fills = [Fill(element=id_, colour=c) for id_, c in colours.items() if c != "none"]
        if ids and self.colour != "none":
            style.monochrome = False


class BlackAndWhite(Edit):
    """Draw without colours, or with them again."""

    op: Literal["black_and_white"] = "black_and_white"
    on: bool

    def apply(self, editor: Editor[BaseDiagram]) -> None:
        editor.diagram.style.monochrome = self.on


class UseLook(Edit):
    """`dark` is a dark theme. `strict` is textbook UML, with square corners and {abstract}."""

    op: Literal["look"] = "look"
    look: Literal["dark", "strict"]
    on: bool

    def apply(self, editor: Editor[BaseDiagram]) -> None:
        setattr(editor.diagram.style, self.look, self.on)


class PutBeside(Edit):
    """Put the target on one side of another element."""

    op: Literal["place"] = "place"
    target: str
    side: Literal["left", "right", "above", "below"]
    of: str

    def apply(self, editor: Editor[BaseDiagram]) -> None:
        moved, anchor = (editor.find_among(r, (Element, Note)) for r in (self.target, self.of))
        if moved is anchor:
            raise EditError("an element cannot be placed beside itself")
        self.place(editor, moved, anchor)

    def place(self, editor: Editor[BaseDiagram], moved: Item, anchor: Item) -> None:
        layout = editor.diagram.layout
        wish = Placement(element=moved.id, side=self.side, of=anchor.id)
        if wish in layout.placements:
            return
        kept = [wish]
        # Newer wishes win over older ones that contradict them.
        for older in reversed(layout.placements):
            first, second = _order(older)
            contradicts = first in reachable([second], map(_order, kept))
            if not contradicts and {older.element, older.of} != {moved.id, anchor.id}:
                kept.insert(0, older)
        layout.placements = kept
        layout.pinned = [position for position in layout.pinned if position.element != moved.id]

    def reorder(self, row: list[Any], moved: Item, anchor: Item) -> None:
        """For elements that stand side by side in the order of their list."""
        if self.side not in ("left", "right"):
            raise EditError("these stand side by side, so the side must be left or right")
        self.put_in_order(row, moved, anchor)

    def put_in_order(self, row: list[Any], moved: Item, anchor: Item) -> None:
        row.remove(moved)
        row.insert(row.index(anchor) + (self.side in ("right", "below")), moved)


def _order(wish: Placement) -> tuple[str, str]:
    axis = "x" if wish.side in ("left", "right") else "y"
    first, second = axis + wish.element, axis + wish.of
    return (first, second) if wish.side in ("left", "above") else (second, first)


class Arrange(Edit):
    """Change the shape or direction of the whole picture; `reset` drops all layout wishes."""

    op: Literal["arrange"] = "arrange"
    how: Literal["wide", "tall", "left_to_right", "top_to_bottom", "reset"]

    def apply(self, editor: Editor[BaseDiagram]) -> None:
        layout = editor.diagram.layout
        if self.how == "reset":
            editor.diagram.layout = Layout()
        elif self.how in ("wide", "tall"):
            layout.shape = "wide" if self.how == "wide" else "tall"
        else:
            layout.direction = "right" if self.how == "left_to_right" else "down"
        # Holding elements in their old places would undo the wish.
        layout.previous = []
        if editor.diagram.is_drawing:
            # An imported drawing has every element pinned.
            layout.pinned = []


class Turn(Arrange):
    """Change the direction of the whole picture."""

    how: Literal["left_to_right", "top_to_bottom", "reset"]


class Confirm(Edit):
    """Keep what is marked `suggested`, and take the mark off. No targets means all of it."""

    op: Literal["confirm"] = "confirm"
    targets: list[str] = []

    def apply(self, editor: Editor[BaseDiagram]) -> None:
        for item in [editor.find(ref, Item) for ref in self.targets] or editor.diagram.items():
            item.suggested = False


class Settle(Edit):
    """Strike out one of the `assumptions` that the feedback answers, confirms or undoes."""

    op: Literal["settle"] = "settle"
    assumption: str = Field(description="The first words of its question, or else of its text.")
    remains: str = Field("", description="If a part of it still holds, that in one sentence.")

    def apply(self, editor: Editor[Any]) -> None:
        words, listed = name_key(self.assumption), editor.diagram.assumptions
        meant = [
            a for a in listed if any(name_key(t).startswith(words) for t in (a.question, a.text))
        ]
        if len(meant) != 1:
            raise EditError(f"{self.assumption!r} begins {len(meant)} of the assumptions")
        listed.remove(meant[0])
        listed += [Assumption(text=self.remains)] if self.remains else []


COMMON_EDITS: tuple[type[Edit], ...] = (Reverse, SetTitle, Paint, BlackAndWhite, UseLook, Settle)
