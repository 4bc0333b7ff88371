"""Where in a course of steps something is to happen."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Generic, Literal, TypeVar

from diagram.base import Item
from pipeline.offline.feedback.wishes.chat import bare
from pipeline.offline.feedback.wishes.lookup import Lookup

T = TypeVar("T", bound=Item)

_BESIDE = re.compile(
    r"(?i)(?:^|,? )(?:(?:right|directly|immediately|direkt) )?"
    r"(?:(?P<after>after|once|following|nach(?:dem)?)|(?P<between>between|zwischen)"
    r"|before|prior to|vor|bevor) "
)
_EDGE = re.compile(
    r"(?i),? ?\b(?:(?P<start>(?:right )?at the (?:very )?(?:start|beginning)|^first(?: of all)?"
    r"|as (?:the|a) (?:very )?first \w+|before (?:anything|everything) else|the first step"
    r" (?:should be|is)(?: to)?|zuerst|am anfang)"
    r"|(?:right )?(?:at|in) the (?:very )?end|finally|lastly|as (?:the|a) (?:very )?(?:last"
    r"|final) \w+"
    r"|the (?:last|final) step (?:should be|is)(?: to)?|am ende|zum schluss)\b[,:]?"
)
_JOINTS = (
    r"[,:] ",
    r" (?=(?:we|add|insert|there|someone|soll\w*|muss|kommt|fehlt) )",
    r" (?=(?:the|an?|it) (?:\w+ ){0,2}(?:should|must|needs?|has|is|gets|\w+s) )",
)


@dataclass(frozen=True)
class Place(Generic[T]):
    # The request without the words about the place.
    rest: str
    where: Literal["start", "end", "before", "after"] = "end"
    anchor: T | None = None


def places(look: Lookup, text: str, sort: type[T]) -> Iterator[Place[T]]:
    """The readings, the likeliest first. None if the text names a place that is not there."""
    if edge := _EDGE.search(text):
        yield Place(bare(text.replace(edge[0], " ")), "start" if edge["start"] else "end")
        return
    if not (cue := _BESIDE.search(text)):
        yield Place(text)
        return
    head, tail = text[: cue.start()], text[cue.end() :]
    for loosely in (False, True):
        for words, rest in [(tail, head)] if head and ":" not in tail else _cuts(head, tail):
            first = re.split(r" (?:and|und) ", words)[0] if cue["between"] else words
            if anchor := look.one(first, sort, loosely=loosely):
                is_after = cue["after"] or cue["between"]
                yield Place(bare(rest), "after" if is_after else "before", anchor)


def _cuts(head: str, tail: str) -> list[tuple[str, str]]:
    """Without a comma, the place ends where a new subject or a command begins."""
    found = (list(re.finditer(joint, tail)) for joint in _JOINTS)
    joints = next(filter(None, found), [])
    return [(tail[: joint.start()], f"{head} {tail[joint.end() :]}") for joint in joints]
