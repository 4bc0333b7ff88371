"""UMLet's colours."""

import re
from collections.abc import Mapping

from diagram.core.base import Colour
from render.formats.textual.colours import nearest_colour
from render.picture.theme import PALETTE

_NAMED = {
    "red": "#ff0000",
    "green": "#00ff00",
    "blue": "#0000ff",
    "yellow": "#ffff00",
    "magenta": "#ff00ff",
    "white": "#ffffff",
    "black": "#000000",
    "orange": "#ffa500",
    "cyan": "#00ffff",
    "dark_gray": "#464646",
    "gray": "#808080",
    "light_gray": "#c8c8c8",
    "pink": "#ffafaf",
}
_USUAL_TRANSPARENCY = 50


def colour_of(value: str) -> str | None:
    name = value.strip().lower()
    return name if re.fullmatch("#[0-9a-f]{6}", name) else _NAMED.get(name)


def background(settings: Mapping[str, str]) -> str | None:
    """As it looks on white."""
    if not (colour := colour_of(settings.get("bg", ""))):
        return None
    given = settings.get("transparency", "").strip()
    percent = int(given) if re.fullmatch("[0-9]{1,2}|100", given) else _USUAL_TRANSPARENCY
    channels = (round(value + (255 - value) * percent / 100) for value in bytes.fromhex(colour[1:]))
    return "#" + bytes(channels).hex()


def fill_commands(colour: Colour | None) -> list[str]:
    return [f"bg={PALETTE[colour].fill}", "transparency=0"] if colour else []


def nearest_fill(settings: Mapping[str, str]) -> Colour | None:
    return nearest_colour(colour_of(settings.get("bg", "")) or "")
