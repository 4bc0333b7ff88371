"""A skeleton in Java, Python or TypeScript, under names that the language takes."""

import keyword
import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache

from diagram.core.notice import Notice
from render.formats.skeletons.model import Operation, Skeleton, Type, Value

_TYPES = (
    "text",
    "whole",
    "decimal",
    "real",
    "flag",
    "date",
    "time",
    "moment",
    "nothing",
    "unknown",
)
_C_WORDS = (
    "break case catch class const continue default do else enum extends false finally for if"
    " implements import instanceof interface new null package private protected public return"
    " static super switch this throw true try var void while yield boolean"
)


@dataclass(frozen=True)
class Language:
    # In the order of `_TYPES`.
    types: str
    # No name may be one of these.
    words: str
    # No member may be, since every object has it.
    inherited: str = ""
    has_one_parent: bool = True

    @property
    def type_names(self) -> dict[str, str]:
        return dict(zip(_TYPES, self.types.split(), strict=True))


LANGUAGES: Mapping[str, Language] = {
    "java": Language(
        "String Integer java.math.BigDecimal Double Boolean java.time.LocalDate java.time.LocalTime"
        " java.time.LocalDateTime void Object",
        f"{_C_WORDS} abstract assert byte char double final float goto int long native permits"
        " record sealed short strictfp synchronized throws transient volatile java",
        "clone equals finalize getClass hashCode notify notifyAll toString wait",
    ),
    "python": Language(
        "str int decimal.Decimal float bool datetime.date datetime.time datetime.datetime None"
        " object",
        " ".join(keyword.kwlist) + " abc dataclasses enum typing self mro list staticmethod",
        has_one_parent=False,
    ),
    "typescript": Language(
        "string number number number boolean Date string Date void unknown",
        f"{_C_WORDS} any arguments await bigint debugger delete eval export function in let never"
        " object of symbol typeof undefined with constructor prototype globalThis Object"
        " exports require",
    ),
}


def fit(skeleton: Skeleton, language: Language) -> None:
    """Changes it until it compiles, and notes what that costs."""
    words = set(language.words.split())
    used = {name.partition(".")[0] for name in language.type_names.values()}
    taken = words | used | {"UnsupportedOperationException", "NotImplementedError", "Error"}
    for type_ in skeleton.types:
        type_.name = _renamed(skeleton, type_.name, taken)
    for type_ in skeleton.types:
        _fit_parents(skeleton, type_, language)
        _fit_members(skeleton, type_, language, words)


def _fit_parents(skeleton: Skeleton, type_: Type, language: Language) -> None:
    kept: list[Type] = []
    for parent in type_.parents:
        is_second = parent.kind != "interface" and any(p.kind != "interface" for p in kept)
        is_refused = is_second if language.has_one_parent else not _has_order([*kept, parent])
        if is_refused or _clashes(parent, kept):
            skeleton.lose(
                Notice("inheritance that the language does not allow"), type_.name, parent.name
            )
        else:
            kept.append(parent)
    type_.parents = kept


def _has_order(parents: list[Type]) -> bool:
    """Python's own verdict on whether a class can have them, in this order."""

    @cache
    def made(type_: Type) -> type:
        return type("", tuple(map(made, type_.parents)), {})

    try:
        return len(parents) < 2 or bool(type("", tuple(map(made, parents)), {}))
    except TypeError:
        return False


def _clashes(parent: Type, others: list[Type]) -> bool:
    """Whether it would bring a name that already means something else."""
    theirs = _members(up for other in others for up in (other, *other.ancestors()))
    own = _members((parent, *parent.ancestors()))
    return any(theirs.get(name, member) is not member for name, member in own.items())


def _members(types: Iterable[Type]) -> dict[str, Value | Operation]:
    found: dict[str, Value | Operation] = {}
    for type_ in types:
        found |= {each.name: each for each in type_.fields} | {o.name: o for o in type_.operations}
    return found


def _fit_members(skeleton: Skeleton, type_: Type, language: Language, words: set[str]) -> None:
    inherited, taken = _members(type_.ancestors()), set(words)
    type_.literals = [_renamed(skeleton, name, taken) for name in type_.literals]
    if type_.kind == "enum" and (type_.fields or type_.operations):
        skeleton.lose(Notice("the members of enumerations"), type_.name)
        type_.fields, type_.operations = [], []
    # What it only repeats stays its parent's. Any other namesake gets a number.
    type_.fields = [each for each in type_.fields if inherited.get(each.name) != each]
    taken = words | {*language.inherited.split()}
    for each in type_.fields:
        taken |= inherited.keys()
        each.name = _renamed(skeleton, each.name, taken)
        each.is_static &= type_.kind != "interface"
    for operation in type_.operations:
        above = inherited.get(operation.name)
        if (
            isinstance(above, Operation)
            and not operation.parameters
            and operation.result.type == "nothing"
        ):
            # An override is mostly drawn by its name alone.
            operation.parameters, operation.result = above.parameters, above.result
        names = set(words)
        for parameter in operation.parameters:
            parameter.name = _renamed(skeleton, parameter.name, names)
        operation.is_static &= type_.kind != "interface"
        is_own = any(
            other.name == operation.name for other in type_.operations if other is not operation
        )
        if is_own or inherited.get(operation.name) != operation:
            taken |= inherited.keys()
            operation.name = _renamed(skeleton, operation.name, taken)


def _renamed(skeleton: Skeleton, name: str, taken: set[str]) -> str:
    """Takes the name that it gives."""
    plain = unicodedata.normalize("NFKC", name)
    # Letters and digits, which all three languages take. Python gives underscores a meaning.
    letters = (c if c.isalpha() or c in "0123456789_" else " " for c in plain if ord(c) < 0x10000)
    first, *rest = "".join(letters).strip(" _").split() or ["unnamed"]
    stem = re.sub(r"^(?=\d)", "n", first + "".join(word[:1].upper() + word[1:] for word in rest))
    stem = stem if stem.isidentifier() else "unnamed"
    new, number = stem, 1
    while new in taken:
        new, number = (f"{stem}_" if number == 1 else f"{stem}{number}"), number + 1
    taken.add(new)
    if new != name:
        skeleton.lose(Notice("names that I had to change"), f"{name} → {new}")
    return new
