"""Passages by rule: the sentence that names an element, or both ends of a line."""

import re
from collections.abc import Sequence

from diagram.core.base import Element, Item
from diagram.core.naming import is_pseudo
from diagram.types import Diagram
from pipeline.evidence.sentences import Sentence, Sentences
from pipeline.text.matching import content_words, same_name, words_of
from pipeline.text.plain_edits import members_of

_WORDED_FIELDS = ("label", "trigger", "guard", "effect", "text", "source_role", "target_role")
# Types whose texts tell one step after the other, and call things "it" on the way.
_TOLD_IN_ORDER = ("activity", "state", "flowchart", "sequence", "usecase")
# Of the sentences that qualify, this many are compared. A long text names a thing very often.
_COMPARED = 30
_HOW_MANY = "several|many|multiple|one|or more|any number of|mehrere|viele|genau eine?[nmr]?"


def ends_of(item: Item) -> list[str]:
    """The ids of the elements that a line or a message joins."""
    ends = [getattr(item, "source", None), getattr(item, "target", None)]
    return [*filter(None, ends), *(end.target for end in getattr(item, "ends", ()))]


def words_on(item: Item) -> str:
    """Of a fragment, the condition of its first branch."""
    guards = [operand.guard for operand in getattr(item, "operands", ())[:1]]
    return " ".join(filter(None, [*map(vars(item).get, _WORDED_FIELDS), *guards]))


class Finder:
    def __init__(self, diagram: Diagram, source: Sentences) -> None:
        self._source = source
        self._elements = {element.id: element for element in diagram.elements()}
        self._in_order = diagram.type in _TOLD_IN_ORDER
        self._mentions: dict[str, list[Sentence]] = {}

    def is_notation(self, item: Item) -> bool:
        """Start nodes, bars and the like claim nothing about the system."""
        if isinstance(item, Element):
            return is_pseudo(item)
        return not (words_on(item) or self._named_ends(item))

    def passage_for(self, item: Item) -> list[Sentence]:
        if ends_of(item):
            return self._for_line(item)
        if not isinstance(item, Element):
            return self._telling(words_on(item))[:1]
        if is_pseudo(item) and not item.name.endswith("?"):
            return []
        named = self._telling(item.name)[:_COMPARED]
        # "Order item" as it stands is better than its words apart.
        standing = [sentence for sentence in named if sentence.passage.in_order([item.name])]
        return (standing or named)[:1]

    def passage_for_member(self, owner: Element, member: str) -> list[Sentence]:
        """Where it is named with its owner or just after it, or anywhere if no other has one."""
        own = [w for w in words_of(member) if not same_name(w, words_of(owner.name))]
        named = self._source.naming(member) or self._source.naming(" ".join(own))
        places = {sentence.index for sentence in self._mentions_of(owner)}
        for distance in (0, 1):
            if near := [sentence for sentence in named if sentence.index - distance in places]:
                return near[:1]
        owners = [other for other in self._elements.values() if member in members_of(other)]
        return named[:1] if len(owners) == 1 else []

    def counting(self, line: Item) -> list[Sentence]:
        """Further sentences that say how many of one end the other has."""
        ends = self._named_ends(line)
        if len(ends) != 2 or not hasattr(line, "target_multiplicity"):
            return []
        others = {sentence.index for sentence in self._mentions_of(ends[1])}
        both = [sentence for sentence in self._mentions_of(ends[0]) if sentence.index in others]
        return [s for s in both[:_COMPARED] if any(_counts(s, end) for end in ends)]

    def _for_line(self, line: Item) -> list[Sentence]:
        ends, words = self._named_ends(line), words_on(line)
        mentions = [self._mentions_of(end) for end in ends]
        places = [{sentence.index for sentence in sentences} for sentences in mentions]
        with_all = [s for s in mentions[0] if all(s.index in p for p in places)] if ends else []
        with_all = [s for s in with_all[:_COMPARED] if _names_each_apart(s, ends)]
        # A message or a trigger is often told with only one of its ends.
        with_words = self._telling(words) if self._in_order else []
        with_words = [s for s in with_words if not places or any(s.index in p for p in places)]
        if candidates := [*with_all, *with_words[:_COMPARED]]:
            return [max(candidates, key=lambda sentence: sentence.passage.share(words))]
        if self._in_order and len(ends) == 2:
            for sentence in mentions[0]:
                if sentence.index + 1 in places[1]:
                    return [sentence, self._source.sentences[sentence.index + 1]]
        return []

    def _named_ends(self, line: Item) -> list[Element]:
        ends = (self._elements[id_] for id_ in ends_of(line) if id_ in self._elements)
        return [end for end in ends if not is_pseudo(end)]

    def _mentions_of(self, element: Element) -> list[Sentence]:
        """Its evidence counts too, since it may have been renamed or translated."""
        if element.id not in self._mentions:
            found = [*self._telling(element.name), *self._source.holding(element.evidence)]
            by_index = {sentence.index: sentence for sentence in found}
            self._mentions[element.id] = [by_index[index] for index in sorted(by_index)]
        return self._mentions[element.id]

    def _telling(self, phrase: str) -> list[Sentence]:
        named, words = self._source.naming(phrase), content_words(phrase)
        if named or not self._in_order or len(words) < 2:
            return named
        # "Publish article" for "the editor publishes it".
        is_known = all(map(self._source.naming, words))
        return [
            sentence
            for sentence in self._source.naming(words[0])[:_COMPARED]
            if is_known or sentence.passage.share(phrase) > 0.5
        ]


def _counts(sentence: Sentence, end: Element) -> bool:
    return sentence.passage.has(rf"(?:{_HOW_MANY}) {re.escape(' '.join(words_of(end.name)))}\w*")


def _names_each_apart(sentence: Sentence, ends: Sequence[Element]) -> bool:
    """The words "order item" do not also name the order."""
    names = {end.name for end in ends}
    standing = {name for name in names if sentence.passage.in_order([name])}
    return standing == set(sentence.passage.in_order(names))
