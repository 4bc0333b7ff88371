"""Wishes about a sequence diagram: messages at their place, their kind, and participants."""

import re

from diagram.edits import Edit
from diagram.sequence.edits import (
    AddParticipant,
    AddSteps,
    Begin,
    Change,
    End,
    MoveStep,
    NewMessage,
    NewStep,
)
from diagram.sequence.model import Message, Participant, ParticipantKind
from pipeline.offline.feedback.wishes import common
from pipeline.offline.feedback.wishes.forms import ADD, ARTICLE, CALLED, MODAL, forms, new_name
from pipeline.offline.feedback.wishes.lookup import Lookup
from pipeline.offline.feedback.wishes.places import places
from pipeline.offline.spelling import infinitive
from pipeline.text.matching import Passage, capitalised

_REPLIES = r"returns?|repl(?:y|ies)|responds?|response|answers?|antwortet"
_MESSAGE = r"(?:message|call|reply|response|request|nachricht)"
_FROM_TO = re.compile(
    rf"(?i)(?:{ADD} )?(?P<label>.+?) (?:from|von) (?P<source>.+?) (?:back )?(?:to|an|zu[mr]?) "
    r"(?P<target>.+?)(?:(?:,? (?:called|named|saying|labell?ed|with|for)|:) (?P<text>.+)| hinzu)?"
)
_NEW_RECEIVER = re.compile(
    r"(?i)\b(?:to|in|with) (?:an?|the) (?:new )?(\w+ ?(?:service|system|server|provider)|database)$"
    r"|\b(?:notif\w+|informs?|tells?|alerts?|sends? .+ to) (?:an?|the) (\w+(?: \w+)?)$"
)


def participant(name: str, *, person: bool) -> Edit:
    kind: ParticipantKind = "actor" if person else "participant"
    is_store = Passage(name).has("database|db|datenbank")
    return AddParticipant(name=name, kind="database" if is_store else kind)


def _add(look: Lookup, name: str, sort: str = "") -> list[Edit]:
    new = capitalised(new_name(name))
    return [participant(new, person=sort.lower() in ("actor", "akteur"))] if new else []


def _send(look: Lookup, text: str, guard: str = "") -> list[Edit]:
    if common.is_denied(text) or Passage(text).has("^when|if|wenn|falls"):
        return []
    for place in places(look, text, Message):
        words = re.sub(r"(?i)^(?:then|let|have|(?:show|add) that) ", "", place.rest)
        new = _NEW_RECEIVER.search(words)
        name = new[1] or new[2] if new else ""
        added = _add(look, name) if name and not look.one(name, Participant) else []
        subject, _, deed = words.partition(" ")
        if subject.lower() in ("it", "he", "she") and (named := look.named(text, Participant)):
            words = f"{named[0].name} {deed}"
        after = look.after(added)
        if message := _told(after, words) or _described(after, words):
            anchor = place.anchor.id if place.anchor else ""
            frame = Begin(step="begin", operator="opt", guard=guard)
            steps: list[NewStep] = [frame, message, End(step="end")] if guard else [message]
            return [*added, AddSteps(where=place.where, anchor=anchor, steps=steps)]
    return []


def _described(look: Lookup, words: str) -> NewMessage | None:
    """As in "Add a message "ping" from the app to the server"."""
    if not (said := _FROM_TO.fullmatch(words)):
        return None
    source, target = (look.one(said[end], Participant) for end in ("source", "target"))
    named = re.sub(rf"(?i) ?\b{_MESSAGE}\b{CALLED}(?![^\"]*\"$)| {_MESSAGE}$", "", said["label"])
    label = new_name(said["text"] or named.strip(), 5)
    if not source or not target or not label:
        return None
    return _message(look, source, target, label, said["label"])


def _told(look: Lookup, words: str) -> NewMessage | None:
    """As in "The app sends a ping to the server"."""
    parts = words.split()
    cuts = range(min(len(parts) - 1, 4), 0, -1)
    subjects = ((cut, look.one(" ".join(parts[:cut]), Participant)) for cut in cuts)
    for cut, source in subjects:
        if source and (Passage(source.name).names(parts[cut - 1]) or cut == 1):
            deed = re.sub(rf"(?i)^{MODAL}?(?:then |first )?", "", " ".join(parts[cut:]))
            target, label = _receiver(look, deed, source)
            is_deed = label and not re.match(
                r"(?i)(?:is|are|be|has|have|needs?|looks?|seems?|belongs?|comes?|stands?)\b", deed
            )
            return _message(look, source, target, label, deed) if is_deed else None
    return None


