"""Whether a draft or an edit is right. Names are compared without the product's own matcher."""

import re
from collections import Counter
from difflib import SequenceMatcher
from itertools import pairwise

from diagram.core.graphs import reachable
from diagram.rules import check

_BY_PATH = ("activity", "flowchart", "gantt")
_ROUTING = ("initial", "final", "flow_final", "merge", "fork", "join", "choice")


def letters(text):
    plain = (text or "").casefold().translate(str.maketrans({"ä": "a", "ö": "o", "ü": "u"}))
    return re.sub(r"[\W_]|(?<=[aou])e", "", plain)


def faults_of_draft(case, diagram):
    """A wrong type, a thing that is missing, two that are not joined, or a broken rule."""
    if diagram.type not in case["types"]:
        return [f"a {diagram.type} diagram"]
    names = {element.id: letters(element.name) for element in diagram.elements()}
    edges = [(item.source, item.target) for item in diagram.items() if hasattr(item, "source")]
    if diagram.type == "mindmap":
        names["centre"] = letters(diagram.title)
        edges = [(topic.parent or "centre", topic.id) for topic in diagram.topics]
    found = [
        {id_ for id_, name in names.items() if any(letters(stem) in name for stem in stems)}
        for stems in case["things"]
    ]
    faults = [f"no {stems[0]}" for stems, ids in zip(case["things"], found, strict=True) if not ids]

    def next_to(ids):
        if diagram.type in _BY_PATH:
            return reachable(list(ids), edges)
        return {target for source, target in edges if source in ids}

    for a, b in case["links"]:
        if (
            found[a]
            and found[b]
            and not (next_to(found[a]) & found[b] or next_to(found[b]) & found[a])
        ):
            faults.append(f"{case['things'][a][0]} is not joined to {case['things'][b][0]}")
    return faults + [str(fault) for fault in check(diagram)]


def faults_of_edit(before, wanted, got):
    """What `got` lacks or has too much. Where the solution leaves a field empty, any value does."""
    old, solved, done = map(_facts, (before, wanted, got))
    faults = [*((old - solved) - (old - done)), *((old - done) - (old - solved))]
    added = list((done - old).elements())
    for fact in (solved - old).elements():
        if twin := next((other for other in added if _fits(fact, other)), None):
            added.remove(twin)
        else:
            faults.append(fact)
    return faults + added


def _facts(diagram):
    names = {
        e.id: e.kind if getattr(e, "kind", "") in _ROUTING else letters(e.name)
        for e in diagram.elements()
    }
    facts = Counter([("title", "", letters(diagram.title))])
    facts.update(("note", "", letters(note.text)) for note in diagram.notes)
    for element in diagram.elements():
        name = names[element.id]
        facts[type(element).__name__, getattr(element, "kind", ""), name] += 1
        for sort in ("attributes", "methods", "literals"):
            for member in getattr(element, sort, ()):
                own = getattr(member, "name", member), getattr(member, "type", "")
                facts[sort, "", name, *map(letters, own)] += 1
    lines = [item for item in diagram.items() if hasattr(item, "source")]
    for line in lines:
        kind = getattr(line, "kind", "").replace("async", "sync")
        ends = [
            (names.get(getattr(line, end), ""), _count(getattr(line, f"{end}_multiplicity", "")))
            for end in ("source", "target")
        ]
        first, second = sorted(ends) if kind == "association" else ends
        texts = (letters(getattr(line, field, "")) for field in ("label", "trigger", "guard"))
        facts["line", kind, *first, *second, *texts] += 1
    if diagram.type == "sequence":
        facts.update(("order", "", letters(a.label), letters(b.label)) for a, b in pairwise(lines))
    return facts


def _count(multiplicity):
    return {"*": "0..*"}.get(multiplicity, multiplicity or "")


def _fits(wanted, got):
    def is_like(own, other):
        if ".." in own + other:
            return own == other
        return bool(other) and (
            own in other or other in own or SequenceMatcher(None, own, other).ratio() > 0.7
        )

    rest = zip(wanted[2:], got[2:], strict=False)
    return wanted[:2] == got[:2] and all(not own or is_like(own, other) for own, other in rest)
