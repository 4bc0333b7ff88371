"""How long to wait before trying a platform again."""

from collections.abc import Callable

from tenacity import RetryCallState, wait_exponential


def growing_pauses(
    first: float, longest: float, factor: float = 2
) -> Callable[[RetryCallState], float]:
    """Or as long as the platform has asked for."""
    growing = wait_exponential(first, longest, factor)
    return lambda state: getattr(failure_of(state), "retry_after", None) or growing(state)


def failure_of(state: RetryCallState) -> BaseException | None:
    return state.outcome.exception() if state.outcome else None
