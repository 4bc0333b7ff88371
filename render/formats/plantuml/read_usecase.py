"""PlantUML use case diagrams."""

import re

from diagram.types.usecase import Actor, Relation, RelationKind, System, UseCase, UseCaseDiagram
from render.formats.plantuml.reader import PlantUmlReader, is_dashed
from render.formats.textual.lines import Line, Misfit, unquote, unreadable
from render.formats.textual.log import Log, Nesting
from render.formats.textual.reader import Grammar, Statement
from render.formats.textual.usecase import UseCaseDraft, split_keyword

_RANKS = {"primary": True, "secondary": False}


def _bare(raw: str) -> str:
    return unquote(raw.rstrip("/")[1:-1].strip() if raw.startswith(("(", ":")) else raw)


class UseCaseReader(PlantUmlReader):
    grammar = Grammar("plantuml", "usecase", "link", "setting", "command")
    draft: UseCaseDraft

    def __init__(self, lines: list[Line], log: Log) -> None:
        super().__init__(lines, log)
        self.draft = UseCaseDraft(log)
        self._systems: Nesting[str | None] = Nesting(log)
        self._latest: list[str] = []
        self._keys_by_name: dict[str, str] = {}
        # Without one line that only a use case diagram has, any word would be an actor.
        self._certain = False
        self._first_box: Line | None = None

    @property
    def _system(self) -> str | None:
        return self._systems.blocks[-1] if self._systems.blocks else None

    def parse(self, text: str) -> Statement:
        """The quoted text of a use case may run over several lines."""
        if re.fullmatch(r'usecase \w++ as "[^"]*+', text):
            rows = [text, *(line.text for line in self.lines_until('.*"')), self.log.line.text]
            text = r"\n".join(row for row in rows if not re.fullmatch(r"--+|==+|\.\.+", row))
        return super().parse(text)

    def _add(self, key: str, name: str, *, use_case: bool) -> Actor | UseCase:
        if not key:
            raise unreadable(self.log.line)
        known = self.draft.elements.get(key)
        id_, name = known.id if known else self.draft.new_id(key), name or key
        self.draft.elements[key] = (
            UseCase(id=id_, name=name, system=self._system)
            if use_case
            else Actor(id=id_, name=name)
        )
        return self.draft.elements[key]

    def _element(self, raw: str) -> Actor | UseCase | System:
        key = _bare(raw)
        self._certain |= raw.startswith(("(", ":"))
        known = self.draft.elements.get(key) or self.draft.elements.get(
            self._keys_by_name.get(key, "")
        )
        system = None if raw.startswith(("(", ":")) else self.draft.systems.get(key)
        return known or system or self._add(key, self.text(key), use_case=raw.startswith("("))

    def on_declaration(self, statement: Statement) -> None:
        name, alias, kind = statement["NAME"], statement["ALIAS"], statement["KIND"].lower()
        if not (kind or alias or name.startswith(("(", ":")) or statement["STEREOTYPE"]):
            raise unreadable(self.log.line)
        use_case = kind.startswith("usecase") or (not kind and "(" in name[0] + alias[:1])
        if alias and _bare(name) == name and _bare(alias) != alias:
            name, alias = alias, name
        key = _bare(alias or name)
        element = self.draft.elements.get(key)
        if kind or alias or not element:
            element = self._add(key, self.text(_bare(name)), use_case=use_case)
        self._keys_by_name.setdefault(_bare(name), key)
        self._certain |= bool(kind or use_case or name.startswith(":"))
        self._latest = [element.id]
        self._describe(element, statement)

    def _describe(self, element: Actor | UseCase, statement: Statement) -> None:
        stereotypes = self.stereotypes(statement)
        if stereotypes:
            element.stereotype = ", ".join(map(self.text, stereotypes))
        for word in (*stereotypes, *(tag[1:] for tag in statement.all("TAG"))):
            if word.lower() in _RANKS:
                self.draft.primary[element.id] = _RANKS[word.lower()]
        self.decorate(statement, element.id)

    def on_system(self, statement: Statement) -> None:
        system = self._system
        braced = statement["OPEN"] or (self.peek() == "{" and next(self.lines()))
        if statement["NAME"]:
            key, name = self.key_and_name(statement["NAME"], statement["ALIAS"])
            if not braced:  # a box that takes part, such as another system
                self.log.simplified(statement["SYSTEM"])
                self._first_box = self._first_box or self.log.line
                self._describe(self._add(key, name, use_case=False), statement)
                return
            added = System(id=self.draft.new_id(key), name=name, parent=system)
            system = self.draft.systems.setdefault(key, added).id
        self.skip_stereotypes(statement)
        self.decorate(statement, system)
        if not statement["CLOSE"]:
            self._systems.open(system)

    def on_together(self, _: Statement) -> None:
        self.log.styling("together")
        self._systems.open(self._system)

    def on_close(self, _: Statement) -> None:
        self._systems.close()

    def on_note(self, statement: Statement) -> None:
        name = statement["NAME"]
        targets = [self._element(name).id] if name else self._latest[:1]
        self.draft.note(self.note_text(statement), *targets)

    def on_link_note(self, statement: Statement) -> None:
        self.log.simplified("note on link")
        self.draft.note(self.note_text(statement), *self._latest)

    def on_link(self, statement: Statement) -> None:
        left, right = statement["SOURCE"], statement["TARGET"]
        self.decorate(statement)
        if not self.is_visible(statement["ARROW"]):
            for name in (left, right):
                if _bare(name) not in self.draft.named_notes:
                    self._element(name)
            return
        for one, other in ((left, right), (right, left)):
            if note := self.draft.named_notes.get(_bare(one)):
                if _bare(other) not in self.draft.named_notes:
                    note.targets.append(self._element(other).id)
                return
        source, target = self._element(left), self._element(right)
        self._latest = [source.id, target.id]
        self._relate(source.id, target.id, statement)

    def _relate(self, source: str, target: str, statement: Statement) -> None:
        arrow = statement["ARROW"]
        backward, forward = arrow[0] in "<^", arrow[-1] in ">^"
        if backward and not forward:
            source, target = target, source
        if statement["SOURCE_END"] or statement["TARGET_END"] or {arrow[0], arrow[-1]} & set("*o"):
            self.log.simplified(self.log.line.text)
        label = unquote(statement["LABEL"][1:].strip())
        named, rest = split_keyword(" ".join([*statement.all("STEREOTYPE"), label]).strip())
        kind: RelationKind = "dependency" if is_dashed(arrow) else "association"
        if re.search(r"<\||\|>|\^", arrow):
            kind, rest = "inheritance", label
        elif named:
            kind = named
        directed = kind == "association" and backward != forward
        self.draft.relations.append(
            Relation(
                kind=kind, source=source, target=target, label=self.text(rest), directed=directed
            )
        )

    def finish(self) -> UseCaseDiagram:
        self._systems.finish()
        diagram = self.draft.finish()
        if self._first_box and not diagram.use_cases:
            raise Misfit(self._first_box)
        if not diagram.use_cases and (diagram.systems or not self._certain):
            raise Misfit(self.log.line)
        return diagram
