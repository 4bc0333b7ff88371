"""`umlbot render`: each file's diagrams, written to a folder."""

from collections.abc import Sequence
from pathlib import Path

from bot.config.settings import Settings
from diagram.core.notice import UserError
from pipeline.intake.text import read_text
from pipeline.workers.child import ChildPool
from render.engines.finding import Source
from umlbot.output import numbered, report, write_result
from umlbot.rendering import NO_PICTURE, lacks_picture, open_drawer, render_all
from umlbot.result import Result, UmlbotError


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
        for file in files:
            results: Sequence[Result | UserError]
            try:
                decoded = read_text(file, settings.reading_limits)
                for notice in decoded.notices:
                    report(str(notice))
                results = await render_all(
                    drawer, Source(decoded.text, type_, theme, engine), file.name, formats, scale
                )
            except UserError as error:
                results = [error]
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