def _receiver(look: Lookup, deed: str, source: Participant) -> tuple[Participant, str]:
    """With the words that are left for the label. A deed that names nobody is the sender's own."""
    quoted = re.search(r'"([^"]+)"', deed)
    deed = deed.replace(quoted[0], "") if quoted else deed
    named = look.named(re.sub(r"\w+'s", "", deed), Participant)
    others = [other for other in named if other is not source]
    target = others[-1] if others else source
    name = " ?".join(map(re.escape, re.findall(r"[A-ZÄÖÜ]?[^\WA-ZÄÖÜ]+|\w", target.name)))
    rest = re.sub(
        rf"(?i)(?:\b(?:back to|to|in|with|from|at|on|an) )?{ARTICLE}?\b{name}\b(?!')", "", deed
    )
    rest = re.sub(r"(?i)^(?:sends?|returns?|schickt|sendet)\b|^repl\w+ +with|\bback\b", "", rest)
    verb, _, more = " ".join(rest.split()).partition(" ")
    verb = infinitive(verb) if deed.startswith(verb) else verb
    return target, quoted[1] if quoted else new_name(f"{verb} {more}".strip(), 6)


def _message(
    look: Lookup, source: Participant, target: Participant, label: str, words: str
) -> NewMessage:
    message = NewMessage(source=source.id, target=target.id, label=label)
    calls = [m for m in look.lines(target, source, both_ways=False) if m.kind == "sync"]
    replies = [m for m in look.lines(source, target, both_ways=False) if m.kind == "reply"]
    if Passage(words).has(_REPLIES) and len(calls) > len(replies):
        message.kind = "reply"
    elif Passage(words).has(r"async\w*"):
        message.kind = "async"
    return message


def _move(look: Lookup, text: str) -> list[Edit]:
    for place in places(look, text, Message):
        what = re.sub(rf"(?i)^move | {MODAL}?(?:comes?|happens?|be sent|go)$", "", place.rest)
        if place.rest not in (text, what) and (message := look.one(what, Message)):
            anchor = place.anchor.id if place.anchor else ""
            return [MoveStep(target=message.id, where=place.where, anchor=anchor)]
    return []


def _change_kind(look: Lookup, what: str, kind: str) -> list[Edit]:
    messages = (thing.item for thing in look.things(what) if isinstance(thing.item, Message))
    return [Change(target=message.id, field="kind", value=kind.lower()) for message in messages]


def _drop(look: Lookup, source: str, deed: str) -> list[Edit]:
    if receiver := re.fullmatch(r"(?i)(?:call|contact|talk to|use) (.+)", deed):
        lines = look.things(f"message from {source} to {receiver[1]}")
        return [common.removal(look, line) for line in lines]
    sender, message = look.one(source, Participant), look.one(deed, Message, loosely=True)
    if not sender or not message or message.source != sender.id:
        return []
    return [look.edit("remove", target=message.id)]


_KIND = r"(?:an? )?(?P<kind>a?sync)(?:hronous)?(?: call| message)?"
_SORT = r"(?P<sort>participant|actor|lifeline|teilnehmer|akteur)"
FORMS = (
    *forms(_change_kind, rf"make <what> {_KIND}", rf"<what> (?:{MODAL}be|is) {_KIND}"),
    *common.FORMS,
    *forms(
        _drop, r"<source> (?:(?:should|does|must) )?(?:not|never) (?:need to )?(?:sends? )?<deed>"
    ),
    *forms(
        _add,
        rf"{ADD} {ARTICLE}?(?:new )?{_SORT}{CALLED} <name>(?: hinzu)?",
        rf"{ADD} <name> (?:as (?:an? |another )?(?:new )?)?{_SORT}",
    ),
    *forms(_move, "<text>"),
    *forms(_send, r"if (?:the )?<guard>, <text>", r"<text>,? if (?:the )?<guard>", "<text>"),
)
