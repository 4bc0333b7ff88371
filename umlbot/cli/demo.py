"""`umlbot demo`: a picture at once, then the main job on a bundled text."""

import sys
import tempfile
from importlib.resources import files
from pathlib import Path

from bot.config.settings import Settings
from umlbot.cli.terminal import chat
from umlbot.output import report, write_result
from umlbot.rendering import open_drawer, render_source
from umlbot.result import UmlbotError

_REVIEWS = 3


async def demo(settings: Settings, folder: Path) -> None:
    report("First a bundled diagram, which needs no language model:")
    async with open_drawer(settings) as drawer:
        (result,) = await render_source(
            drawer, _example("bike-rental.json"), ("png", "uxf", "html"), 2
        )
    write_result(result, folder, "bike-rental")

    report("\nNow from a description to a diagram, in three reviewed steps.")
    request = f"/uml class {' '.join(_example('library.txt').split())}"
    interactive = sys.stdin.isatty()
    if interactive:
        report("Answer each with `ok` or with what to change. `exit` leaves.")
    opening = [request] if interactive else [request, *["ok"] * _REVIEWS]
    with tempfile.TemporaryDirectory() as scratch:
        fresh = settings.model_copy(update={"data_dir": Path(scratch)})
        written = await chat(fresh, folder, opening, read_input=interactive)
    if not interactive and not any(path.suffix == ".uxf" for path in written):
        raise UmlbotError("The demo did not reach a finished diagram; the messages above say why.")


def _example(name: str) -> str:
    return files("umlbot").joinpath("examples", name).read_text(encoding="utf-8")
