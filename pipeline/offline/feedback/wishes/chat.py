"""A chat message as bare requests: without courtesy, and apart from the reasons given for them."""

import re
from dataclasses import dataclass

_COMMAND = (
    r"add|insert|remove|delete|drop|rename|call|make|colou?r|paint|highlight|give|put|move|change"
    r"|connect|link|get rid|take|hide|füge?|entferne?|lösche?|nenne?|mache?|färbe?"
)
# It counts as a letter, so that no pattern finds a word inside a quotation.
_GLUE = "\u02cd"
_QUOTED = re.compile(r"(?<!\w)[\"'`“„‘«]([^\"`“”„«»]{1,80}?)[\"'`”“’»](?!\w)")
_SPELT_OUT = (
    ("’", "'"),
    (r"\b(?:can'?t|cannot)\b", "can not"),
    (r"\bwon't\b", "will not"),
    (r"\b(do|does|is|are|should|must|need|would|has|have)n'?t\b", r"\1 not"),
    (r"\b(it|that|there|what)'s\b", r"\1 is"),
    ("'re\\b", " are"),
    ("'d\\b", " would"),
    ("'ll\\b", " will"),
    (r"\bno longer\b", "not"),
    (r"\bI (?:do not think|doubt)(?: that)? (we|\w+s) (?=(?:\w+ )?need)", r"\1 do not "),
    (r"\bI do not think(?: that)? ([^,.]+? (?:should|is|are|can)) ", r"\1 not "),
    (r"\bdo we (?:really |even )need\b", "we do not need"),
)
_PADDING = re.compile(
    r"(?i)\b(?:please|pls|thanks|thank you(?=[,.!]|$)|bitte|danke|of course|obviously|honestly)\b"
    r"|,? (?:too|as well|any ?more|at all|after all|for now|though|altogether|entirely|completely"
    r"|if possible|I think|I guess|(?:from|in|to|on) (?:the|this) (?:diagram|picture|model))"
    r"(?=$|[,.!?;:]| (?:and|if|when|after|before|once) | -)"
    r"|\b(?:also|really|actually|just|still|simply|probably|maybe|perhaps|definitely|additionally"
    r"|in our \w+|themselves|now|even|ever|auch|noch|eigentlich|einfach|doch|mal|außerdem"
    r"|zusätzlich"
    r"|(?<=nicht )mehr)\b,?"
)
_OPENER = re.compile(
    r"(?i)^(?:\W*(?:ok(?:ay)?|oh|hm+|hey|hi|sorry|yes|well|and|but|so|aber|und|btw|by the way"
    r"|(?:looks? )?(?:good|great|fine|nice)(?=,)|no(?=,)|one (?:more |last |small )?thing|make it"
    r" so(?: that)?|lass uns|(?:I|we) (?:think|guess|feel"
    r"|believe|suggest|noticed)(?: that)?|(?:can|could|would|will) you(?: mind)?|(?:can"
    r"|could|shall)"
    r" we|let'?s|(?:I|we) would (?:rather|(?:like|prefer) (?:you )?to)|(?:it would be|would it be)"
    r" \w+ (?:if (?:you|we)(?: could)?|if|to)|is it possible to|(?:how|what) about|make"
    r" sure(?: that)?"
    r"|you (?:can|could|should|may)|we (?:should|need to) show that|show that|note that|feel free"
    r" to|ich (?:finde|denke|glaube)|(?:kannst|könntest) du"
    rf"|we (?:can|could|should|need to|have to)(?= (?:{_COMMAND})\b))\b[ ,:]*)+"
)
_INVERTED = re.compile(
    r"(?i)^(?:can|could|should)(?: not)? (?:((?:\S+ ){0,3}\S+) (?=be |have )|((?:the |an? )?\w+) )"
)
_GERUND = re.compile(r"(?i)^(?:(add|call|insert)|(renam|remov|delet|mak|giv)|(drop)p)ing\b")
_SENTENCE_END = re.compile(r"(?<!\.)[.!?;]+(?:\s+|$)|\n| [-–—]+ |—")
_BECAUSE = re.compile(
    r"(?i),? \b(?:because|since|so that|weil|denn|damit)\b|, (?:as|da)\b(?! (?:an?|soon) )"
    r"| so (?=(?:it|we|they|people) )| to make (?=it |them )"
)
_THEREFORE = re.compile(
    rf"(?i), (?:so|therefore|deshalb|daher) (?!that|it stands)| so (?=(?:{_COMMAND}) )"
)
_LEADING_REASON = re.compile(r"(?i)^(?:since|because|as|da|weil) (?!soon)([^,]+),")
_NEXT_REQUEST = re.compile(
    rf"(?i)(?:,? (?:and|but|und)|,) (?=(?:{_COMMAND}) )"
    r"|,? (?:and|but) (?=(?:we|it|they|an?|the|each|every) (?:\w+ )?(?:should|needs?|can|do not) )"
    r"|, (?:and|but) (?=(?:\w+ ){1,3}(?:should|needs?|can|has|is) )"
)
DEPENDENT = re.compile(
    r"(?i)(?:if|when|once|after|before|between|while|from|right|at the|wenn|nach|vor)\b"
)


@dataclass(frozen=True)
class Request:
    text: str
    is_reason: bool = False


def requests_in(feedback: str) -> list[Request]:
    text = _QUOTED.sub(lambda quote: f'"{_glued(quote[1])}"', feedback)
    for short, long in _SPELT_OUT:
        text = re.sub(short, long, text, flags=re.IGNORECASE)
    found: list[Request] = []
    for sentence in _SENTENCE_END.split(text):
        sentence = bare(_PADDING.sub("", " ".join(sentence.split())))
        *before, rest = _THEREFORE.split(_LEADING_REASON.sub(r"\1, so", sentence))
        wish, *after = _BECAUSE.split(rest)
        wishes = [wish] if DEPENDENT.match(wish) else _NEXT_REQUEST.split(wish)
        for parts in (before, wishes, after):
            found += [Request(bare(part), parts is not wishes) for part in parts if bare(part)]
    return found


def is_command(text: str) -> bool:
    return bool(re.match(rf"(?i)(?:{_COMMAND})\b", text))


def bare(text: str) -> str:
    text = _OPENER.sub("", " ".join(text.split())).strip(" ,:-•")
    text = _INVERTED.sub(lambda asked: f"{asked[1] or asked[2]} should ", text)
    return _GERUND.sub(lambda verb: verb[1] or verb[3] or f"{verb[2]}e", text)


def _glued(quotation: str) -> str:
    return _GLUE + quotation.replace(" ", _GLUE) + _GLUE


def as_typed(text: str) -> str:
    """With its quotations readable again."""
    return text.replace(f'"{_GLUE}', '"').replace(f'{_GLUE}"', '"').replace(_GLUE, " ")
