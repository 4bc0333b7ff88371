"""`export`: the current version in other formats, and its protocol."""

import re

from bot.protocol import write_protocol
from bot.reviews import bullets, file_stem
from bot.turn import Turn
from bot.wording import lines
from render.options import FORMATS, RenderOptions

_OTHER_NAMES = {"plantuml": "puml", "mermaid": "mmd", "draw.io": "drawio", "umlet": "uxf"}
_WARNING_LENGTH = 400


async def export(turn: Turn, argument: str) -> None:
    words = [word.strip(".") for word in re.findall(r"[\w.]+", argument.lower())]
    wanted = {_OTHER_NAMES.get(word, word) for word in words} - {"as", "to"}
    if not wanted or wanted - {*FORMATS, "protocol"}:
        turn.say("export_usage", formats=", ".join((*FORMATS, "protocol")))
        return
    version = turn.open_session.current
    stem = file_stem(version)
    protocol = {}
    if turn.preferences.protocol != "off" and wanted & {"protocol", "zip"}:
        protocol[f"{stem}-protocol.md"] = await write_protocol(turn)
    if formats := tuple(name for name in FORMATS if name in wanted):
        options = RenderOptions(formats=formats, stem=stem, zip_extras=protocol)
        drawing = turn.services.drawer.draw(await turn.diagram_of(version), options)
        rendered = await turn.stoppable(drawing)
        for extension, content in rendered.files.items():
            turn.upload(f"{stem}.{extension}", content)
        if rendered.warnings:
            warnings = bullets(turn.wording, rendered.warnings, length=_WARNING_LENGTH)
            turn.post(lines(turn.wording.text("review.notices"), warnings))
    if "protocol" in wanted:
        for name, content in protocol.items():
            turn.upload(name, content)
        if not protocol:
            turn.say("protocol_is_off")
