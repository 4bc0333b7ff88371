"""PlantUML activity diagrams in the older syntax, with `(*)` and arrows."""

from diagram.types.activity.model import ActivityDiagram, Flow, Node, NodeKind
from render.formats.plantuml.reader import PlantUmlReader
from render.formats.textual.activity import ActivityDraft
from render.formats.textual.lines import Line, unquote, unreadable
from render.formats.textual.log import Log, Nesting
from render.formats.textual.reader import Grammar, Statement


class LegacyActivityReader(PlantUmlReader):
    grammar = Grammar("plantuml", "legacy_activity", "flow", "setting", "command")
    draft: ActivityDraft

    def __init__(self, lines: list[Line], log: Log) -> None:
        super().__init__(lines, log)
        self.draft = ActivityDraft(log)
        self._nodes: dict[str, Node] = {}
        # Where an arrow without a source starts.
        self._latest: Node | None = None
        self._decisions: Nesting[Node] = Nesting(log)
        # Per open partition, the lane around it.
        self._partitions: Nesting[str | None] = Nesting(log)

    def parse(self, text: str) -> Statement:
        """The quoted name of an action may run over several lines."""
        if text.count('"') == 1 and ">" in text.partition('"')[0]:
            rows = [text, *(line.text for line in self.lines_until('.*".*')), self.log.line.text]
            text = r"\n".join(rows)
        return super().parse(text)

    def _node(self, raw: str, star: NodeKind, alias: str = "") -> Node:
        kind: NodeKind = star if raw.startswith("(") else "fork" if raw[0] == "=" else "action"
        key = unquote(raw) if kind == "action" else f"{kind} {raw.strip('= ')}".replace("top)", ")")
        if (alias or key) not in self._nodes:
            name = self.name(raw) if kind == "action" else ""
            self._nodes[alias or key] = self.draft.node(kind, name)
        return self._nodes[alias or key]

    def _source(self, statement: Statement) -> Node:
        source = self._node(statement["SOURCE"], "initial") if statement["SOURCE"] else self._latest
        if source is None:
            raise unreadable(self.log.line)
        return source

    def _flow(self, source: Node, target: Node, statement: Statement) -> None:
        if self.is_visible(statement["ARROW"]):
            guard = self.text(statement["GUARD"][1:-1])
            self.draft.flows.append(Flow(source=source.id, target=target.id, guard=guard))
        self._latest = target

    def on_flow(self, statement: Statement) -> None:
        source = self._source(statement)
        target = self._node(statement["TARGET"], "final", statement["ALIAS"])
        self.skip_stereotypes(statement)
        self.decorate(statement, target.id)
        self._flow(source, target, statement)

    def on_if(self, statement: Statement) -> None:
        source = self._source(statement)
        question = (statement["QUESTION"] or statement["STRING"])[1:-1]
        decision = self.draft.node("decision", self.text(question))
        if statement["ALIAS"]:
            self._nodes[statement["ALIAS"]] = decision
        self._flow(source, decision, statement)
        self._decisions.open(decision)

    def on_else(self, _: Statement) -> None:
        self._latest = self._decisions.innermost

    def on_endif(self, _: Statement) -> None:
        self._decisions.close()

    def on_partition(self, statement: Statement) -> None:
        if self._partitions.blocks:
            self.log.simplified("partition")
        self._partitions.open(self.draft.lane)
        lane = self.draft.enter_lane(unquote(statement["NAME"]), self.name(statement["NAME"]))
        self.decorate(statement, lane.id)

    def on_close(self, _: Statement) -> None:
        self.draft.lane = self._partitions.close()

    def on_note(self, statement: Statement) -> None:
        self.draft.note(self.note_text(statement), *([self._latest.id] if self._latest else []))

    def on_link_note(self, statement: Statement) -> None:
        self.log.simplified("note on link")
        self.on_note(statement)

    def finish(self) -> ActivityDiagram:
        self._partitions.finish()
        self.draft.settle(self.draft.nodes)
        return self.draft.finish()
