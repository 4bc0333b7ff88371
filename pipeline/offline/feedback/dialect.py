"""What the plain verbs of a small model's feedback mean in one diagram type."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from diagram.edits import Edit
from pipeline.offline.feedback.wishes.forms import Form
from pipeline.text.matching import Passage

Verb = Literal["add", "add_action", "give_attribute", "give_method", "connect"]


@dataclass(frozen=True)
class Dialect:
    # How feedback can add something: the diagram, the elements it names, and the feedback.
    # Given the choice, a small model answers `add` to everything.
    verbs: Callable[[Any, list[str], Passage], list[Verb]]
    # A new element: the diagram, its name, and the feedback.
    add: Callable[[Any, str, Passage], Edit]
    # A new line: the diagram, its source, the words between, its target, and the feedback.
    connect: Callable[[Any, str, str, str, Passage], Edit]
    spell: Callable[[str], str]
    # The edits that the words alone settle, so that no model is asked. Arguments as for `verbs`.
    settled: Callable[[Any, list[str], Passage], list[Edit]] = lambda *_: []
    # The wordings that code reads, in the order in which they are tried.
    forms: tuple[Form, ...] = ()
