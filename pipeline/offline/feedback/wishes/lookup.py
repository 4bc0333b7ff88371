"""Which parts of a diagram a phrase means. Each of its words must be accounted for."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, TypeVar

from diagram.base import Element, Item, Link
from diagram.catalogue import CATALOGUE
from diagram.edits import Edit, apply_edits
from diagram.sequence.model import Message
from diagram.summary import element_names
from diagram.types import Diagram
from pipeline.agents.plain_edits import members_of
from pipeline.offline.spelling import IRREGULAR
from pipeline.text.matching import Passage, content_words, noun_stem, stem

T = TypeVar("T", bound=Item)

LINE = (
    r"(?:relation(?:ship)?|association|line|link|arrow|connection|transition|flow|message|call"
    r"|reply|response|inheritance|composition|aggregation|dependency|include|extend|trigger|event"
    r"|label|beziehung|linie|verbindung|pfeil|übergang|nachricht)s?"
)
_MEMBER = r"attribute?s?|fields?|propert(?:y|ies)|methode?[sn]?|operations?|values?|feld"
_ELEMENT = r"class(?:es)?|klasse|actors?|akteur|participant|lifeline|state|zustand|(?:swim)?lane"
_IDLE = re.compile(
    rf"(?i){LINE}|{_MEMBER}|{_ELEMENT}|use|cases?|anwendungsfall|steps?|schritt|action|activity|box"
    r"|s|from|that|this|whole|separate|extra|each|every|our|both|all|any|where|we|it|them"
    r"|has|have|been|gets?|von|vom|aus|bei|beim|im"
)
_PRONOUN = re.compile(r"(?i)it|them|they|that|this|(?:that|this) \w+|those|sie|es|ihn|das|die")
_BETWEEN = re.compile(
    rf"(?i)(.*?\b{LINE}\b.*?) (?:back )?(between|from|zwischen|von) (.+?)"
    r" (?:back )?(?:and|to|und|zum?|zur|nach) (.+)"
)
_NEWS = re.compile(r"(?i)(?:we \w+|there (?:is|are)) ((?:[\w-]+ ){0,2}[\w-]+)")
_OWNED = re.compile(r"(?i)(.+?)( (?:from|of|in|on|aus|von) .+)?")


@dataclass(frozen=True)
class Thing:
    item: Item
    member: str = ""


def entries(phrase: str) -> list[str]:
    return re.split(r"(?i),? (?:and|or|und|oder|as well as|plus|sowie|&) |, ?", phrase)


def text_of(item: Item) -> str:
    fields = ("name", "trigger", "label", "guard")
    return next(filter(None, (getattr(item, field, "") for field in fields)), "")


class Lookup:
    def __init__(self, diagram: Diagram, topic: str = "") -> None:
        self.diagram: Any = diagram
        # What "it" stands for.
        self.topic = topic
        # The words before the request, which may give its reason.
        self.earlier = ""
        self._items = diagram.items()
        self._names = {element.id: element.name for element in diagram.elements()}
        # A Booking is not a Book, but "booking" can mean the step "Book room".
        self._stem = noun_stem if diagram.type == "class" else stem

    def edit(self, op: str, **fields: object) -> Edit:
        """As this diagram's type does it."""
        offered = CATALOGUE[self.diagram.type].edits
        return next(e for e in offered if e.model_fields["op"].default == op).model_validate(fields)

    def after(self, edits: list[Edit]) -> "Lookup":
        return Lookup(apply_edits(self.diagram, edits).diagram, self.topic) if edits else self

    def one(self, phrase: str, sort: type[T], *, loosely: bool = False) -> T | None:
        found = self._best(self.meant(phrase), sort, loosely)
        item = found[0].item if len(found) == 1 and not found[0].member else None
        return item if isinstance(item, sort) else None

    def things(self, phrase: str) -> list[Thing]:
        """Empty unless each entry of the list means exactly one thing."""
        phrase = self.meant(phrase)
        if found := self._single(phrase):
            return found
        owned = _OWNED.fullmatch(phrase)
        if not owned or not entries(owned[1])[1:]:
            return []
        each = [self._single(entry + (owned[2] or "")) for entry in entries(owned[1])]
        return [thing for (thing,) in each] if all(each) else []

    def named(self, text: str, sort: type[T]) -> list[T]:
        """The elements whose full names occur, in that order."""
        by_name = {text_of(item): item for item in self._items if isinstance(item, sort)}
        names = Passage(text).in_order(element_names(self.diagram))
        return [by_name[name] for name in names if name in by_name]

    def lines(self, source: Item, target: Item, *, both_ways: bool = True) -> list[Any]:
        ends = [(source.id, target.id), (target.id, source.id)][: 1 + both_ways]
        lines = (item for item in self._items if isinstance(item, Link | Message))
        return [line for line in lines if (line.source, line.target) in ends]

    def hear(self, text: str) -> None:
        self.topic, self.earlier = self._subject_of(text), text

    def _subject_of(self, text: str) -> str:
        """What a later "it" would mean. Empty if that is in doubt."""
        subject = re.split(r"(?i) (?:is|are|sounds?|looks?|seems?|makes?|does|ist|sind) ", text)[0]
        subject = re.sub(r"(?i)^(?:nobody|no one|we (?:do not|never)) \w+ ", "", subject)
        if self.things(subject):
            return self.meant(subject)
        said = Passage(text)
        members = said.in_order(member for item in self._items for member in members_of(item))
        names = said.in_order(element_names(self.diagram))
        if members[1:] or names[1:]:
            return ""
        news = _NEWS.fullmatch(text)
        return " of ".join([*members, *names]) or (news[1] if news else "")

    def meant(self, phrase: str) -> str:
        words = phrase.split()
        points_back = _PRONOUN.fullmatch(phrase) and (
            not words[1:] or words[1] == "one" or _IDLE.fullmatch(words[1])
        )
        return self.topic if points_back and self.topic else phrase

    def _single(self, phrase: str) -> list[Thing]:
        if re.fullmatch(rf"(?i)(?:the|that|this) {LINE}(?: between (?:them|the two))?", phrase):
            ends = self.named(self.earlier, Element)
            if len(ends) == 2 and len(lines := self.lines(*ends)) == 1:
                return [Thing(lines[0])]
        found = (
            self._by_order(phrase)
            or self._between(phrase)
            or self._best(phrase, Item, loosely=False)
        )
        return found if len(found) == 1 else []

    def _by_order(self, phrase: str) -> list[Thing]:
        said = re.fullmatch(r"(?i)(?:the )?(?:(first)|last|final) message", phrase)
        messages = [Thing(item) for item in self._items if isinstance(item, Message)]
        return [] if not said else messages[:1] if said[1] else messages[-1:]

    def _between(self, phrase: str) -> list[Thing]:
        if not (said := _BETWEEN.fullmatch(phrase)):
            return []
        source, target = self.one(said[3], Element), self.one(said[4], Element)
        if not source or not target:
            return []
        is_directed = said[2] in ("from", "von") and self.diagram.type not in ("class", "usecase")
        lines = self.lines(source, target, both_ways=not is_directed)
        words = " ".join(word for word in content_words(said[1]) if not _IDLE.fullmatch(word))
        fitting = [line for line in lines if Passage(text_of(line)).share(words)]
        return [Thing(line) for line in fitting or lines]

    def _best(self, phrase: str, sort: type[Item], loosely: bool) -> list[Thing]:
        words = content_words(phrase)
        key = _root if loosely else self._stem
        said = set(map(key, words))
        nouns = set(map(noun_stem, words))
        needed = {key(word) for word in words if not _IDLE.fullmatch(word)}
        parts = {key(word) for word in words if re.fullmatch(rf"(?i){_MEMBER}|{LINE}", word)}
        ranked: dict[tuple[float, ...], list[Thing]] = {}
        for thing, name, context in self._candidates(sort):
            own, around = (set(map(key, content_words(text))) for text in (name, context))
            unexplained, is_whole = len(needed - own - around), own <= said
            # "The methods of Bike" are not Bike.
            if isinstance(thing.item, Element) and not thing.member and not loosely:
                unexplained += len(parts - own)
            shared = len(own & (said if is_whole else needed))
            # Loosely, "after the parcel is packed" finds "Pack goods".
            is_in_doubt = unexplained > (shared if loosely else 0)
            if not shared or is_in_doubt or (not is_whole and self._needs_full_name(thing)):
                continue
            rank = (
                -unexplained,
                _is_of_sort(thing, Passage(phrase)),
                is_whole,
                len((own | around) & said) if thing.member else shared,
                not loosely or getattr(thing.item, "kind", "") != "reply",
                set(map(noun_stem, content_words(name))) <= nouns,
                isinstance(thing.item, Element),
                name in phrase,
                not thing.member,
            )
            ranked.setdefault(rank, []).append(thing)
        return ranked[max(ranked)] if ranked else []

    def _needs_full_name(self, thing: Thing) -> bool:
        return self.diagram.type == "class" and not thing.member

    def _candidates(self, sort: type[Item]) -> Iterator[tuple[Thing, str, str]]:
        """Each with its own words, and with those that may be said along with them."""
        for item in self._items:
            if isinstance(item, sort):
                near = (getattr(item, field, "") for field in ("source", "target", "lane"))
                yield Thing(item), text_of(item), " ".join(self._names.get(n, "") for n in near)
            if sort is Item:
                yield from ((Thing(item, name), name, text_of(item)) for name in members_of(item))


def _root(word: str) -> str:
    """Equal for "registration" and "register", and for "found" and "find"."""
    return stem(IRREGULAR.get(word, word))[:5]


def _is_of_sort(thing: Thing, said: Passage) -> bool:
    if thing.member:
        return said.has(_MEMBER)
    return said.has(_ELEMENT if isinstance(thing.item, Element) else LINE)
