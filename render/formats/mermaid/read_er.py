"""Mermaid's entity-relationship diagrams."""

import re

from diagram.types.er import Cardinality, Column, Entity, ErDiagram, Relationship
from render.formats.mermaid.reader import MermaidReader
from render.formats.mermaid.text import undefused
from render.formats.mermaid.write_er import FEET
from render.formats.textual.draft import Draft
from render.formats.textual.lines import Line, unquote, unreadable
from render.formats.textual.log import Log
from render.formats.textual.reader import Grammar

_ENDS: dict[str, Cardinality] = {foot: count for count, feet in FEET.items() for foot in feet}
_ENDS |= dict.fromkeys(("only one", "1"), "1")
_ENDS |= dict.fromkeys(("one or zero", "zero or one"), "0..1")
_ENDS |= dict.fromkeys(("one or more", "one or many", "many(1)", "1+"), "1..*")
_ENDS |= dict.fromkeys(("zero or more", "zero or many", "many(0)", "0+", "many"), "0..*")
_END = "|".join(map(re.escape, sorted(_ENDS, key=len, reverse=True)))
_NAME = r'("[^"]++"|[\w.-]++)(?::::([\w,-]++))?'
_LINK = re.compile(
    rf"{_NAME} ?({_END}) ?(--|\.\.|\.-|-\.|to|optionally to) ?({_END}) ?{_NAME}(?: ?: ?(.*))?"
)
_ENTITY = re.compile(r'("[^"]++"|[\w.-]++)(?: ?\[("[^"]*+"|[^][]*+)\])?(?::::([\w,-]++))? ?(\{.*)?')
_KEYS = re.compile(r"(?<![ ,])(?:[ ,]++(?:PK|FK|UK)){1,3}$", re.IGNORECASE)
_WORD = re.compile(r"`[^`]*+`|(?:\([^()]*+\)|[^ ])++")


class ErReader(MermaidReader):
    grammar = Grammar("mermaid", "outline", "setting")

    def __init__(self, lines: list[Line], log: Log) -> None:
        super().__init__(lines, log)
        self.draft = Draft(log)
        self._entities: dict[str, Entity] = {}
        self._links: list[Relationship] = []

    def element_id(self, key: str) -> str | None:
        return self._entities[key].id if key in self._entities else None

    def text(self, raw: str) -> str:
        return undefused(super().text(raw))

    def _entity(self, raw: str, css_class: str) -> Entity:
        key = unquote(raw)
        if key not in self._entities:
            self._entities[key] = Entity(id=self.draft.new_id(key), name=self.text(key) or key)
        self.classify(key, css_class)
        return self._entities[key]

    def take(self, text: str) -> None:
        if link := _LINK.fullmatch(text):
            left, left_class, near, joint, far, right, right_class, label = link.groups("")
            self._links.append(
                Relationship(
                    source=self._entity(left, left_class).id,
                    target=self._entity(right, right_class).id,
                    source_multiplicity=_ENDS[near],
                    target_multiplicity=_ENDS[far],
                    label=self.name(label),
                    dashed=joint not in ("--", "to"),
                )
            )
        elif found := _ENTITY.fullmatch(text):
            entity = self._entity(found[1], found[3] or "")
            entity.name = self.name(found[2] or "") or entity.name
            if found[4]:
                self._body(entity, found[4][1:].strip())
        elif styled := re.fullmatch(r"class ([^ ]++) ([\w,-]++)", text):
            for key in styled[1].split(","):
                self.classify(key, styled[2])
        else:
            super().take(text)

    def _body(self, entity: Entity, first: str) -> None:
        rows = [self.log.line.saying(first.removesuffix("}"))]
        if first.endswith("}") and '"' not in first:
            # On one line, only the keys tell where a column ends.
            word = r"(?:\([^()]*+\)|[^ ])++"
            columns = re.findall(rf"{word} {word}(?:,? ?(?:PK|FK|UK)\b)*+|[^ ]++", first[:-1])
            rows = [self.log.line.saying(column) for column in columns]
        elif not first.endswith("}"):
            rows += self.lines_until(r"(?:[^\"]* )?\}")
            rows.append(self.log.line.saying(self.log.line.text[:-1]))
        entity.attributes += [self._column(row) for row in rows if row.text]

    def _column(self, row: Line) -> Column:
        """A type may have several words, as SQL's have."""
        text, _, comment = row.text.removesuffix('"').partition('"')
        keys = _KEYS.search(text.strip())
        words = _WORD.findall(text.strip()[: keys.start() if keys else None])
        if len(words) < 2 or {"PK", "FK", "UK"} & {*words}:
            raise unreadable(row)
        *type_, name = (self.text(word.strip("`")) for word in words)
        comment, needed = re.subn(r"(?i)^not null(?:, ?|$)|, ?not null$", "", self.text(comment))
        marks = keys[0].upper() if keys else ""
        return Column(
            name=name.removeprefix("*") or "…",
            type=" ".join(type_),
            primary_key="PK" in marks or name.startswith("*"),
            foreign_key="FK" in marks,
            unique="UK" in marks,
            not_null=bool(needed),
            comment=comment.strip(" ,"),
        )

    def finish(self) -> ErDiagram:
        self.apply_fills()
        entities = list(self._entities.values())
        return ErDiagram(entities=entities, relationships=self._links, **self.draft.common())
