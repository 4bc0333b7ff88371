"""A diagram once it is laid out."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from diagram.core.base import Mark, Position
from diagram.core.notice import Notice
from render.formats.uxf.check import find_faults
from render.picture.primitives import Picture
from render.scene import Scene
from render.sequence_scene import SequenceScene

NOTHING_TO_DRAW = Notice("The diagram is empty, so there is nothing to draw. Add an element.")


@dataclass(frozen=True)
class Drawing:
    scene: Scene | SequenceScene
    picture: Callable[[Mapping[str, Mark]], Picture]
    uxf: Callable[[], tuple[bytes, list[Notice]]]
    drawio: Callable[[], bytes]
    warnings: tuple[Notice, ...] = ()
    positions: tuple[Position, ...] = ()
    # What UMLet would reject, clip or leave unattached in the file that `uxf` gives.
    uxf_faults: Callable[[bytes], list[Notice]] = find_faults
