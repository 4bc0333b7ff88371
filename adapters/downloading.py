"""What the channels' downloads share: the byte limit, and trying again."""

import asyncio
from collections.abc import AsyncIterable, Awaitable, Callable
from typing import TypeVar

from adapters.channel import DownloadError, TemporaryError

Result = TypeVar("Result")

DOWNLOAD_SECONDS = 120
# Somebody is waiting, so an outage is reported rather than sat out.
PAUSES = (0.25, 1.0)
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
    pauses = iter(PAUSES)
    try:
        async with asyncio.timeout(DOWNLOAD_SECONDS):
            while True:
                try:
                    return await attempt()
                except TemporaryError as error:
                    pause = next(pauses, None)
                    if pause is None or (error.retry_after or 0) > LONGEST_PAUSE:
                        raise DownloadError(name, "temporary", str(error)) from None
                    await asyncio.sleep(error.retry_after or pause)
    except TimeoutError:
        raise DownloadError(name, "temporary", "timeout") from None
