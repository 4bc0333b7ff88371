"""What a reader collects for any type of diagram."""

import hashlib
from collections import Counter
from typing import Any, Literal

from diagram.core.base import Colour, Fill, Layout, Note, Style
from render.formats.textual.colours import HEX, nearest_colour
from render.formats.textual.log import Log


class Draft:
    def __init__(self, log: Log) -> None:
        self.log = log
        self.title = ""
        self.direction: Literal["auto", "down", "right"] = "auto"
        self.monochrome = False
        self.notes: list[Note] = []
        # Notes that links can name.
        self.named_notes: dict[str, Note] = {}
        self._fills: dict[str, Colour] = {}
        self._keys: Counter[str] = Counter()
        # By what the source calls them.
        self.ids: dict[str, str] = {}

    def new_id(self, key: str) -> str:
        """Names may repeat, so elements get ids at once. The same source gives the same ids."""
        self._keys[key] += 1
        seed = f"{key}/{self._keys[key]}".encode(errors="replace")
        self.ids[key] = "i" + hashlib.sha256(seed).hexdigest()[:11]
        return self.ids[key]

    def note(self, text: str, *targets: str, key: str = "") -> None:
        self.notes.append(Note(text=text, targets=list(dict.fromkeys(targets))))
        if key:
            self.named_notes[key] = self.notes[-1]

    def fill(self, element: str, spelling: str) -> None:
        colour = nearest_colour(spelling)
        if colour is None:
            self.log.styling(spelling)
            return
        self._fills[element] = colour
        if spelling.upper() != HEX[colour]:
            self.log.recoloured(spelling)

    def common(self) -> dict[str, Any]:
        fills = [Fill(element=element, colour=colour) for element, colour in self._fills.items()]
        for note in self.notes:
            note.targets = list(dict.fromkeys(note.targets))
        return {
            "title": self.title,
            "notes": self.notes,
            "layout": Layout(direction=self.direction),
            "style": Style(fills=fills, monochrome=self.monochrome),
        }
