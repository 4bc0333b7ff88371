"""The parts of a diagram under the words that people use for them, and which a feedback names."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from diagram.core.base import Element, Item
from diagram.types import Diagram
from pipeline.text.matching import Passage, content_words, stem
from pipeline.text.plain_edits import members_of

_ENDS_OF_A_FLOW = {"initial": "start", "final": "end"}
_TEXT_FIELDS = ("label", "trigger", "guard", "text")


@dataclass(frozen=True)
class Thing:
    # What the model calls it. No two have the same.
    handle: str
    item: Item
    # `element`, `member` or `line`, and its own kind, such as `actor` or `enum`.
    sorts: frozenset[str]
    # Its name or its label.
    words: str
    # The handles of a member's owner, or of a line's ends.
    beside: tuple[str, ...] = ()


def things_in(diagram: Diagram) -> list[Thing]:
    """Each has its own words as its handle, or a longer one where those are not enough."""
    found = list(_described(diagram))
    uses, taken, things = Counter(thing.words for thing in found), Counter[str](), []
    for thing in found:
        handle = thing.words if thing.words and uses[thing.words] == 1 else thing.handle
        taken[handle] += 1
        things.append(replace(thing, handle=handle + f" #{taken[handle]}" * (taken[handle] > 1)))
    return things


def named_in(said: Passage, things: list[Thing]) -> list[Thing]:
    """In "the exam date", that is "Set exam date" and not "Mark exam" as well."""
    # Its stem would be that of "done".
    said = Passage(re.sub(r"(?i)don\Wt", "", said.text))
    heard = [_heard(thing.words, said) for thing in things]
    all_heard = set(heard)
    named = [
        thing
        for thing, own in zip(things, heard, strict=True)
        if own and (said.names(thing.words) or not any(own < other for other in all_heard))
    ]
    if not named:
        # German parts a verb from its prefix, and joins nouns.
        stems = tuple(s for s in map(stem, content_words(said.text)) if len(s) > 3)
        named = [t for t in things if any(stem(w).endswith(stems) for w in content_words(t.words))]
    elements = {thing.words for thing in named if "element" in thing.sorts}
    # Of several with one name, those whose owner or ends are named too.
    nearness = {thing.handle: len(elements & set(thing.beside)) for thing in named}
    nearest = Counter[str]()
    for thing in named:
        nearest[thing.words] = max(nearest[thing.words], nearness[thing.handle])
    return [
        thing
        for thing in things
        if ("line" in thing.sorts and set(thing.beside) <= elements)
        or nearness.get(thing.handle) == (nearest[thing.words] if thing.beside else 0)
    ]


def _heard(words: str, said: Passage) -> frozenset[str]:
    """The stems that occur, if they are a third of all or more."""
    own = content_words(words)
    found = {stem(word) for word in own if said.names(word)}
    return frozenset(found if 3 * len(found) >= len(own) else ())


def _described(diagram: Diagram) -> Iterator[Thing]:
    names = {
        element.id: element.name or _ENDS_OF_A_FLOW.get(getattr(element, "kind", ""), "")
        for element in diagram.elements()
    }
    for item in diagram.items():
        kinds = {type(item).__name__.lower(), getattr(item, "kind", "")}
        text = next(filter(None, (getattr(item, field, "") for field in _TEXT_FIELDS)), "")
        if isinstance(item, Element):
            if name := names[item.id]:
                yield Thing(name, item, frozenset({"element", *kinds}), name)
            for member in members_of(item):
                yield Thing(f"{member} ({name})", item, frozenset({"member"}), member, (name,))
        elif hasattr(item, "source") and hasattr(item, "target"):
            ends = names.get(item.source, ""), names.get(item.target, "")
            handle = ("{2} ({0} -> {1})" if text else "{0} -> {1}").format(*ends, text)
            yield Thing(handle, item, frozenset({"line", *kinds}), text, ends)
        elif text:
            yield Thing(text, item, frozenset({"line"}), text, ("",))
