"""A form is one way to word a wish, with the function that makes edits of its parts."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from diagram.edits import Edit, apply_edits
from diagram.types import Diagram
from pipeline.offline.feedback.wishes.chat import (
    DEPENDENT,
    Request,
    as_typed,
    bare,
    is_command,
    requests_in,
)
from pipeline.offline.feedback.wishes.lookup import Lookup
from pipeline.text.matching import Passage

MODAL = r"(?:(?:should|must|can|could|may|might|will|shall|(?:needs?|has|have|ought) to) )"
ADD = (
    r"(?:add|get|have|the diagram (?:should (?:show|have|include)|needs|lacks|is missing)|(?:we"
    r" should )?distinguish(?: between)?|insert|include|introduce|create"
    r"|draw|put in|we (?:will )?(?:need|want|have|are missing)(?! to )"
    r"|we should have|(?:I|we) would like|I (?:want|miss)|(?:you|we) (?:forgot|missed)(?: to(?:"
    r" add)?| about)?|there (?:is|are|should be"
    r"|must be|needs to be)|füge?|ergänze?|wir brauchen|es fehlt|es gibt)"
)
ARTICLE = r"(?:(?:an?|the|its|their|his|her|each|every|some|another|eine?[nm]?|de[rnm]|die|das) )"
CALLED = r"(?:,? (?:called|named|labell?ed|for|namens)|:|,)?"
CONTRAST = r"(?:,? (?:not|instead|rather than|nicht)\b.*)?"
NEGATION = r"not|no(?!-)|never|nobody|nicht|kein\w*"
# Words that judge the diagram, and are no part of what it is about.
REMARK = (
    r"too m(?:any|uch)|wrong|typos?|confusing|unclear|odd|nicer|bigger|smaller|legend"
    r"|(?:is|looks?) (?:fine|good)|talk about|the diagram"
)
_NO_NAME = (
    rf"{REMARK}|and|^(?:an?|the)$|"
    rf"{NEGATION}|something|anything|more|better|less|it|them|that|this|which|who|what|how|we|I"
    r"|they|those|these|he|she|someone|you|should|must|can|is|are|be|if|when|because|but|instead"
    r"|there|here|everything|etwas"
)
_ASIDE = re.compile(
    r"(?i) \([^)]*\)|[,:] (?:it|that|they|we|nobody|this|there|which is|e\.g|like|otherwise"
    r"|das|wir)\b"
    r"(?!.*\b(?:should|must|needs?|kind of|call|remove|drop)\b).*"
)
_STATEMENT = re.compile(r"(?i)(?:\w+ ){1,3}(?:is|are|do|does|never|has|have|can|will)\b")
_LONGEST = 300

# It gets the named groups of its pattern. No edits means that the words do not fit after all.
Reader = Callable[..., list[Edit]]


@dataclass(frozen=True)
class Form:
    pattern: re.Pattern[str]
    reader: Reader

    def read(self, look: Lookup, text: str) -> list[Edit]:
        if not (said := self.pattern.fullmatch(text)):
            return []
        parts = {name: as_typed(words) for name, words in said.groupdict().items() if words}
        return self.reader(look, **parts)


def forms(reader: Reader, *patterns: str) -> tuple[Form, ...]:
    """In a pattern, `<what>` stands for any words, which the reader gets under that name."""
    spelt = (re.sub(r"(?<!\?P)<(\w+)>", r"(?P<\1>.+?)", pattern) for pattern in patterns)
    return tuple(Form(re.compile(pattern, re.IGNORECASE), reader) for pattern in spelt)


def new_name(words: str, longest: int = 3) -> str:
    """Empty if the words are a description or a further thought rather than a name."""
    words = re.sub(rf"(?i)^{ARTICLE}?(?:(?:new|separate|extra|own|neue[nrs]?) )?", "", words)
    if quoted := re.fullmatch(r'"([^"]+)"', words):
        return quoted[1]
    words = re.sub(rf"(?i)\b{ARTICLE}", "", words)
    is_name = re.fullmatch(rf"[^\W\d][\w()'-]*(?: [\w()'-]+){{0,{longest - 1}}}", words)
    return words if is_name and not Passage(words).has(_NO_NAME) else ""


@dataclass
class Understood:
    edits: list[Edit] = field(default_factory=list)
    # The requests that no form fits.
    rest: list[str] = field(default_factory=list)


def understood(diagram: Diagram, feedback: str, known: Sequence[Form]) -> Understood:
    requests = requests_in(feedback)
    found = _Reading(diagram, known).of(requests)
    if found.edits or any(map(is_command, found.rest)):
        return found
    # In "a bike has two locks, so that is wrong", the reason is all there is to go by.
    reasons = [Request(request.text) for request in requests if request.is_reason]
    return Understood(_Reading(diagram, known).of(reasons).edits, found.rest)


class _Reading:
    """Each request is read beside the diagram as the ones before it have left it."""

    def __init__(self, diagram: Diagram, known: Sequence[Form]) -> None:
        self._look, self._forms, self._found = Lookup(diagram), known, Understood()

    def of(self, requests: list[Request]) -> Understood:
        for request in requests:
            # Patterns with several open parts take too long on more.
            if len(request.text) > _LONGEST:
                self._found.rest += [] if request.is_reason else [as_typed(request.text)]
                self._look.hear("")
            elif request.is_reason:
                self._look.hear(as_typed(request.text))
            elif not self._read(request.text):
                self._found.rest += self._unread_parts(request.text)
        return self._found

    def _unread_parts(self, text: str) -> list[str]:
        """Tries the text without its asides, and then clause by clause."""
        core = _ASIDE.sub("", text)
        if core != text and self._read(core):
            return []
        order, _, reason = core.partition(", ")
        if is_command(order) and _STATEMENT.match(reason) and self._read(order):
            return []
        parts = [part for clause in re.split(r"[,:] ", core) if (part := bare(clause))]
        # What follows a command may be the rest of its list.
        if not parts[1:] or DEPENDENT.match(text) or is_command(text):
            parts = []
        unread = []
        for part in parts:
            if not self._read(part):
                unread.append(as_typed(part))
                self._look.hear(as_typed(part))
        if len(unread) < len(parts):
            return unread
        self._look.hear(as_typed(text))
        return [as_typed(text)]

    def _read(self, text: str) -> bool:
        look = self._look
        for form in self._forms:
            edits = form.read(look, text)
            if edits and not (edited := apply_edits(look.diagram, edits)).refusals:
                self._found.edits += edits
                look.hear(as_typed(text))
                self._look = Lookup(edited.diagram, getattr(edits[0], "name", "") or look.topic)
                return True
        return False
