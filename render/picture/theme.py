"""The colours of every format."""

from dataclasses import dataclass
from typing import NamedTuple

from diagram.core.base import Colour, Mark
from render.scene import Shape

WHITE = "#ffffff"
BLACK = "#000000"


class Tone(NamedTuple):
    fill: str
    # For large areas: the body of a class, a container.
    pale: str
    border: str


PALETTE: dict[Colour, Tone] = {
    "red": Tone("#fbd5d5", "#fef4f4", "#c04848"),
    "orange": Tone("#fde0c2", "#fff7ee", "#b8651b"),
    "yellow": Tone("#fcefb0", "#fffbe9", "#9a7d12"),
    "green": Tone("#d1efd0", "#f3fbf2", "#3f8a48"),
    "teal": Tone("#c6eeea", "#f0fbfa", "#23867f"),
    "blue": Tone("#c4dcfc", "#f0f6ff", "#3470c4"),
    "purple": Tone("#e4d8fa", "#f8f5fe", "#7d5bc0"),
    "grey": Tone("#e0e2e5", "#f6f7f8", "#6c727b"),
}
_DEFAULT = Tone("#e7edf6", "#fcfdff", "#5f7391")
_CONTAINER = Tone("#eef1f6", "#f8fafc", "#8491a5")
_NOTE = Tone("#fff8d9", "#fffdf2", "#a38f45")
_MARKS: dict[Mark, str] = {"added": "#15803d", "removed": "#c81e1e", "changed": "#b45309"}


@dataclass(frozen=True)
class Theme:
    monochrome: bool = False

    @property
    def text(self) -> str:
        return BLACK if self.monochrome else "#1b2433"

    @property
    def quiet_text(self) -> str:
        return BLACK if self.monochrome else "#414d61"

    @property
    def line(self) -> str:
        return BLACK if self.monochrome else "#4a586e"

    @property
    def faint_line(self) -> str:
        return BLACK if self.monochrome else "#9aa5b6"

    @property
    def rule(self) -> str:
        return "#d0d0d0" if self.monochrome else "#d5dbe4"

    @property
    def shade(self) -> str:
        return "#f4f4f4" if self.monochrome else "#f3f5f9"

    @property
    def container(self) -> Tone:
        return self._unless_monochrome(_CONTAINER)

    @property
    def note(self) -> Tone:
        return self._unless_monochrome(_NOTE)

    def tone(self, colour: Colour | None = None) -> Tone:
        return self._unless_monochrome(PALETTE[colour] if colour else _DEFAULT)

    def tone_of(self, shape: Shape) -> Tone:
        tone, styling = self._usual_tone(shape), shape.styling
        if styling and styling.fill:
            tone = tone._replace(fill=styling.fill, pale=styling.fill)
        return tone._replace(border=styling.ink) if styling and styling.ink else tone

    def _usual_tone(self, shape: Shape) -> Tone:
        if shape.fill is None and shape.kind == "note":
            return self.note
        if shape.fill is None and shape.kind in ("package", "boundary"):
            return self.container
        return self.tone(shape.fill)

    def mark(self, mark: Mark) -> str:
        return BLACK if self.monochrome else _MARKS[mark]

    def _unless_monochrome(self, tone: Tone) -> Tone:
        return Tone(WHITE, WHITE, BLACK) if self.monochrome else tone
