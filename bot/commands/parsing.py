"""Which words are a command. Anything that could as well be prose about a system is not."""

import re
from dataclasses import dataclass
from difflib import get_close_matches

from bot.config.preferences import Preferences
from diagram.core.notice import Notice, UserError
from diagram.types import DiagramType
from render.options import ALL_FORMATS

_TYPE_WORDS: dict[DiagramType, str] = {
    "class": "class|klassen?",
    "usecase": "use[ -]?cases?|anwendungsfall",
    "sequence": "sequence|sequenz",
    "activity": "activity|aktivitäts?",
    "state": "state(?:[ -]?machine)?|zustands?",
    "flowchart": "flow[ -]?chart|fluss(?=diagramm)",
    "mindmap": "mind[ -]?map",
    "gantt": "gantt(?:[ -]?chart)?",
    # "Er" opens a German sentence.
    "er": "(?-i:er|ER)|erd",
    "architecture": "architecture|architektur",
}
_TYPE = "|".join(f"(?P<{name}>{words})" for name, words in _TYPE_WORDS.items())
_DIAGRAM = r"[ -]?diagramm?"
_TYPE_FIRST = re.compile(rf"(?:{_TYPE})(?:{_DIAGRAM})?(?:[:,.]\s*|\s+|$)", re.I)
_NEXT = r"(?:(?:and|now|next|also|please|und|jetzt|nun|noch|auch|bitte)[ ,]+)*"
_ASKING = r"(?:(?:draw|make|show|as|an?|the|me|us|it|this|zeichne|mach|als|ein|das)[ ,]+)*"
_END = r"(?:,? (?:please|bitte))?[.!]?$"
_ASPECT = "(?:of|for|about|für|von|vom|zum?|zur) "
# In a thread, "class Loan needs a date" and "make it a class" are feedback. Only these forms ask
# for another diagram: the type alone, "(now a) state diagram (of ...)", and a command's own word.
_TYPE_ASKED_FOR = [
    re.compile(pattern, re.I)
    for pattern in (
        rf"{_NEXT}(?:{_TYPE}){_END}",
        rf"(?!(?:the|this|das) ){_NEXT}{_ASKING}(?:{_TYPE})(?:{_DIAGRAM}|(?<=chart)|(?<=map))"
        rf"(?:{_END}|\s+(?={_ASPECT}))",
        rf"(?:{_TYPE})(?:diagram|(?<=usecase))\s+",
    )
]
# Mermaid source opens with the same words as these commands.
_MERMAID = re.compile(
    r"flowchart (?:T[DB]|LR|RL|BT)\b|erDiagram\s|mindmap\s+\w*[(\[]"
    r"|gantt\s+(?:title|dateFormat|axisFormat|section) "
)
_POLITE = re.compile(r"^(?:please|bitte),? |,? (?:please|bitte|that|it|this|das)[.!]?$", re.I)

_EXPORTABLE = "|".join((*ALL_FORMATS, "source", "protocol", "plantuml", "mermaid"))
_SETTING = "|".join(name.replace("_", "[ _-]") for name in Preferences.model_fields)
# What may follow each command for the message to be that command.
_ARGUMENTS = {
    **dict.fromkeys(("help", "list", "new", "ok", "finish", "cancel", "retry"), ""),
    **dict.fromkeys(("undo", "history", "show", "coverage"), ""),
    "forget": r"(?:(?:yes|ja)[.!]?)?",
    # "Check the invoice first" is feedback.
    "check": r"|hinweise|tipps|(?:hints?|(?:hinweise |tipps )?gegen|against)\b.*"
    r"|.*(?:```|@start|<diagram\b|\b(?:class|sequence|state|er)Diagram\b).*",
    "diff": r"(?:v?\d{1,6}(?:(?:\s+to\s+|\s+|\s*\.\.\s*)v?\d{1,6})?)?",
    "revert": r"(?:(?:to\s+)?v?\d{1,6})?",
    "export": rf"(?:as\s+|to\s+)?(?:[\w.]*|(?:(?:{_EXPORTABLE})[, ]*)+)",
    "types": r"[\w-]*",
    # A type and options, then nothing or source. "Render the arrows thicker" is feedback.
    "render": r"[\w-]*+(?: ++(?:\w++=\S++|png|svg|pdf|jpe?g))*+|\w++=.*"
    r"|.*(?:```|->|--|[{<@]|\n.*\n).*",
    "templates": r"|[\w-]+",
    "view": r"|all|business|technical",
    "model": r"|default|local|[^\s\d:]*+[\d:]\S*",
    "settings": rf"|reset|conventions\b.*|(?:{_SETTING})(?:[\s=:]++\S+)?",
    "prompts": r"|(?:list|export|show|reset)(?:\s+\S+)?|set\b.*",
}
# After a slash, these take what follows as it is, and complain about it themselves.
_OPEN_ARGUMENTS = {
    **dict.fromkeys(("new", "requirements", "render", "revert", "diff", "why"), ".*"),
    **dict.fromkeys(("check", "templates"), ".*"),
    **dict.fromkeys(("settings", "prompts", "export", "view"), r"\S+(?:\s+\S+){0,2}"),
    **dict.fromkeys(("model", "help", "list"), r"\S+"),
}
_SYNONYMS = {
    "hilfe": "help",
    "abbrechen": "cancel",
    "wiederholen": "retry",
    "rückgängig": "undo",
    "verlauf": "history",
    "einstellungen": "settings",
    "modell": "model",
    "neu": "new",
    "vorlagen": "templates",
    "prüfen": "check",
    "abdeckung": "coverage",
}
# These act on a diagram, so they need its thread.
THREAD_COMMANDS = frozenset(
    {"ok", "finish", "cancel", "retry", "undo", "history", "forget", "show"}
    | {"diff", "revert", "export", "view", "coverage"}
)
# What these delete or overwrite, no `undo` brings back. So they count only as they are typed.
_IRREVERSIBLE = {"forget": ".*", "settings": r"reset|conventions.+", "prompts": r"(?:re)?set\b.*"}
# What follows these confirms no typo: "reorder lanes" and "type string" are feedback.
_TAKE_ANY_WORD = ("render", "templates", "types")
_LONGEST_TYPO = 20
_LONG_TYPE_NAMES = {f"{name}diagram": name for name in _TYPE_WORDS}


