"""The checks of `umlbot doctor`, in the background. They call a model, so their result is kept."""

import asyncio
import time
from collections.abc import Callable

from adapters.channel import Finding
from bot.settings import Settings
from umlbot.doctor import examine


class Checkup:
    def __init__(self, settings: Callable[[], Settings]) -> None:
        self._settings = settings
        self._task: asyncio.Task[None] | None = None
        self.findings: list[Finding] = []
        self.started: float | None = None

    @property
    def running(self) -> bool:
        return self._task is not None and not self._task.done()

    def start(self) -> None:
        if not self.running:
            self.findings, self.started = [], time.time()
            self._task = asyncio.create_task(self._run())

    async def stop(self) -> None:
        if self._task:
            self._task.cancel()
            await asyncio.wait([self._task])

    async def _run(self) -> None:
        async for finding in examine(self._settings):
            self.findings.append(finding)
