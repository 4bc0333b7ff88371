"""Which classes a field's type holds, and how many. One reading serves all languages."""

import re
from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

_MANY = re.compile(
    r"(?:I|Mutable|Immutable|IRead[Oo]nly|Read[Oo]nly|Concurrent|Sorted|Linked|Observable|Weak"
    r"|Navigable)*"
    r"(?:(?:Array|Hash|Tree|Enum|Frozen|Ordered|Default|Db|Priority|Blocking|CopyOnWrite|Abstract)*"
    r"(?:List|Set|Map|Mapping|Dict|Dictionary|Queue|Deque|Stack)|Collection|Enumerable|Iterable"
    r"|Sequence|Array|Vector|Record|Tuple|Bag|Queryable)(?:Of)?",
    re.I,
)
_OPTIONAL = ("Optional", "Nullable", "NotRequired", "WeakReference", "WeakRef", "Union")
_SAME = ("Final", "Annotated", "Mapped", "Required", "Readonly", "Lazy", "Promise", "Task")
_NOTHING = ("None", "null", "undefined")
_NAMED = re.compile(r"([\w$.]+) ?(?:[<\[](.*)[>\]])?")
# Go's slices, arrays and maps, and the arrays of the others.
_ARRAY = re.compile(r"(?:\[\w*\]|map\[[^\]]*\]|\.\.\.)(.+)|(.+?)(?:\[,*\]|\.\.\.)")
_WORDS_BEFORE = re.compile(
    r"^(?:\? extends |(?:readonly|out|final) |@\w+(?:\([^()]*\))? |global::)+"
)
_MOST_PARTS = 30


class Held(NamedTuple):
    name: str
    multiplicity: str
    # How many type arguments it has.
    arity: int = 0


def tidy(text: str) -> str:
    """On one line, and without the quotes of a forward reference."""
    line = " ".join(re.sub(r"(?m)(?:^|\s)(?:# |//).*", " ", text).split())
    line = re.sub(r"(?<=[(\[<]) |,? (?=[)\]])", "", line)
    has_texts = "Literal" in line or " | '" in line
    return line if has_texts else re.sub(r"""["']([\w.\[\] |,]+)["']""", r"\1", line)


def held_by(
    type_: str, multiplicity: str = "1", is_own: Callable[[Held], object] = lambda _: False
) -> Iterator[Held]:
    """A type that `is_own` is no collection, whatever it is called."""
    waiting = [(type_, multiplicity)]
    for text, count in islice(waiting, _MOST_PARTS):
        text = _WORDS_BEFORE.sub("", text.strip())
        named = base_name(text)._replace(multiplicity=count) if _NAMED.fullmatch(text) else None
        if not (named and named.arity and is_own(named)) and (inner := _inside(text, count)):
            waiting += inner
        elif named and text not in _NOTHING:
            yield named


def _inside(text: str, count: str) -> list[tuple[str, str]]:
    optional = "*" if count == "*" else "0..1"
    if (options := _split(text, "|"))[1:]:
        return [(option, optional) for option in options]
    if text.endswith("?") or text.startswith("*"):
        return [(text.strip("?*"), optional)]
    if array := _ARRAY.fullmatch(text):
        return [(array[1] or array[2], "*")]
    if text.startswith("(") and text.endswith(")") and ">" not in text:
        # Of several results, the first is the one that matters.
        return [(_split(text[1:-1], ",")[0], count)]
    if not ((named := _NAMED.fullmatch(text)) and named[2]):
        return []
    name, given = named[1].rpartition(".")[2], _split(named[2], ",")
    if name.lower() == "tuple" and given[-1] != "...":
        return [(each, count if given.count(each) == 1 else "*") for each in given]
    if _MANY.fullmatch(name):
        return [(given[0] if given[-1] == "..." else given[-1], "*")]
    if name in _OPTIONAL:
        return [(each, optional) for each in given]
    return [(given[0], count)] if name in _SAME else []


def base_name(text: str) -> Held:
    """Unlike a field's type, a base that is a collection means the collection."""
    named = _NAMED.fullmatch(tidy(text).lstrip("*").removeprefix("global::"))
    if named is None:
        return Held("", "1")
    return Held(named[1], "1", len(_split(named[2], ",")) if named[2] else 0)


def _split(text: str, separator: str) -> list[str]:
    parts, depth = [""], 0
    for character in text:
        depth += (character in "<[({") - (character in ">])}")
        if character == separator and depth == 0:
            parts.append("")
        else:
            parts[-1] += character
    return [part.strip() for part in parts]
