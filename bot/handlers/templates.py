"""`templates`: listing the starting points, and starting from one."""

import asyncio
from datetime import date

from bot.handlers.starting import start_from_source
from bot.locale.wording import literal, paragraphs
from bot.turn.turn import Turn
from bot.views.reviews import bullets
from diagram.core.notice import Notice
from diagram.io.files import dump_diagram
from diagram.types.gantt.model import GanttDiagram
from diagram.types.gantt.schedule import with_start
from pipeline.templates.library import load_library

_FAULTS_SHOWN = 8


async def templates(turn: Turn, argument: str) -> None:
    wording = turn.wording
    library = await asyncio.to_thread(load_library, turn.services.settings.templates_dir)
    offered = library.in_language(wording.language)
    name, words, *_ = *argument.split(maxsplit=1), "", ""
    if (template := offered.get(name.lower().rstrip(":,."))) is None:
        entries = [
            wording.text("templates.line", name=each.name, description=each.description)
            for each in offered.values()
        ]
        turn.post(
            paragraphs(
                wording.text("templates.unknown", name=name) if name else (),
                wording.text("templates.list", templates=entries),
                bullets(wording, library.faults, _FAULTS_SHOWN),
            )
        )
        return
    diagram, assumed = template.diagram, list[Notice]()
    if isinstance(diagram, GanttDiagram):
        diagram, assumed = with_start(diagram, date.today())
    started = await start_from_source(turn, diagram.type, dump_diagram(diagram), words)
    if started and isinstance(diagram, GanttDiagram) and turn.open_session.versions:
        # The words may have named another start.
        shown = await turn.diagram_of(turn.open_session.current)
        if isinstance(shown, GanttDiagram) and shown.start == diagram.start:
            for notice in assumed:
                turn.post(literal(wording.notice(notice)))
