"""Step 2 with a small model: lines between the known names.

The examples also tell what is usual for the type: which sorts of element a line joins, and
whether a line back says something new.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from diagram.core.edits import apply_edits
from diagram.core.graphs import Edge, reachable
from diagram.core.notice import Notice
from diagram.summary import element_names
from diagram.types import MODELS
from pipeline.drafting.applying import Answer, Proposed, Task
from pipeline.llm.base import JsonSchema
from pipeline.llm.schemas import one_of
from pipeline.offline.completing import completed, has_a_start
from pipeline.offline.inheritance import with_children_first
from pipeline.offline.inquiry import Inquiry, Json
from pipeline.offline.narrowing import Narrower
from pipeline.offline.spelling import HAVING
from pipeline.text.matching import Passage

_MOST_LINES = 24
_MOST_LOOSE = 4
_ENDS = ("source", "target")


async def lines(inquiry: Inquiry, elements: type[Answer]) -> Proposed:
    """`elements` is the shape of step 1, whose example this step's example continues."""
    task, examples = inquiry.task, inquiry.examples()
    # A template brings its own lines.
    is_template = any(element.suggested for element in task.diagram.elements())
    if not examples or (
        is_template and not _loose(element_names(task.diagram), _drawn(task), False)
    ):
        return Proposed()
    ((key, shown),) = examples[0].items()
    sorts, names = _sorts_in_example(inquiry, elements), element_names(task.diagram)
    own = {element.name: type(element) for element in task.diagram.elements()}

    def choices(field: str, entries: Sequence[dict[str, Any]]) -> list[str] | None:
        if field not in _ENDS:
            return None
        return [name for name in names if own[name] in {sorts[e[field]] for e in entries}]

    most = min(_MOST_LINES, len(names) + 2 + len(task.text.split()) // 12)
    narrower = Narrower(inquiry.shape.schema_for(task), most, choices)
    schema = narrower.narrowed(examples)
    material = {"requirements": task.text, "names": ", ".join(names)}
    # An example that names the target first asks for the one line that each target has.
    each = _one_for_each(schema, key, names) if next(iter(shown[0])) == "target" else None
    written = (await inquiry.ask(material, narrower, each or schema))[key]
    usual = [_ends(line) for line in shown]
    found = _without_repeats(written, usual, task)
    is_ordered = has_a_start(task.diagram)
    loose = _loose(names, [*_drawn(task), *map(_ends, found)], is_ordered)[:_MOST_LOOSE]
    if not task.is_part and (one_each := _joining(schema, key, loose, names, is_ordered)):
        more = (await inquiry.ask(material, narrower, one_each))[key]
        found = _without_repeats(found + more, usual, task)
    proposed = inquiry.proposed({key: await with_children_first(inquiry, found)})
    is_cut = len(written) >= most == _MOST_LINES and written[-1] not in written[:-1]
    cut = Notice("A small model draws up to {limit} lines, so some may be missing.", limit=most)
    return Proposed(completed(task.diagram, proposed.edits), [cut] * is_cut)


def _sorts_in_example(inquiry: Inquiry, shape: type[Answer]) -> dict[str, type]:
    task = Task(MODELS[inquiry.task.diagram.type].model_validate({}), "")
    example = inquiry.examples(f"{task.diagram.type}-analyst")[0]
    answer = shape.model_validate(Narrower(shape.schema_for(task), 0).widened(example))
    edits = [e.model_copy(update={"lane": ""}) for e in answer.proposed(task).edits]
    return {e.name: type(e) for e in apply_edits(task.diagram, edits).diagram.elements()}


def _ends(line: Json) -> Edge:
    return line["source"], line["target"]


def _drawn(task: Task) -> list[Edge]:
    names = {element.id: element.name or element.id for element in task.diagram.elements()}
    ends = ([getattr(item, end, "") for end in _ENDS] for item in task.diagram.items())
    return [(names[a], names[b]) for a, b in ends if a in names and b in names]


def _without_repeats(written: list[Json], usual: list[Edge], task: Task) -> list[Json]:
    """A small model fills its list up with the lines that it has, or their reverses."""
    may_return = any((b, a) in usual for a, b in usual if a != b)
    kept: list[Json] = []
    for line in written:
        (a, b), said = _ends(line), line.get("label") or line.get("trigger")
        twins = [other for other in kept if _ends(other) == (a, b)]
        is_repeat = any((other.get("label") or other.get("trigger")) == said for other in twins)
        is_reverse = a != b and not may_return and (b, a) in map(_ends, kept)
        # A second association, or one to itself, needs a verb of its own from the text.
        if "target_multiplicity" in line and (twins or a == b):
            is_own = said and said.lower() not in HAVING
            is_repeat |= not (is_own and (task.translated or Passage(task.text).names(said or "")))
        if not (is_repeat or is_reverse or (a == b and not said)):
            kept.append(line)
    return kept


def _loose(names: list[str], edges: list[Edge], is_ordered: bool) -> list[str]:
    """Those with no line. In a flow, those that no line leads to from an earlier one."""
    if not is_ordered:
        return [name for name in names if not any(name in edge for edge in edges)]
    starts = names[:1]
    while missed := [name for name in names if name not in reachable(starts, edges)]:
        starts.append(missed[0])
    return starts[1:]


def _one_for_each(schema: JsonSchema, key: str, names: list[str]) -> JsonSchema | None:
    def beginning_with(name: str) -> Iterator[JsonSchema]:
        for shape in _shapes(schema, key):
            first, second = (field for field in shape["properties"] if field in _ENDS)
            yield from _between(shape, first, name, second, [n for n in names if n != name])

    return _with_slots(schema, key, map(beginning_with, names))


def _joining(
    schema: JsonSchema, key: str, loose: list[str], names: list[str], is_ordered: bool
) -> JsonSchema | None:
    """The same question again, whose answer has to join each of them to another."""

    def touching(name: str) -> Iterator[JsonSchema]:
        others = names[: names.index(name)] if is_ordered else [n for n in names if n != name]
        for shape in _shapes(schema, key):
            yield from _between(shape, "target", name, "source", others)
            if not is_ordered:
                yield from _between(shape, "source", name, "target", others)

    return _with_slots(schema, key, map(touching, loose))


def _shapes(schema: JsonSchema, key: str) -> list[JsonSchema]:
    entry = schema["properties"][key]["items"]
    return [shape for shape in entry.get("anyOf", [entry]) if "properties" in shape]


def _between(
    shape: JsonSchema, end: str, name: str, other_end: str, others: list[str]
) -> Iterator[JsonSchema]:
    """The shape with these ends, if it allows them."""
    fields = shape["properties"]
    mates = [other for other in fields[other_end]["enum"] if other in others]
    if mates and name in fields[end]["enum"]:
        yield shape | {"properties": fields | {end: one_of([name]), other_end: one_of(mates)}}


def _with_slots(
    schema: JsonSchema, key: str, choices: Iterable[Iterator[JsonSchema]]
) -> JsonSchema | None:
    slots = [{"anyOf": options} for options in map(list, choices) if options]
    each = {"type": "array", "prefixItems": slots, "minItems": len(slots), "maxItems": len(slots)}
    return schema | {"properties": {key: each}} if slots else None
