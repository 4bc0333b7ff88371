"""`umlbot render`: each file's diagrams, written to a folder."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from pathlib import Path
from typing import TypeVar

from bot.config.settings import Settings
from diagram.core.notice import UserError
from pipeline.intake.text import read_text
from pipeline.workers.child import ChildPool
from render.engines.finding import Source
from umlbot.output import numbered, report, write_result
from umlbot.rendering import NO_PICTURE, lacks_picture, open_drawer, render_all
from umlbot.result import Result, UmlbotError

# In files. Starting a process takes as long as drawing this many.
_WORTH_MORE_PROCESSES = 8
T = TypeVar("T")


async def render_files(
    settings: Settings,
    children: ChildPool,
    files: Sequence[Path],
    folder: Path,
    formats: Sequence[str],
    scale: float,
    type_: str | None = None,
    theme: str | None = None,
    engine: str | None = None,
) -> None:
    """One file or diagram that fails does not stop the others."""
    spared, stems, failures = list(files), set[str](), []
    async with open_drawer(settings, children) as drawer:

        async def draw(file: Path) -> Sequence[Result | UserError]:
            try:
                decoded = read_text(file, settings.reading_limits)
                for notice in decoded.notices:
                    report(str(notice))
                source = Source(decoded.text, type_, theme, engine)
                return await render_all(drawer, source, file.name, formats, scale)
            except UserError as error:
                return [error]

        at_once = settings.render_processes if len(files) >= _WORTH_MORE_PROCESSES else 1
        async for file, results in _in_order(draw, files, at_once):
            for result in results:
                if isinstance(result, UserError):
                    named = str(result).startswith(str(file))
                    failures.append(str(result) if named else f"{file}: {result}")
                    continue
                stem = next(name for name in numbered(file.stem) if name.casefold() not in stems)
                stems.add(stem.casefold())
                spared += write_result(result, folder, stem, spared)
                if lacks_picture(result, formats):
                    failures.append(f"{file}: {NO_PICTURE}")
    if failures:
        raise UmlbotError("\n".join(failures))


async def _in_order(
    work: Callable[[Path], Awaitable[T]], files: Sequence[Path], at_once: int
) -> AsyncIterator[tuple[Path, T]]:
    slots = asyncio.Semaphore(at_once)

    async def limited(file: Path) -> T:
        async with slots:
            return await work(file)

    def size(number: int) -> int:
        return files[number].stat().st_size if at_once > 1 and files[number].is_file() else 0

    # The largest first, so that no process is left with one when the others have finished.
    order = sorted(range(len(files)), key=size, reverse=True)
    tasks = {number: asyncio.create_task(limited(files[number])) for number in order}
    for number, file in enumerate(files):
        yield file, await tasks.pop(number)
