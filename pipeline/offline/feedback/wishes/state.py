"""Wishes about a state diagram: states, transitions and their triggers."""

import re

from diagram.edits import Edit
from diagram.state.edits import AddState, AddTransition, Change
from diagram.state.model import State, Transition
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
from pipeline.offline.feedback.wishes.lookup import Lookup, entries
from pipeline.offline.spelling import infinitive
from pipeline.text.matching import Passage, capitalised

_WHEN = (
    r"(?:when(?:ever)?|if|once|as soon as|(?:up)?on(?! hold| to)|via|wenn|sobald|bei"
    r"|triggered by|by"
    r"|with(?: the)? (?:trigger|event|label)|labell?ed|called(?= \")|(?=after ))"
)
_EVENT = re.compile(
    rf"(?i)^{_WHEN} ?\b(?P<first>[^,]+),|,? {_WHEN}(?: |(?=after ))(?P<last>.+?)(?=,| while |"
    rf" nach | zurück |$)"
)
_GOES = (
    r"(?:go|goes|going|moves?|returns?|switch(?:es)?|changes?|leads?|gets?|jumps?|falls?"
    r"|transitions?"
    r"|geht|wechselt)(?: es)?"
)
_TO = r"(?:(?:straight|directly|back|zurück) )*(?:to|into|nach|zu|in)"
_BECOMES = rf"(?:{_GOES} {_TO}|becomes?|be put|be|is|are|gets?|ends? up(?: in| as)?|wird)"
_AGAIN = r"(?: again| directly)?"
_IT = r"(?:(?:it|they|we|you|(?:an?|the) \w+|\w+s) )?"
_POSSIBLE = rf"(?:should be possible to |{MODAL}(?:be able to )?)?"


def _state(look: Lookup, words: str) -> State | None:
    """Also in "a docked bike", and in "it is docked"."""
    if known := look.one(words, State):
        return known
    named = look.named(words, State)
    is_short = len(words.split()) <= len(named[0].name.split()) + 4 if named else False
    return named[0] if is_short and not named[1:] else None


def _new_state(words: str) -> str:
    return capitalised(new_name(re.sub(rf"(?i) ?\b(?:state|zustand)\b{CALLED}", "", words).strip()))


def _add(look: Lookup, names: str) -> list[Edit]:
    new = [_new_state(entry) for entry in entries(names)]
    return [AddState(name=name) for name in new] if all(new) else []


def _apart(text: str) -> tuple[str, str]:
    """The event, and the text without it."""
    if not (said := _EVENT.search(text)):
        return "", text
    event = re.sub(
        r"(?i)\b(?<!after )(?:an?|the|event) |\"", "", said["first"] or said["last"]
    ).strip()
    return event, " ".join(text.replace(said[0], " ").split())


def _connect(look: Lookup, source: str, target: str, event: str = "") -> list[Edit]:
    origins = [_state(look, entry) for entry in entries(source)]
    known = look.one(target, State)
    if not (name := known.name if known else _new_state(target)) or not all(origins):
        return []
    edits: list[Edit] = [] if known else [AddState(name=name)]
    return edits + [AddTransition(source=o.id, target=name, trigger=event) for o in origins if o]


def _transition(look: Lookup, text: str) -> list[Edit]:
    event, rest = _apart(text)
    # In "when it is docked, it can be reserved", the condition is the state before.
    second, core = _apart(rest)
    tries = [(f"from {event}, {core}", second)] if second else [(rest, event)]
    # In "when a docked bike is booked, ...", it is both.
    origin, _, cause = event.rpartition(" is ")
    tries += [(f"from {origin}, {rest}", cause), (f"from {event}, {rest}", ""), (text, "")]
    for words, trigger in tries if not common.is_denied(rest) else ():
        for said in filter(None, (form.pattern.fullmatch(words) for form in _TRANSITIONS)):
            deed, target = said.groupdict().get("deed"), said["target"]
            # "Cancel" can stand for a state Cancelled, but is no name for a new one.
            if deed == target and not look.one(target, State):
                target = re.sub("e?$", "ed", target, count=1)
            is_remark = re.search(r"(?:is|are|be) (?!\w+ed$)[a-z]+$", words) and not trigger
            if is_remark and not look.one(target, State):
                continue
            cause = trigger or infinitive((deed or "").strip('"'))
            if edits := _connect(look, said["source"], target, cause):
                return edits
    return []


