"""Wishes that are worded alike in every diagram type: remove, rename, colour, place, annotate."""

import re
from functools import partial

from diagram.activity.edits import SkipNode
from diagram.activity.model import Node
from diagram.base import Element, Link
from diagram.classes.edits import ChangeMember, RemoveMember
from diagram.edits import AddNote, Edit, Paint, Reverse, SetTitle
from diagram.sequence.model import Message
from pipeline.agents.plain_edits import COLOUR_WORDS
from pipeline.offline.feedback.wishes.forms import ADD, MODAL, NEGATION, forms, new_name
from pipeline.offline.feedback.wishes.lookup import LINE, Lookup, Thing
from pipeline.offline.spelling import class_name, member_name
from pipeline.text.matching import Passage, capitalised

_NEED = r"(?:need|want|use|have|offer|do|track|store|keep|support|send|care about|model|require)"
_USELESS = (
    r"(?:not (?:allowed|possible|needed|necessary|required|relevant|used|important|useful)"
    r"|unimportant|unnecessary"
    r"|redundant|obsolete|overkill"
    r"|superfluous|irrelevant|pointless|out of scope|gone|überflüssig|unnötig|nicht nötig)"
)
_COLOUR = rf"(?:light |dark )?(?P<colour>{'|'.join(COLOUR_WORDS.values())})"
_INSTEAD = r"(?: instead| everywhere)?"


def removal(look: Lookup, thing: Thing) -> Edit:
    if thing.member:
        return RemoveMember(owner=thing.item.id, member=thing.member)
    if isinstance(thing.item, Node) and thing.item.kind == "action":
        return SkipNode(target=thing.item.id)
    return look.edit("remove", target=thing.item.id)


def _remove(look: Lookup, what: str, owner: str = "") -> list[Edit]:
    things = look.things(f"{what} of {owner}" if owner else what)
    return [removal(look, thing) for thing in things]


def disconnect(look: Lookup, source: str, target: str) -> list[Edit]:
    return _remove(look, f"line between {source} and {target}")


def _rename(look: Lookup, what: str, name: str) -> list[Edit]:
    things = look.things(what) or look.things(re.sub(r"(?i)^the name (?:of )?|'s name$", "", what))
    if len(things) != 1:
        return []
    item, member = things[0].item, things[0].member
    is_identifier = look.diagram.type == "class" and isinstance(item, Element)
    if not (new := new_name(name, 3 if is_identifier else 6)):
        return []
    if member:
        value = new if member.isupper() or " " not in new else member_name(new)
        return [ChangeMember(owner=item.id, member=member, field="name", value=value)]
    if isinstance(item, Element):
        is_as_typed = (
            not is_identifier or name.startswith('"') or re.fullmatch(r"[A-Z]\w*[^s]", new)
        )
        new = capitalised(new) if is_as_typed else class_name(new)
    return [look.edit("rename", target=item.id, name=new)]


def _call(look: Lookup, both: str) -> list[Edit]:
    """In "call the cargo bike Freight bike", no word stands between the old name and the new."""
    words = both.split()
    cuts = [cut for cut in range(len(words) - 1, 0, -1) if words[cut - 1].lower() != "the"]
    cuts.sort(key=lambda cut: (words[cut][0] != '"', not words[cut][0].isupper()))
    tries = (_rename(look, " ".join(words[:cut]), " ".join(words[cut:])) for cut in cuts)
    return next(filter(None, tries), [])


def _become(look: Lookup, what: str, name: str) -> list[Edit]:
    is_marked_as_name = name[0] == '"' or not name.split()[0].islower()
    return _rename(look, what, name) if is_marked_as_name and not look.one(name, Element) else []


def _colour(look: Lookup, what: str, colour: str) -> list[Edit]:
    things = look.things(what)
    # In a traffic light, Red is a state.
    if not things or look.one(colour, Element) or any(thing.member for thing in things):
        return []
    meant = next(name for name, words in COLOUR_WORDS.items() if Passage(colour).has(words))
    return [Paint(targets=[thing.item.id for thing in things], colour=meant)]


