"""The warning about characters that no font has."""

import unicodedata

from diagram.core.notice import Notice

_CHARACTERS_NAMED = 8


def no_font_for(characters: list[str]) -> Notice:
    names = [f"U+{ord(char):04X} {unicodedata.name(char, '')}".strip() for char in characters]
    return Notice(
        "No installed font has these characters, so they are drawn as boxes: {characters}. "
        "Install a font that has them; the system package fonts-noto-core covers most scripts.",
        characters=", ".join(names[:_CHARACTERS_NAMED]) + ", …" * (len(names) > _CHARACTERS_NAMED),
    )
