"""The command line. Each command imports what it needs, so that `--help` is quick."""

import asyncio
import gc
import io
import logging
import signal
import sys
from collections.abc import Awaitable, Callable
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from umlbot.release import VERSION
from umlbot.result import UmlbotError, one_kind_of_error

if TYPE_CHECKING:
    from bot.config.settings import Settings

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
prompts_app = typer.Typer(no_args_is_help=True, help="Override the agents' prompts with files.")
app.add_typer(prompts_app, name="prompts")

Out = Annotated[Path, typer.Option("--out", metavar="DIR", help="The folder for the files.")]
Formats = Annotated[
    str,
    typer.Option(
        "--format",
        metavar="F,F",
        help="Of png uxf json svg pdf puml mmd md drawio xmi zip jpeg docx html "
        "java python typescript sql.",
    ),
]
PromptNames = Annotated[list[str] | None, typer.Argument(metavar="[NAME...]", help="Default: all.")]
_DEFAULT_FORMATS = "png,uxf,json"


class Role(StrEnum):
    ALL = "all"
    GATEWAY = "gateway"
    WORKER = "worker"


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"umlbot {VERSION}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version.")
    ] = False,
) -> None:
    """From a discussion in Slack or Telegram to a reviewed UML diagram."""


@app.command()
def serve(role: Annotated[Role, typer.Option(help="Roles need Redis.")] = Role.ALL) -> None:
    """Run every messenger that has credentials."""
    from umlbot.service import server

    _until_signal(lambda stop: server.serve(_settings(), stop, role.value))


@app.command()
def backup(
    file: Annotated[Path, typer.Argument(metavar="FILE")],
    replace: Annotated[bool, typer.Option("--replace", help="Overwrite FILE.")] = False,
) -> None:
    """Save everything in the store to one file. The service can keep running."""
    from umlbot.cli.backup import backup

    print(asyncio.run(backup(_settings(), file, replace=replace)))


@app.command()
def restore(
    file: Annotated[Path, typer.Argument(metavar="FILE")],
    replace: Annotated[
        bool, typer.Option("--replace", help="First delete what the store holds.")
    ] = False,
) -> None:
    """Fill the store, SQLite or Redis, from a backup of either. Stop the service first."""
    from umlbot.cli.backup import restore

    print(asyncio.run(restore(_settings(), file, replace=replace)))


@app.command()
def admin(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes a free one.")] = 3001,
    write: Annotated[
        bool, typer.Option("--write", help="Allow retrying and discarding failed messages.")
    ] = False,
) -> None:
    """Serve the console in a browser, before or beside `serve`."""
    from umlbot.web.app import serve_console

    _until_signal(lambda stop: serve_console(_settings(), host, port, write=write, stop=stop))


@app.command()
def chat(out: Out = Path("out")) -> None:
    """Have the conversation in the terminal."""
    from umlbot.cli import terminal

    asyncio.run(terminal.chat(_settings(), out))


@app.command()
def demo(out: Out = Path("out")) -> None:
    """Draw a bundled diagram, then take a bundled text through the reviews."""
    from umlbot.cli.demo import demo

    asyncio.run(demo(_settings(), out))


@app.command()
def draw(
    out: Out,
    files: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[FILE...]", help="Documents, code, diagrams, folders, ZIP files, repositories."
        ),
    ] = None,
    text: Annotated[str | None, typer.Option(help="A description, beside or for files.")] = None,
    type_: Annotated[
        str | None,
        typer.Option("--type", help="Such as class, sequence or gantt. Default: detect."),
    ] = None,
    formats: Formats = _DEFAULT_FORMATS,
    area: Annotated[
        int | None,
        typer.Option(min=0, help="Of a long text or code, as `draw` lists them; 0 is all."),
    ] = None,
) -> None:
    """Turn a description into a diagram, with every review approved."""
    from diagram.core.notice import UserError
    from diagram.types import diagram_type
    from umlbot.drafting import draw_text
    from umlbot.output import make_folder, report, write_result
    from umlbot.rendering import NO_PICTURE, lacks_picture

    if not files and text is None:
        raise typer.BadParameter("name a FILE, or give --text.")
    try:
        diagram_type(type_ or "auto")
    except UserError as error:
        raise typer.BadParameter(str(error), param_hint="--type") from None
    wanted, settings = _formats(formats), _settings()
    make_folder(out)
    drawing = draw_text(
        settings, text or "", type_, wanted, report, files=files or (), area=area, is_local=True
    )
    result = asyncio.run(drawing)
    write_result(result, out, "diagram", spared=[*map(Path, files or ())])
    if lacks_picture(result, wanted):
        raise UmlbotError(NO_PICTURE)


