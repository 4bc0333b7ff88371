"""Changes to an imported element's text. Every line that a change does not concern stays."""

from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from diagram.core.base import Colour, View
from diagram.types.classes.model import Attribute, Method
from render.formats.uxf.colours import fill_commands
from render.formats.uxf.document import UxfElement
from render.formats.uxf.graph import LABEL_KEYS, label_lines, line_type
from render.formats.uxf.markup import SEPARATOR, styled
from render.formats.uxf.members import Entry, Member, entries, is_hidden, member_text, parsed, shows
from render.formats.uxf.panel import Panel, respelled, squashed, with_commands, with_settings
from render.layout import boxes
from render.layout.graph import END_ROLES, Edge
from render.scene import FONT_SIZE, EndBoxes, Head, LabelRole, Line

_OTHER_END: dict[LabelRole, LabelRole] = {
    a: b for pair in zip(*END_ROLES, strict=True) for a, b in (pair, pair[::-1])
}


def wording(lines: Iterable[Line]) -> str:
    return squashed("".join(line.text for line in lines))


def with_heading(element: UxfElement, lines: Sequence[Line], whole: bool = False) -> UxfElement:
    """Its first compartment, or its `whole` text, replaced. A name keeps its bold or underline."""
    panel = Panel(element)
    rows = [row for row in (panel.rows if whole else panel.heading) if row.line.text.strip()]
    if rows and not whole:
        model = rows[-1].line
        lines = [
            line
            if line.text.startswith("«")
            else replace(line, bold=model.bold, underline=model.underline)
            for line in lines
        ]
    gone = {row.number for row in (panel.rows if whole else rows)}
    gone.update(panel.separators if whole else ())
    stereotypes = {r.line.text: element.lines[r.number] for r in rows if r.line.text[0] == "«"}
    written = [stereotypes.get(line.text) or styled(line) for line in lines]
    return _edited(element, gone, {min(gone, default=0): written})


def with_fill(element: UxfElement, colour: Colour | None) -> UxfElement:
    return with_settings(element, "bg|transparency", fill_commands(colour))


def without_colours(element: UxfElement) -> UxfElement:
    return with_settings(element, "bg|fg|transparency")


def with_font(element: UxfElement, command: str) -> UxfElement:
    """With the file's font size spelled out, so that it is measured and drawn at that size."""
    return replace(element, lines=(command, *element.lines)) if command else element


def without_font(element: UxfElement, command: str) -> UxfElement:
    """Undoes `with_font`. A new element is measured for our size, so it has to name that."""
    if command not in element.lines or not command:
        return with_commands(element, [f"fontsize={FONT_SIZE}"] * bool(command))
    return _edited(element, [element.lines.index(command)], {})


@dataclass(frozen=True)
class Members:
    """Brings the lines of members up to date."""

    view: View
    # Whether the view is still that of the file.
    as_imported: bool
    classes: Container[str]

    def updated(self, element: UxfElement, members: Sequence[Member], kind: str) -> UxfElement:
        """`kind` is that of the class as it was imported, or `state`."""
        panel = Panel(element)
        # By the index of a member: the entry that shows it.
        shown: dict[int, Entry] = {}
        stale: list[tuple[Entry, list[Member]]] = []
        for entry in entries(panel):
            meant: list[Member] = [entry.text]
            if kind != "state":
                meant = parsed(entry, self.classes, kind == "enum")
            if (indexes := self._shown_by(entry, meant, members, shown)) is None:
                stale.append((entry, meant))
            shown |= dict.fromkeys(indexes or (), entry)
        gone = {row.number for entry, _ in stale for row in entry.rows}
        added: dict[int, list[str]] = {}
        opened: set[type] = set()
        for index, member in enumerate(members):
            if index not in shown and not is_hidden(member, self.view):
                number = _place(panel, members, index, shown, stale)
                lines = self._lines(member)
                if number is None:
                    number = _new_compartment(panel, member, members, shown)
                    lines = [SEPARATOR] * (type(member) not in opened) + lines
                    opened.add(type(member))
                added.setdefault(number, []).extend(lines)
        for separator, rows in zip(panel.separators, panel.compartments[1:], strict=True):
            numbers = {row.number for row in rows if row.line.text.strip()}
            if numbers and numbers <= gone and not numbers & added.keys():
                gone.add(separator)
        element = _edited(element, gone, added)
        if opened and panel.settings.get("valign", "top") != "top":
            return with_settings(element, "valign", ["valign=top"])
        return element

    def _shown_by(
        self, entry: Entry, meant: list[Member], members: Sequence[Member], taken: Container[int]
    ) -> list[int] | None:
        """The indexes of the members that the entry still stands for, or None if it is stale."""
        free = [index for index in range(len(members)) if index not in taken]
        first = entry.rows[0].line
        for index in free:
            member = members[index]
            look = self._look(member)
            if shows(entry, member, self.view) and look in ((first.italic, first.underline), None):
                return [index]
        indexes: list[int] = []
        for member in meant:
            same = [index for index in free if members[index] == member and index not in indexes]
            if not same or not (self.as_imported or self._is_whole(member)):
                return None
            indexes.append(same[0])
        return indexes

    def _is_whole(self, member: Member) -> bool:
        """Whether the view hides nothing of it."""
        is_marked = self.view.abstract_markers or not getattr(member, "abstract", False)
        same = member_text(member, self.view) == member_text(member, View())
        return same and is_marked and not is_hidden(member, self.view)

    def _look(self, member: Member) -> tuple[bool, bool] | None:
        if isinstance(member, str):
            return None
        abstract = isinstance(member, Method) and member.abstract
        return abstract and self.view.abstract_markers, member.static

    def _lines(self, member: Member) -> list[str]:
        italic, underline = self._look(member) or (False, False)
        text = member_text(member, self.view)
        return list(map(styled, boxes.member_lines(text, italic=italic, underline=underline)))


