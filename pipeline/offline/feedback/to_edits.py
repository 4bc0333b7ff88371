"""One wish of a small model, such as {"do": "is_a", …}, as edits of the diagram."""

from collections.abc import Iterator
from dataclasses import dataclass
from string import Template

from pydantic import ValidationError

from diagram.core.edits import apply_edits
from diagram.rules import check
from diagram.types import Diagram
from diagram.types.sequence.model import SequenceDiagram
from pipeline.offline.completing import replies_to_no_call
from pipeline.offline.feedback.things import Thing, things_in
from pipeline.offline.feedback.verbs import STATED, WRITTEN, Verb
from pipeline.offline.inquiry import Json
from pipeline.offline.spelling import HAVING, class_name, member_name, printable
from pipeline.text.matching import Passage, capitalised, content_words, same_name, stem
from pipeline.text.plain_edits import edits_of

_SPELLINGS = {
    "name": capitalised,
    "phrase": capitalised,
    "class_name": class_name,
    "member_name": member_name,
}
# These change a line that is there, rather than draw a second one beside it.
_JOINING = ("add_relation", "add_relationship", "add_connection")
_SAYING = ("label", "source_multiplicity", "target_multiplicity")
_PARENTAL = ("inheritance", "realization")


@dataclass(frozen=True)
class Wish:
    verb: Verb
    values: dict[str, str]
    said: Passage
    # Whether new names may be in another language than the feedback.
    translated: bool

    def granted(self, diagram: Diagram, things: list[Thing]) -> Diagram | None:
        """None unless the feedback has its words, and all of it fits the diagram.

        `things` are those of the diagram that the feedback was about, before any other wish.
        """
        values = self._settled(things)
        if values is None:
            return None
        ways = filter(None, (self.verb.edits, self.verb.otherwise))
        done = next(filter(None, (_carried_out(way, values, diagram) for way in ways)), None)
        is_torn = done and self.verb.rewires and len(check(done)) > len(check(diagram))
        return None if is_torn else done

    def _settled(self, things: list[Thing]) -> dict[str, str | Thing] | None:
        by_handle = {thing.handle: thing for thing in things}
        settled: dict[str, str | Thing] = {}
        for field, sort in self.verb.fields.items():
            value = self.values[field]
            if sort not in WRITTEN:
                is_thing = isinstance(sort, str) and sort not in STATED
                settled[field] = by_handle[value] if is_thing else value
            elif known := _known(value, str(sort), things):
                settled[field] = by_handle[known]
            elif self.translated or (
                self.said.in_order([value]) if sort == "quote" else self.said.hints_at(value)
            ):
                settled[field] = _spelt(printable(value), str(sort))
            elif sort == "optional_text":
                settled[field] = ""
            else:
                return None
        written = [self.values[f] for f, sort in self.verb.fields.items() if sort in WRITTEN]
        is_heard = len(written) < len(settled) or any(map(self.said.hints_at, written))
        return settled if is_heard or not settled or self.translated else None


def _spelt(name: str, sort: str) -> str:
    is_identifier = "_" in name and " " not in name
    return name if is_identifier else _SPELLINGS.get(sort, str)(name)


def _known(value: str, sort: str, things: list[Thing]) -> str | None:
    """The handle of the element that a written name means."""
    elements = [thing for thing in things if "element" in thing.sorts]
    if sort not in ("name", "phrase", "class_name"):
        return None
    if same := same_name(value, (thing.handle for thing in elements)):
        return same
    phrases = [thing for thing in elements if thing.sorts & {"usecase", "task"}]
    longer = [thing.handle for thing in phrases if _is_short_for(value, thing.words)]
    return longer[0] if sort == "phrase" and len(longer) == 1 else None


def _is_short_for(words: str, phrase: str) -> bool:
    """By the starts of their words, since a verb may have become a noun."""
    own, others = ({stem(word)[:5] for word in content_words(text)} for text in (words, phrase))
    return bool(own) and own <= others


def _carried_out(
    templates: list[Json], values: dict[str, str | Thing], diagram: Diagram
) -> Diagram | None:
    kinds, before = edits_of(diagram.type), diagram
    for template in templates:
        for fields in _fitted(template, values, things_in(diagram)):
            try:
                edited = apply_edits(diagram, [kinds[fields["op"]].model_validate(fields)])
            except (KeyError, ValidationError):
                return None
            if edited.refusals:
                return None
            diagram = edited.diagram
    if isinstance(diagram, SequenceDiagram) and isinstance(before, SequenceDiagram):
        return apply_edits(diagram, list(replies_to_no_call(diagram, before))).diagram
    return diagram


