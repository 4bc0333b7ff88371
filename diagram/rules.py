"""Checking a diagram against the rules of its type, and mending what code can mend."""

from collections.abc import Iterator

from diagram.core.editor import Editor
from diagram.core.faults import Fault
from diagram.core.naming import names_in
from diagram.core.notice import Notice
from diagram.types import SPECS, Diagram


def check(diagram: Diagram) -> list[Notice]:
    return [fault.notice for fault in _faults(Editor(diagram))]


def mend(diagram: Diagram) -> tuple[Diagram, list[Notice]]:
    """A copy without the faults that have one evident remedy, and a sentence for each of them."""
    editor = Editor(diagram)
    reports: list[Notice] = []
    # One remedy can uncover another fault, as when two lines become the same.
    while mended := list(_mend_once(editor)):
        reports += mended
    return editor.diagram, reports


def _mend_once(editor: Editor[Diagram]) -> Iterator[Notice]:
    for fault in _faults(editor):
        if fault.remedy:
            fault.remedy.apply()
            yield Notice("{fault} {remedy}", fault=fault.notice, remedy=fault.remedy.done)


def _faults(editor: Editor[Diagram]) -> Iterator[Fault]:
    for rule in SPECS[editor.diagram.type].rules:
        yield from rule(editor, names_in(editor.diagram))
