"""PlantUML's component, deployment and package diagrams, and C4."""

import re

from diagram.core.edits import swap_ends
from diagram.types import Diagram
from diagram.types.architecture.model import Connection, ConnectionKind
from render.formats.plantuml.reader import PlantUmlReader, is_dashed
from render.formats.textual.c4 import IS_C4, C4Calls, is_styling
from render.formats.textual.calls import Call
from render.formats.textual.classes import split_reading_mark
from render.formats.textual.lines import Line, Misfit, unquote, unreadable
from render.formats.textual.log import Log
from render.formats.textual.reader import Grammar, Statement
from render.formats.textual.structure import Box, StructureDraft

_SHORT_FORMS = {"[": "component", "()": "interface", ":": "actor", "(": "usecase"}
# By the head at the target.
_KINDS: dict[str, ConnectionKind] = {"|>": "inheritance", "^": "inheritance", "(": "requires"}
_WHOLES: dict[str, ConnectionKind] = {"*": "composition", "o": "aggregation"}
# We have no figure for these.
_SAID_IN_WORDS = ("control", "boundary", "entity", "collections", "stack", "agent")
_MIRRORED = str.maketrans("<>()", "><)(")
_RULE = re.compile(r"[-=_.]{2,}")
_STEREOTYPE = re.compile(r"(?:<<([^<>]++)>>|«([^«»]++)»)(?: ?\\n)?")
_TECHNOLOGY = re.compile(r"\n\[([^][\n]++)\]$")


def _unwrapped(raw: str) -> tuple[str, str]:
    """The word that a short form stands for, and the name in it."""
    if raw.startswith("()"):
        return "interface", unquote(raw[2:].strip())
    word = _SHORT_FORMS.get(raw[:1], "")
    return word, unquote(raw[1:-1].strip() if word else raw)


