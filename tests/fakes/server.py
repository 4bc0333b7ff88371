"""What the fake platforms share below the chat: a loopback server, faults and waiting."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field

from aiohttp import ClientSession, web

# Only a failing test waits this long.
PATIENCE = 60
REDELIVERY_PAUSE = 0.05


class ApiError(Exception):
    """An error answer of the platform. `violation` says which of its rules the bot broke."""

    def __init__(self, error, status=None, *, violation="", **details):
        super().__init__(error)
        self.error, self.status, self.violation, self.details = error, status, violation, details


@dataclass
class Call:
    method: str
    args: dict


@dataclass(eq=False)
class Fault:
    methods: tuple[str, ...]
    when: Callable[[Call], bool]
    times: int
    error: ApiError


@dataclass(eq=False)
class Hold:
    """Keeps one call open. `await hold.reached()`, do something to the bot, `hold.release()`."""

    server: "FakeServer"
    methods: tuple[str, ...]
    when: Callable[[Call], bool]
    applied: bool
    call: Call | None = None
    released: asyncio.Event = field(default_factory=asyncio.Event)

    async def reached(self):
        return await self.server.until(lambda: self.call, f"a call of {self.methods}")

    def release(self):
        self.released.set()


class FakeServer:
    # The platform's methods behind "send", "edit", "delete" and "upload".
    METHODS: dict[str, tuple[str, ...]]

    def __init__(self):
        self.url = ""
        self.calls: list[Call] = []
        self.violations: list[str] = []
        self._faults: list[Fault] = []
        self._holds: list[Hold] = []
        self._change = asyncio.Event()
        self._tasks = set()

    async def __aenter__(self):
        app = web.Application(client_max_size=2**27, middlewares=[self._report_crashes])
        app.add_routes(self._routes())
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.05)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        self._http = ClientSession()
        return self

    async def __aexit__(self, *_):
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        await self._http.close()
        if self._runner.server:
            await self.go_down()
        assert not self.violations, "The platform's rules were broken:\n" + "\n".join(
            self.violations
        )

    async def go_down(self):
        """From now on, connections are refused."""
        await self._runner.cleanup()

    def fail(self, method, error, times=1, *, retry_after=1, when=lambda call: True):
        """Fails the next calls of `method`, which is the platform's name or a key of METHODS.

        `error` is an HTTP status such as 429 or 503, or the platform's own error text.
        """
        answer = self._fault(error, retry_after)
        self._faults.append(Fault(self._methods(method), when, times, answer))

    def hold(self, method, *, applied=False, when=lambda call: True) -> Hold:
        """Keeps the next matching call waiting for its answer.

        With `applied` the call has taken effect by then. Without, it takes effect on release,
        unless the caller has died.
        """
        self._holds.append(Hold(self, self._methods(method), when, applied))
        return self._holds[-1]

    def calls_of(self, method) -> list[dict]:
        return [call.args for call in self.calls if call.method in self._methods(method)]

    async def until(self, condition, what="a condition", timeout=PATIENCE):
        """Returns the first true value of `condition()`, looking again at every change here."""
        try:
            async with asyncio.timeout(timeout):
                while not (value := condition()):
                    await self._change.wait()
        except TimeoutError:
            raise AssertionError(f"Waited in vain for {what}.\n{self.transcript()}") from None
        return value

    def transcript(self) -> str:
        raise NotImplementedError

    def _routes(self):
        raise NotImplementedError

    def _fault(self, error, retry_after) -> ApiError:
        raise NotImplementedError

    def _methods(self, method):
        return self.METHODS.get(method, (method,))

    def _changed(self):
        self._change.set()
        self._change = asyncio.Event()

    def _spawn(self, coroutine):
        task = asyncio.create_task(coroutine)
        self._tasks.add(task)
        task.add_done_callback(self._finished)
        return task

    def _finished(self, task):
        self._tasks.discard(task)
        if not task.cancelled() and task.exception():
            self.violations.append(f"The fake crashed: {task.exception()!r}")

    @web.middleware
    async def _report_crashes(self, request, handler):
        try:
            return await handler(request)
        except (web.HTTPException, ConnectionError):
            raise
        except Exception as error:
            self.violations.append(f"The fake crashed: {error!r}")
            raise

    async def _serve(self, request, call, perform):
        """Runs `await perform()` for a call, unless a fault or a hold comes between."""
        self.calls.append(call)
        try:
            if fault := _matching((f for f in self._faults if f.times), call):
                fault.times -= 1
                raise fault.error
            hold = _matching((h for h in self._holds if not h.call), call)
            if hold and not hold.applied:
                await self._wait_at(hold, call)
                if request.transport is None:
                    raise web.HTTPRequestTimeout
            result = await perform()
            if hold and hold.applied:
                await self._wait_at(hold, call)
            return result
        except ApiError as error:
            if error.violation:
                self.violations.append(f"{call.method}: {error.violation}")
            raise
        finally:
            self._changed()

    async def _wait_at(self, hold, call):
        hold.call = call
        self._changed()
        await hold.released.wait()


def _matching(rules, call):
    return next((rule for rule in rules if call.method in rule.methods and rule.when(call)), None)
