"""Standard input as messages, without blocking the event loop."""

import asyncio
import contextlib
import io
import sys
import threading
from collections.abc import AsyncIterator

# Lines that follow each other this fast were pasted together.
_PASTE_GAP = 0.05


async def messages(*, join_pastes: bool) -> AsyncIterator[str]:
    lines: asyncio.Queue[str] = asyncio.Queue()
    loop = asyncio.get_running_loop()
    threading.Thread(target=_read, args=(loop, lines), daemon=True).start()
    while message := await lines.get():
        # A pipe has one message a line, but for a block of source.
        while not join_pastes and _is_open(message) and (more := await lines.get()):
            message += more
        if not join_pastes and _is_open(message):
            lines.put_nowait("")
        with contextlib.suppress(TimeoutError):
            while join_pastes:
                more = await asyncio.wait_for(lines.get(), _PASTE_GAP)
                if not more:
                    lines.put_nowait("")
                    break
                message += more
        if message.strip():
            yield message


def _is_open(message: str) -> bool:
    return bool(message.count("```") % 2) or message.count("@startuml") > message.count("@enduml")


def _read(loop: asyncio.AbstractEventLoop, lines: "asyncio.Queue[str]") -> None:
    # Unbuffered: a thread that waits inside sys.stdin holds a lock that Python needs to exit.
    source = io.FileIO(sys.stdin.fileno(), closefd=False)
    with contextlib.suppress(RuntimeError):  # The loop has ended.
        for line in source:
            text = line.decode(sys.stdin.encoding, "replace").removeprefix("\ufeff")
            loop.call_soon_threadsafe(lines.put_nowait, text or "\n")
        loop.call_soon_threadsafe(lines.put_nowait, "")
