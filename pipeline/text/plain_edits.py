"""Feedback that can mean only one thing, read by rule in English and German."""

import re
from dataclasses import dataclass
from typing import get_args

from diagram.core.base import Colour, Element, Item
from diagram.core.editor import name_key
from diagram.core.edits import Edit, apply_edits
from diagram.core.linking import references
from diagram.types import SPECS, Diagram, DiagramType
from diagram.types.classes.edits import member_name
from diagram.types.classes.model import UmlClass

Fields = dict[str, object]

COLOUR_WORDS: dict[Colour, str] = {
    colour: f"{colour}|{others}"
    for colour, others in zip(
        get_args(Colour),
        ("rot", "orange", "gelb", "grün", "türkis", "blau", "lila", "gray|grau"),
        strict=True,
    )
}
_LONGEST = 300
_COURTESY = re.compile(
    r"^(?:(?:ok(?:ay)?|but|aber|please|pls|bitte|now|jetzt|just)\b[ ,]*)+"
    r"|(?:,? (?:please|pls|bitte)|, (?:thanks|danke))$|(?<=\w) bitte(?= )",
    re.I,
)
_REQUEST = re.compile(r"(?:(?:can|could|would) you|kannst du) (.+?)\??", re.I)
_COLOUR = f"(?P<colour>{'|'.join(COLOUR_WORDS.values())})"
_FORMS = [
    re.compile(form, re.I)
    for form in (
        r"rename (?P<what>.+) (?:to|as|into|->|→) (?P<name>.+)",
        r"(?:be)?nenne? (?P<what>.+) (?:in|zu) (?P<name>.+) um",
        r"(?:be)?nenne? (?P<what>.+) um (?:in|zu) (?P<name>.+)",
        r"(?P<what>.+) (?:in|zu) (?P<name>.+) umbenennen",
        r"(?P<what>.+) umbenennen (?:in|zu) (?P<name>.+)",
        r"(?:remove|delete|drop|entferne?|lösche?|streiche?) (?P<what>.+)",
        r"(?P<what>.+) (?:entfernen|löschen|streichen)",
        rf"(?:make|colou?r|paint|mache?|färbe?) (?P<what>.+?) {_COLOUR}(?: ein)?",
        rf"(?P<what>.+) {_COLOUR} (?:ein)?färben",
    )
]
_SORT = re.compile(
    r"(?:(?:the|der|die|das|den) )?"
    r"(?:(?P<member>attribute?|methode?|field|feld|literal) "
    r"|(?P<element>class|klasse|enum|interface|actor|akteur|use ?case|anwendungsfall|participant"
    r"|teilnehmer|action|aktion|step|schritt|state|zustand|task|aufgabe|entity|entität) )?",
    re.I,
)
_OWNING_WORDS = ("from", "of", "in", "aus", "von")
_OWNED = re.compile(f" (?:{'|'.join(_OWNING_WORDS)}) ", re.I)
_LINE_WORDS = ("label", "trigger", "source_role", "target_role")
_QUOTED = re.compile(r"[\"'`“„‘‚«»]([^\"`“”„«»]+)[\"'`”“’‘«»]")
_NAME = re.compile(r"[^\W\d_]\w*(?:[ -]\w+){0,3}")
# A word that describes the new name, or that begins a further thought.
_NO_NAME = re.compile(
    r"\b(?:something|anything|nothing|whatever|it|its|that|this|plural|singular|caps|capitals"
    r"|(?:lower|upper|camel|pascal|snake|kebab|title)[ _-]?case|english|german|french|spanish"
    r"|thanks?|thx|danke|asap|for|with|like|für|mit|wie"
    r"|and|or|but|not|because|since|if|when|unless|so|as|in|the|too|also|instead"
    r"|everywhere|again|now|later|then|maybe|only|etwas|was|mehrzahl|einzahl|deutsch|englisch|und"
    r"|oder|aber|nicht|weil|wenn|falls|auch|überall|wieder|später|dann|vielleicht|nur)\b",
    re.I,
)


@dataclass(frozen=True)
class Named:
    """An element, or one of its members."""

    element: Element
    member: str = ""


def plain_edit(diagram: Diagram, feedback: str) -> Diagram | None:
    """The edited diagram, or None if the words leave any doubt."""
    if len(feedback) > _LONGEST or "\n" in feedback.strip():
        return None
    text = _COURTESY.sub("", " ".join(feedback.split()).rstrip(".!"))
    if request := _REQUEST.fullmatch(text):
        text = _COURTESY.sub("", request[1])
    said = next(filter(None, (form.fullmatch(text) for form in _FORMS)), None)
    # Under a use case "Delete customer", these words may only name it.
    if said is None or called(diagram, text):
        return None
    offered = edits_of(diagram.type)
    edits: list[Edit] = []
    for named in _subjects(diagram, said["what"], several="name" not in said.re.groupindex):
        fields = _edit_of(diagram, named, said.groupdict(), "skip_node" in offered)
        if fields is None or fields["op"] not in offered:
            return None
        edits.append(offered[fields["op"]].model_validate(fields))
    edited = apply_edits(diagram, edits)
    return edited.diagram if edits and not edited.refusals else None


