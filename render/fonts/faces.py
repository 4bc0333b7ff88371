"""Which font draws a character: those installed with umlbot, then the system's."""

import os
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import uharfbuzz as hb

# Font units in an em, for every font.
EM = 2048
_BOLD_WEIGHT = 600
_SLANT = 0.17
_FONT_SUFFIXES = (".ttf", ".otf", ".ttc")


@dataclass(frozen=True)
class Face:
    """A font file in one style."""

    path: Path
    bold: bool = False
    italic: bool = False


@cache
def harfbuzz_font(face: Face) -> Any:
    slanted = face.italic and face.path != main_font(italic=True)
    font = hb.Font(hb.Face(hb.Blob.from_file_path(str(face.path))))
    font.scale = (EM, EM)
    if font.face.has_var_data:
        font.set_variations({"wght": _BOLD_WEIGHT if face.bold else 400})
    elif face.bold:
        font.synthetic_bold = (0.02, 0.02, False)
    if slanted:
        font.synthetic_slant = _SLANT
    return font


@cache
def main_font(italic: bool = False) -> Path:
    return next(path for path in _fonts_of("fontpkg_inter") if ("Italic" in path.name) == italic)


@cache
def font_for(char: str, italic: bool = False) -> Path | None:
    return next((path for path in _candidates(char, italic) if covers(path, char)), None)


def covers(path: Path, char: str) -> bool:
    return bool(harfbuzz_font(Face(path)).get_nominal_glyph(ord(char)))


def _candidates(char: str, italic: bool) -> Iterator[Path]:
    # Inter keeps logos in the private use area, which would pass for the user's characters.
    if unicodedata.category(char) in ("Co", "Cn"):
        return
    yield main_font(italic)
    scripts = [path for path in _fonts_of("manimgx_fonts") if "Italic" not in path.name]
    cjk = _fonts_of("manimgx_fonts_cjk")
    is_cjk = unicodedata.east_asian_width(char) in "WF" and unicodedata.category(char) != "So"
    yield from cjk + scripts if is_cjk else scripts + cjk
    yield from _system_fonts()


@cache
def _fonts_of(package: str) -> list[Path]:
    return _fonts_in(Path(str(files(package))))


@cache
def _system_fonts() -> list[Path]:
    folders = [
        "/usr/share/fonts",
        "/usr/local/share/fonts",
        "/System/Library/Fonts",
        "/Library/Fonts",
        os.environ.get("WINDIR", "C:/Windows") + "/Fonts",
    ]
    found = [path for folder in folders for path in _fonts_in(Path(folder))]
    # Colour fonts hold bitmaps, and a last resort font holds only boxes.
    usable = [path for path in found if not any(w in path.name for w in ("Color", "LastResort"))]
    readable = [path for path in usable if os.access(path, os.R_OK)]
    return sorted(readable, key=lambda path: ("Regular" not in path.name, len(path.name), path))


def _fonts_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.suffix.lower() in _FONT_SUFFIXES)