def _drop(look: Lookup, text: str, more: str) -> list[Edit]:
    """What the same words would add without their "not"."""
    for edit in _transition(look, f"{text} {more}")[:1]:
        if isinstance(edit, AddTransition):
            [source], target = (s for s in look.diagram.states if s.id == edit.source), edit.target
            line = look.things(f"{edit.trigger} transition from {source.name} to {target}")
            return [common.removal(look, thing) for thing in line]
    return []


def _set(look: Lookup, what: str, **values: str) -> list[Edit]:
    [(field, value)] = values.items()
    return [
        Change.model_validate({"target": thing.item.id, "field": field, "value": value.strip('"')})
        for thing in look.things(what)
        if isinstance(thing.item, Transition)
    ]


def _insert(look: Lookup, name: str, source: str, target: str) -> list[Edit]:
    """The transition that was there now leads to the new state."""
    new, lines = _new_state(name), look.things(f"transition from {source} to {target}")
    if not new or not lines or not isinstance(line := lines[0].item, Transition):
        return []
    return [
        AddState(name=new),
        Change(target=line.id, field="target", value=new),
        AddTransition(source=new, target=line.target),
    ]


def _finish(look: Lookup, what: str) -> list[Edit]:
    if not (state := _state(look, what)) or Passage(what).has("not"):
        return []
    finals = [other.id for other in look.diagram.states if other.kind == "final"]
    edits: list[Edit] = [] if finals else [AddState(name="end", kind="final")]
    return [*edits, AddTransition(source=state.id, target=[*finals, "end"][0])]


_TRANSITIONS = forms(
    _connect,
    *common.CONNECT,
    rf"{ADD} <target>,? (?:(?:that|which) (?:is|can be|you) )?(?:reach(?:ed|able)?|entered) from"
    rf" <source>",
    rf"(?:from|in) <source>, (?!it )(?P<deed>\S+) (?:leads|takes it) {_TO} <target>",
    rf"{ADD} <target>,? (?:that|which) <source> {MODAL}?{_GOES} {_TO}",
    rf"{ADD} <target> after <source>",
    rf".*?\b(?:from|von) <source> {_TO} <target>{_AGAIN}",
    rf"(?:from|while|in|after) <source>, {_IT}{_POSSIBLE}{_BECOMES} <target>{_AGAIN}",
    rf"(?:from|while(?: in)?|in|after|von|aus) <source>,? {_IT}{_POSSIBLE}{_BECOMES}"
    rf" <target>{_AGAIN}",
    rf"{_IT}{_POSSIBLE}{_BECOMES} <target>{_AGAIN},? (?:from|while(?: in)?) <source>",
    rf"<source> {MODAL}be (?P<deed>\w+), (?:which|and|then) .*\b{_TO} <target>{_AGAIN}",
    rf"<source> {_POSSIBLE}{_BECOMES} <target>{_AGAIN}",
    rf"(?P<source>.+) {MODAL}{_BECOMES} <target>{_AGAIN}",
    rf".*\b(?:possible to|able to|can) (?P<deed>(?P<target>\w+)) (?P<source>{ARTICLE}.+)",
)
FORMS = (
    *forms(
        _set,
        rf"<what> (?:{MODAL}be|is) triggered by <trigger>{CONTRAST}",
        rf"<what> {MODAL}?only (?:happens?|fires?|be \w+) (?:if|when) <guard>",
        rf"{ADD} {ARTICLE}?guard <guard> (?:to|on) <what>",
    ),
    *forms(
        _finish,
        rf"<what> (?:is|{MODAL}be) (?:an? |the )?(?:final|end)(?: state)?",
        rf"{ADD} an? (?:final|end) state after <what>",
    ),
    *common.FORMS,
    *forms(_drop, r"<text> (?:not|never) <more>"),
    *forms(_insert, rf"{ADD} <name> between <source> and <target>"),
    *forms(_transition, "<text>"),
    *forms(
        _add,
        rf"{ADD} {ARTICLE}?(?:new |neuen )?(?:states?|zustand){CALLED} <names>(?: hinzu)?",
        rf"{ADD} <names> (?:as a )?state",
    ),
)
