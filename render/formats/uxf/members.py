"""The members of a class, and the activities of a state, among an element's lines."""

from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

from diagram.core.base import View
from diagram.types.classes.model import Attribute, Method, UmlClass
from diagram.types.classes.notation import attribute_text, method_text
from render.formats.textual.members import read_members
from render.formats.uxf.panel import Panel, Row, joined, squashed
from render.scene import HANGING_INDENT
from render.text import one_line

# A string is a literal, or a state's activity.
Member = Attribute | Method | str


class Entry(NamedTuple):
    """The rows that make up one member."""

    compartment: int
    rows: list[Row]

    @property
    def text(self) -> str:
        return joined(self.rows)


def members_of(uml_class: UmlClass) -> list[Member]:
    return [*uml_class.literals, *uml_class.attributes, *uml_class.methods]


def member_text(member: Member, view: View) -> str:
    if isinstance(member, str):
        return member
    return method_text(member, view) if isinstance(member, Method) else attribute_text(member, view)


def is_hidden(member: Member, view: View) -> bool:
    return isinstance(member, Method) and not view.methods


def shows(entry: Entry, member: Member, view: View) -> bool:
    """Whether the entry has the text that we write for the member."""
    written = one_line(member_text(member, view))
    return not is_hidden(member, view) and squashed(entry.text) == squashed(written)


def entries(panel: Panel) -> Iterator[Entry]:
    """A row goes on from the one before if it is indented, or closes that one's parenthesis."""
    for index, compartment in enumerate(panel.compartments[1:], 1):
        rows = [row for row in compartment if row.line.text.strip() and not row.inner]
        hanging = bool(rows) and not rows[0].line.text.startswith(HANGING_INDENT)
        start = 0
        while start < len(rows):
            end = start + _rows_to_close(rows[start : start + 12])
            while hanging and end < len(rows) and rows[end].line.text.startswith(HANGING_INDENT):
                end += 1
            yield Entry(index, rows[start:end])
            start = end


def parsed(entry: Entry, classes: Container[str], in_enum: bool) -> list[Member]:
    line = entry.rows[0].line
    is_literal = in_enum and entry.compartment == 1 and not line.underline
    members = read_members(entry.text, str.strip, classes, in_enum=is_literal)
    for member in members:
        if not isinstance(member, str):
            member.static |= line.underline
        if isinstance(member, Method):
            member.abstract |= line.italic
    return members


def visible_and_hidden(
    panel: Panel, noted: Sequence[Member], view: View, classes: Container[str], in_enum: bool
) -> list[Member]:
    """What the text shows, completed from the comments only where the view hides something."""
    unused = list(noted)
    found: list[tuple[Entry, Member | None]] = []
    for entry in entries(panel):
        twin = next((member for member in unused if shows(entry, member, view)), None)
        if twin is not None:
            unused.remove(twin)
        found.append((entry, twin))
    members: list[Member] = []
    for entry, twin in found:
        if twin is not None:
            members.append(_restyled(twin, entry, view))
        else:
            members += [_completed(m, unused, view) for m in parsed(entry, classes, in_enum)]
    return members + [member for member in unused if is_hidden(member, view)]


def _rows_to_close(rows: Sequence[Row]) -> int:
    depth = 0
    for length, row in enumerate(rows, 1):
        depth += row.line.text.count("(") - row.line.text.count(")")
        if depth <= 0:
            return length
    return 1


def _restyled(member: Member, entry: Entry, view: View) -> Member:
    if isinstance(member, str):
        return member
    line = entry.rows[0].line
    flags = {"static": line.underline}
    if isinstance(member, Method) and (view.abstract_markers or line.italic):
        flags["abstract"] = line.italic
    return member.model_copy(update=flags)


def _completed(member: Member, unused: list[Member], view: View) -> Member:
    """An edited member keeps the hidden details of its namesake."""
    if isinstance(member, str):
        return member
    namesakes = [m for m in unused if isinstance(m, type(member)) and m.name == member.name]
    if not namesakes:
        return member
    unused.remove(namesakes[0])
    shown = {
        "visibility": view.visibility and not is_hidden(member, view),
        "parameters": view.parameter_details,
        "type": view.attribute_types,
        "return_type": view.return_types,
        "abstract": view.abstract_markers,
    }
    hidden = {
        name: value
        for name, value in namesakes[0]
        if not shown.get(name, True) and not getattr(member, name)
    }
    return member.model_copy(update=hidden)
