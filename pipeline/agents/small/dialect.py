"""What the plain verbs of a small model's feedback mean in one diagram type."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from diagram.edits import Edit
from pipeline.agents.small.passage import Passage


@dataclass(frozen=True)
class Dialect:
    # A new element: the diagram, its name, and the feedback.
    add: Callable[[Any, str, Passage], Edit]
    # A new line: the diagram, its source, the words between, its target, and the feedback.
    connect: Callable[[Any, str, str, str, Passage], Edit]
    spell: Callable[[str], str]
