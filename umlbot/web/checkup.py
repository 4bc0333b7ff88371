"""The checks of `umlbot doctor`, in the background. They call a model, so their result is kept."""

import asyncio
import contextlib
import time
from collections.abc import Callable

from pydantic import BaseModel

from adapters.channel import Finding
from bot.config.settings import Settings
from bot.store.base import Shared, StoreError
from bot.store.opening import answered_within
from umlbot.operations.doctor import examine
from umlbot.operations.journal import process_name

_SPACE, _KEY = "console", "checkup"
_KEPT_SECONDS = 24 * 3600
# If its process dies, a check does not stay "running" for longer.
_RUNNING_SECONDS = 180
_PATIENCE = 2
_ORDER = ("failed", "warning", "ok")


def worst_first(findings: list[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda finding: (_ORDER.index(finding.state), finding.subject))


class Report(BaseModel):
    started: float
    by: str
    findings: list[Finding] = []
    running: bool = True


class Checkup:
    def __init__(self, settings: Callable[[], Settings], shared: Shared | None) -> None:
        """Through `shared`, the gateways behind one address show the same result."""
        self._settings = settings
        self._shared = shared
        self._since = time.time()
        self._own: Report | None = None
        self._task: asyncio.Task[None] | None = None

    async def report(self) -> Report:
        """The latest. If there is none since this process began, a check starts."""
        known = [r for r in (self._own, await self._stored()) if r and r.started >= self._since]
        return max(known, key=lambda report: report.started) if known else await self.start()

    async def start(self) -> Report:
        if not (self._own and self._own.running):
            self._own = Report(started=time.time(), by=process_name())
            await self._store(self._own)
            self._task = asyncio.create_task(self._run(self._own))
        return self._own

    async def stop(self) -> None:
        if self._task:
            self._task.cancel()
            await asyncio.wait([self._task])

    async def _run(self, report: Report) -> None:
        try:
            async for finding in examine(self._settings):
                report.findings.append(finding)
                await self._store(report)
        finally:
            report.running = False
        await self._store(report)

    async def _stored(self) -> Report | None:
        with contextlib.suppress(StoreError):
            async with answered_within(_PATIENCE):
                if self._shared and (stored := await self._shared.get(_SPACE, _KEY)):
                    return Report.model_validate_json(stored)
        return None

    async def _store(self, report: Report) -> None:
        other = await self._stored()
        seconds = _RUNNING_SECONDS if report.running else _KEPT_SECONDS
        with contextlib.suppress(StoreError):
            async with answered_within(_PATIENCE):
                if self._shared and not (other and other.started > report.started):
                    await self._shared.put(_SPACE, _KEY, report.model_dump_json(), seconds)