@app.command()
def update(
    diagram: Annotated[Path, typer.Argument(metavar="DIAGRAM", help="Best its JSON file.")],
    sources: Annotated[
        list[str], typer.Argument(metavar="SOURCE...", help="All of its code, or the document.")
    ],
    check: Annotated[
        bool, typer.Option("--check", help="Write nothing, and exit with 1 if anything differs.")
    ] = False,
    out: Annotated[
        Path | None, typer.Option("--out", metavar="DIR", help="Default: rewrite DIAGRAM.")
    ] = None,
    formats: Annotated[
        str | None, typer.Option("--format", metavar="F,F", help="As for `draw`.")
    ] = None,
) -> None:
    """Bring a diagram up to date with its code, or with a new revision of its document."""
    from umlbot.cli.updating import update

    wanted = _formats(formats) if formats else None
    if asyncio.run(update(_settings(), diagram, sources, out, wanted, only_checks=check)) and check:
        raise typer.Exit(1)


@app.command()
def render(
    files: Annotated[
        list[Path],
        typer.Argument(metavar="FILE...", help="Diagram JSON or source, UXF, draw.io, XMI."),
    ],
    out: Out,
    formats: Formats = _DEFAULT_FORMATS,
    scale: Annotated[float, typer.Option(min=0.1, max=10, help="Of the PNG or JPEG.")] = 2,
    type_: Annotated[
        str | None, typer.Option("--type", help="Such as mermaid or d2. Default: detect.")
    ] = None,
    theme: Annotated[
        str | None, typer.Option(help="dark, strict, or one of Mermaid, PlantUML or D2.")
    ] = None,
    engine: Annotated[
        str | None, typer.Option(help="Such as umlbot, plantuml or kroki; native is any but ours.")
    ] = None,
) -> None:
    """Draw diagram files, with no language model."""
    from pipeline.workers.child import OBJECTS_BETWEEN_COLLECTIONS, ChildPool

    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)

    async def run() -> None:
        # The drawing process loads while this one does, which takes longer than most diagrams.
        children = ChildPool(len(files), quiet=True)
        await children.start_with("render.api", "render.formats.source", "render.engines.local")
        try:
            from umlbot.cli.render_files import render_files

            options = _formats(formats), scale, type_, theme, engine
            await render_files(_settings(), children, files, out, *options)
        finally:
            await children.close()
            # Or Python would search all that it has loaded for garbage, as it ends.
            gc.freeze()

    asyncio.run(run())


