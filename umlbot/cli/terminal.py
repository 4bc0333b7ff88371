"""`umlbot chat`: the same conversation, in the terminal."""

import asyncio
import contextlib
import getpass
import sys
import tempfile
from collections.abc import AsyncIterator, Sequence
from pathlib import Path

from rich.console import Console

from adapters.messages import Person
from adapters.terminal.channel import PLACE, TerminalChannel
from adapters.terminal.keyboard import messages
from bot.config.settings import Settings
from bot.inbound.routing import latest_alias
from bot.locale.wording import Wording
from bot.session.model import read_session
from bot.store.sqlite.database import InUseError
from bot.store.sqlite.store import SqliteStore
from bot.views.listing import title_of
from diagram.core.notice import UserError
from umlbot.local_model import announce_local_models
from umlbot.output import report
from umlbot.service.running import RunningBot, running_bot

# Its own file, so that it can run beside `umlbot serve`.
_DATABASE = "terminal.sqlite3"
_LEAVING = ("exit", "quit", "/exit", "/quit")


async def chat(
    settings: Settings, folder: Path, opening: Sequence[str] = (), *, read_input: bool = True
) -> list[Path]:
    """Says the `opening` lines, then the person's. Gives the files that were written."""
    person = Person(id="terminal", name=_user_name())
    out, progress = Console(highlight=False), Console(highlight=False, stderr=True)
    channel = TerminalChannel(folder, person, out, progress)
    async with (
        _open_store(settings) as store,
        running_bot(settings, store, {"terminal": channel}) as bot,
    ):
        try:
            await announce_local_models(settings, bot.services.models, report)
        except UserError as error:
            # Diagram source can be drawn all the same.
            report(str(error))
        await bot.worker.resume("terminal")
        if read_input and not opening:
            report(await _greeting(bot, person))
        for line in opening:
            print(f"> {line}\n", flush=True)
            await bot.gateway.receive(channel.incoming(line))
            await bot.worker.idle()
        if read_input:
            await _converse(bot, channel)
    return list(channel.written)


async def _converse(bot: RunningBot, channel: TerminalChannel) -> None:
    """A person can type while the bot works, to cancel. Piped lines wait for their turn."""
    interactive = sys.stdin.isatty()

    async def prompt_when_idle() -> None:
        await bot.worker.idle()
        if interactive:
            print("> ", end="", file=sys.stderr, flush=True)

    waiting = asyncio.create_task(prompt_when_idle())
    try:
        if not interactive:
            await waiting
        async for message in messages(join_pastes=interactive):
            if message.strip().lower() in _LEAVING:
                return
            waiting.cancel()
            await bot.gateway.receive(channel.incoming(message))
            waiting = asyncio.create_task(prompt_when_idle())
            if not interactive:
                await waiting
        await waiting
    finally:
        waiting.cancel()


async def _greeting(bot: RunningBot, person: Person) -> str:
    store = bot.services.store
    latest = await store.find(PLACE.chat_key, latest_alias(PLACE, person))
    conversation = await store.load(latest) if latest else None
    session = read_session(conversation.session) if conversation else None
    if latest in await store.unfinished():
        return "Going on with the step that was interrupted; `cancel` stops it."
    if session and session.unfinished and not session.versions:
        return "The last request did not finish: `retry` runs it again, `new` starts another."
    if not (session and session.versions):
        return "Describe a system, attach a file or folder as @path, or type `help`. `exit` leaves."
    title = title_of(Wording("en"), session.current)
    return (
        f"Going on with “{title}”, v{session.current.number}: what you type now changes it, and "
        "`show` draws it again. `new` starts another diagram, `exit` leaves."
    )


@contextlib.asynccontextmanager
async def _open_store(settings: Settings) -> AsyncIterator[SqliteStore]:
    async with contextlib.AsyncExitStack() as stack:
        try:
            store = SqliteStore(settings.data_dir / _DATABASE)
        except InUseError:
            report("Another `umlbot chat` is open, so this one keeps its files but no history.")
            store = SqliteStore(Path(stack.enter_context(tempfile.TemporaryDirectory()), _DATABASE))
        stack.push_async_callback(store.close)
        yield store


def _user_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return "you"
