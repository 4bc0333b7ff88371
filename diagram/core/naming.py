"""What users are shown as an item's name, and small pieces of the lines that describe items."""

from collections.abc import Iterable, Mapping
from itertools import accumulate

from diagram.core.base import BaseDiagram, Element, Item
from diagram.core.notice import Notice

Text = str | Notice
Names = Mapping[str, Text]

_UNNAMED = {
    "initial": Notice("start"),
    "final": Notice("end"),
    "flow_final": Notice("end of flow"),
    "decision": Notice("decision"),
    "choice": Notice("decision"),
    "merge": Notice("merge"),
    "fork": Notice("fork"),
    "join": Notice("join"),
    "history": Notice("history"),
    "deep_history": Notice("deep history"),
}
_LINE_LENGTH = 120


def name_of(element: Element) -> Text:
    return element.name or _UNNAMED.get(getattr(element, "kind", ""), Notice("unnamed"))


def names_in(diagram: BaseDiagram) -> dict[str, Text]:
    return {element.id: name_of(element) for element in diagram.elements()}


def shown_names(diagram: BaseDiagram) -> dict[str, Text]:
    """A bar or a merge has a name only for edits to refer to. People see none."""
    kinds = {element.id: getattr(element, "kind", "") for element in diagram.elements()}
    unseen = {id_: _UNNAMED[k] for id_, k in kinds.items() if k in ("merge", "fork", "join")}
    return names_in(diagram) | unseen


def verbatim(text: Text) -> Notice:
    """Names or notation, which are the same in every language."""
    return text if isinstance(text, Notice) else Notice("{text}", text=text)


def listed(texts: Iterable[Text]) -> Text:
    entries = list(texts)
    if all(isinstance(entry, str) for entry in entries):
        return ", ".join(map(str, entries))
    if len(entries) == 1:
        return entries[0]
    half = len(entries) // 2
    return Notice("{first}, {second}", first=listed(entries[:half]), second=listed(entries[half:]))


def detailed(what: Text, *details: Text) -> Notice:
    if shown := [detail for detail in details if detail]:
        return Notice("{what} ({details})", what=what, details=listed(shown))
    return verbatim(what)


def labelled(what: Text, label: str) -> Notice:
    return Notice("{what}: {label}", what=what, label=one_line(label)) if label else verbatim(what)


def arrow(source: Text, target: Text, label: str = "") -> Notice:
    return labelled(Notice("{source} → {target}", source=source, target=target), label)


def is_pseudo(item: Item) -> bool:
    """Whether it is a control node or a pseudo-state."""
    return getattr(item, "kind", "") in _UNNAMED


def kind_of_pseudo(element: Element) -> Text:
    """The kind of a control node or pseudo-state, where its name does not already say it."""
    kind = _UNNAMED.get(getattr(element, "kind", ""), "")
    return kind if element.name and str(kind) != element.name else ""


def within(container: str | None, names: Names) -> Text:
    return Notice("in {name}", name=names[container]) if container else ""


def guillemets(stereotype: str) -> str:
    return stereotype and f"«{stereotype}»"


def bracketed(guard: str) -> str:
    return guard and f"[{guard}]"


def is_bracketed(guard: str) -> bool:
    """True for `[a[0] > 1]`, and false for `[a] or [b]`."""
    depths = list(accumulate((char == "[") - (char == "]") for char in guard))
    return len(depths) > 1 and depths[-1] == 0 and min(depths[:-1]) > 0


def bare_guard(guard: str) -> str:
    return guard[1:-1].strip() if is_bracketed(guard) else guard


def one_line(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= _LINE_LENGTH else line[: _LINE_LENGTH - 1] + "…"


def mentions_any(text: str, names: Iterable[str]) -> bool:
    folded = text.casefold()
    return any(name.casefold() in folded for name in names)
