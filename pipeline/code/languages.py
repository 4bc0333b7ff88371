"""The languages that are parsed. Each has a row here, and a query in `queries/`."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Literal

Visibility = Literal["public", "private", "protected", "package"]


def _by_underscores(name: str) -> Visibility:
    if name.endswith("__") or not name.startswith("_"):
        return "public"
    return "private" if name.startswith("__") else "protected"


def _for_kotlins_grammar(source: bytes) -> Iterator[bytes]:
    """It takes a body after `by x` for a lambda, and wants `;` before a brace on the same line."""
    # At the margin it takes an annotation and the class after it for an expression.
    annotation = rb"(?m)^(?:@[\w.:]++(?:\((?:[^()]++|\((?:[^()]++|\([^()]*+\))*+\))*+\))? ?)++"
    source = re.sub(annotation, lambda found: re.sub(rb"[^\n]", b" ", found[0]), source)
    delegation = rb"(?m)((?:\b(?:class|object) |^\s?\)).{0,300}?)( by [\w.]++)(?= \{)"
    yield (source := re.sub(delegation, lambda found: found[1] + b" " * len(found[2]), source))
    yield re.sub(rb'("[^"\n]*+"|//.*)|(?<=[^\s;{,])(?<!->) (?=\})', lambda m: m[1] or b";", source)


@dataclass(frozen=True)
class Language:
    suffixes: str
    # As "module:function".
    grammar: str
    query: str
    # What shares its names: a file, a folder, or all that declare the same package.
    namespace: Literal["file", "folder", "declared"]
    # Of a member that has no word for it, by its name.
    visibility: Callable[[str], Visibility] = lambda _: "public"
    # Languages of one family can use each other's names.
    family: str = ""
    # Between the steps of an import.
    separator: str = "."
    # The file that stands for its folder.
    index: str = ""
    # Whether a method's first parameter is its object.
    passes_self: bool = False
    # Whether a class needs only an interface's methods to implement it.
    is_structural: bool = False
    # Whether the names of the packages around a package count inside it.
    sees_outer_packages: bool = False
    # Ways to write a file, all of its length, to try until the grammar takes one.
    spellings: Callable[[bytes], Iterable[bytes]] = lambda source: [source]
    # What a class is that has one of these bases.
    kinds: Mapping[str, str] = field(default_factory=dict)

    @property
    def is_like_java(self) -> bool:
        """With overloads, an implied `this`, inherited nested types and all-public interfaces."""
        return self.namespace == "declared"


def _script(suffixes: str, grammar: str) -> Language:
    return Language(
        suffixes,
        f"tree_sitter_typescript:{grammar}",
        "typescript",
        "file",
        lambda name: "private" if name.startswith("#") else "public",
        family="script",
        separator="/",
        index="index",
    )


LANGUAGES = (
    Language(
        "py",
        "tree_sitter_python:language",
        "python",
        "file",
        _by_underscores,
        family="python",
        index="__init__",
        passes_self=True,
        kinds={"Protocol": "interface", "ABC": "abstract", "ABCMeta": "abstract"}
        | dict.fromkeys(("Enum", "IntEnum", "StrEnum", "Flag", "IntFlag"), "enum")
        | dict.fromkeys(("TextChoices", "IntegerChoices"), "enum"),
    ),
    Language("java", "tree_sitter_java:language", "java", "declared", lambda _: "package", "jvm"),
    Language(
        "kt",
        "tree_sitter_kotlin:language",
        "kotlin",
        "declared",
        family="jvm",
        spellings=_for_kotlins_grammar,
    ),
    _script("ts mts cts", "language_typescript"),
    # JavaScript may hold JSX in any file, and is otherwise TypeScript without types.
    _script("tsx js jsx mjs cjs", "language_tsx"),
    Language(
        "cs",
        "tree_sitter_c_sharp:language",
        "csharp",
        "declared",
        lambda _: "private",
        family="dotnet",
        sees_outer_packages=True,
    ),
    Language(
        "go",
        "tree_sitter_go:language",
        "go",
        "folder",
        lambda name: "public" if name[:1].isupper() else "package",
        family="go",
        separator="/",
        is_structural=True,
    ),
)
_BY_SUFFIX = {suffix: row for row in LANGUAGES for suffix in row.suffixes.split()}


def language_of(path: str) -> Language | None:
    stem, _, suffix = path.rpartition(".")
    return _BY_SUFFIX.get(suffix.lower()) if stem else None
