"""What a reply is meant as, where rules can tell."""

import re
import unicodedata
from collections.abc import Collection
from typing import Literal

from diagram.core.editor import name_key
from diagram.core.naming import mentions_any

_THUMBS_UP = "👍"
# These approve with any punctuation. Other phrases with a question mark ask the colleagues.
_PLAIN_WORDS = ("ok", "okay", "ja", "passt", "weiter", "yes", "lgtm", _THUMBS_UP)
_AGREEING = (
    "|".join(_PLAIN_WORDS) + "|okey|k|jo|jup|jep|jawohl|yep|yup|yeah|approved?|"
    "looks (?:good|great|fine|right)(?: to me)?|sounds good|all good|go on|go ahead|continue|"
    "sieht gut aus|in ordnung|einverstanden"
)
_COURTESY = "please|thanks|thank you|thx|bitte|danke|so|great|super|perfect|perfekt|für mich|for me"
# Thumbs-up's relatives; any other emoji may turn the meaning around.
_FRIENDLY = re.compile("[\U0001f3fb-\U0001f3ff\ufe0f✅✔👌🙂😊🎉🙏`]")
_APPROVAL = re.compile(rf"(?:(?:{_COURTESY}) )*(?:{_AGREEING}) (?:(?:{_AGREEING}|{_COURTESY}) )*")
_MAX_APPROVAL_WORDS = 8
_FROWN = re.compile(r":['-]?[(/\\]")

_SMALL_TALK = re.compile(
    r"(?:(?:thanks|thank you|thx|ty|danke|vielen dank|cheers|lol|(?:ha){2,}h?|hm+|wow|brb|afk|hi|"
    r"hello|hey|hallo|moin|bye|tschüss|good morning|guten morgen|all|everyone|team|a lot|"
    r"zusammen|schön) )*"
)
_LEAD_IN = (
    r"(?:(?:ok(?:ay)?|yes|no|ja|nein|passt|good|gut|but|aber|and|und|also|auch|now|jetzt|please|"
    r"pls|bitte|just|(?:can|could|would) you)\b[\s,.:;!-]*)*"
)
# "Add me to the call" and "mach ich" are said to colleagues.
_OBJECT = r"\s+(?!(?:sure|sense|me|us|ich|wir|du|mich)\b)\S"
_EDIT = re.compile(
    _LEAD_IN + r"(?:add|remove|delete|rename|replace|connect|insert|reverse|colou?r|hide|füge?|"
    r"ergänze|entferne|lösche|streiche|benenne|ersetze|verbinde|färbe|blende|"
    r"make it(?= (?:wider|taller|narrower|black)))" + _OBJECT,
    re.I,
)
# People also move meetings and make coffee, so these count only with an element's name.
_EVERYDAY_VERB = re.compile(
    _LEAD_IN + r"(?:drop|change|make|move|put|link|merge|split|swap|mark|turn|nenne|ändere|mache?|"
    r"verschiebe|setze|tausche)" + _OBJECT,
    re.I,
)
_QUESTION = re.compile(
    r"(?:why|warum|wieso|weshalb|explain|erkläre?|tell me (?:what|why|how)|"
    r"what(?: i|')s (?:the difference|the meaning|an?)|"
    r"what (?:does|do) .{1,80} (?:mean|stand for)|was (?:bedeute[nt]|heißt)|"
    r"was ist (?:der unterschied|eine?))\b"
    # "Why not ...", "why is there no ..." are requests for a change.
    r"(?!.*(?:\b(?:not|no|missing|still|nicht|keine?[nr]?|fehlt|fehlen|noch)\b|n['’]t\b))"
    r"(?:[^.!?\n]|(?<=\w)\.(?=\w))*[.?!]*",
    re.I,
)
_QUESTION_WORD = re.compile(
    r"(?:what|why|how|when|which|where|who|is|are|does|do|can|should|explain|was|warum|wieso|wie|"
    r"wann|welche[rsn]?|wofür|wozu|ist|sind|kann|darf|erkläre?)\b",
    re.I,
)
_ASKS_TO_DRAW = re.compile(
    r"\b(?:you|du)\b.*\b(?:draw|model|sketch|create|make|zeichnen?|modellieren?|erstellen?)\b"
    r"|diagramm? (?:of|for|von|für|zu[mr]?) ",
    re.I | re.S,
)
_MAX_QUESTION = 400


def is_approval(text: str) -> bool:
    words = _words(re.sub(r"(?i)(?<![^\W_])(?:\+1|thumbsup)(?![^\W_])", _THUMBS_UP, text))
    if _FROWN.search(text) or ("?" in text and " ".join(words) not in _PLAIN_WORDS):
        return False
    return len(words) <= _MAX_APPROVAL_WORDS and bool(_APPROVAL.fullmatch(_spaced(words)))


def is_small_talk(text: str) -> bool:
    words = [word for word in _words(text) if any(map(str.isalnum, word))]
    return bool(_SMALL_TALK.fullmatch(_spaced(words)))


def meaning_by_rule(
    text: str, names: Collection[str] = ()
) -> Literal["approval", "chatter", "edit", "question"] | None:
    """`names` are those of the diagram's elements."""
    text = text.strip()
    if is_approval(text):
        return "approval"
    if is_small_talk(text):
        return "chatter"
    if _EDIT.match(text) or (_EVERYDAY_VERB.match(text) and mentions_any(text, names)):
        return "edit"
    is_short = len(text) <= _MAX_QUESTION
    return (
        "question" if is_short and (_QUESTION.fullmatch(text) or _asks_why(text, names)) else None
    )


def is_general_question(text: str) -> bool:
    """Outside a session: a question to answer, rather than a system to draw."""
    text = text.strip()
    if len(text) > _MAX_QUESTION or _ASKS_TO_DRAW.search(text):
        return False
    is_one_question = re.fullmatch(r"[^.!?]+\?+", text)
    asks = text.endswith("?") and _QUESTION_WORD.match(text)
    return bool(is_one_question or asks or _QUESTION.fullmatch(text))


def _asks_why(text: str, names: Collection[str]) -> bool:
    """Under a state "Not paid", "why not paid" asks for no change."""
    why, _, name = text.rstrip("?.! ").partition(" ")
    is_named = name_key(name) in (name_key(known.rstrip("?")) for known in names)
    return bool(name) and is_named and why.lower() in ("why", "warum", "wieso", "weshalb")


def _words(text: str) -> list[str]:
    text = _FRIENDLY.sub(" ", text.casefold()).replace(_THUMBS_UP, f" {_THUMBS_UP} ")
    text = re.sub(r"\bo\.k\b", "ok", text)
    return "".join(" " if unicodedata.category(c)[0] == "P" else c for c in text).split()


def _spaced(words: list[str]) -> str:
    return "".join(f"{word} " for word in words)
