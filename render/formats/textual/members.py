"""Attributes, methods and literals, in UML's order (`name: Type`) and in Java's (`Type name`).

A member is taken apart before its text is decoded, so an escaped character is never syntax.
"""

import re
from collections.abc import Callable, Container

from diagram.types.classes.model import Attribute, Method, Parameter, Visibility
from diagram.types.classes.notation import (
    VISIBILITY_SIGNS,
    split_constraint,
    split_derived,
    split_multiplicity,
)

Member = Attribute | Method | str
Decode = Callable[[str], str]

_VISIBILITY: dict[str, Visibility] = {sign: name for name, sign in VISIBILITY_SIGNS.items()} | {
    "–": "private",
    "−": "private",
    "public": "public",
    "private": "private",
    "protected": "protected",
}
_MODIFIER = re.compile(r"\{(static|classifier|abstract|field|method)\}", re.IGNORECASE)
_PREFIX = re.compile(
    r" *(?:([-+~–−]|#(?!\d++;))|(public|private|protected|static|abstract) (?=\w))"
)
_PRIMITIVE = re.compile(
    r"void|bool(ean)?|byte|char|short|u?int(eger|\d+)?|long|float(\d+)?|double|decimal|number"
    r"|str(ing)?|text|date(time)?|time(stamp)?|list|dict|map|set|tuple|object|any|uuid|varchar"
    r"|const|final|unsigned|enum|\w+_t"
)
# Unlike "date" or "number", these are seldom a word of a name.
_SURE_TYPE = re.compile(
    r"(?i:void|bool(ean)?|byte|char|u?int(eger|\d+)?|float(\d+)?|double|decimal|str(ing)?|dict"
    r"|datetime|tuple|uuid|guid|varchar|\w+_t)|long|Long|[TKV]"
)
_IDENTIFIER = re.compile(r"[a-z\d][A-Z]|_|^I[A-Z][a-z]")
_QUALIFIERS = ("const", "final", "unsigned", "long", "enum")
# "Date due" is Java's order, while "due Date" may be a name.
_LEADING_TYPES = ("Date", "Timestamp", "Instant", "Duration", "Object", "Number", "Array")
_NO_TYPES = ("const", "final", "class", "interface")
_OPENERS, _CLOSERS = "([{<", ")]}>"


def read_members(
    text: str, decode: Decode, classes: Container[str], *, in_enum: bool = False
) -> list[Member]:
    """The members on one line; a string is a literal. Empty if the line names none."""
    flags = {flag.lower() for flag in _MODIFIER.findall(text)}
    text = _MODIFIER.sub("", text).strip()
    visibility, start = None, 0
    while (prefix := _PREFIX.match(text, start)) and not (visibility and prefix[1]):
        word, start = prefix[1] or prefix[2], prefix.end()
        visibility = _VISIBILITY.get(word, visibility)
        flags.add(word)
    text = text[start:].strip()
    if not re.search(r"[#&]\w{1,8};$", text[-10:]):
        text = text.rstrip(";, ")
    if in_enum and not flags and _is_literals(text):
        return [literal for part in _split(text, ",") if (literal := decode(part))]
    text = text if text.endswith("::") else text.removesuffix(":")
    static = bool(flags & {"static", "classifier"})
    method = None if "field" in flags else _method(text, decode, classes, forced="method" in flags)
    members: list[Attribute | Method] = (
        [method] if method else [*_attributes(text, decode, classes)]
    )
    for member in members:
        member.visibility, member.static = visibility, static
    if method:
        method.abstract = "abstract" in flags
    return [*members]


def _is_literals(text: str) -> bool:
    name, parenthesis, _ = text.partition("(")
    if parenthesis:
        return (name.isupper() or name.endswith(" ")) and ":" not in text.rpartition(")")[2]
    words = text.split()
    typed = len(words) == 2 and (words[0] == "String" or _PRIMITIVE.fullmatch(words[0]))
    return len(_split(text, ":")) == 1 and not typed


def _split(text: str, separator: str) -> list[str]:
    """Splits outside brackets and quotes. `::` is no separator."""
    parts, start, depth, quoted = [], 0, 0, False
    for mark in re.finditer(r'::|[-=]>|[][(){}<>":,= ]', text):
        char = mark[0]
        if char == '"':
            quoted = not quoted
        elif not quoted and char in _OPENERS:
            depth += 1
        elif not quoted and char in _CLOSERS:
            depth = max(depth - 1, 0)
        elif char == separator and not depth and not quoted:
            parts.append(text[start : mark.start()].strip())
            start = mark.end()
    return [*parts, text[start:].strip()]


def _cut(text: str, separator: str) -> tuple[str, str]:
    first = _split(text, separator)[0]
    return first, text.strip()[len(first) :].strip()[1:].strip()


