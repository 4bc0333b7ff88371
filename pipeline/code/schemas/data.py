"""YAML and JSON as plain texts, lists and mappings that know their line."""

import re
from collections.abc import Iterator, Sequence

import yaml

from diagram.core.base import Evidence
from diagram.core.notice import Notice
from pipeline.code.files import SourceFile
from pipeline.code.whole import evidence_at, left_out

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
# JSON allows tabs and halves of characters, and YAML does not.
_ONLY_JSON = re.compile(r"\t|\\u[dD][89a-fA-F]\w\w")


class Data:
    """Asking for what is not there gives an empty one, so odd files need no checks."""

    def __init__(self, node: yaml.Node | None, file: SourceFile, line: int = 1) -> None:
        self.node, self.file, self.line = node, file, line
        self._entries: dict[str, Data] | None = None

    def __bool__(self) -> bool:
        return self.node is not None and bool(self.node.value)

    def __getitem__(self, key: str) -> "Data":
        return self.entries.get(key, Data(None, self.file, self.line))

    @property
    def text(self) -> str:
        return " ".join(self.node.value.split()) if isinstance(self.node, yaml.ScalarNode) else ""

    @property
    def entries(self) -> dict[str, "Data"]:
        if self._entries is None:
            self._entries, waiting, seen = {}, [self.node], set[int]()
            for node in waiting:
                if isinstance(node, yaml.MappingNode) and id(node) not in seen:
                    seen.add(id(node))
                    for key, value in node.value:
                        if key.value == "<<":
                            waiting += (
                                value.value if isinstance(value, yaml.SequenceNode) else [value]
                            )
                        elif isinstance(key.value, str):
                            self._entries.setdefault(
                                key.value, Data(value, self.file, key.start_mark.line + 1)
                            )
        return self._entries

    @property
    def items(self) -> list["Data"]:
        nodes = self.node.value if isinstance(self.node, yaml.SequenceNode) else []
        return [Data(node, self.file, node.start_mark.line + 1) for node in nodes]

    @property
    def texts(self) -> list[str]:
        """Itself, its items or its keys, since many settings can be written in all three ways."""
        return [*filter(None, (self.text, *(item.text for item in self.items), *self.entries))]

    @property
    def evidence(self) -> list[Evidence]:
        return evidence_at(self.file, self.line)


def documents_in(files: Sequence[SourceFile]) -> tuple[list[Data], list[Notice], list[str]]:
    """Of a broken file, those before the fault. Such files' texts come last."""
    found, broken = [], {}
    for file in files:
        try:
            for node in _nodes(file):
                found.append(Data(node, file, node.start_mark.line + 1))
        except (yaml.YAMLError, RecursionError) as error:
            mark = getattr(error, "problem_mark", None)
            broken[file.path + (f":{mark.line + 1}" if mark else "")] = file.text
    return (
        found,
        left_out(Notice("Files that are no valid YAML or JSON"), [*broken]),
        [*broken.values()],
    )


def _nodes(file: SourceFile) -> Iterator[yaml.Node]:
    is_json = file.path.lower().endswith(".json")
    text = _ONLY_JSON.sub(" ", file.text) if is_json else file.text
    # The fast parser ends its process on very deep nesting.
    if re.search(r"(?:[\[{][^\[\]{}]*+){200}", text):
        raise RecursionError
    return yaml.compose_all(text, _LOADER)
