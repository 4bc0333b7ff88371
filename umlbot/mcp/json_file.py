"""One entry set in somebody's JSON file, whose comments, commas and spaces all stay."""

import json
from collections.abc import Collection, Mapping, Sequence

import tree_sitter_typescript
from tree_sitter import Language, Node, Parser


def with_entry(
    text: str, path: Sequence[str], entry: Mapping[str, object], replaced: Collection[str]
) -> str:
    """Of an entry that is there, the keys that are not `replaced` stay. Raises `ValueError`."""
    # JSON with comments is an expression of TypeScript.
    source = f"({text if text.strip() else '{}'}\n)".encode()
    root = Parser(Language(tree_sitter_typescript.language_typescript())).parse(source).root_node
    values = [n for n in root.children[0].children[0].named_children if n.type != "comment"]
    if root.has_error or len(values) != 1:
        raise ValueError("no JSON")
    node, rest = values[0], [*path]
    while rest and rest[0] in (pairs := _pairs(node)):
        node = pairs[rest.pop(0)].named_children[-1]
    pairs, newline = _pairs(node), "\r\n" if "\r\n" in text else "\n"
    indent = newline + "  " * (len(path) - len(rest) + 1)
    if rest:
        for key in reversed(rest):
            entry = {key: entry}
        added = json.dumps(entry, indent=2)[1:-2].replace("\n  ", indent)
        start = end = node.start_byte + 1
        new = added + ("," if pairs else indent[:-2])
    else:
        ours = {
            key: _text(pair.named_children[-1]) for key, pair in pairs.items() if key in replaced
        }
        if {key: json.loads(value) for key, value in ours.items()} == entry:
            return text
        lines = [f"{json.dumps(key)}: {json.dumps(value)}" for key, value in entry.items()]
        lines += [_text(pair) for key, pair in pairs.items() if key not in replaced]
        comments = "".join(indent + _text(n) for n in node.children if n.type == "comment")
        start, end = node.start_byte, node.end_byte
        new = f"{{{comments}{','.join(indent + line for line in lines)}{indent[:-2]}}}"
    return (source[1:start] + new.encode() + source[end:-2]).decode() + newline * (not text.strip())


def _pairs(node: Node) -> dict[str, Node]:
    if node.type != "object":
        raise ValueError("no object")
    return {json.loads(_text(n.children[0])): n for n in node.named_children if n.type != "comment"}


def _text(node: Node) -> str:
    return (node.text or b"").decode()
