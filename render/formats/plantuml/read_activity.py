"""PlantUML activity diagrams in the current, structured syntax."""

import re
from dataclasses import dataclass, field

from diagram.types.activity.model import ActivityDiagram, Flow, Node, NodeKind
from render.formats.plantuml.reader import PlantUmlReader
from render.formats.textual.activity import ActivityDraft
from render.formats.textual.lines import Line, unreadable
from render.formats.textual.log import Log, Nesting
from render.formats.textual.reader import Grammar, Statement
from render.formats.textual.sequence import unbracket

_TERMINALS: dict[str, NodeKind] = {"start": "initial", "stop": "final", "end": "flow_final"}
_ACTION_END = re.compile(r";((?: ?<<[^<>]*+>>)*+)$")
# Older ways to end an action, each of which gave it another shape.
_SHAPED_END = "|<>/]}"

# A flow that has its source and guard, and waits for the next node.
Loose = tuple[str, str]


@dataclass
class _Block:
    keyword: str
    head: Node
    # The ends of the finished branches, or the `break`s of a loop.
    ends: list[Loose] = field(default_factory=list)
    backward: Node | None = None
    # Of an `if`, whether it has had its `else`; of a `switch`, a `case`.
    branched: bool = False


class ActivityReader(PlantUmlReader):
    grammar = Grammar("plantuml", "activity", "command", "setting")
    draft: ActivityDraft

    def __init__(self, lines: list[Line], log: Log) -> None:
        super().__init__(lines, log)
        self.draft = ActivityDraft(log)
        self._loose: list[Loose] = []
        self._blocks: Nesting[_Block] = Nesting(log)
        self._groups: Nesting[str] = Nesting(log)
        self._labels: dict[str, Node] = {}
        self._latest: Node | None = None

    def _connect(self, node: Node) -> None:
        self.draft.flows += [Flow(source=s, target=node.id, guard=g) for s, g in self._loose]
        self._loose = [(node.id, "")]

    def _step(self, kind: NodeKind, name: str = "") -> Node:
        self._latest = self.draft.node(kind, name)
        self._connect(self._latest)
        return self._latest

    def _bracketed(self, raw: str) -> str:
        return self.text(raw[1:-1])

    def _guard(self, raw: str) -> str:
        return self.text(unbracket(raw[1:-1].strip()))

    def _inside(self, *keywords: str) -> _Block:
        if self._blocks.innermost.keyword not in keywords:
            raise unreadable(self.log.line)
        return self._blocks.innermost

    def _open_decision(self, keyword: str, statement: Statement) -> None:
        decision = self._step("decision", self._bracketed(statement["TEST"]))
        self._colour(decision, statement)
        self._blocks.open(_Block(keyword, decision))
        self._loose = [(decision.id, self._guard(statement["GUARD"]))]

    def _colour(self, node: Node, statement: Statement) -> None:
        if statement["COLOURED"]:
            self.draft.fill(node.id, statement["COLOURED"].rstrip(": "))
        self.skip_stereotypes(statement)

    def _gather(self, block: _Block) -> None:
        self._blocks.close()
        self._loose = block.ends + self._loose
        if len(self._loose) > 1:
            self._step("merge").lane = block.head.lane

    def _action(self, statement: Statement) -> Node:
        rows = [statement["ACTION"][1:]]
        if not _ACTION_END.search(rows[0]) and self._is_shaped(rows[0]):
            self.log.styling(rows[0][-1])
            rows[0] = rows[0][:-1] + ";"
        elif not _ACTION_END.search(rows[0]):
            opening = self.log.line
            rows += [line.text for line in self.lines_until(f".*{_ACTION_END.pattern}")]
            rows.append(self.log.line.text)
            if any(re.match(r":\w|(if|while) \(|endif$|stop$", row) for row in rows[1:]):
                raise unreadable(opening)  # its semicolon is missing
        rows[-1], stereotypes = _ACTION_END.split(rows[-1])[:2]
        node = self.draft.node("action", "\n".join(map(self.text, rows)))
        self._colour(node, statement)
        for stereotype in re.findall("<<([^<>]*+)>>", stereotypes):
            if stereotype.startswith("#"):
                self.draft.fill(node.id, stereotype)
            else:
                self.log.styling(f"<<{stereotype}>>")
        self._latest = node
        return node

    def _is_shaped(self, row: str) -> bool:
        ends_here = not self.peek() or self.grammar.parse(self.peek())
        return row.endswith(tuple(_SHAPED_END)) and bool(ends_here)

    def on_action(self, statement: Statement) -> None:
        if statement["BACKWARD"]:
            self._inside("while", "repeat").backward = self._action(statement)
        else:
            self._connect(self._action(statement))

    def on_bullet(self, statement: Statement) -> None:
        self._step("action", self.text(statement["BULLET"].partition(" ")[2]))

    def on_terminal(self, statement: Statement) -> None:
        kind = _TERMINALS[statement["TERMINAL"].lower()]
        if kind == "initial":
            self._loose = []
        self._step(kind)
        if kind != "initial":
            self._loose = []

    def on_detach(self, _: Statement) -> None:
        self._loose = []

    def on_break(self, _: Statement) -> None:
        loops = [block for block in self._blocks.blocks if block.keyword in ("while", "repeat")]
        if not loops:
            raise unreadable(self.log.line)
        loops[-1].ends += self._loose
        self._loose = []

    def on_if(self, statement: Statement) -> None:
        self._open_decision("if", statement)

    def on_else(self, statement: Statement) -> None:
        block = self._inside("if")
        if block.branched:
            raise unreadable(self.log.line)
        block.ends += self._loose
        block.branched = statement.kind == "else"
        guard = statement["EXIT"] or (statement["GUARD"] if block.branched else "")
        self._loose = [(block.head.id, self._guard(guard))]

    def on_elseif(self, statement: Statement) -> None:
        self.on_else(statement)
        block = self._inside("if")
        decision = self._step("decision", self._bracketed(statement["TEST"]))
        decision.lane = block.head.lane
        block.head = decision
        self._loose = [(block.head.id, self._guard(statement["GUARD"]))]

    def on_endif(self, _: Statement) -> None:
        block = self._inside("if")
        if not block.branched:
            self._loose.append((block.head.id, ""))
        self._gather(block)

    def on_switch(self, statement: Statement) -> None:
        self._open_decision("switch", statement)

    def on_case(self, statement: Statement) -> None:
        block = self._inside("switch")
        if block.branched:
            block.ends += self._loose
        block.branched = True
        self._loose = [(block.head.id, self._guard(statement["GUARD"]))]

    def on_endswitch(self, _: Statement) -> None:
        self._gather(self._inside("switch"))

    def on_while(self, statement: Statement) -> None:
        self._open_decision("while", statement)

    def on_endwhile(self, statement: Statement) -> None:
        block = self._inside("while")
        self._close_loop(block, (block.head.id, self._guard(statement["EXIT"])))

    def on_repeat(self, statement: Statement) -> None:
        head = self._action(statement) if statement["ACTION"] else self.draft.node("merge")
        self._connect(head)
        self._blocks.open(_Block("repeat", head))

    def on_repeat_while(self, statement: Statement) -> None:
        block = self._inside("repeat")
        decision = self._step("decision", self._bracketed(statement["TEST"]))
        self._loose = [(decision.id, self._guard(statement["GUARD"]))]
        self._close_loop(block, (decision.id, self._guard(statement["EXIT"])))

    def _close_loop(self, block: _Block, way_out: Loose) -> None:
        if block.backward:
            self._connect(block.backward)
        self._connect(block.head)
        self._loose = [way_out]
        self._gather(block)

    def on_fork(self, statement: Statement) -> None:
        keyword = statement["FORK"].lower()
        if keyword == "split":
            self.log.simplified("split")
        self._blocks.open(_Block("fork", self._step("fork")))

    def on_again(self, _: Statement) -> None:
        block = self._inside("fork")
        block.ends += self._loose
        self._loose = [(block.head.id, "")]

    def on_end_fork(self, statement: Statement) -> None:
        block = self._inside("fork")
        self._blocks.close()
        self._loose = block.ends + self._loose
        if statement["JOIN_RULE"]:
            self.log.simplified(statement["JOIN_RULE"])
        if self._loose:
            self._step("merge" if "merge" in statement["END_FORK"].lower() else "join")

    def on_arrow(self, statement: Statement) -> None:
        rows = [statement["REST"]]
        if rows[0] and not rows[0].endswith(";") and not self.grammar.parse(self.peek()):
            rows += [*(line.text for line in self.lines_until(".*;")), self.log.line.text]
        label = self.text(unbracket(r"\n".join(rows).removesuffix(";").strip()))
        if not self.is_visible(statement["ARROW"]):
            self._loose = []
        self._loose = [(s, " ".join(filter(None, (guard, label)))) for s, guard in self._loose]

    def on_lane(self, statement: Statement) -> None:
        *colour, key = statement["LANE"].strip("|").split("|")
        lane = self.draft.enter_lane(key.strip(), self.text(key))
        lane.name = self.text(statement["REST"]) or lane.name
        if colour:
            self.draft.fill(lane.id, colour[0])

    def on_group(self, statement: Statement) -> None:
        name, colours = re.subn(
            r"(?:^| )#\w++(?= |$)", "", statement["REST"].removesuffix("{").strip()
        )
        if colours:
            self.log.styling(f"{statement['GROUP']} #…")
        if self.peek() == "{":
            next(self.lines())
        self._groups.open(self.name(name.strip()))
        self.draft.partition = " › ".join(filter(None, self._groups.blocks))

    def on_end_group(self, _: Statement) -> None:
        self._groups.close()
        self.draft.partition = " › ".join(filter(None, self._groups.blocks))

    def _meet(self, name: str) -> None:
        if name not in self._labels:
            self._labels[name] = self.draft.node("merge")
        self._connect(self._labels[name])

    def on_connector(self, statement: Statement) -> None:
        self.log.simplified(statement["CONNECTOR"])
        self._meet(statement["CONNECTOR"][-3:])

    def on_label(self, statement: Statement) -> None:
        self._meet(statement["WORD"])

    def on_goto(self, statement: Statement) -> None:
        self._meet(statement["WORD"])
        self._loose = []

    def on_note(self, statement: Statement) -> None:
        floats = self.log.line.text.lower().startswith("floating")
        targets = [self._latest.id] if self._latest and not floats else []
        self.draft.note(self.note_text(statement), *targets)

    def finish(self) -> ActivityDiagram:
        self._blocks.finish()
        self._groups.finish()
        return self.draft.finish()
