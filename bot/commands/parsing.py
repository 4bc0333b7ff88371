"""Which words are a command. Anything that could as well be prose about a system is not."""

import re
from dataclasses import dataclass
from difflib import get_close_matches

from bot.commands.table import COMMANDS
from diagram.types import DRAFTED, DiagramType
from pipeline.text.source import opens_with_source

_TYPE_WORDS = {name: spec.triggers.command for name, spec in DRAFTED.items()}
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
_POLITE = re.compile(r"^(?:please|bitte),? |,? (?:please|bitte|that|it|this|das)[.!]?$", re.I)

_BY_WORD = {word: row for row in COMMANDS.values() for word in (row.name, *row.aliases)}
_LONGEST_TYPO = 20
_LONG_TYPE_NAMES = {f"{name}diagram": name for name in _TYPE_WORDS}


@dataclass(frozen=True)
class Call:
    """A command as somebody wrote it."""

    # "draw" for a request for a diagram, "misspelt" with the nearest command as its argument.
    name: str
    argument: str = ""
    type: DiagramType | None = None
    # The word that was taken for the name of the type.
    corrected: str = ""

    @property
    def needs_diagram(self) -> bool:
        return self.name in COMMANDS and COMMANDS[self.name].needs != "nothing"

    @property
    def is_irreversible(self) -> bool:
        return self.name in COMMANDS and _fits(COMMANDS[self.name].irreversible, self.argument)

    @property
    def is_well_formed(self) -> bool:
        row = COMMANDS[self.name]
        return _fits(row.takes, self.argument) or _fits(row.takes_after_slash, self.argument)

    @property
    def begins_diagram(self) -> bool:
        row = COMMANDS.get(self.name)
        return _fits(row.begins_diagram, self.argument) if row else self.name == "draw"


def parse_in_thread(text: str) -> Call | None:
    """A reply under a diagram, where most messages are not commands."""
    text = _unquoted(text)
    if opens_with_source(text):
        return None
    if asked := _type_asked_for(text):
        return Call("draw", text[asked.end() :], _type_of(asked))
    if text.lower().rstrip(".!") in ("stop", "stopp"):
        # People say it to each other too, so it only gets a hint.
        return Call("misspelt", "cancel")
    command = _exact(text) or _politely(text)
    return command or (_misspelt(text) if text.islower() else None)


def parse_addressed(text: str, *, slash: bool) -> Call | None:
    """What follows `/uml`, or a first message to the bot. None means prose."""
    text = _unquoted(text)
    if opens_with_source(text):
        return None
    # Without a slash, "State offices issue permits" is a sentence.
    is_command_like = slash or not text[:1].isupper()
    if named := (is_command_like and _TYPE_FIRST.match(text)) or _type_asked_for(text):
        return Call("draw", text[named.end() :], _type_of(named))
    if slash and text.lower() == "start":
        return Call("help")
    first, rest = _first_word(text)
    if slash and _bare(first) == "requirements":
        return Call("draw", rest)
    if command := _exact(text, slash=slash):
        return command
    return _misspelt(text) or (_misspelt_type(first, rest) if slash else None)


def names_an_aspect(argument: str) -> bool:
    """As in "sequence diagram of the checkout": a part of a system, not a new one."""
    return bool(re.match(_ASPECT, argument, re.I))


def _type_asked_for(text: str) -> re.Match[str] | None:
    return next(filter(None, (pattern.match(text) for pattern in _TYPE_ASKED_FOR)), None)


def _exact(text: str, *, slash: bool = False) -> Call | None:
    first, rest = _first_word(text)
    row = _BY_WORD.get(_bare(first))
    if row and (_fits(row.takes, rest) or (slash and _fits(row.takes_after_slash, rest))):
        return Call(row.name, rest)
    return None


def _politely(text: str) -> Call | None:
    call = _exact(_POLITE.sub("", text))
    return None if call and call.is_irreversible else call


def _fits(pattern: str | None, argument: str) -> bool:
    return pattern is not None and bool(re.fullmatch(pattern, argument, re.I | re.S))


def _bare(word: str) -> str:
    return word.lower().rstrip(".!:")


def _misspelt(text: str) -> Call | None:
    first, rest = _first_word(text)
    if not 4 <= len(first) <= _LONGEST_TYPO:
        return None
    typed = {name: row for name, row in COMMANDS.items() if row.takes is not None}
    known = [*typed, *_TYPE_WORDS, *_LONG_TYPE_NAMES]
    for name in get_close_matches(first.lower(), known, cutoff=0.75):
        # A longer word that merely holds the command, such as "finished", is another word.
        inflected = re.fullmatch(rf"{name}\w?(?:s|ed|ing)", first.lower())
        row = typed.get(name)
        if not inflected and _fits(row.takes if row and not row.takes_any_word else "", rest):
            return Call("misspelt", f"{name} {rest}".strip())
    return None


def _misspelt_type(first: str, rest: str) -> Call | None:
    # "classes", "states" and "sequences" can open a description.
    if len(first) > _LONGEST_TYPO or not first.islower() or first.endswith(("es", "ed")):
        return None
    for name in get_close_matches(first, [*_TYPE_WORDS, *_LONG_TYPE_NAMES], cutoff=0.85):
        if named := _TYPE_FIRST.match(name):
            return Call("draw", rest, _type_of(named), corrected=first)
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
