"""What a caller asks of a rendering, and what it gets. Cheap to import, and picklable."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Literal, get_args

from diagram.core.base import Mark, Position
from diagram.core.notice import Notice

if TYPE_CHECKING:
    from diagram.types import Diagram

Skeleton = Literal["java", "python", "typescript", "sql"]
Format = Literal[
    "png", "uxf", "json", "svg", "pdf", "puml", "mmd", "md", "drawio", "xmi", "zip", "jpeg", "docx",
    "html", "quotes.html", Skeleton,
]  # fmt: skip
ALL_FORMATS: tuple[Format, ...] = get_args(Format)
SKELETONS: tuple[Format, ...] = get_args(Skeleton)
# Those in a ZIP file. The others are made only when they are asked for by name.
FORMATS: tuple[Format, ...] = tuple(
    f for f in ALL_FORMATS if f not in ("jpeg", "docx", "quotes.html", *SKELETONS)
)
IMAGE_FORMATS: tuple[Format, ...] = ("png", "svg", "pdf", "jpeg")
PICTURE_FORMATS: tuple[Format, ...] = (*IMAGE_FORMATS, "html")
DEFAULT_FORMATS: tuple[Format, ...] = ("png", "uxf", "json")

# `auto` is the system's Graphviz if there is one, else the bundled WebAssembly build.
Graphviz = Literal["auto", "system", "wasi"]


REPORT_WORDS = {
    "report": Notice("Report"),
    "sources": Notice("Based on"),
    "glossary": Notice("Glossary"),
    "term": Notice("Term"),
    "meaning": Notice("Meaning"),
    "use_cases": Notice("Use cases"),
    "actors": Notice("Actors"),
    "precondition": Notice("Precondition"),
    "main_flow": Notice("Main flow"),
    "alternative_flows": Notice("Alternative flows"),
    "requirements": Notice("Requirements and elements"),
    "id": Notice("Id"),
    "requirement": Notice("Requirement"),
    "reflected_by": Notice("Reflected by"),
    "assumptions": Notice("Assumptions"),
    "diagram": Notice("Diagram"),
    "assumption": Notice("Not stated in the requirements"),
    "members": Notice("These attributes"),
    "questions": Notice("Open questions"),
    "question": Notice("Question"),
    "for_now": Notice("Assumed for now"),
    "approvals": Notice("Approvals"),
    "version": Notice("Version"),
    "step": Notice("Step"),
    "by": Notice("By"),
    "when": Notice("When"),
    "none": Notice("None."),
}


def ending(format_: str) -> str:
    """Of a file in it."""
    return {"python": "py", "typescript": "ts"}.get(format_, format_)


@dataclass(frozen=True)
class Chapter:
    """One diagram of a report."""

    diagram: "Diagram"
    # Its version, and how far it is approved.
    caption: str = ""
    # The version, the step, who and when.
    approvals: tuple[tuple[str, str, str, str], ...] = ()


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
    # For a report of more than the one diagram.
    chapters: tuple[Chapter, ...] = ()
    # Of the report and the viewer, by their English ones.
    words: Mapping[str, str] = field(default_factory=dict)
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