@dataclass(frozen=True)
class Command:
    # "draw" for a request for a diagram, "misspelt" with the nearest command as its argument.
    name: str
    argument: str = ""
    type: DiagramType | None = None
    # The word that was taken for the name of the type.
    corrected: str = ""


def parse_in_thread(text: str) -> Command | None:
    """A reply under a diagram, where most messages are not commands."""
    text = _unquoted(text)
    if _MERMAID.match(text):
        return None
    if asked := _type_asked_for(text):
        return Command("draw", text[asked.end() :], _type_of(asked))
    if text.lower().rstrip(".!") in ("stop", "stopp"):
        # People say it to each other too, so it only gets a hint.
        return Command("misspelt", "cancel")
    command = _exact(text, _ARGUMENTS) or _politely(text)
    return command or (_misspelt(text) if text.islower() else None)


def parse_addressed(text: str, *, slash: bool) -> Command | None:
    """What follows `/uml`, or a first message to the bot. None means prose."""
    text = _unquoted(text)
    if _MERMAID.match(text):
        return None
    # Without a slash, "State offices issue permits" is a sentence.
    is_command_like = slash or not text[:1].isupper()
    if named := (is_command_like and _TYPE_FIRST.match(text)) or _type_asked_for(text):
        return Command("draw", text[named.end() :], _type_of(named))
    if slash and text.lower() == "start":
        return Command("help")
    if command := _exact(text, _ARGUMENTS) or (slash and _exact(text, _OPEN_ARGUMENTS)):
        return Command("draw", command.argument) if _only_introduces(command) else command
    first, rest = _first_word(text)
    return _misspelt(text) or (_misspelt_type(first, rest) if slash else None)


def diagram_type(word: str) -> DiagramType | None:
    """The type that a word names; None for the words that ask for detection."""
    if word.lower() in ("auto", "requirements"):
        return None
    if named := _TYPE_FIRST.fullmatch(word):
        return _type_of(named)
    types = ", ".join(_TYPE_WORDS)
    raise UserError(Notice("“{word}” is none of the types: {types}.", word=word, types=types))


def names_an_aspect(argument: str) -> bool:
    """As in "sequence diagram of the checkout": a part of a system, not a new one."""
    return bool(re.match(_ASPECT, argument, re.I))


def _type_asked_for(text: str) -> re.Match[str] | None:
    return next(filter(None, (pattern.match(text) for pattern in _TYPE_ASKED_FOR)), None)


def _only_introduces(command: Command) -> bool:
    return command.name == "requirements"


def _exact(text: str, arguments: dict[str, str]) -> Command | None:
    first, rest = _first_word(text)
    name = first.lower().rstrip(".!:")
    name = _SYNONYMS.get(name, name)
    if name in arguments and re.fullmatch(arguments[name], rest, re.I | re.S):
        return Command(name, rest)
    return None


def _politely(text: str) -> Command | None:
    bare = _POLITE.sub("", text)
    return None if _exact(bare, _IRREVERSIBLE) else _exact(bare, _ARGUMENTS)


def _misspelt(text: str) -> Command | None:
    first, rest = _first_word(text)
    if not 4 <= len(first) <= _LONGEST_TYPO:
        return None
    known = [*_ARGUMENTS, *_TYPE_WORDS, *_LONG_TYPE_NAMES]
    for name in get_close_matches(first.lower(), known, cutoff=0.75):
        # A longer word that merely holds the command, such as "finished", is another word.
        inflected = re.fullmatch(rf"{name}\w?(?:s|ed|ing)", first.lower())
        may_follow = "" if name in _TAKE_ANY_WORD else _ARGUMENTS.get(name, "")
        if not inflected and re.fullmatch(may_follow, rest, re.I | re.S):
            return Command("misspelt", f"{name} {rest}".strip())
    return None


def _misspelt_type(first: str, rest: str) -> Command | None:
    # "classes", "states" and "sequences" can open a description.
    if len(first) > _LONGEST_TYPO or not first.islower() or first.endswith(("es", "ed")):
        return None
    for name in get_close_matches(first, [*_TYPE_WORDS, *_LONG_TYPE_NAMES], cutoff=0.85):
        if named := _TYPE_FIRST.match(name):
            return Command("draw", rest, _type_of(named), corrected=first)
    return None


def _type_of(match: re.Match[str]) -> DiagramType:
    return next(name for name in _TYPE_WORDS if match[name])


def _first_word(text: str) -> tuple[str, str]:
    first, rest, *_ = *text.split(maxsplit=1), "", ""
    return first, rest


def _unquoted(text: str) -> str:
    """People copy commands from our messages together with the code marks."""
    text = text.strip()
    return text[1:-1] if re.fullmatch(r"`[^`]+`", text) else text