@app.command()
def mcp(
    http: Annotated[bool, typer.Option("--http", help="Listen, instead of using stdio.")] = False,
    host: Annotated[str, typer.Option(help="With --http.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="With --http.")] = 3002,
    print_config: Annotated[
        bool, typer.Option("--print-config", help="Print a client's configuration, and end.")
    ] = False,
    print_skill: Annotated[
        bool, typer.Option("--print-skill", help="Print SKILL.md for an assistant, and end.")
    ] = False,
    setup: Annotated[
        Literal["claude-desktop", "cursor", "vscode", "codex", "open-webui"] | None,
        typer.Option(help="Write the entry into this assistant's configuration, and end."),
    ] = None,
    file: Annotated[Path | None, typer.Option(help="With --setup: another file.")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="With --setup: only say.")] = False,
) -> None:
    """Serve assistants over the Model Context Protocol."""
    from umlbot.mcp import clients, server
    from umlbot.operations.listener import url_of

    url = url_of(host, port) + clients.PATH if http or setup == "open-webui" else ""
    if setup:
        print(clients.set_up(setup, url, file, is_dry=dry_run).rstrip())
    elif file or dry_run:
        raise typer.BadParameter("--file and --dry-run need --setup.")
    elif print_config or print_skill:
        print(clients.usual_configuration(url) if print_config else clients.skill_text().rstrip())
    elif http:
        _until_signal(lambda stop: server.serve_http(_settings(), host, port, stop))
    else:
        asyncio.run(server.serve_stdio(_settings()))


@app.command("eval")
def evaluate(
    cases: Annotated[
        Path, typer.Argument(metavar="CASES", help="A folder with a folder for each case.")
    ],
    out: Out,
    case: Annotated[list[str] | None, typer.Option(help="Only this one. Repeatable.")] = None,
    every: Annotated[int, typer.Option(min=1, help="Take every Nth case, in name order.")] = 1,
    first: Annotated[int, typer.Option(min=1, help="Begin at the Nth case.")] = 1,
    baseline: Annotated[bool, typer.Option(help="Also ask the model once, plainly.")] = True,
) -> None:
    """Score the model's diagrams against reference models. Run it again to resume."""
    from umlbot.evaluation import running
    from umlbot.evaluation.cases import pick_cases

    picked = pick_cases(cases, case or [], every, first)
    asyncio.run(running.evaluate(_settings(), picked, out, with_baseline=baseline))


@app.command()
def doctor() -> None:
    """Check settings, tokens, scopes, model, store, Graphviz and fonts."""
    from umlbot.operations.doctor import examine

    async def run() -> list[str]:
        failed = []
        async for finding in examine():
            print(f"{finding.state:<8} {finding.subject}: {finding.detail}", flush=True)
            failed += [finding.subject] if finding.state == "failed" else []
        return failed

    if failed := asyncio.run(run()):
        raise UmlbotError(f"Needs mending: {', '.join(dict.fromkeys(failed))}.")


@prompts_app.command("export")
def export_prompts(names: PromptNames = None) -> None:
    """Write the bundled prompts to the prompts folder, keeping files that are there."""
    from umlbot.cli import prompt_files

    prompt_files.export(_settings().prompts_dir, names or [])


@prompts_app.command("reset")
def reset_prompts(names: PromptNames = None) -> None:
    """Go back to the bundled prompts. Edited files are kept as NAME.md.bak."""
    from umlbot.cli import prompt_files

    prompt_files.reset(_settings().prompts_dir, names or [])


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A pipe may have a code page without arrows or umlauts.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="umlbot")
    except Exception as error:
        from umlbot.output import report

        report(_explanation(error))
        sys.exit(1)


def _explanation(error: Exception) -> str:
    try:
        with one_kind_of_error():
            raise error
    except UmlbotError as known:
        return str(known)
    except OSError as failure:
        return f"{failure.filename or 'The system reports'}: {failure.strerror}."
    except Exception:
        logging.getLogger(__name__).debug("The command failed", exc_info=True)
        return (
            f"umlbot ran into a fault of its own ({type(error).__name__}). Run it again with "
            "UMLBOT_LOG_LEVEL=debug to see where."
        )


def _until_signal(service: Callable[[asyncio.Event], Awaitable[None]]) -> None:
    async def run() -> None:
        stop, loop = asyncio.Event(), asyncio.get_running_loop()
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
        await service(stop)

    asyncio.run(run())


def _settings() -> "Settings":
    from bot.config.settings import load_settings
    from umlbot.operations.logs import set_up_logging

    settings = load_settings()
    set_up_logging(settings)
    return settings


def _formats(names: str) -> tuple[str, ...]:
    from umlbot.rendering import known_formats

    try:
        return known_formats(names)
    except UmlbotError as error:
        raise typer.BadParameter(str(error), param_hint="--format") from None