class StructureReader(PlantUmlReader):
    grammar = Grammar("plantuml", "structure", "link", "setting", "command")
    draft: StructureDraft

    def __init__(self, lines: list[Line], log: Log) -> None:
        super().__init__(lines, log)
        self.draft = StructureDraft(log)
        is_dynamic = any("C4_Dynamic" in name for name in log.includes)
        self._c4 = C4Calls(self.draft, self.text, numbered=is_dynamic)
        self._is_c4 = any(IS_C4.match(line.text) for line in lines)
        self._keys_by_name: dict[str, str] = {}
        # By key: the id of its owner, and its name.
        self._ports: dict[str, tuple[str, str]] = {}
        self._unused_ports: dict[str, Line] = {}
        self._latest: list[str] = []
        self._declared: set[str] = set()
        self._is_certain = self._is_c4

    def take(self, text: str) -> None:
        call = Call.at(text)
        rest = text[call.end :].strip() if call else text
        if call and re.fullmatch(r"(?:#\w++ ?)?(?:\{ ?\}?)?", rest):
            self._call(call, opens=rest.endswith("{") or self._opens_below())
        elif text.isidentifier() and is_styling(text):
            self.log.styling(text)
        else:
            super().take(text)

    def _opens_below(self) -> bool:
        return self.peek() == "{" and bool(next(self.lines()))

    def _call(self, call: Call, *, opens: bool) -> None:
        if self._c4.take(call, opens=opens):
            return
        # The icon libraries of AWS, Azure and others all begin with an alias and a label.
        given = call.bound(("alias", "label", "technology"))
        if not (self.log.includes and given["alias"].isidentifier()):
            raise unreadable(self.log.line)
        self.log.simplified(call.name)
        product = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", call.name)
        box = Box("service", self.text(given["label"]), product, self.text(given["technology"]))
        self._is_certain, self._latest = True, [self.draft.declare(given["alias"], box).id]
        if opens:
            self.draft.nesting.open(box.id)

    def on_declaration(self, statement: Statement) -> None:
        raw, alias = statement["DECLARED"] or statement["SHORT"], statement["ALIAS"]
        if alias and _unwrapped(raw)[1] == raw and _unwrapped(alias)[1] != alias:
            raw, alias = alias, raw
        elif alias.startswith('"') and raw.startswith("["):
            raw, alias = f"[{unquote(alias)}]", raw
        short, shown = _unwrapped(raw)
        word = statement["KIND"].lower() or short
        key = _unwrapped(alias)[1] or shown or f"/{self.log.line.number}"
        opens = (statement["OPEN"] and not statement["CLOSE"]) or self._opens_below()
        if word.startswith("port"):
            self._port(key, self.text(shown))
            return
        box = Box(word, self.text(shown) or (word if key.startswith("/") else key))
        if statement["MULTILINE"]:
            self._describe(box, statement["MULTILINE"][1:])
        if found := _TECHNOLOGY.search(box.name):
            box.name, box.technology = box.name[: found.start()], found[1]
        said = [word] * (word in _SAID_IN_WORDS)
        box.stereotype = ", ".join([*said, *map(self.text, self.stereotypes(statement))])
        # Boxes of one name in two packages are two, unless a line has named one before.
        known = self.draft.boxes.get(key)
        if (
            known
            and not alias
            and known.id in self._declared
            and self.draft.holder not in (None, known.parent)
        ):
            self.draft.boxes[f"{known.id}/{key}"] = self.draft.boxes.pop(key)
        self._declared.add(self.draft.declare(key, box).id)
        self._keys_by_name.setdefault(shown, key)
        self._is_certain |= word not in ("actor", "usecase")
        self._latest = [box.id]
        self.decorate(statement, box.id)
        if opens:
            self.draft.nesting.open(box.id)

    def _describe(self, box: Box, first: str) -> None:
        rows = [first, *(line.text for line in self.lines_until(r".*\]")), self.log.line.text[:-1]]
        texts = [text for row in rows if not _RULE.fullmatch(row) and (text := self.text(row))]
        box.name, box.description = next(iter(texts), box.name), "\n".join(texts[1:])

    def _port(self, key: str, name: str) -> None:
        if not self.draft.holder:
            raise unreadable(self.log.line)
        self._ports[key], self._unused_ports[key] = (self.draft.holder, name or key), self.log.line

    def on_together(self, _: Statement) -> None:
        self.log.styling("together")
        self.draft.nesting.open(None)

    def on_close(self, _: Statement) -> None:
        self.draft.nesting.close()

    def _end(self, raw: str) -> tuple[str, str]:
        """The id of a box, and the name of a port. A bare new name is an interface."""
        word, key = _unwrapped(raw)
        if key in self._ports:
            self._unused_ports.pop(key, None)
            return self._ports[key]
        boxes = self.draft.boxes
        self._is_certain |= word in ("component", "interface")
        known = boxes.get(key) or boxes.get(self._keys_by_name.get(key, ""))
        known = known or (boxes.get(key.rpartition(".")[2]) if not word else None)
        if not (known or key):
            raise unreadable(self.log.line)
        return (known or self.draft.declare(key, Box(word or "interface", self.text(key)))).id, ""

    def on_note(self, statement: Statement) -> None:
        targets = [self._end(statement["NAME"])[0]] if statement["NAME"] else self._latest[:1]
        self.draft.note(self.note_text(statement), *targets)

    def on_link_note(self, statement: Statement) -> None:
        if not self.draft.connections:
            raise unreadable(self.log.line)
        line = self.draft.connections[-1]
        line.id = line.id or self.draft.new_id("/line")
        self.draft.note(self.note_text(statement), line.id)

    def on_link(self, statement: Statement) -> None:
        names, arrow = (statement["SOURCE"], statement["TARGET"]), statement["ARROW"]
        self.decorate(statement)
        for one, other in (names, names[::-1]):
            if note := self.draft.named_notes.get(unquote(one)):
                if unquote(other) not in self.draft.named_notes:
                    note.targets += [self._end(other)[0]] * self.is_visible(arrow)
                return
        ends = [
            (*self._end(statement[side]), self.name(statement[f"{side}_END"]))
            for side in ("SOURCE", "TARGET")
        ]
        if self.is_visible(arrow):
            self._connect(
                ends, re.sub(r"\[[^][]*+\]|[A-Za-z]++(?=[-.=])(?<!^o)", "", arrow), statement
            )

    def _connect(self, ends: list[tuple[str, str, str]], arrow: str, statement: Statement) -> None:
        tail, *middle, head = re.split(r"[-.=~]++", arrow)
        tail = tail[::-1].translate(_MIRRORED)
        if (tail and not head and tail not in _WHOLES) or (head in _WHOLES and tail not in _WHOLES):
            ends, tail, head = ends[::-1], head, tail
        dashed = is_dashed(statement["ARROW"]) or "~" in arrow
        kind: ConnectionKind = "link"
        if head.startswith(">"):
            kind = "dependency" if dashed else "call"
        kind = _WHOLES.get(tail) or _KINDS.get(head, kind)
        is_double = tail and head and not (tail[0] == head[0] == ">")
        if any(middle) or is_double or {tail, head} - {"", ">", ">>", *_KINDS, *_WHOLES}:
            self.log.simplified(arrow)
        line = Connection(source=ends[0][0], target=ends[1][0], kind=kind)
        line.kind = "realization" if kind == "inheritance" and dashed else kind
        line.two_way = tail[:1] == head[:1] == ">"
        line.asynchronous = dashed and line.kind not in ("dependency", "realization")
        (_, line.source_port, line.source_multiplicity) = ends[0]
        (_, line.target_port, line.target_multiplicity) = ends[1]
        self._label(line, statement)
        self.draft.connections.append(line)

    def _label(self, line: Connection, statement: Statement) -> None:
        label = unquote(split_reading_mark(statement["LABEL"][1:].strip())[1])
        stereotypes = self.stereotypes(statement)
        if found := _STEREOTYPE.match(label):
            label, stereotypes = label[found.end() :], [*stereotypes, found[1] or found[2]]
        line.stereotype = ", ".join(self.text(text) for text in stereotypes)
        line.label = self.text(label)
        if found := _TECHNOLOGY.search("\n" + line.label):
            line.label, line.technology = line.label[: max(found.start() - 1, 0)], found[1]

    def finish(self) -> Diagram:
        if not self._is_certain:
            raise Misfit(self.log.line)
        for port in self._unused_ports.values():
            self.log.line = port
            self.log.simplified(port.text)
        interfaces = {box.id for box in self.draft.boxes.values() if box.word == "interface"}
        for line in self.draft.connections:
            is_plain = line.kind == "link" and not line.asynchronous
            if is_plain and line.source in interfaces and line.target not in interfaces:
                swap_ends(line)
            if is_plain and line.target in interfaces:
                line.kind = "provides"
        return self.draft.finish("c4" if self._is_c4 else None)