def _name_and_type(text: str, classes: Container[str]) -> tuple[str, str]:
    if len(_split(text, ":")) > 1:
        return _cut(text, ":")
    *front, last = [word for word in _split(text, " ") if word] or [""]
    name = last.lstrip("&*")
    if not front or not re.fullmatch(r"[^\W\d][\w$]*+(\[\d*+\])*+\??", name):
        return text, ""
    type_ = " ".join(front)
    several = len(front) > 1 and front[0] not in _QUALIFIERS and front[-1][0].isalpha()
    if several or type_ in _NO_TYPES or "/" in front or text.startswith("<<"):
        return text, ""
    if re.fullmatch(r"\w++\.? \w++", text):
        if _is_type_of(last, type_, classes) or type_ in _LEADING_TYPES:
            return last, type_
        return (type_, last) if _is_type_of(type_, last, classes) else (text, "")
    if _PRIMITIVE.fullmatch(front[0]) or re.search(r"^[A-Z]|[<\[&*?.]|::", type_):
        return name, type_ + last[: len(last) - len(name)]
    if len(front) == 1 and (_PRIMITIVE.fullmatch(last) or last[0].isupper()):
        return type_, last
    return text, ""


def _is_type_of(name: str, word: str, classes: Container[str]) -> bool:
    """Two plain words are one name, as in "due date", unless something shows a type."""
    if "." in word + name:
        return False
    if _SURE_TYPE.fullmatch(word):
        return True
    if _SURE_TYPE.fullmatch(name) and not word[0].isupper():
        return False
    # A member is often named after its type: "Seat seat", "Seat FreeSeat", "SeatRow Row".
    echoes = name.lower().startswith(word.lower()) or name.endswith(word)
    if (
        word[0].isupper()
        and len(word) > 2
        and (echoes or (name[0].isupper() and word.endswith(name)))
    ):
        return True
    if _IDENTIFIER.search(word) and word in classes:
        return True
    if _IDENTIFIER.search(name):
        known = word in classes or bool(_PRIMITIVE.fullmatch(word.lower()))
        return known or (word[0].isupper() and not name[0].isupper())
    if not word[0].isupper() or name[0].isupper():
        return False
    if _IDENTIFIER.search(word):
        return True
    # "Customer name" and "Order date" say whose it is.
    return word in classes and not (name in ("name", "id") or _PRIMITIVE.fullmatch(name))


def _attributes(text: str, decode: Decode, classes: Container[str]) -> list[Attribute]:
    bare, constraint = split_constraint(text)
    text, constraint = (bare, decode(constraint)) if bare else (text, "")
    parts = _split(text, ",")
    # "String name, int age" and "host, port" are lists; "size: 1, 2 or 3" is not.
    typed = [bool(_name_and_type(_cut(part, "=")[0], classes)[1]) for part in parts]
    if not all(typed) and (any(typed) or any(" " in part for part in parts)):
        parts = [text]
    attributes = []
    for part in parts:
        declaration, default = _cut(part, "=")
        declaration, multiplicity = split_multiplicity(declaration)
        declaration, derived = split_derived(declaration)
        raw_name, type_ = _name_and_type(declaration, classes)
        if name := decode(raw_name):
            texts = {"type": decode(type_), "default": decode(default), "constraint": constraint}
            attribute = Attribute(name=name, multiplicity=multiplicity, derived=derived)
            attributes.append(attribute.model_copy(update=texts))
    return attributes


def _method(text: str, decode: Decode, classes: Container[str], *, forced: bool) -> Method | None:
    head, parenthesis, rest = text.partition("(")
    if not (parenthesis or forced) or len(_split(head, ":")) > 1 or " = " in head:
        return None
    depth, end = 1, len(rest)
    for mark in re.finditer("[()]", rest):
        depth += 1 if mark[0] == "(" else -1
        if not depth:
            end = mark.start()
            break
    if depth and parenthesis:
        return None
    returns = re.sub(r"^(\(\))? ?(:|->)?", "", rest[end + 1 :].strip()).strip()
    raw_name = head.strip()
    if parenthesis and not returns:
        raw_name, returns = _name_and_type(raw_name, classes)
    if not (name := decode(raw_name)):
        return None
    parameters = [_parameter(part, decode, classes) for part in _split(rest[:end], ",")]
    return Method(name=name, parameters=[p for p in parameters if p], return_type=decode(returns))


def _parameter(text: str, decode: Decode, classes: Container[str]) -> Parameter | None:
    declaration, default = _cut(text, "=")
    raw_name, type_ = _name_and_type(declaration, classes)
    if not type_:  # between parentheses, a capital is evidence enough
        raw_name, type_ = _name_and_type(declaration, declaration.split()[:1])
    if not (type_ and raw_name):
        raw_name, type_ = text, ""
    elif default:
        type_ += f" = {default}"
    name = decode(raw_name)
    return Parameter(name=name, type=decode(type_)) if name else None
