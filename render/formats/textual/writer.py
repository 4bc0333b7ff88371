"""What the writers of both languages share: lines, identifiers, and what was lost."""

import re
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import ClassVar, Generic, TypeVar

from diagram.core.base import BaseDiagram, Element, Note
from diagram.core.notice import Notice
from render.formats.textual.colours import HEX

D = TypeVar("D", bound=BaseDiagram)
E = TypeVar("E", bound=Element)

MAX_NAMED = 5
ALIAS_LENGTH = 30

_KEYWORDS = re.compile(
    "abstract|acc(title|descr)|(auto|de)?activate|actor|alt|also|and|annotation|as|autonumber"
    "|begin|bt|box|break|call(back)?|caption|center|circle|class(def|diagram)?|click|create"
    "|critical|cssclass|default|destroy|details|diamond|dia|direction|else|end|enum|extends"
    "|flowchart|footer|for|graph|group|header|hide|[hr]?note|href|implements|interface"
    "|interpolate|left|legend|link(s|style)?|loop|lr|mainframe|namespace|newpage|o|of|off|on|opt"
    "|option|over|package|page|par2?|par_over|participant|partition|properties|rect(angle)?|ref"
    "|remove|restore|return|right|rl|root|scale|sequencediagram|set|show|skin(param)?|sprite"
    "|state(diagram)?|style|subgraph|tb|td|title|together|url|usecase|v|x",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Written:
    text: str
    warnings: tuple[Notice, ...]


class Writer(ABC, Generic[D]):
    language: ClassVar[str]
    indentation: ClassVar[str]

    def __init__(self, diagram: D) -> None:
        self.diagram = diagram
        self.elements = {element.id: element for element in diagram.elements()}
        self.names = {element.name for element in self.elements.values()}
        self.lines: list[str] = []
        self._depth = 0
        self._fills = {fill.element: HEX[fill.colour] for fill in diagram.style.fills}
        self._aliases: dict[str, str] = {}
        self._taken: set[str] = set()
        self._losses: dict[Notice, dict[str, None]] = {}
        # Those that can be written without an alias have the first claim to their names.
        for element in sorted(self.elements.values(), key=lambda each: not each.name.isalnum()):
            self.alias(element.id, element.name or getattr(element, "kind", "diamond_"))

    @abstractmethod
    def write_diagram(self) -> None: ...

    def write(self) -> Written:
        self.write_diagram()
        layout = self.diagram.layout
        if layout.pinned or layout.placements or layout.shape != "auto":
            self.lose(Notice("Positions and the shape of the page are left out."))
        for element in self._fills:
            self.lose(Notice("Some colours are left out."), element)
        if self.diagram.is_drawing or any(item.opaque for item in self.diagram.items()):
            self.lose(Notice("Parts that were only kept from an imported file are left out."))
        return Written("\n".join(self.lines) + "\n", tuple(self._warnings()))

    def _warnings(self) -> Iterator[Notice]:
        for loss, concerned in self._losses.items():
            names = [*concerned][:MAX_NAMED] + ["…"] * (len(concerned) > MAX_NAMED)
            if names:
                yield Notice(
                    "{language}: {loss} This concerns {names}.",
                    language=self.language,
                    loss=loss,
                    names=", ".join(names),
                )
            else:
                yield Notice("{language}: {loss}", language=self.language, loss=loss)

    def lose(self, loss: Notice, *elements: str | None) -> None:
        names = (self.elements[id_].name for id_ in elements if id_ in self.elements)
        self._losses.setdefault(loss, {}).update(dict.fromkeys(filter(None, names)))

    def lose_direction(self) -> None:
        if self.diagram.layout.direction == "right":
            self.lose(Notice("The direction from left to right is left out."))

    def line(self, *parts: str) -> None:
        self.lines.append(self.indentation * self._depth + " ".join(filter(None, parts)))

    def gap(self) -> None:
        if len(self.lines) > 1 and self.lines[-1]:
            self.lines.append("")

    @contextmanager
    def indented(self) -> Iterator[None]:
        self._depth += 1
        yield
        self._depth -= 1

    @contextmanager
    def block(self, *opening: str, end: str = "}") -> Iterator[None]:
        self.line(*opening)
        with self.indented():
            yield
        self.line(end)

    def alias(self, id_: str, name: str = "") -> str:
        """An identifier that both languages accept: the name itself wherever possible."""
        if id_ not in self._aliases:
            plain = unicodedata.normalize("NFKD", (name or id_).replace("ß", "ss"))
            words = re.findall("[A-Za-z0-9]+", plain.encode("ascii", "ignore").decode())
            stem = "_".join(words)[:ALIAS_LENGTH].rstrip("_")
            stem = stem if stem[:1].isalpha() else f"n{stem}"
            alias, number = stem, 1
            while alias.lower() in self._taken or _KEYWORDS.fullmatch(alias):
                number += 1
                alias = f"{stem}_{number}"
            self._aliases[id_] = alias
            self._taken.add(alias.lower())
        return self._aliases[id_]

    def take_fill(self, id_: str) -> str:
        """The element's colour, or nothing. Colours that are never taken are reported."""
        return self._fills.pop(id_, "")

    def note_targets(
        self, note: Note, allowed: type | tuple[type, ...], most: int | None
    ) -> list[str]:
        targets = [id_ for id_ in note.targets if isinstance(self.elements.get(id_), allowed)][
            :most
        ]
        if targets != note.targets:
            lost = (id_ for id_ in note.targets if id_ not in targets)
            self.lose(Notice("Some notes lose a line to what they describe."), *lost)
        return targets


def inside(elements: Iterable[E], field: str, container: str | None) -> list[E]:
    return [element for element in elements if getattr(element, field) == container]