def edits_of(type_: DiagramType) -> dict[str, type[Edit]]:
    return {edit.model_fields["op"].default: edit for edit in SPECS[type_].edits}


def everything_named(diagram: Diagram) -> list[Named]:
    return [
        Named(element, member)
        for element in diagram.elements()
        for member in ("", *members_of(element))
    ]


def members_of(item: Item) -> list[str]:
    homes = (getattr(item, home, ()) for home in ("attributes", "methods", "literals"))
    return [member_name(member) for home in homes for member in home]


def called(diagram: Diagram, words: str) -> list[Named]:
    """All that the words name exactly: "Loan", "the class Loan", "Loan.dueDate", "x of Loan"."""
    sort = _SORT.match(words)
    assert sort is not None
    candidates = everything_named(diagram)
    if found := _spelt(candidates, words):
        return found
    if sort["member"] or sort["element"]:
        candidates = [named for named in candidates if bool(named.member) == bool(sort["member"])]
    return _spelt(candidates, words[sort.end() :])


def _spelt(candidates: list[Named], words: str) -> list[Named]:
    words = _unquoted(words).replace("()", "")
    key = name_key(words)
    alike = [named for named in candidates if key and key in map(name_key, _spellings(named))]
    # A capital is typed on purpose: "Title" is the class, and "title" may be either.
    exact = [named for named in alike if words in _spellings(named) and not words.islower()]
    return exact or alike


def _spellings(named: Named) -> list[str]:
    owner, member = named.element.name, named.member
    if not member:
        return [owner]
    joined = (f"{member} {word} {owner}" for word in _OWNING_WORDS)
    return [member, f"{owner}.{member}", *joined]


def _subjects(diagram: Diagram, words: str, *, several: bool) -> list[Named]:
    """Empty unless each entry of the list names exactly one thing."""
    whole = called(diagram, words)
    entries = re.split(r",? (?:and|und) |, ?", words) if several and not whole else []
    found = [called(diagram, entry) for entry in entries] or [whole]
    if any(len(named) != 1 for named in found) or _may_mean_a_line(diagram, entries or [words]):
        return []
    subjects = [one for (one,) in found]
    # In "author and isbn from Book", the owner holds for the whole list.
    last = subjects[-1]
    if entries and last.member and _OWNED.search(entries[-1]):
        return subjects if all(s.member and s.element == last.element for s in subjects) else []
    return subjects


def _may_mean_a_line(diagram: Diagram, entries: list[str]) -> bool:
    """As "author" does beside a class Author, if a line has that label or role."""
    worded = {vars(item).get(field) for item in diagram.items() for field in _LINE_WORDS}
    return any(_unquoted(entry) in worded for entry in entries)


def _edit_of(diagram: Diagram, named: Named, said: dict[str, str], can_skip: bool) -> Fields | None:
    element = named.element
    member: Fields = {"owner": element.id, "member": named.member}
    if word := said.get("colour"):
        colour = next(c for c, words in COLOUR_WORDS.items() if re.fullmatch(words, word, re.I))
        return None if named.member else {"op": "colour", "targets": [element.id], "colour": colour}
    if "name" in said:
        if not (name := _new_name(named, said["name"])):
            return None
        if named.member:
            return {"op": "change_member", **member, "field": "name", "value": name}
        return {"op": "rename", "target": element.id, "name": name}
    if named.member:
        return {"op": "remove_member", **member}
    if any(element.id in references(other) for other in diagram.elements()):
        # It holds others, which may be meant to go with it or to stay.
        return None
    closes_gap = can_skip and hasattr(element, "lane")
    return {"op": "skip_node" if closes_gap else "remove", "target": element.id}


def _new_name(named: Named, words: str) -> str:
    if (name := _unquoted(words)) != words:
        return name
    is_identifier = bool(named.member) or isinstance(named.element, UmlClass)
    is_doubtful_phrase = " " in name and (is_identifier or not name[0].isupper())
    if is_doubtful_phrase or not _NAME.fullmatch(name) or _NO_NAME.search(name):
        return ""
    # People type in lower case what the diagram writes with a capital.
    old = named.member or named.element.name
    is_careless = old[0].isupper() and name.islower() and name != old.lower()
    return name.capitalize() if is_careless else name


def _unquoted(words: str) -> str:
    quoted = _QUOTED.fullmatch(words)
    return quoted[1].strip() if quoted else words
