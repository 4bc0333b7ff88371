"""Markdown with a Mermaid block, which GitHub, GitLab and most wikis draw."""

import re
from dataclasses import replace

from render.formats.textual.writer import Written

# As entities, since a backslash does not keep a host from linking "@name", "#12" or an address.
_MARKUP = re.compile(r"[\\`*_\[\]<>&#|~$!]")


def in_markdown(mermaid: Written, title: str) -> Written:
    plain = _MARKUP.sub(lambda sign: f"&#{ord(sign[0])};", " ".join(title.split()))
    heading = f"## {plain.replace('@', '@&#8203;')}\n\n" if plain else ""
    fence = "`" * max((2, *map(len, re.findall("`+", mermaid.text)))) + "`"
    return replace(mermaid, text=f"{heading}{fence}mermaid\n{mermaid.text}{fence}\n")
