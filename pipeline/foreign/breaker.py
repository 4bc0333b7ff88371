"""Skips an engine for a minute after it has failed, so that not everyone waits for it."""

import math
import time
from collections import Counter
from collections.abc import Callable

PAUSE_SECONDS = 60


class Breaker:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self.clock = clock
        self._failures: Counter[str] = Counter()
        self._until: dict[str, float] = {}

    def seconds_left(self, *names: str) -> int:
        ends = [self._until[name] for name in names if name in self._until]
        return max(math.ceil(max(ends) - self.clock()), 0) if ends else 0

    def failed(self, name: str, tolerated: int = 0) -> None:
        self._failures[name] += 1
        if self._failures[name] > tolerated:
            self._until[name] = self.clock() + PAUSE_SECONDS

    def worked(self, *names: str) -> None:
        for name in names:
            del self._failures[name]
