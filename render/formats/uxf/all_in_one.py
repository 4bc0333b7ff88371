"""UMLet's elements that hold a whole activity or a hierarchy as indented text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from diagram.core.base import Note
from diagram.core.linking import link
from diagram.core.naming import one_line
from diagram.core.notice import Notice
from diagram.types import Diagram
from diagram.types.activity.model import ActivityDiagram, Flow, Node, NodeKind
from diagram.types.mindmap import MindmapDiagram, Topic
from render.formats.textual.activity import ActivityDraft
from render.formats.textual.log import Log
from render.formats.uxf.document import UxfElement
from render.formats.uxf.panel import Panel

_KEYWORDS: dict[str, NodeKind] = {
    "Start": "initial",
    "End": "final",
    "AEnd": "flow_final",
    "If": "decision",
    "EndIf": "merge",
    "Fork": "fork",
    "Sync": "join",
}
# A flow that has its source and guard, and waits for the next node.
Loose = tuple[str, str]


def read_all_in_one(elements: Sequence[UxfElement]) -> tuple[Diagram, list[Notice]] | None:
    """If the file is one such element, with at most some notes around it."""
    drawn = [element for element in elements if element.kind not in ("UMLNote", "Text")]
    kind = drawn[0].kind.rpartition(".")[2] if len(drawn) == 1 else ""
    diagram: Diagram
    if kind == "ActivityDiagramText":
        diagram = _Activity().read(drawn[0].lines)
    elif kind == "UMLHierarchy":
        diagram = _hierarchy(drawn[0])
    else:
        return None
    texts = (Panel(element).text for element in elements if element is not drawn[0])
    diagram.notes = [Note(text=text) for text in texts if text]
    anew = Notice("I drew UMLet's all-in-one element as a diagram of single shapes.")
    return (link(diagram), [anew]) if diagram.elements() else None


def _depth(line: str) -> int:
    return len(line) - len(line.lstrip("\t"))


def _hierarchy(element: UxfElement) -> MindmapDiagram:
    topics: list[Topic] = []
    above: list[tuple[int, str]] = []
    for row in Panel(element).rows:
        raw = element.lines[row.number]
        if raw.startswith("type=") or not row.line.text.strip():
            continue
        above = [entry for entry in above if entry[0] < _depth(raw)]
        parent = above[-1][1] if above else None
        topics.append(Topic(id=f"i{row.number}", name=row.line.text.strip(), parent=parent))
        above.append((_depth(raw), topics[-1].id))
    return MindmapDiagram(form="tree", topics=topics)


@dataclass
class _Block:
    """Lines that are indented by one more tab: branches, or the body of a loop."""

    start: list[Loose]
    loop: Node | None = None
    ends: list[Loose] = field(default_factory=list)
    is_begun: bool = False


class _Activity:
    def __init__(self) -> None:
        self._draft = ActivityDraft(Log())
        self._loose: list[Loose] = []
        self._blocks: list[_Block] = []
        self._named: dict[str, str] = {}
        self._jumps: list[tuple[Loose, str]] = []
        self._loop: Node | None = None

    def read(self, lines: Sequence[str]) -> ActivityDiagram:
        for line in lines:
            text = " ".join(line.split())
            if text.startswith("title:"):
                self._draft.title = text.removeprefix("title:").strip()
            elif not text:
                self._next_branch()
            elif not text.startswith(("//", "var:")):
                self._go_to(_depth(line))
                self._statement(text)
        self._go_to(0)
        for (source, guard), name in self._jumps:
            if name in self._named:
                self._draft.flows.append(Flow(source=source, target=self._named[name], guard=guard))
        return self._draft.finish()

    def _go_to(self, depth: int) -> None:
        while len(self._blocks) < depth:
            self._blocks.append(_Block(self._loose, self._loop))
            self._loop = None
        while len(self._blocks) > depth:
            block = self._blocks.pop()
            self._loose = block.ends + (self._loose if block.is_begun else [])
            if block.loop:
                self._connect(block.loop)
                self._loose = [(block.loop.id, "else")]
        if self._blocks and not self._blocks[-1].is_begun:
            self._loose = self._blocks[-1].start

    def _next_branch(self) -> None:
        if self._blocks and (block := self._blocks[-1]).is_begun and not block.loop:
            block.ends += self._loose
            self._loose, block.is_begun = block.start, False

    def _statement(self, text: str) -> None:
        text, _, jump = text.partition("->")
        text, _, name = text.partition("~")
        text = text.strip()
        if guard := re.fullmatch(r"\[(.*)\]", text):
            self._next_branch()
            self._loose = [(source, guard[1]) for source, _ in self._loose]
        elif loop := re.fullmatch(r"While(?: ?\[(.*)\])?", text):
            self._connect(node := self._draft.node("decision"))
            self._loose, self._loop = [(node.id, loop[1] or "")], node
        elif text.strip("|"):
            kind = _KEYWORDS.get(text, "action")
            self._loose = [] if kind == "initial" else self._loose
            # Signals and sub-activities are marked at either end.
            words = one_line(text.strip("<>. ").replace("\\\\", " ")) or text
            self._connect(node := self._draft.node(kind, words * (kind == "action")))
            self._named |= {name.strip() or words: node.id}
            self._loose = [] if kind in ("final", "flow_final") else self._loose
        for block in self._blocks:
            block.is_begun = True
        if jump:
            self._jumps += [(loose, jump.strip()) for loose in self._loose]
            self._loose = []

    def _connect(self, node: Node) -> None:
        self._draft.flows += [Flow(source=s, target=node.id, guard=g) for s, g in self._loose]
        self._loose = [(node.id, "")]