def _place(look: Lookup, what: str, side: str, of: str) -> list[Edit]:
    moved, anchor = look.one(what, Element), look.one(of, Element)
    if not moved or not anchor:
        return []
    return [look.edit("place", target=moved.id, side=side.lower(), of=anchor.id)]


def _reverse(look: Lookup, what: str) -> list[Edit]:
    lines = (thing.item for thing in look.things(what))
    return [Reverse(target=line.id) for line in lines if isinstance(line, Link | Message)]


def _title(look: Lookup, name: str) -> list[Edit]:
    return [SetTitle(title=capitalised(title))] if (title := new_name(name, 8)) else []


def _note(look: Lookup, what: str, text: str) -> list[Edit]:
    element = look.one(what, Element)
    if not element or look.diagram.type == "sequence":
        return []
    return [AddNote(text=text.strip('"'), targets=[element.id])]


CONNECT = (
    r"(?:connect|link|associate|verbinde) <source> (?:to|and|with|mit|und) <target>",
    rf"{ADD} (?:an? |the )?{LINE} (?:between|from) <source> (?:and|to) <target>",
    rf"(?:an? |the )?{LINE} (?:between|from) <source> (?:and|to) <target> is missing",
    rf"<source> (?:{MODAL}be |is |are )?(?:connected|linked|related|associated) (?:to|with)"
    rf" <target>",
    rf"<source> and <target> {MODAL}be (?:connected|linked|related|associated)",
)
FORMS = (
    *forms(
        _colour,
        r"(?:(?:make|colou?r|paint|highlight|mark|show|turn|change|fill|have|see|give|mache?|färbe?"
        rf"|markiere?|I would like|I want) )?<what> (?:{MODAL}|to |soll\w* )?(?:be |is |are |was"
        rf" |were )?"
        r"(?:(?:stands? out|colou?red|highlighted|marked|shown|painted|drawn) )?(?:in |to |an? )?"
        rf"{_COLOUR}(?: (?:background|colou?r|fill|ein|sein|werden|machen|\w*färben|markieren))?",
        rf"use {_COLOUR} for <what>",
        rf"(?:make|let) <what> stand out\W+(?:\w+ )?{_COLOUR}",
    ),
    *forms(
        _title,
        r"(?:change|set) the (?:diagram's )?title(?: of the diagram)? to <name>",
        r"the (?:diagram's )?title(?: of the diagram)? should (?:be|read|say) <name>",
        r"(?:call|name|title|rename) the diagram(?: to)? <name>",
    ),
    *forms(
        _note,
        rf"{ADD} a note (?:to|on|for|at) <what>(?::| saying(?: that)?| that says| that) <text>",
    ),
    *forms(
        _place,
        rf"(?:(?:put|move|place) )?<what> (?:{MODAL}(?:be|go|sit|stand) )?(?:(?:to|on) the"
        rf" )?(?P<side>left|right|above|below)(?: of)? <of>",
    ),
    *forms(
        _reverse,
        r"(?:reverse|flip) <what>",
        r"<what> (?:is|points|goes|should point|should go) (?:in )?the (?:wrong|other) .+",
    ),
    *forms(
        _remove,
        r"(?:remove|delete|drop|get rid of|lose|kill|scrap|ditch|skip|omit|forget(?: about)?"
        r"|(?:take|leave|cut) (?:out|away)|cut|(?:we can )?(?:do|live) without|we can skip"
        r"|(?:there is )?no need (?:for|to(?: have| store| show| model)?)|entferne?|lösche?"
        r"|streiche?|away with|weg mit) <what>",
        r"(?:we (?:can|should) )?(?:take|leave|cut|nimm|lass) <what> (?:out|away|off|raus|weg)"
        r"(?: of (?:the diagram|<owner>))?",
        rf"(?:we|I) (?:do not|will not|not|never) (?:need to |want to )?{_NEED} <what>(?: here)?",
        r"(?:nobody|no one) (?:uses |needs )?<what>",
        r"<what> (?:is|are) not (?:something we .+|part of (?:our|this) .+|our \w+)",
        r"there (?:is|are|should be) no (?:such thing as )?<what>",
        rf"<what> (?:is|are|seems?|ist|sind) {_USELESS}(?: here| (?:for|in|to) .+)?",
        rf"<what> {MODAL}(?:go(?: away)?|disappear|be (?:removed|deleted|dropped|skipped"
        rf"|left out))",
        r"<what> (?:(?:does|do|should) )?not (?:belongs?|exists?|happens?|be)(?: t?here)?",
        r"<what> (?:does|do) not belong (?:in|on|to) <owner>",
        r"<owner> (?:(?:does|do|should|will) not (?:need to have|need|have|store)|(?:has"
        r"|have|needs?)"
        r" no|not (?:has|have|needs?)|(?:braucht|hat) keine?n?) <what>",
        r"<what> (?:brauchen wir nicht|(?:kann|können|soll|muss) (?:weg|raus)|entfernen|löschen)",
        r"wir brauchen (?:keine?n? <what>)",
        r"wir brauchen <what> nicht",
    ),
    *forms(
        disconnect,
        r"(?:disconnect|unlink) <source> (?:from|and) <target>",
        r"<source> and <target> (?:should not be|are not) (?:directly )?\w+ed(?: directly)?",
        r"<source> (?:should not be|is not|are not) (?:directly )?(?:connected|linked|related)"
        r" (?:to|with) <target>",
        r"<source> (?:has|have) nothing to do with <target>",
    ),
    *forms(
        _rename,
        rf"(?:rename|relabel|reword|change) <what> (?:to(?: say| read)?|as|into) <name>{_INSTEAD}",
        r"(?:rename|relabel|reword|change) (?P<what>.+) (?:to|as|into) <name>",
        r"(?:replace|swap|ersetze) <what> (?:with|by|for|durch) <name>",
        rf"<what> (?:{MODAL}|would )?(?:better |rather )?(?:(?:be|is|are) (?:better"
        rf" )?(?:called|named"
        rf"|renamed(?: to| as)?|labell?ed)|read|say) <name>{_INSTEAD}",
        r"(?:(?:we|I) )?(?:use|say|write|prefer|call (?:it|them|that|those))(?: the \w+(?= \S+"
        r" \w+ \w))?"
        r" <name>,? (?:instead of|rather than|not|over) <what>",
        r"(?:it|that) should (?:be|say|read)(?: called)? <name>,? (?:instead of|not) <what>",
        r"instead of <what>,? (?:(?:we )?(?:use|say|write|store|call it)|it should (?:say"
        r"|be)) <name>",
        r"<name> (?:would be|is) a (?:better|clearer) (?:name|word|term|label) (?:for|than) <what>",
        r"a better (?:name|word|term|label) for <what> (?:would be|is) <name>",
        r"<what> (?:soll|sollte) (?:besser |lieber )?<name> heißen",
        r"<what> (?:besser |lieber )(?P<name>\S+) nennen",
        r"<what> heißt (?:bei uns |jetzt )?<name>",
    ),
    *forms(
        partial(_rename, what="it"),
        r"<name> (?:fits|sounds|reads|is|would be) (?:much )?(?:better|clearer|a better \w+)",
        r"(?:we (?:say|use)|go with) (?P<name>\".+\"|(?-i:[A-Z])\w+)(?: instead)?",
    ),
    *forms(
        _call,
        rf"(?:(?:we|people|everyone|they) )?(?:usually |always )?(?:calls?|name|label|nenne?)"
        rf" <both>{_INSTEAD}(?: here| in our \w+)?",
    ),
    *forms(
        _become, rf"<what> (?:{MODAL}(?:be|become)|becomes|is what we call|->|→) <name>{_INSTEAD}"
    ),
)


def is_denied(*phrases: str) -> bool:
    return Passage(re.sub(r'"[^"]*"', "", " ".join(phrases))).has(NEGATION)
