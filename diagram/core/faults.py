"""What a rule finds, and the rules that several diagram types share."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from diagram.core.base import BaseDiagram, Element, Item, Link
from diagram.core.editor import Editor
from diagram.core.graphs import Edge, cycles
from diagram.core.naming import Names, listed
from diagram.core.notice import Notice

Describe = Callable[[Item, Names], Notice]


@dataclass(frozen=True)
class Remedy:
    """What code can do about a fault, and the sentence that reports it."""

    done: Notice
    apply: Callable[[], object]


@dataclass(frozen=True)
class Fault:
    notice: Notice
    remedy: Remedy | None = None


# Mending applies each remedy as it is yielded, so a rule walks over copies of the lists it changes.
Rule = Callable[[Editor[Any], Names], Iterable[Fault]]


def removal(editor: Editor[BaseDiagram], item: Item) -> Remedy:
    return Remedy(Notice("It was removed."), partial(editor.remove, item))


def repeated_names(elements: Iterable[Element]) -> Iterator[Fault]:
    for name, count in Counter(element.name for element in elements).items():
        if name and count > 1:
            yield Fault(Notice("Several elements are named {name}.", name=name))


def repeated_links(
    editor: Editor[BaseDiagram], links: Sequence[Link], names: Names, describe: Describe
) -> Iterator[Fault]:
    seen = set()
    for link in list(links):
        content = link.model_dump_json(exclude=set(Item.model_fields))
        if content in seen:
            yield Fault(
                Notice("“{what}” is there twice.", what=describe(link, names)),
                Remedy(Notice("One was removed."), partial(editor.remove, link)),
            )
        seen.add(content)


def loops(
    editor: Editor[BaseDiagram], links: Sequence[Link], names: Names, describe: Describe
) -> Iterator[Fault]:
    for link in [link for link in links if link.source == link.target]:
        notice = Notice("“{what}” joins an element to itself.", what=describe(link, names))
        yield Fault(notice, removal(editor, link))


def unconnected(elements: Sequence[Element], edges: Iterable[Edge]) -> Iterator[Fault]:
    ends = {end for edge in edges for end in edge}
    if len(elements) > 1 and (alone := [e.name for e in elements if e.id not in ends]):
        yield Fault(Notice("Nothing is connected to {names}.", names=listed(alone)))


def inheritance_cycles(
    editor: Editor[BaseDiagram], links: Sequence[Link], names: Names
) -> Iterator[Fault]:
    for link in links:
        if link.source == link.target:
            notice = Notice("{name} inherits from itself.", name=names[link.source])
            yield Fault(
                notice, Remedy(Notice("That line was removed."), partial(editor.remove, link))
            )
    for circle in circles(links, names):
        yield Fault(Notice("{names} inherit from each other in a circle.", names=circle))


def circles(links: Iterable[Link], names: Names) -> list[str | Notice]:
    """The names on each cycle through two or more elements."""
    edges = [(link.source, link.target) for link in links if link.source != link.target]
    return [listed(names[id_] for id_ in cycle) for cycle in cycles(edges)]
