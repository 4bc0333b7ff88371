"""What is asked of a code base, and what it answers. Cheap to import, and picklable."""

from dataclasses import dataclass

from diagram.core.notice import Notice
from diagram.types import Diagram, DiagramType


@dataclass(frozen=True)
class Choice:
    type: DiagramType | None = None
    # Names of elements, or paths of packages. With none, all are meant.
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    with_neighbours: bool = False
    with_tests: bool = False
    # For a sequence: the function that it begins with.
    start: str = ""
    # As `areas_of` numbers them.
    area: int | None = None
    # Whether it is to join the diagram that is there.
    adds: bool = False


@dataclass(frozen=True)
class Index:
    """What there is to choose from."""

    types: tuple[DiagramType, ...]
    # For a model, as much as fits.
    text: str
    # In lower case: every name and path that can be chosen.
    names: frozenset[str]
    functions: frozenset[str]
    # Of all the code, in characters.
    size: int


@dataclass(frozen=True)
class Read:
    """A diagram, or else the files and their texts for a model to draft one from."""

    diagram: Diagram | None = None
    texts: tuple[tuple[str, str], ...] = ()
    notices: tuple[Notice, ...] = ()
    # By the number that chooses them.
    areas: tuple[tuple[int, str], ...] = ()
