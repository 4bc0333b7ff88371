"""All that code says for one type of diagram, and the parts that are cut from it."""

import hashlib
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import takewhile
from urllib.parse import quote

from pydantic import BaseModel, ValidationError

from diagram.core.base import FROM_CODE, Element, Evidence, Item, Link
from diagram.core.linking import references
from diagram.core.notice import Notice
from diagram.types import Diagram
from pipeline.code.files import Kind, SourceFile

Path = tuple[str, ...]
_LONGEST_QUOTE = 160
_MOST_NAMED = 6


class Recipe(BaseModel):
    """How a diagram was made from code, so that it can be made again. It is stored."""

    kind: Kind = "program"
    with_tests: bool = False
    # How many steps of a package's path make a box, and whether a file is such a step.
    depth: int = 0
    by_file: bool = False
    with_members: bool = True
    # What is new under one of these paths joins the diagram. The empty one is everything.
    follows: list[Path] = []
    # See `updating`.
    known: str = ""


@dataclass
class Whole:
    diagram: Diagram
    # By id: where each element stands that can be chosen.
    paths: dict[str, Path]
    notices: list[Notice] = field(default_factory=list)
    # By id: how much an element is used, apart from its lines.
    uses: dict[str, float] = field(default_factory=dict)
    # By a line's id: the attribute of its source that says the same.
    repeats: dict[str, str] = field(default_factory=dict)
    # Text that could not be parsed. What it names may well be there still.
    unread: list[str] = field(default_factory=list)

    @cached_property
    def elements(self) -> dict[str, Element]:
        return {element.id: element for element in self.diagram.elements()}

    @cached_property
    def lines(self) -> list[Link]:
        return [item for item in self.diagram.items() if isinstance(item, Link)]

    @cached_property
    def neighbours(self) -> dict[str, dict[str, None]]:
        found: dict[str, dict[str, None]] = defaultdict(dict)
        for line in self.lines:
            if line.source != line.target and {line.source, line.target} <= self.paths.keys():
                found[line.source][line.target] = found[line.target][line.source] = None
        return found

    def ranked(self, ids: Collection[str]) -> list[str]:
        """The most connected first."""
        return sorted(ids, key=lambda i: (-len(self.neighbours[i]) - self.uses.get(i, 0), i))

    def under(self, paths: Collection[Path]) -> list[str]:
        wanted = set(paths)
        return [
            id_
            for id_, path in self.paths.items()
            if any(path[:length] in wanted for length in range(len(path) + 1))
        ]

    def between(self, ids: Collection[str], *, with_members: bool) -> list[Link]:
        """Without members, one line of each kind says that two elements are joined."""
        lines = [line for line in self.lines if line.source in ids and line.target in ids]
        first = {(k.source, k.target, getattr(k, "kind", "")): k for k in reversed(lines)}
        return lines if with_members else [k for k in first.values() if k.source != k.target]

    def cut(self, ids: Collection[str], *, with_members: bool = True) -> Diagram:
        """These elements, what holds them, and the lines between them."""
        kept = set(ids)
        while holders := {ref for id_ in kept for ref in references(self.elements[id_])} - kept:
            kept |= holders
        kept |= (lines := {line.id for line in self.between(kept, with_members=with_members)})
        lists = {
            name: [item for item in value if item.id in kept]
            for name, value in self.diagram
            if value and isinstance(value, list) and isinstance(value[0], Item)
        }
        part = self.diagram.model_copy(update=lists).model_copy(deep=True)
        drawn = {(k.source, self.repeats.get(k.id)) for k in self.lines if k.id in lines}
        for element in part.elements():
            for home in (h for h in ("attributes", "methods", "literals") if hasattr(element, h)):
                members = getattr(element, home)
                if not with_members:
                    members.clear()
                elif home == "attributes":
                    members[:] = [m for m in members if (element.id, m.name) not in drawn]
        return part


def recipe_of(diagram: Diagram) -> Recipe:
    """A blank one if it was not made here."""
    try:
        return Recipe.model_validate(diagram.opaque.get(FROM_CODE, {}))
    except ValidationError:
        return Recipe()


def shared_start(paths: Sequence[Path]) -> Path:
    columns = takewhile(lambda steps: len({*steps}) == 1, zip(*paths, strict=False))
    return tuple(steps[0] for steps in columns)


def id_of(*parts: object) -> str:
    """The same for the same thing in every reading."""
    return "c" + hashlib.sha256(repr(parts).encode(errors="replace")).hexdigest()[:11]


def evidence_at(file: SourceFile, line: int) -> list[Evidence]:
    lines = file.lines
    said = " ".join(lines[min(line, len(lines)) - 1][:1000].split())[:_LONGEST_QUOTE]
    link = f"{quote(file.link, safe=':/')}#L{line}" if file.link else ""
    return [Evidence(quote=said, source=f"{file.path}:{line}", link=link)]


def left_out(what: Notice, names: Sequence[str]) -> list[Notice]:
    """Counts them, and names the first."""
    shown = ", ".join((*names[:_MOST_NAMED], *["…"] * bool(names[_MOST_NAMED:])))
    return [Notice("{what} ({count}): {names}", what=what, count=len(names), names=shown)] * bool(
        names
    )
