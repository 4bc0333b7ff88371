"""What the pipeline counts for Prometheus. A label's value is never something a user wrote."""

import functools
import time
from collections.abc import Awaitable, Callable, Coroutine, Iterator
from contextlib import contextmanager
from typing import Any, ParamSpec, TypeVar

from prometheus_client import Counter, Histogram

from diagram.core.notice import UserError

P = ParamSpec("P")
T = TypeVar("T")

# From a stored message to a local model's answer.
SECONDS = (0.005, 0.025, 0.1, 0.3, 1, 2.5, 5, 10, 30, 60, 120, 600)

_STAGES = Histogram(
    "umlbot_stage_seconds", "Time in a stage of the pipeline", ["stage", "outcome"], buckets=SECONDS
)
_MODEL_CALLS = Histogram(
    "umlbot_model_call_seconds", "Calls to a language model", ["model", "outcome"], buckets=SECONDS
)
_TOKENS = Counter("umlbot_model_tokens", "Tokens, as the model counts them", ["model", "direction"])
_RENDERS = Histogram(
    "umlbot_render_seconds",
    "Drawing or parsing, with the wait for a free process",
    ["work", "outcome"],
    buckets=SECONDS,
)
_LOOKUPS = Counter("umlbot_cache_lookups", "Looks into a cache", ["cache", "result"])
_FAILURES = Counter("umlbot_failures", "Things that went wrong", ["kind"])


def count_failure(kind: str) -> None:
    _FAILURES.labels(kind).inc()


def looked_up(cache: str, found: T | None) -> T | None:
    """Counts a hit or a miss, and hands back what was found."""
    _LOOKUPS.labels(cache, "miss" if found is None else "hit").inc()
    return found


def timed_stage(node: Callable[P, Awaitable[T]]) -> Callable[P, Coroutine[Any, Any, T]]:
    @functools.wraps(node)
    async def timed(*arguments: P.args, **keywords: P.kwargs) -> T:
        with _timed(_STAGES, node.__name__):
            return await node(*arguments, **keywords)

    return timed


async def measured_call(model: str, call: Awaitable[T]) -> T:
    """`model` is bounded too: a chat chooses only among those that the operator offers."""
    with _timed(_MODEL_CALLS, model, failure="model"):
        return await call


def count_tokens(model: str, sent: int, received: int) -> None:
    # Some compatible servers report -1.
    _TOKENS.labels(model, "input").inc(max(0, sent))
    _TOKENS.labels(model, "output").inc(max(0, received))


async def measured_render(work: str, call: Awaitable[T]) -> T:
    with _timed(_RENDERS, work, failure="render", users_can_err=True):
        return await call


@contextmanager
def _timed(
    histogram: Histogram, name: str, *, failure: str = "", users_can_err: bool = False
) -> Iterator[None]:
    started, outcome = time.perf_counter(), "cancelled"
    try:
        yield
        outcome = "ok"
    except Exception as error:
        outcome = "refused" if users_can_err and isinstance(error, UserError) else "failed"
        if failure and outcome == "failed":
            count_failure(failure)
        raise
    finally:
        histogram.labels(name, outcome).observe(time.perf_counter() - started)
