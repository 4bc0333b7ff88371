"""Mermaid flowcharts as plain graphs; `read_flowchart` gives them their meaning."""

import re
from abc import abstractmethod
from dataclasses import dataclass

from diagram.types import Diagram
from render.formats.mermaid.reader import MermaidReader, split_at_semicolons
from render.formats.mermaid.text import with_plain_breaks
from render.formats.textual.draft import Draft
from render.formats.textual.lines import Line, unquote, unreadable
from render.formats.textual.log import Log, Nesting
from render.formats.textual.reader import Grammar, Statement

# By opening bracket, longest first.
_SHAPES = {
    "(((": "dbl-circ",
    "((": "circle",
    "([": "stadium",
    "[[": "subroutine",
    "[(": "cylinder",
    "{{": "hexagon",
    "[/": "parallelogram",
    "[\\": "parallelogram",
    "(": "rounded",
    "[": "rect",
    "{": "diamond",
    ">": "flag",
}
_CLOSERS = str.maketrans("([{>", ")]}]")
_PROPERTY = re.compile(r"""(\w++) ?: ?("[^"]*+"|'[^']*+'|[^,}]*+)""")
# `a & b --> c & d` is an edge for each pair.
MAX_PAIRS = 100


@dataclass
class Vertex:
    key: str
    line: Line
    # Still encoded.
    label: str
    shape: str = "rect"
    subgraph: str | None = None


@dataclass
class Edge:
    source: str
    target: str
    line: Line
    arrow: str
    label: str


@dataclass
class Subgraph:
    name: str
    line: Line
    parent: str | None


class GraphReader(MermaidReader):
    grammar = Grammar("mermaid", "flowchart", "command", "setting", "chain")

    def __init__(self, lines: list[Line], log: Log) -> None:
        super().__init__(lines, log)
        self.draft = Draft(log)
        self.vertices: dict[str, Vertex] = {}
        self.edges: list[Edge] = []
        self.subgraphs: dict[str, Subgraph] = {}
        self._open: Nesting[str] = Nesting(log)
        self._edge_ids: set[str] = set()

    @abstractmethod
    def interpret(self) -> Diagram: ...

    def statements(self, line: Line) -> list[Line]:
        return split_at_semicolons(line)

    def is_nested(self) -> bool:
        return bool(self._open.blocks)

    def parse(self, text: str) -> Statement:
        """A quoted label, or a list of properties, may run over several lines."""
        if re.search(r'[\[({|]"[^"]*+$', text) and text.count('"') % 2:
            text = self._continued(text, '[^"]*+".*', "<br>")
        elif text.endswith("@{"):
            text = self._continued(text, ".*}.*", ", ")
        return super().parse(text)

    def _continued(self, text: str, end: str, separator: str) -> str:
        opening = self.log.line
        rows = [text, *(line.text for line in self.lines_until(end)), self.log.line.text]
        self.log.line = opening
        return separator.join(rows)

    def on_subgraph(self, statement: Statement) -> None:
        rest = statement["REST"]
        titled = re.fullmatch(r'([^][ "]++) ?\[(.*)\]', rest)
        key, raw = titled.groups() if titled else (unquote(rest), rest)
        key = key or f"subgraph {len(self.subgraphs) + 1}"
        parent = self._open.innermost if self._open.blocks else None
        self.subgraphs.setdefault(key, Subgraph(self.name(raw) or key, self.log.line, parent))
        self._open.open(key)

    def on_end(self, _: Statement) -> None:
        self._open.close()

    def on_chain(self, statement: Statement) -> None:
        letters = {"NODE": "n", "SHAPE": "s", "CSS_CLASS": "c", "AND": "&", "EDGE": "-"}
        letters |= {"EDGE_TEXT": "t", "EDGE_ID": "i"}
        form = "".join(letters[token.type] for token in statement.tokens)
        if not re.fullmatch("ns?c?(?:(?:&|i?-t?)ns?c?)*+", form):
            raise unreadable(self.log.line)
        if statement["NODE"] in self._edge_ids:
            self.log.styling(statement["SHAPE"])
            return
        groups: list[list[Vertex]] = [[]]
        arrows: list[tuple[str, str]] = []
        for token in statement.tokens:
            self._take(token.type, str(token), groups, arrows)
        for sources, (arrow, label), targets in zip(groups, arrows, groups[1:], strict=False):
            if len(sources) * len(targets) > MAX_PAIRS:
                raise unreadable(self.log.line)
            label = with_plain_breaks(unquote(label.strip()).strip())
            self.edges += [
                Edge(source.key, target.key, self.log.line, arrow, label)
                for source in sources
                for target in targets
            ]

    def _take(
        self, kind: str, text: str, groups: list[list[Vertex]], arrows: list[tuple[str, str]]
    ) -> None:
        if kind == "NODE":
            vertex = self.vertices.setdefault(text, Vertex(text, self.log.line, text))
            if vertex.subgraph is None and self._open.blocks:
                vertex.subgraph = self._open.innermost
            groups[-1].append(vertex)
        elif kind == "SHAPE":
            self._shape(groups[-1][-1], text)
        elif kind == "CSS_CLASS":
            self.classify(groups[-1][-1].key, text)
        elif kind == "EDGE":
            inline = re.fullmatch(r"([<ox]?[-=][-=.])([^-=.>].*?)([-=.]{2,20}[>ox]?)", text)
            arrows.append((inline[1] + inline[3], inline[2]) if inline else (text, ""))
            groups.append([])
        elif kind == "EDGE_TEXT":
            arrows[-1] = (arrows[-1][0], text[1:-1])
        elif kind == "EDGE_ID":
            self._edge_ids.add(text[:-1])

    def _shape(self, vertex: Vertex, text: str) -> None:
        vertex.line = self.log.line
        if text.startswith("@"):
            properties = {name: value.strip() for name, value in _PROPERTY.findall(text)}
            vertex.shape = properties.pop("shape", vertex.shape).strip("\"'")
            vertex.label = unquote(properties.pop("label", vertex.label).strip("'"))
            for name in properties:
                (self.log.not_followed if name == "img" else self.log.styling)(name)
            return
        for opening, shape in _SHAPES.items():
            closing = opening[::-1].translate(_CLOSERS)
            slanted = shape == "parallelogram" and text.endswith(("/]", "\\]"))
            if text.startswith(opening) and (text.endswith(closing) or slanted):
                vertex.shape = shape
                vertex.label = unquote(text[len(opening) : -len(opening)].strip())
                return

    def finish(self) -> Diagram:
        self._open.finish()
        return self.interpret()
