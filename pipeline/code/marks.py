"""A file's syntax tree, boiled down to what its language's query captures.

A capture in `_HOLDERS` becomes a mark. Any other gives its text to the innermost mark around it:

    name, alias          of anything; a variable or a parameter may have several names
    modifier, before     a word such as `static`, inside the mark or just before it
    base, literal        of a type. `generic` is a type parameter, and `plain` marks a mere new name
    returns              of a function. `rest_name` and `rest_type` are its last parameter
    type, made, copied   of a variable: its type, what is called to make it, the name it is set to
    unnamed              the type of a parameter that has no name
    arguments, lazily    the type arguments of `made`; what a lambda inside the mark makes
    setter               a method that stands for setting a property
    array                a name that brackets follow
    many, optional       it holds several or none, though its type does not say so
    callable, computed   a field that holds a function, or that code works out
    package              of the file
    module, path, all    of an import: a module, one name with its way, or all names
    default              what a module exports as a whole, or a binding of that
    call                 on the arguments, since all before them names what is called

An `own` is a field that a method sets, and nothing in a `nameless` belongs to the type around it.
What a `demo` imports is no dependency of its file.
"""

import pkgutil
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files

import tree_sitter

from pipeline.code.languages import Language

TYPES = frozenset(("class", "interface", "enum"))
_HOLDERS = TYPES | {
    *("function", "receiver", "parameter", "variable", "own", "constants", "constant"),
    *("import", "binding", "namespace", "statics", "nameless", "demo"),
}
_OF_THE_OUTER = ("returns", "type", "plain", "callable", "arguments")
_LONGEST_TEXT = 300


@dataclass(slots=True, eq=False)
class Mark:
    kind: str
    # In bytes.
    start: int
    end: int
    # Of its name, from 1.
    line: int
    said: dict[str, list[str]] = field(default_factory=dict)
    children: list["Mark"] = field(default_factory=list)

    def __getitem__(self, capture: str) -> str:
        return self.said[capture][0] if capture in self.said else ""

    def all(self, capture: str) -> list[str]:
        return self.said.get(capture, [])

    def inside(self) -> Iterator["Mark"]:
        """Itself and all in it, except further types."""
        waiting = [self]
        while waiting:
            yield (mark := waiting.pop())
            waiting += (child for child in reversed(mark.children) if child.kind not in TYPES)


def marks_in(source: bytes, language: Language, *, with_calls: bool) -> tuple[Mark, bool]:
    """The file's mark, and whether it has a syntax error."""
    parser, query = _tools(language.grammar, language.query, with_calls)
    trees = []
    for spelling in language.spellings(source):
        trees.append(parser.parse(spelling).root_node)
        if not trees[-1].has_error:
            break
    tree = max(trees, key=lambda each: (not each.has_error, each.named_child_count))
    found = {
        (node.start_byte, -node.end_byte, _rank(capture), capture): node
        for capture, nodes in tree_sitter.QueryCursor(query).captures(tree).items()
        if not capture.startswith("_")
        for node in nodes
    }
    root = Mark("file", 0, len(source) + 1, 1)
    holders, before = [root], defaultdict[int, list[str]](list)
    for key in sorted(found):
        node, capture, start, end = found[key], key[3], key[0], -key[1]
        while holders[-1].end < end or (holders[-1].end == start and holders[1:]):
            holders.pop()
        holder = holders[-1]
        if capture in _HOLDERS:
            holders.append(Mark(capture, start, end, node.start_point[0] + 1))
            holder.children.append(holders[-1])
            if capture in ("function", "class") and (words := before.pop(len(holders) - 1, None)):
                holders[-1].said["modifier"] = words
            continue
        if capture == "call" and node.parent:
            start, end = node.parent.start_byte, start
        text = source[start : min(end, start + _LONGEST_TEXT)].decode(errors="replace")
        if capture == "name" and "name" not in holder.said:
            holder.line = node.start_point[0] + 1
        texts = before[len(holders)] if capture == "before" else holder.said.setdefault(capture, [])
        texts.append(text)
    return root, tree.has_error


def _rank(capture: str) -> int:
    """On one node, a type or a result is said of the mark around it, and all else of its own."""
    return 0 if capture in _OF_THE_OUTER else 1 + (capture not in _HOLDERS)


@cache
def _tools(
    grammar: str, name: str, with_calls: bool
) -> tuple[tree_sitter.Parser, tree_sitter.Query]:
    language = tree_sitter.Language(pkgutil.resolve_name(grammar)())
    lines = files("pipeline.code").joinpath(f"queries/{name}.scm").read_text("utf-8").splitlines()
    query = "\n".join(line for line in lines if with_calls or "@call)" not in line)
    return tree_sitter.Parser(language), tree_sitter.Query(language, query)
