"""Which classes a field's type holds, and how many. One reading serves all languages."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_MANY = re.compile(
    r"(?:I|Mutable|Immutable|IRead[Oo]nly|Read[Oo]nly|Concurrent|Sorted|Linked|Observable|Weak)*"
    r"(?:(?:Array|Hash|Tree|Enum|Frozen|Ordered|Default|Db|Priority|Blocking|CopyOnWrite|Abstract)*"
    r"(?:List|Set|Map|Mapping|Dict|Dictionary|Queue|Deque|Stack)|Collection|Enumerable|Iterable"
    r"|Sequence|Array|Vector|Record|Tuple|Bag)",
    re.I,
)
_OPTIONAL = ("Optional", "Nullable", "NotRequired", "WeakReference", "AtomicReference", "WeakRef")
_SAME = ("Final", "Annotated", "Mapped", "Required", "Readonly", "Lazy", "Promise", "Task")
_NOTHING = ("None", "null", "undefined")
_NAMED = re.compile(r"([\w$.]+) ?(?:[<\[](.*)[>\]])?")
# Go's slices, arrays and maps, and the arrays of the others.
_ARRAY = re.compile(r"(?:\[\w*\]|map\[[^\]]*\]|\.\.\.)(.+)|(.+?)(?:\[,*\]|\.\.\.)")
_WORDS_BEFORE = re.compile(r"^(?:\? extends |(?:readonly|out|final) |@\w+ |global::)+")
_DEEPEST = 6


class Held(NamedTuple):
    name: str
    multiplicity: str
    # How many type arguments it has.
    arity: int = 0


def tidy(text: str) -> str:
    """On one line, and without the quotes of a forward reference."""
    line = " ".join(re.sub(r"(?m)(?:^|\s)(?:# |//).*", " ", text).split())
    line = re.sub(r"(?<=[(\[<]) |,? (?=[)\]])", "", line)
    return (
        line
        if "Literal" in line or " | '" in line
        else re.sub(r"""["']([\w.\[\] |,]+)["']""", r"\1", line)
    )


def held_by(type_: str, multiplicity: str = "1", depth: int = 0) -> Iterator[Held]:
    text = _WORDS_BEFORE.sub("", type_.strip())
    optional = "*" if multiplicity == "*" else "0..1"
    if depth > _DEEPEST:
        return
    if (options := _split(text, "|"))[1:]:
        for option in options:
            yield from held_by(option, optional, depth + 1)
    elif text.endswith("?") or text.startswith("*"):
        yield from held_by(text.strip("?*"), optional, depth + 1)
    elif array := _ARRAY.fullmatch(text):
        yield from held_by(array[1] or array[2], "*", depth + 1)
    elif text.startswith("(") and text.endswith(")") and ">" not in text:
        # Of several results, the first is the one that matters.
        yield from held_by(_split(text[1:-1], ",")[0], multiplicity, depth + 1)
    elif (named := _NAMED.fullmatch(text)) and text not in _NOTHING:
        name, given = named[1].rpartition(".")[2], _split(named[2], ",") if named[2] else []
        if given and _MANY.fullmatch(name):
            is_record = name.lower() == "tuple" and given[-1] != "..."
            for each in given if is_record else [g for g in given if g != "..."][-1:]:
                yield from held_by(each, multiplicity if is_record else "*", depth + 1)
        elif given and name in (*_OPTIONAL, "Union"):
            yield from held_by("|".join([*given, "None"]), multiplicity, depth + 1)
        elif given and name in _SAME:
            yield from held_by(given[0], multiplicity, depth + 1)
        else:
            yield Held(named[1], multiplicity, len(given))


def base_name(text: str) -> Held:
    """Unlike a field's type, a base that is a collection means the collection."""
    named = _NAMED.fullmatch(tidy(text).lstrip("*").removeprefix("global::"))
    return (
        Held(named[1], "1", len(_split(named[2], ",")) if named[2] else 0)
        if named
        else Held("", "1")
    )


def _split(text: str, separator: str) -> list[str]:
    parts, depth = [""], 0
    for character in text:
        depth += (character in "<[({") - (character in ">])}")
        if character == separator and depth == 0:
            parts.append("")
        else:
            parts[-1] += character
    return [part.strip() for part in parts]
