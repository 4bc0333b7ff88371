"""Warm child processes for work that must be stoppable: drawing, reading, the embedded model."""

import asyncio
import contextlib
import gc
import os
import pickle
import pkgutil
import queue
import struct
import sys
import threading
import traceback
from asyncio.subprocess import DEVNULL, PIPE, Process
from collections.abc import AsyncIterator, Mapping
from typing import IO, Any

import psutil

from diagram.core.notice import UserError
from pipeline.workers.fairness import FairSlots

_LENGTH = struct.Struct("!Q")
_MEMORY_CHECK_SECONDS = 0.05
# With Python's 700, a seventh of a process's start goes into looking for garbage.
OBJECTS_BETWEEN_COLLECTIONS = 50_000


class ChildDiedError(Exception):
    """The process ended without an answer; most often the system ran out of memory."""


class ChildTooLargeError(ChildDiedError):
    """The process was ended for taking more memory than its pool allows."""


class ChildFailedError(Exception):
    """The function raised something other than a `UserError`."""


class ChildPool:
    """Calls functions in up to `size` processes, killing one when its call is given up."""

    def __init__(
        self,
        size: int,
        *,
        quiet: bool = False,
        environment: Mapping[str, str] | None = None,
        memory_mb: int | None = None,
        spare: int = 0,
    ) -> None:
        self._slots = FairSlots(size, spare)
        self._idle: list[Process] = []
        self._quiet = quiet
        self._environment = environment or {}
        self._memory_mb = memory_mb

    async def call(self, function: str, *arguments: object, timeout: float | None) -> Any:
        """`function` is "module:name", so that only the child has to import it."""
        async with self._slots.taken():
            self._idle = [child for child in self._idle if child.returncode is None]
            child = self._idle.pop() if self._idle else await self._start()
            try:
                async with asyncio.timeout(timeout), _capped(child, self._memory_mb):
                    result = await _exchange(child, (function, arguments))
            except BaseException:
                await _kill(child)
                raise
            self._idle.append(child)
        if isinstance(result, Exception):
            raise result
        return result

    async def start_with(self, *modules: str) -> None:
        """Starts a process that imports the modules, and does not wait for it."""
        self._idle.append(await self._start(*modules))

    async def close(self) -> None:
        while self._idle:
            await _kill(self._idle.pop())

    async def _start(self, *modules: str) -> Process:
        # -P keeps a `render` or `bot` in the working directory from shadowing our packages.
        return await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", __name__, *modules),
            stdin=PIPE,
            stdout=PIPE,
            stderr=DEVNULL if self._quiet else None,
            env={**os.environ, **self._environment},
            start_new_session=True,
        )


@contextlib.asynccontextmanager
async def _capped(child: Process, megabytes: int | None) -> AsyncIterator[None]:
    # Watched from outside, because only Linux enforces a process's own limits.
    async def outgrows() -> bool:
        with contextlib.suppress(psutil.Error):
            while megabytes:
                if (process := psutil.Process(child.pid)).memory_info().rss > megabytes * 1_000_000:
                    process.kill()
                    return True
                await asyncio.sleep(_MEMORY_CHECK_SECONDS)
        return False

    watch = asyncio.create_task(outgrows())
    try:
        yield
    except ChildDiedError:
        if watch.done() and watch.result():
            raise ChildTooLargeError from None
        raise
    finally:
        watch.cancel()


async def _exchange(child: Process, request: object) -> Any:
    assert child.stdin and child.stdout
    try:
        child.stdin.write(_frame(request))
        await child.stdin.drain()
        (length,) = _LENGTH.unpack(await child.stdout.readexactly(_LENGTH.size))
        return pickle.loads(await child.stdout.readexactly(length))
    except (asyncio.IncompleteReadError, ConnectionError) as error:
        raise ChildDiedError from error


async def _kill(child: Process) -> None:
    if child.returncode is None:
        with contextlib.suppress(psutil.Error):
            for descendant in psutil.Process(child.pid).children(recursive=True):
                descendant.kill()
        with contextlib.suppress(ProcessLookupError):
            child.kill()
    await child.communicate()


def _frame(value: object) -> bytes:
    data = pickle.dumps(value)
    return _LENGTH.pack(len(data)) + data


def _read_requests(source: IO[bytes], requests: "queue.Queue[bytes]") -> None:
    while header := source.read(_LENGTH.size):
        requests.put(source.read(_LENGTH.unpack(header)[0]))
    # The parent is gone, even if it was killed: do not finish work that nobody waits for.
    os._exit(0)


def _serve() -> None:
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    # Whatever a library prints must not end up between the answers.
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    requests: queue.Queue[bytes] = queue.Queue()
    threading.Thread(target=_read_requests, args=(sys.stdin.buffer, requests), daemon=True).start()
    for module in sys.argv[1:]:
        pkgutil.resolve_name(module)
    while True:
        function, arguments = pickle.loads(requests.get())
        try:
            result = pkgutil.resolve_name(function)(*arguments)
        except UserError as error:
            result = error
        except Exception as error:
            result = ChildFailedError(f"{type(error).__name__}: {error}")
            result.add_note("".join(traceback.format_tb(error.__traceback__)))
        answers.write(_frame(result))
        answers.flush()


if __name__ == "__main__":
    # Under its real name, so that the parent can unpickle the errors.
    pkgutil.resolve_name("pipeline.workers.child:_serve")()
