"""All that a diagram type says about itself. The rest of the program derives from it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, get_args

from diagram.core.base import BaseDiagram, Part
from diagram.core.edits import Edit
from diagram.core.faults import Describe, Rule
from diagram.core.integrity import allowed_sorts
from diagram.core.linking import reference_fields
from diagram.core.notice import Notice

# What follows a type's name, in `Triggers`.
DIAGRAM = r"[ -]?(?:diagram\w*|model\w*|chart)"


@dataclass(frozen=True, kw_only=True)
class Triggers:
    """Patterns, in English and German, for the words that ask for a type."""

    # After `/uml`.
    command: str
    # Its own name, which settles the matter anywhere in a text.
    names: str
    # These name it only after "draw the": a text may also just speak of them.
    subjects: str
    # Words that are typical of what it shows.
    hints: str


@dataclass(frozen=True)
class Listing:
    """One list in a model's answer. Each entry is an edit."""

    name: str
    edit: type[Edit]
    required: bool = True
    # Holds the edit's `kind` to these, and describes it anew.
    kinds: tuple[str, ...] = ()
    about: str = ""
    # Whether its entries quote the requirements.
    quoted: bool = True


@dataclass(frozen=True, kw_only=True)
class Spec:
    model: type[BaseDiagram]
    title: Notice
    # With its article: "a class diagram".
    in_a_sentence: Notice
    # What the second step adds: "relations".
    lines: Notice
    # One short line for an item.
    describe: Describe
    # Lines for what is set on the diagram as a whole.
    describe_settings: Callable[[Any], list[Notice]] = lambda _: []
    # Lines for the relations that are no items of their own.
    describe_relations: Callable[[Any], list[Notice]] = lambda _: []
    # What feedback can do.
    edits: tuple[type[Edit], ...]
    rules: tuple[Rule, ...]

    def __post_init__(self) -> None:
        for kind in _parts_in(self.model, set()):
            for field in reference_fields(kind):
                allowed_sorts(kind, field)

    @property
    def name(self) -> Any:
        return self.model.model_fields["type"].default


@dataclass(frozen=True, kw_only=True)
class DraftedSpec(Spec):
    """Of a type that is drafted from words, with the prompts NAME-analyst and NAME-architect."""

    # Completes "The text describes", and stands beside its name in the list of types.
    shows: Notice
    # On the button that draws a request as this type instead.
    button: Notice
    # The types to offer in its place, nearest first.
    kin: tuple[str, ...]
    triggers: Triggers
    # What the model writes in the first step, and in the second.
    elements: tuple[Listing, ...]
    relations: tuple[Listing, ...]
    # Whether the first step may also group elements by colour.
    groups_by_colour: bool = False


def _parts_in(annotation: Any, seen: set[type[Part]]) -> Iterator[type[Part]]:
    inner = get_args(annotation)
    if isinstance(annotation, type) and issubclass(annotation, Part) and annotation not in seen:
        seen.add(annotation)
        yield annotation
        inner = tuple(field.annotation for field in annotation.model_fields.values())
    for each in inner:
        yield from _parts_in(each, seen)
