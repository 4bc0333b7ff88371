"""What a caller asks of a rendering, and what it gets. Cheap to import, and picklable."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, get_args

from diagram.core.base import Mark, Position
from diagram.core.notice import Notice

Format = Literal[
    "png", "uxf", "json", "svg", "pdf", "puml", "mmd", "md", "drawio", "xmi", "zip", "jpeg"
]
ALL_FORMATS: tuple[Format, ...] = get_args(Format)
# A JPEG is a worse PNG, so it is made only when it is asked for by name.
FORMATS: tuple[Format, ...] = tuple(name for name in ALL_FORMATS if name != "jpeg")
PICTURE_FORMATS: tuple[Format, ...] = ("png", "svg", "pdf", "jpeg")
DEFAULT_FORMATS: tuple[Format, ...] = ("png", "uxf", "json")

# `auto` is the system's Graphviz if there is one, else the bundled WebAssembly build.
Graphviz = Literal["auto", "system", "wasi"]


@dataclass(frozen=True)
class RenderOptions:
    formats: tuple[Format, ...] = DEFAULT_FORMATS
    scale: float = 2
    max_megapixels: float = 16
    graphviz: Graphviz = "auto"
    # The operator's own icons.
    icons: Path | None = None
    # By item id: what to highlight in a picture of the difference between two versions.
    marks: Mapping[str, Mark] = field(default_factory=dict)
    # The legend's word for each mark, in the reader's language; by default the mark's name.
    legend: Mapping[Mark, str] = field(default_factory=dict)
    # The files' name inside a ZIP, and further files to put there.
    stem: str = "diagram"
    zip_extras: Mapping[str, bytes] = field(default_factory=dict)
    # Whether a format that the diagram's type lacks is left out with no warning.
    as_far_as_possible: bool = False


@dataclass(frozen=True)
class Rendered:
    # What was asked for, plus an SVG when the PNG had to shrink until its text is too small.
    files: dict[Format, bytes]
    warnings: tuple[Notice, ...] = ()
    # What UMLet would reject, clip or leave unattached in the UXF.
    uxf_faults: tuple[Notice, ...] = ()
    # For the next version's `layout.previous`.
    positions: tuple[Position, ...] = ()
    # Which engine drew it, if it is not our own picture.
    credit: Notice | None = None
