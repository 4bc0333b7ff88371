"""Wishes about a process: steps at their place, their lanes, and flows."""

import re

from diagram.activity.edits import AddFlow, AddLane, Change, InsertAction, SkipNode
from diagram.activity.model import Lane, Node
from diagram.edits import Edit
from pipeline.offline.feedback.wishes import common
from pipeline.offline.feedback.wishes.forms import (
    ADD,
    ARTICLE,
    CALLED,
    CONTRAST,
    MODAL,
    forms,
    new_name,
)
from pipeline.offline.feedback.wishes.lookup import Lookup
from pipeline.offline.feedback.wishes.places import Place, places
from pipeline.offline.spelling import imperative, infinitive
from pipeline.text.matching import Passage, capitalised

_STEP = r"(?:step|action|activity|schritt|aktion)"
_PASSIVE = re.compile(
    rf"(?i)(.+?) (?:{MODAL}(?:be|get)|is|are|gets?) (\w+(?:ed|en|t|id))(?: by .+)?"
)
_WRAPPING = re.compile(
    rf"(?i)^(?:(?:we|someone|somebody|they|you) (?:{MODAL}|(?!need|have|want|are|forgot|missed))"
    rf"|(?:{ADD}|put|kommt"
    rf"|fehlt) )?(?:{ARTICLE}?(?:new |extra )?{_STEP}(?: (?:is )?missing| (?:to|where(?: we)?|in"
    rf" which|that)|{CALLED}) )?"
    rf"|(?: {_STEP})?(?: is missing| hinzu| ein(?:fügen)?)?$"
)


def _insert(look: Lookup, text: str) -> list[Edit]:
    if common.is_denied(text) or Passage(text).has("^when|if|wenn|falls|parallel"):
        return []
    for place in places(look, text, Node):
        if place.rest == text and not Passage(text).has(_STEP):
            continue
        lane, words = _doer(look, _WRAPPING.sub("", place.rest))
        moved = look.one(
            re.sub(rf"(?i)^move | {MODAL}?(?:comes?|happens?|be done)$", "", words), Node
        )
        if moved and Passage(words).has("^move|comes?|happens?|be done"):
            return _put(look, moved.name, place, moved.lane or "", first=SkipNode(target=moved.id))
        # "Weigh and measure it" is one step, which the model words better.
        names = [_action(part) for part in re.split(r",? and (?:then )?", words)]
        if all(names) and (not names[1:] or all(" " in name for name in names)):
            return [edit for name in names for edit in _put(look, name, place, lane)]
    return []


def _action(words: str) -> str:
    if passive := _PASSIVE.fullmatch(words):
        words = f"{passive[2]} {passive[1].lower()}"
    name = new_name(re.sub(r" (?:it|them|first)$", "", words), 6)
    return capitalised(name) if words.startswith('"') else imperative(name)


def _doer(look: Lookup, words: str) -> tuple[str, str]:
    """The lane that the words name, and the rest of them."""
    aside = re.fullmatch(r"(?i)(.+?),? (?:(?:done )?by|in|for) (.+)", words)
    if aside and (lane := look.one(aside[2], Lane)):
        return lane.id, _WRAPPING.sub("", aside[1])
    parts = words.split()
    for cut in range(1, len(parts)):
        if lane := look.one(" ".join(parts[:cut]), Lane):
            cut += Passage(lane.name).names(parts[cut])
            return lane.id, re.sub(rf"^{MODAL}?(?:then |first )?", "", " ".join(parts[cut:]))
    return "", re.sub(rf"(?i)^the \w+ (?:{MODAL}(?!be |get )|(?=\w+s (?:an?|the) ))", "", words)


def _put(
    look: Lookup, name: str, place: Place[Node], lane: str, first: Edit | None = None
) -> list[Edit]:
    at_start = place.where == "start"
    where = place.where if place.anchor else "after" if at_start else "before"
    ends = [
        node for node in look.diagram.nodes if node.kind == ("initial" if at_start else "final")
    ]
    anchor = place.anchor or (ends[0] if len(ends) == 1 else None)
    if not anchor:
        return []
    fields = {"name": name, "where": where, "anchor": anchor.id, "lane": lane}
    return [*([first] if first else []), InsertAction.model_validate(fields)]


def _hand_over(look: Lookup, what: str, lane: str) -> list[Edit]:
    node, home = look.one(what, Node), look.one(lane, Lane)
    return [Change(target=node.id, field="lane", value=home.id)] if node and home else []


def _add_lane(look: Lookup, name: str) -> list[Edit]:
    return [AddLane(name=capitalised(new))] if (new := new_name(name)) else []


def _connect(look: Lookup, source: str, target: str, guard: str = "") -> list[Edit]:
    first, second = look.one(source, Node), look.one(target, Node)
    return [AddFlow(source=first.id, target=second.id, guard=guard)] if first and second else []


def _drop(look: Lookup, deed: str) -> list[Edit]:
    node = look.one(deed, Node)
    return [SkipNode(target=node.id)] if node and node.kind == "action" else []


def _drop_passive(look: Lookup, what: str, verb: str) -> list[Edit]:
    return _drop(look, f"{infinitive(verb)} {what}")


FORMS = (
    *forms(
        _hand_over,
        rf"<what> (?:is|{MODAL}be) (?:done|handled|performed) by <lane>{CONTRAST}",
        rf"<what> (?:belongs|{MODAL}(?:be|go)) (?:in|to|into) <lane>{CONTRAST}",
        r"move <what> (?:to|into) <lane>",
        rf"<lane> should (?:do |handle )?<what>{CONTRAST}",
    ),
    *common.FORMS,
    *forms(_drop, r"(?:we|they) (?:(?:do|should) )?(?:not|never) (?:need to |have to )?<deed>"),
    *forms(_drop_passive, r"<what> (?:is|are|should) not (?:be )?(?P<verb>\w+)"),
    *forms(_add_lane, rf"{ADD} an? (?:new )?(?:swim ?)?lane{CALLED} <name>"),
    *forms(
        _connect,
        *common.CONNECT,
        rf"(?:after|from) <source>,? (?:it |we )?{MODAL}?(?:go|goes|loops?) back to <target>"
        r"(?: if <guard>)?",
        rf"<source> {MODAL}?(?:leads?|go|goes|loops?) (?:back )?to <target>(?: if <guard>)?",
    ),
    *forms(_insert, "<text>"),
)
