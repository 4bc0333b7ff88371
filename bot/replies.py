"""What a reply is meant as, where rules can tell. Only rules ever see an approval."""

import re
import unicodedata
from typing import Literal

_THUMBS_UP = "👍"
_AGREEING = (
    "ok|okay|okey|k|ja|jo|jup|jep|jawohl|passt|weiter|yes|yep|yup|yeah|lgtm|approved?|"
    "looks (?:good|great|fine|right)(?: to me)?|sounds good|all good|go on|go ahead|continue|"
    "sieht gut aus|in ordnung|einverstanden|" + _THUMBS_UP
)
_COURTESY = "please|thanks|thank you|thx|bitte|danke|so|great|super|perfect|perfekt|für mich|for me"
# Thumbs-up's relatives; any other emoji may turn the meaning around.
_FRIENDLY = re.compile("[\U0001f3fb-\U0001f3ff\ufe0f✅✔👌🙂😊🎉🙏`~]")
_APPROVAL = re.compile(rf"(?:(?:{_COURTESY}) )*(?:{_AGREEING}) (?:(?:{_AGREEING}|{_COURTESY}) )*")
_MAX_APPROVAL_WORDS = 8

_SMALL_TALK = re.compile(
    r"(?:(?:thanks|thank you|thx|ty|danke|vielen dank|cheers|lol|(?:ha){2,}h?|hm+|wow|brb|afk|hi|"
    r"hello|hey|hallo|moin|bye|tschüss|good morning|guten morgen|all|everyone|team|a lot|"
    r"zusammen|schön) )*"
)
_LEAD_IN = (
    r"(?:(?:ok(?:ay)?|yes|no|ja|nein|passt|good|gut|but|aber|and|und|also|auch|now|jetzt|please|"
    r"pls|bitte|just|(?:can|could|would) you|let'?s)\b[\s,.:;!-]*)*"
)
_EDIT = re.compile(
    _LEAD_IN + r"(?:add|remove|delete|drop|rename|change|replace|make|move|put|connect|link|merge|"
    r"split|insert|swap|reverse|colou?r|hide|mark|turn|füge?|ergänze|entferne|lösche|streiche|"
    r"benenne|nenne|ändere|ersetze|mache?|verschiebe|setze|verbinde|tausche|färbe|blende)\s+"
    # "Make sure you ...", "drop me a line" and "mach ich" are said to colleagues.
    r"(?!(?:sure|sense|me|on|ich|wir|du|mal pause)\b)\S",
    re.I,
)
_QUESTION = re.compile(
    r"(?:why|warum|wieso|weshalb|explain|erkläre?|what(?: i|')s (?:the difference|the meaning|an?)|"
    r"what (?:does|do) .{1,80} (?:mean|stand for)|was (?:bedeute[nt]|heißt)|"
    r"was ist (?:der unterschied|eine?))\b"
    # "Why not ...", "why is there no ..." are requests for a change.
    r"(?!.*(?:\b(?:not|no|missing|still|nicht|keine?[nr]?|fehlt|fehlen|noch)\b|n['’]t\b))"
    r"[^.!?\n]*[.?!]*",
    re.I,
)
_QUESTION_WORD = re.compile(
    r"(?:what|why|how|when|which|where|who|is|are|does|do|can|should|explain|was|warum|wieso|wie|"
    r"wann|welche[rsn]?|wofür|wozu|ist|sind|kann|darf|erkläre?)\b",
    re.I,
)
_ASKS_TO_DRAW = re.compile(
    r"\b(?:you|du)\b.*\b(?:draw|model|sketch|create|make|zeichnen?|modellieren?|erstellen?)\b",
    re.I | re.S,
)
_MAX_QUESTION = 400


def is_approval(text: str) -> bool:
    words = _words(re.sub(r"(?i)(?<![^\W_])(?:\+1|thumbsup)(?![^\W_])", _THUMBS_UP, text))
    return len(words) <= _MAX_APPROVAL_WORDS and bool(_APPROVAL.fullmatch(_spaced(words)))


def is_small_talk(text: str) -> bool:
    words = [word for word in _words(text) if any(map(str.isalnum, word))]
    return bool(_SMALL_TALK.fullmatch(_spaced(words)))


def meaning_by_rule(text: str) -> Literal["approval", "chatter", "edit", "question"] | None:
    text = text.strip()
    if is_approval(text):
        return "approval"
    if is_small_talk(text):
        return "chatter"
    if _EDIT.match(text):
        return "edit"
    return "question" if len(text) <= _MAX_QUESTION and _QUESTION.fullmatch(text) else None


def is_general_question(text: str) -> bool:
    """Outside a session: a question to answer, rather than a system to draw."""
    text = text.strip()
    asks = text.endswith("?") and _QUESTION_WORD.match(text)
    is_short = len(text) <= _MAX_QUESTION
    return is_short and bool(asks or _QUESTION.fullmatch(text)) and not _ASKS_TO_DRAW.search(text)


def _words(text: str) -> list[str]:
    text = _FRIENDLY.sub(" ", text.casefold()).replace(_THUMBS_UP, f" {_THUMBS_UP} ")
    text = re.sub(r"\bo\.k\b", "ok", text)
    return "".join(" " if unicodedata.category(c)[0] == "P" else c for c in text).split()


def _spaced(words: list[str]) -> str:
    return "".join(f"{word} " for word in words)