def _place(
    panel: Panel,
    members: Sequence[Member],
    index: int,
    shown: Mapping[int, Entry],
    stale: Sequence[tuple[Entry, list[Member]]],
) -> int | None:
    """The number of the line before which a member goes: with its kin, or into a blank part."""
    sort = type(members[index])
    kin = [other for other in shown if type(members[other]) is sort]
    before = max((shown[other].rows[-1].number for other in kin if other < index), default=-1)
    after = min((shown[other].rows[0].number for other in kin if other > index), default=None)
    for entry, meant in stale:
        number = entry.rows[0].number
        if sort in map(type, meant) and before < number and (after is None or number < after):
            return number
    if kin:
        return before + 1 if before >= 0 else after
    blank = [
        separator + 1
        for separator, rows in zip(panel.separators, panel.compartments[1:], strict=True)
        if not any(row.line.text.strip() for row in rows)
    ]
    if sort is Method:
        # The first blank part is the attributes', unless those have one already.
        blank = (
            blank[-1:] if len(panel.separators) > 1 and panel.separators[-1] + 1 in blank else []
        )
    return blank[0] if blank else None


def _new_compartment(
    panel: Panel, member: Member, members: Sequence[Member], shown: Mapping[int, Entry]
) -> int:
    """Literals come before attributes, and those before methods."""
    order = [str, Attribute, Method]
    later = order[order.index(type(member)) + 1 :]
    parts = [entry.compartment for index, entry in shown.items() if type(members[index]) in later]
    if parts:
        return panel.separators[min(parts) - 1]
    used = [row.number for row in panel.rows if row.line.text.strip()]
    return max([-1, *used, *panel.separators, *panel.inner_ends]) + 1


def _edited(
    element: UxfElement, gone: Container[int], added: Mapping[int, list[str]]
) -> UxfElement:
    """By line numbers: without some, and with others before them."""
    lines: list[str] = []
    for number, line in enumerate(element.lines):
        lines += added.get(number, []) + [line] * (number not in gone)
    return replace(element, lines=(*lines, *added.get(len(element.lines), ())))


@dataclass(frozen=True)
class Look:
    """What a line shows, from its first point to its last."""

    ends: tuple[str, str]
    heads: tuple[Head, Head]
    dashed: bool
    texts: Mapping[LabelRole, tuple[str, ...]]
    end_boxes: EndBoxes = (None, None)
    # Of an association's name: 1 if it reads to the last point, -1 for the first, or 0.
    onward: int | None = None

    @classmethod
    def of(cls, pieces: Sequence[Edge]) -> "Look":
        first, last = pieces[0], pieces[-1]
        texts = {role: text.lines for edge in pieces for role, text in edge.texts.items()}
        ends, heads = (first.source.id, last.target.id), (first.heads[0], last.heads[1])
        onward = {"forward": 1, "backward": -1, "none": 0, None: None}[first.reading]
        return cls(
            ends, heads, first.dashed, texts, (first.end_boxes[0], last.end_boxes[1]), onward
        )

    def turned(self) -> "Look":
        texts = {other_end(role): lines for role, lines in self.texts.items()}
        return Look(
            self.ends[::-1],
            self.heads[::-1],
            self.dashed,
            texts,
            self.end_boxes[::-1],
            self.onward and -self.onward,
        )

    def says(self, role: LabelRole) -> str:
        return squashed("".join(self.texts.get(role, ())))

    def differences(self, other: "Look") -> list[LabelRole]:
        return [role for role in LABEL_KEYS if self.says(role) != other.says(role)]

    def resembles(self, other: "Look") -> bool:
        same_stroke = (self.heads, self.dashed) == (other.heads, other.dashed)
        return same_stroke and not self.differences(other)


def other_end(role: LabelRole) -> LabelRole:
    return _OTHER_END.get(role, role)


def relabelled(element: UxfElement, old: Look, new: Look) -> UxfElement:
    was, now = (line_type(look.heads, look.dashed, look.end_boxes)[3:] for look in (old, new))
    if was != now:
        theirs = Panel(element).settings.get("lt", "-").strip()
        element = with_settings(element, "lt", [f"lt={respelled(theirs, was, now)}"])
    for role in old.differences(new):
        lines = label_lines(role, new.texts[role]) if role in new.texts else []
        if role != "middle":
            element = with_settings(element, LABEL_KEYS[role], lines)
            continue
        rows = [row.number for row in Panel(element).rows]
        element = _edited(element, rows, {min(rows, default=len(element.lines)): lines})
        element = without_guards_at_ends(element, old)
    return element


def without_guards_at_ends(element: UxfElement, look: Look) -> UxfElement:
    """Drops the end labels that were read as part of the middle one."""
    panel = Panel(element)
    for role, key in LABEL_KEYS.items():
        text = squashed("".join(panel.label(key)))
        if text and role not in look.texts and text in look.says("middle"):
            element = with_settings(element, f"{key}|{key}pos")
    return element
