"""A thread's code base, in and out of the store."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

from bot.session.model import Job
from bot.turn.turn import Turn
from diagram.core.base import FROM_CODE
from diagram.core.notice import Notice
from diagram.types import Diagram
from pipeline.code.choice import Choice, Read
from pipeline.code.files import SourceFile, packed, unpacked
from pipeline.from_code import FromCode, from_code, update_from_code

_READING = Notice("Reading the code…")


async def keep_code(turn: Turn, files: Sequence[SourceFile], beside: str = "") -> str:
    """Single files join the code base with the key `beside`, in place of their namesakes."""
    if beside:
        earlier = await asyncio.to_thread(unpacked, await turn.kept_bytes(beside))
        files = _joined(earlier, files)
    return turn.keep(await asyncio.to_thread(packed, files))


async def read_code(turn: Turn, job: Job) -> FromCode:
    settings, code = turn.services.settings, await turn.kept_bytes(job.code)
    turn.status.show(_READING)
    choice, limits = Choice(job.type, area=job.area), settings.reading_limits
    session, shown = turn.open_session, None
    if session.versions and session.current.code == job.code:
        diagram = await turn.diagram_of(session.current)
        shown = diagram if FROM_CODE in diagram.opaque else None
    return await turn.stoppable(
        from_code(code, job.words, choice, turn.asker(), limits, settings.readable_elements, shown)
    )


async def updated_code(turn: Turn, job: Job, diagram: Diagram) -> Read:
    settings, code = turn.services.settings, await turn.kept_bytes(job.code)
    turn.status.show(_READING)
    return await turn.stoppable(
        update_from_code(code, diagram, settings.reading_limits, settings.readable_elements)
    )


def _joined(earlier: list[SourceFile], files: Sequence[SourceFile]) -> list[SourceFile]:
    """A chat drops a file's folder. Among namesakes, most lines in common decide."""
    by_path = {file.path: file for file in earlier}
    for file in files:
        lines, suffix = set(file.lines), file.path.rpartition(".")[2]
        namesakes = [old for old in earlier if old.path.rpartition("/")[2] == file.path]
        kin = namesakes or [
            old for old in earlier if old.path.endswith(f".{suffix}") and not old.is_aside
        ]
        nearest = max(
            kin, key=lambda old: (len(lines.intersection(old.lines)), old.path), default=file
        )
        folder, slash, _ = nearest.path.rpartition("/")
        by_path[folder + slash + file.path] = replace(file, path=folder + slash + file.path)
    return [*by_path.values()]
