"""Wishes about a use case diagram: who can do what, and how use cases depend on each other."""

import re
from typing import Any

from diagram.base import Element
from diagram.edits import Edit
from diagram.usecase.edits import AddActor, AddRelation, AddUseCase, Change
from diagram.usecase.model import Actor, UseCase
from pipeline.offline.feedback.wishes import common
from pipeline.offline.feedback.wishes.forms import ADD, ARTICLE, CALLED, MODAL, forms, new_name
from pipeline.offline.feedback.wishes.lookup import Lookup, entries
from pipeline.offline.spelling import imperative
from pipeline.text.matching import capitalised, singular

_CAN = (
    rf"(?:{MODAL}?(?:be|is|are) (?:able|allowed) to|can|may|(?:needs?|wants?|has|have) to"
    rf"|{MODAL}?(?:needs?|have|has|gets?) (?:a way|the option|the ability) to|should|must"
    rf"|kann|können)"
)
_USE_CASE = r"(?:use[ -]?cases?|anwendungsfall)"
_NEW = rf"{ADD} {ARTICLE}?(?:new |second |neuen )?"


def _actor(look: Lookup, words: str, edits: list[Edit]) -> str:
    """Its name, or nothing. A new one joins the edits."""
    if known := look.one(words, Actor):
        return known.name
    words = re.sub(r"(?i)(?: as an?)? ?\b(?:actor|akteur)\b", "", words).strip()
    name = "" if look.one(words, Element) else capitalised(singular(new_name(words, 2)))
    edits += [AddActor(name=name)] if name else []
    return name


def _use_case(look: Lookup, words: str, edits: list[Edit]) -> str:
    if known := look.one(words, UseCase):
        return known.name
    words = re.sub(rf"(?i) ?\b{_USE_CASE}\b{CALLED}| own(?= )", "", words).strip()
    words = re.sub(rf"^\w+ing(?= {ARTICLE})", lambda verb: verb[0].lower(), words)
    name = "" if look.one(words, Actor) else imperative(new_name(words, 5))
    edits += [AddUseCase(name=name)] if name else []
    return name


def _enable(look: Lookup, actors: str, deeds: str) -> list[Edit]:
    edits: list[Edit] = []
    is_system = re.fullmatch(r"(?i)the (?:system|app)", actors) and not look.one(actors, Actor)
    doers = [] if is_system else [_actor(look, entry, edits) for entry in entries(actors)]
    listed = [deeds] if look.one(deeds, UseCase) else entries(deeds)
    # In "view and cancel orders", both verbs have the object.
    object_ = listed[-1].partition(" ")[2]
    listed = [e if " " in e or look.one(e, UseCase) else f"{e} {object_}".strip() for e in listed]
    # In "manage users and the prices", both objects have the verb.
    verb = listed[0].partition(" ")[0]
    listed = [f"{verb} {e}" if re.match(ARTICLE, e) and e != listed[0] else e for e in listed]
    names = [_use_case(look, entry, edits) for entry in listed]
    if not all((*doers, *names)):
        return []
    return edits + [AddRelation(source=doer, target=name) for doer in doers for name in names]


def _enable_directly(look: Lookup, both: str) -> list[Edit]:
    """As in "Riders report damage": only a known actor tells where the deed begins."""
    words = both.split()
    for cut in range(len(words) - 1, 0, -1):
        if actor := look.one(" ".join(words[:cut]), Actor):
            deed = " ".join(words[cut:])
            return _enable(look, actor.name, deed) if look.one(deed, UseCase) else []
    return []


def _let(look: Lookup, actors: str, deeds: str) -> list[Edit]:
    return _enable(look, actors, deeds) if look.one(actors, Actor) else []


def _hand_over(look: Lookup, actors: str, deeds: str, former: str = "") -> list[Edit]:
    """Without a former actor, all others lose the use case."""
    use_case, edits = look.one(deeds, UseCase), _enable(look, actors, deeds)
    if not use_case or not edits or (former and not look.one(former, Actor)):
        return []
    staying = [look.one(entry, Actor) for entry in entries(actors)]
    leaving = [look.one(former, Actor)] if former else look.diagram.actors
    lines = (line for a in leaving if a and a not in staying for line in look.lines(a, use_case))
    return edits + [look.edit("remove", target=line.id) for line in lines]


def _add_actors(look: Lookup, names: str) -> list[Edit]:
    edits: list[Edit] = []
    return edits if all(_actor(look, entry, edits) for entry in entries(names)) else []


def _add_use_cases(look: Lookup, names: str) -> list[Edit]:
    edits: list[Edit] = []
    return edits if all(_use_case(look, entry, edits) for entry in entries(names)) else []


def _depend(look: Lookup, source: str, target: str, include: str = "") -> list[Edit]:
    edits: list[Edit] = []
    kind: Any = "include" if include else "extend"
    first, second = (look.one(end, UseCase) for end in (source, target))
    if first and second and (lines := look.lines(first, second, both_ways=False)):
        return [Change(target=lines[0].id, field="kind", value=kind)]
    names = [_use_case(look, end, edits) for end in (source, target)]
    if not all(names) or not (first or second):
        return []
    return [*edits, AddRelation(source=names[0], target=names[1], kind=kind)]


