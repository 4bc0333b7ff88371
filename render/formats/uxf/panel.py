"""An element's text as UMLet reads it: commands, comments, separators and lines that show."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from render.formats.uxf.document import UxfElement
from render.formats.uxf.markup import unstyled
from render.scene import EndBoxes, Head, Line

_EVERYWHERE = "bg|fg|lt|lw|layer|group|transparency|fontsize|fontfamily|style|halign|valign|link"
_OWN_COMMANDS = {
    "UMLClass": "|type|template",
    "UMLState": "|type|symbol",
    "UMLSpecialState": "|type",
    "UMLGeneric": "|symbol",
    "Relation": "|[mr][12](?:pos)?|cpos|cbase",
}
_SEPARATORS = ("-", "--", "-.", "-..")
ANGLES: dict[Head, int] = {
    "none": 0,
    "open": 1,
    "triangle": 2,
    "filled_triangle": 3,
    "diamond": 4,
    "filled_diamond": 5,
}
_HEADS: dict[str, Head] = {"()": "ball", "(": "socket", ")": "socket"}
_HEADS |= {sign * count: head for head, count in ANGLES.items() for sign in "<>"}
_QUALIFIER = re.compile(r"\[[^][]*\]")
_LINE_TYPE = re.compile(r"([^-.]*)(-|\.\.?)([^-.]*)")


class Row(NamedTuple):
    """A line that shows."""

    # Among the element's lines.
    number: int
    line: Line
    # Whether it lies in an inner class.
    inner: bool = False


class Stroke(NamedTuple):
    heads: tuple[Head, Head]
    dashed: bool
    # False for a ball, a socket, a crow's foot and the like, and for what UMLet rejects.
    known: bool


class Panel:
    def __init__(self, element: UxfElement) -> None:
        self.settings: dict[str, str] = {}
        self.compartments: list[list[Row]] = [[]]
        # The number of the line that opens each compartment but the first.
        self.separators: list[int] = []
        self.inner_ends: list[int] = []
        # Whether it has inner classes or drawing commands.
        self.has_more = False
        command, depth = _commands(element.kind), 0
        for number, line in enumerate(element.lines):
            if line == "customelement=":
                self.has_more = True
                break
            if found := command.fullmatch(line):
                self.settings[found[1]] = found[2]
            elif line in ("{innerclass", "innerclass}"):
                self.has_more = True
                self.inner_ends.append(number)
                depth = max(depth + (1 if line[0] == "{" else -1), 0)
            elif line in _SEPARATORS and element.kind != "Relation":
                if not depth:
                    self.compartments.append([])
                    self.separators.append(number)
            elif not line.startswith("//"):
                self.compartments[-1].append(Row(number, unstyled(line), depth > 0))

    @property
    def rows(self) -> list[Row]:
        return [row for compartment in self.compartments for row in compartment]

    @property
    def heading(self) -> list[Row]:
        return [row for row in self.compartments[0] if not row.inner]

    @cached_property
    def name(self) -> str:
        return joined(self.heading)

    @property
    def text(self) -> str:
        return "\n".join(row.line.text.rstrip() for row in self.rows).strip("\n")

    @cached_property
    def stroke(self) -> Stroke:
        style = _QUALIFIER.sub("", self.settings.get("lt", "-").strip())
        if not (found := _LINE_TYPE.fullmatch(style)):
            return Stroke(("none", "none"), False, False)
        # A cross only says that the end is not navigable.
        left, right = found[1].removeprefix("x"), found[3].removesuffix("x")
        first = None if ">" in left else _HEADS.get(left)
        last = None if "<" in right else _HEADS.get(right)
        is_known = first in ANGLES and last in ANGLES
        return Stroke((first or "none", last or "none"), found[2] != "-", is_known)

    @property
    def end_boxes(self) -> EndBoxes:
        style = self.settings.get("lt", "").strip()
        first, last = re.match(r"\[([^][]*)\]", style), re.search(r"(?<=.)\[([^][]*)\]$", style)
        return first[1].strip() if first else None, last[1].strip() if last else None

    def label(self, key: str) -> list[str]:
        """The lines of `m1`, `m2`, `r1` or `r2`."""
        lines = (unstyled(part).text.strip() for part in self.settings.get(key, "").split("\\n"))
        return [line for line in lines if line]


def joined(rows: Iterable[Row]) -> str:
    return " ".join(text for row in rows if (text := row.line.text.strip()))


def squashed(text: str) -> str:
    """Equal for a text however it is wrapped or spaced."""
    return "".join(text.split())


def stereotypes_and_name(text: str) -> tuple[list[str], str]:
    stereotypes: list[str] = []
    while found := re.match(r"«([^«»]*)»\s*(?=\S)", text):
        stereotypes += filter(None, map(str.strip, found[1].split(",")))
        text = text[found.end() :]
    return stereotypes, text


def respelled(style: str, old: str, new: str) -> str:
    """`new`, with the crosses and dots of `style` wherever `old` has not changed."""
    theirs, was, now = map(_parts, (style, old, new))
    if not (theirs and was and now):
        return new
    return "".join(own if a == b else b for own, a, b in zip(theirs, was, now, strict=True))


def _parts(style: str) -> list[str]:
    """The first end, the line and the last end."""
    found = _LINE_TYPE.fullmatch(_QUALIFIER.sub(lambda box: "q" * len(box[0]), style))
    return [style[slice(*found.span(n))] for n in (1, 2, 3)] if found else []


def with_settings(element: UxfElement, keys: str, commands: Sequence[str] = ()) -> UxfElement:
    """Without the commands that the pattern `keys` names, and with the given ones."""
    lines = tuple(line for line in element.lines if not re.match(f"(?:{keys})=", line))
    return with_commands(replace(element, lines=lines), commands)


def with_commands(element: UxfElement, commands: Sequence[str]) -> UxfElement:
    lines = element.lines
    end = lines.index("customelement=") if "customelement=" in lines else len(lines)
    return replace(element, lines=(*lines[:end], *commands, *lines[end:]))


def _commands(kind: str) -> re.Pattern[str]:
    return re.compile(f"({_EVERYWHERE}{_OWN_COMMANDS.get(kind, '')})=(.*)")
