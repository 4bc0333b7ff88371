"""Step 1 with a small model. What the text does not hold stays, and is marked as assumed later."""

import json
from collections.abc import Iterator

from diagram.core.editor import name_key
from diagram.core.naming import listed
from diagram.core.notice import Notice
from pipeline.drafting.applying import Proposed, Task
from pipeline.offline.inquiry import Inquiry, Json
from pipeline.offline.narrowing import MOST_INNER_ENTRIES, Narrower
from pipeline.offline.nouns import recurring_nouns
from pipeline.offline.shapes import if_full
from pipeline.offline.spelling import member_name
from pipeline.text.matching import Passage, capitalised, same_name

_MOST_ELEMENTS = 16


async def elements(inquiry: Inquiry) -> Proposed:
    task, examples = inquiry.task, inquiry.examples()
    most = min(_MOST_ELEMENTS, 7 + len(task.text.split()) // 10)
    # In a stretch of a German document the model copies headings, so it chooses among these.
    is_copied = task.is_part and task.diagram.type in ("class", "er") and not task.translated
    nouns = recurring_nouns(task.text)[:_MOST_ELEMENTS] if is_copied else []
    narrower = Narrower(
        inquiry.shape.schema_for(task),
        most,
        lambda field, _: nouns if nouns and field == "name" else None,
    )
    answer = await inquiry.ask({"requirements": task.text}, narrower, narrower.narrowed(examples))
    text, notices, kept = Passage(task.text), list[Notice](), list[Json]()
    for entries in [value for value in answer.values() if isinstance(value, list)]:
        notices += if_full([entry["name"] for entry in entries], most)
        # The most frequent ones count whatever it chose, since it often repeats one.
        entries += [{"name": noun, "attributes": []} for noun in nouns[: _MOST_ELEMENTS // 2]]
        entries[:] = _without_repeats(entries, task, kept)
        _settle_parents(answer, entries)
        _settle_lanes(answer, entries, text)
    title = answer.get("title", "")
    if not task.translated and _is_from_chatter(title, kept, examples, text):
        return Proposed()
    if any(title == example.get("title") for example in examples) and not text.hints_at(title):
        answer["title"] = ""
    for entry in (entry for entry in kept if "attributes" in entry):
        notices += if_full([member["name"] for member in entry["attributes"]], MOST_INNER_ENTRIES)
        entry["attributes"] = _attributes(entry["attributes"], [other["name"] for other in kept])
    assumed = [
        f"{entry['name']}.{member['name']}"
        for entry in kept
        for member in entry.get("attributes", ())
        if not (task.translated or text.hints_at(member["name"]))
    ]
    if assumed:
        notices.append(
            Notice("Assumed, with no passage in the text: {what}.", what=listed(assumed))
        )
    return Proposed(inquiry.proposed(answer).edits, notices)


def _is_from_chatter(title: str, kept: list[Json], examples: list[Json], text: Passage) -> bool:
    """Given that, the model draws its example again, or one bare element named like the title."""
    if any(text.hints_at(m["name"]) for entry in kept for m in entry.get("attributes", ())):
        return False
    names, shown = [entry["name"] for entry in kept], json.dumps(examples, ensure_ascii=False)
    if [name_key(name) for name in names] in ([], [name_key(title)]):
        return True
    is_own = not all(f'"{name}"' in shown for name in names)
    return not (any(map(text.hints_at, names)) or (is_own and text.hints_at(title)))


def _without_repeats(entries: list[Json], task: Task, kept: list[Json]) -> Iterator[Json]:
    """`kept` grows by them."""
    for entry in entries:
        is_noun = "attributes" in entry
        name = same_name(entry["name"], task.known_names) or _spelt(entry["name"], is_noun)
        beside = [other["name"] for other in kept if other.get("parent") == entry.get("parent")]
        is_repeat = name_key(name) in map(name_key, beside) or (is_noun and same_name(name, beside))
        if name and not is_repeat:
            kept.append(entry | {"name": name})
            yield kept[-1]


def _spelt(name: str, is_noun: bool) -> str:
    return "".join(map(capitalised, name.split())) if is_noun else capitalised(name)


def _settle_parents(answer: Json, entries: list[Json]) -> None:
    """A wrong parent must not cost the element."""
    # The title stands in the centre, so it is no branch.
    if answer.get("form") == "mindmap":
        entries[:] = [e for e in entries if not same_name(e["name"], [answer.get("title", "")])]
    for number, entry in enumerate(entries):
        if "parent" in entry:
            above = [other["name"] for other in entries[:number]]
            entry["parent"] = same_name(entry["parent"], above) or ""


def _settle_lanes(answer: Json, entries: list[Json], text: Passage) -> None:
    """The model has to name one for each action, but only those in the text are worth drawing."""
    roles = [capitalised(entry.pop("lane", "")) for entry in entries]
    lanes = [role for role in dict.fromkeys(roles) if text.names(role)]
    if lanes[1:]:
        answer["lanes"], lane = [{"name": name} for name in lanes], lanes[0]
        for entry, role in zip(entries, roles, strict=True):
            entry["lane"] = lane = role if role in lanes else lane


def _attributes(written: list[Json], elements: list[str]) -> list[Json]:
    """Without those that the next step draws as a line."""
    names = dict.fromkeys(member_name(member["name"]) for member in written)
    return [{"name": name} for name in names if name and not same_name(name, elements)]