def _filled(template: object, values: dict[str, str | Thing], key: str = "") -> object:
    if isinstance(template, dict):
        return {name: _filled(part, values, name) for name, part in template.items()}
    if isinstance(template, list):
        return [_filled(part, values, key) for part in template]
    words = {field: _reference(value, key) for field, value in values.items()}
    return Template(template).substitute(words) if isinstance(template, str) else template


def _reference(value: str | Thing, key: str) -> str:
    if isinstance(value, str):
        return value
    # An earlier edit may have drawn a step anew, under another id.
    is_by_name = key == "name" or ("action" in value.sorts and value.handle == value.words)
    return value.words if is_by_name else value.item.id


def _fitted(template: Json, values: dict[str, str | Thing], things: list[Thing]) -> Iterator[Json]:
    """The edit, as the sort of its target and what the diagram has already call for."""
    fields = _filled(template, values)
    assert isinstance(fields, dict)
    op, target = fields["op"], values.get(str(template.get("target")).removeprefix("$"))
    ids = {thing.words: thing.item.id for thing in things if "element" in thing.sorts}
    if finals := [thing.item.id for thing in things if "final" in thing.sorts]:
        ids["end"] = finals[-1]
    if op.startswith("add_") and fields.get("name") in ids:
        return
    fields |= {
        k: ids.get(fields[k], fields[k]) for k in ("source", "target", "anchor") if k in fields
    }
    if op in ("add_node", "insert_action"):
        # A step that is drawn anew keeps its lane, and a new one takes its neighbour's.
        own = values.get(template["name"].removeprefix("$"))
        steps = [step for step in (own, *values.values()) if isinstance(step, Thing)]
        fields["lane"] = next((vars(step.item).get("lane") or "" for step in steps), "")
    if "source" in fields and op in (*_JOINING, "remove", "rename"):
        yield from _between(fields, things)
    elif isinstance(target, Thing) and "member" in target.sorts:
        yield _of_member(fields, target)
    elif isinstance(target, Thing) and op == "remove" and "action" in target.sorts:
        yield fields | {"op": "skip_node"}
    elif isinstance(target, Thing) and op == "rename" and "element" in target.sorts:
        name = capitalised(fields["name"])
        is_identifier = target.sorts & {"umlclass", "entity"} and "participant" not in target.sorts
        yield fields | {"name": "".join(map(capitalised, name.split())) if is_identifier else name}
    else:
        yield fields


def _of_member(fields: Json, member: Thing) -> Json:
    place = {"owner": member.item.id, "member": member.words}
    if fields["op"] == "remove":
        return {"op": "remove_member", **place}
    if fields["op"] == "rename":
        sort = "text" if getattr(member.item, "kind", "") == "enum" else "member_name"
        fields = {"field": "name", "value": _spelt(fields["name"], sort)}
    return {"op": "change_member", **place, "field": fields["field"], "value": fields["value"]}


def _between(fields: Json, things: list[Thing]) -> Iterator[Json]:
    ends, kind = (fields["source"], fields["target"]), fields.get("kind", "")
    lines = [vars(thing.item) for thing in things if "line" in thing.sorts]
    found = [line for line in lines if (line.get("source"), line.get("target")) == ends]
    found = found or [line for line in lines if (line.get("target"), line.get("source")) == ends]
    if fields["op"] not in _JOINING:
        # Of several, nothing says which.
        own = {key: value for key, value in fields.items() if key != "source"}
        yield own | {"target": found[0]["id"] if len(found) == 1 else ""}
        return
    if kind in _PARENTAL:
        found = [line for line in found if not any(map(line.get, _SAYING))]
    else:
        found = [line for line in found if line.get("kind") not in _PARENTAL]
    many, label = fields.get("target_multiplicity"), fields.get("label")
    # "Has" stands for whatever the line says.
    if label and not (many and label in HAVING):
        found = [line for line in found if not line["label"] or _is_short_for(label, line["label"])]
    if not found:
        yield fields
        return
    line, is_reversed = found[0]["id"], found[0]["source"] != ends[0]
    if is_reversed and (kind or (label and not many)):
        yield {"op": "reverse", "target": line}
    counted = "source_multiplicity" if is_reversed else "target_multiplicity"
    field, value = ("kind", kind) if kind else (counted, many) if many else ("label", label)
    if value:
        yield {"op": "change", "target": line, "field": field, "value": value}
