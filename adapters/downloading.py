"""What the channels' downloads share: the byte limit, and trying again."""

import asyncio
from collections.abc import AsyncIterable, Awaitable, Callable
from typing import TypeVar

from tenacity import AsyncRetrying, retry_if_exception_type

from adapters.channel import DownloadError, TemporaryError
from adapters.retrying import growing_pauses

Result = TypeVar("Result")

DOWNLOAD_SECONDS = 120
# Somebody is waiting, so an outage is reported rather than sat out.
FIRST_PAUSE = 0.25
ATTEMPTS = 3
LONGEST_PAUSE = 30
# A compressed answer could unpack to far more than the limit in one step.
UNCOMPRESSED = {"Accept-Encoding": "identity"}


def check_size(name: str, size: int | None, max_bytes: int) -> None:
    if size is not None and size > max_bytes:
        raise DownloadError(name, "too_large", limit=max_bytes)


async def read_limited(name: str, chunks: AsyncIterable[bytes], max_bytes: int) -> bytes:
    content = bytearray()
    async for chunk in chunks:
        content += chunk
        check_size(name, len(content), max_bytes)
    return bytes(content)


async def persistently(name: str, attempt: Callable[[], Awaitable[Result]]) -> Result:
    retrying = AsyncRetrying(
        retry=retry_if_exception_type(TemporaryError),
        wait=growing_pauses(FIRST_PAUSE, LONGEST_PAUSE, 4),
        stop=lambda state: state.attempt_number == ATTEMPTS or state.upcoming_sleep > LONGEST_PAUSE,
        reraise=True,
    )
    try:
        async with asyncio.timeout(DOWNLOAD_SECONDS):
            async for trying in retrying:
                with trying:
                    result = await attempt()
        return result
    except TemporaryError as error:
        raise DownloadError(name, "temporary", str(error)) from None
    except TimeoutError:
        raise DownloadError(name, "temporary", "timeout") from None