def _specialise(look: Lookup, child: str, parent: str) -> list[Edit]:
    edits: list[Edit] = []
    base = look.one(parent, Actor)
    if not base or not (name := _actor(look, child, edits)):
        return []
    return [*edits, AddRelation(source=name, target=base.id, kind="inheritance")]


def _connect(look: Lookup, source: str, target: str) -> list[Edit]:
    actor, deed = (target, source) if look.one(source, UseCase) else (source, target)
    return _enable(look, actor, deed)


_INSTEAD = r",? (?:not|instead of|rather than)(?: by)? <former>"
FORMS = (
    *common.FORMS,
    *forms(
        common.disconnect,
        r"<source> (?:(?:should|must|can|may|do|does|is|are) )?(?:not|never)"
        r" (?:(?:be )?(?:able to|allowed to|involved in) )?<target>",
        r"it is not <source>'s job to <target>",
        r"<source> (?:darf|kann|soll) nicht <target>",
    ),
    *forms(
        _depend,
        rf"(?:{ADD} )?<source>,? (?:(?:which|that) )?{MODAL}?(?:always )?"
        r"(?P<include>includes?|involves?|requires?|beinhaltet) <target>",
        rf"(?:{ADD} )?<target> (?:is|{MODAL}be|as) (?:always )?(?P<include>part of|included in)"
        rf" <source>",
        rf"(?:{ADD} )?<source>,? (?:(?:which|that) )?{MODAL}?(?:optionally )?(?:extends?|erweitert"
        r"|(?:is|be|as) an (?:optional \w+|extension) (?:of|to)) <target>",
        r"(?:to|when(?:ever)?(?: someone| you| they)?|for) <source>,? (?:you|one|they|(?:the|an?)"
        r" \w+) (?:always )?"
        r"(?P<include>must|(?:has|have|needs?) to) (?:always |first )?<target>(?: first)?",
        r"(?:when|while|during) <target>,? (?:\w+ ){1,2}(?:can|may) optionally <source>",
    ),
    *forms(
        _specialise,
        rf"(?:{ADD} )?<child>,? (?:(?:who |which )?(?:is|are)|as|should be) (?:an? )?(?:special )?"
        r"(?:(?:kind|type) of )?<parent>",
        rf"<child> {MODAL}?(?:inherits? from|can do everything(?: that)?) <parent>(?:"
        rf" can(?: do)?)?",
    ),
    *forms(_connect, *common.CONNECT),
    *forms(
        _hand_over,
        rf"it is <actors> (?:who|that) <deeds>{_INSTEAD}",
        rf"only <actors> {_CAN} <deeds>",
        rf"<deeds> (?:is|{MODAL}be) \w+ by <actors>{_INSTEAD}",
        rf"<actors>{_INSTEAD}, {_CAN} <deeds>",
        rf"<actors> {_CAN} <deeds>{_INSTEAD}",
    ),
    *forms(
        _let,
        rf"{_NEW}{_USE_CASE}{CALLED} <deeds> (?:for|to|für) <actors>(?: hinzu)?",
        rf"{_NEW}{_USE_CASE} for <actors>(?::| to| called) <deeds>",
        rf"{ADD} <deeds>(?: as a {_USE_CASE})? (?:for|to) <actors>",
        rf"let (?P<actors>{ARTICLE}?\w+) <deeds>",
    ),
    *forms(
        _enable,
        rf"{_NEW}(?:(?:actor|role){CALLED} )?<actors>,? (?:who|that|which) (?:{_CAN} )?<deeds>",
        rf"<deeds> (?:is|{MODAL}be) (?:done|handled|used|performed) by <actors>",
        rf"<actors> (?:is|are|{MODAL}be) (?:involved in|responsible for) <deeds>",
        rf"<actors> {MODAL}?(?:takes? part in|participates? in|ha(?:ve|s) access to) <deeds>",
    ),
    *forms(
        _enable,
        r"<actors> soll\w* <deeds> können",
        r"(?:allow|(?:I|we) (?:would like|want)) <actors> to (?:be able to )?<deeds>",
        rf"(?:it should be possible|{ADD} (?:a way|an option)) for <actors> to <deeds>",
        r"<deeds> is something(?: that)? <actors> (?:does|do|can do|should do)",
        rf"<actors> {_CAN} (?!be |have )<deeds>",
    ),
    *forms(
        _add_actors,
        rf"{_NEW}(?:actors?|akteur){CALLED} <names>(?: hinzu)?",
        rf"{_NEW}<names> (?:as (?:an? )?(?:new )?)?actors?",
        r"<names> is missing as an actor",
    ),
    *forms(
        _add_use_cases,
        rf"{_NEW}{_USE_CASE}(?: to|{CALLED}) <names>(?: hinzu)?",
        rf"{_NEW}<names> (?:as a )?{_USE_CASE}",
    ),
    *forms(_enable_directly, "<both>"),
)
