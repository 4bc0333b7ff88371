"""Sharing a file, and waiting until people can see it."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress

from tenacity import (
    AsyncRetrying,
    retry,
    retry_if_exception_message,
    retry_if_exception_type,
    retry_if_result,
    stop_after_delay,
)

from adapters.channel import RefusedError, TemporaryError
from adapters.messages import File, Place, Receipt
from adapters.retrying import growing_pauses
from adapters.slack.api import SlackApi
from adapters.text import encodable

log = logging.getLogger(__name__)

SHARE_SECONDS = 15.0
FIRST_PAUSE = 0.1
LONGEST_PAUSE = 1.5


async def upload(api: SlackApi, file: File, **where: str | None) -> str:
    """Gives its id. With no channel, nobody sees it until a block shows it."""
    name = encodable(file.name)
    ticket = await api.call("files.getUploadURLExternal", filename=name, length=len(file.content))
    await api.post(ticket["upload_url"], file.content)
    await api.call(
        "files.completeUploadExternal",
        files=[{"id": ticket["file_id"], "title": name}],
        **where,
    )
    return str(ticket["file_id"])


async def share(api: SlackApi, place: Place, file: File) -> str:
    """The ts of the file's message, or nothing if Slack has not shown it in time."""
    file_id = await upload(api, file, channel_id=place.chat, thread_ts=place.thread or None)
    # The file is on its way now. Raising would make the caller send it a second time.
    try:
        async with asyncio.timeout(SHARE_SECONDS):
            return await _wait_for_share(api, file_id, place.chat)
    except (TimeoutError, RefusedError) as error:
        log.warning("Slack did not confirm that a file is visible: %s", str(error) or "too slow")
        return ""


async def once_processed(post: Callable[[], Awaitable[Receipt]]) -> Receipt:
    """Slack refuses a block with a picture that it has not finished processing."""
    return await AsyncRetrying(
        retry=retry_if_exception_message("invalid_blocks"),
        wait=growing_pauses(FIRST_PAUSE, LONGEST_PAUSE, 1.5),
        stop=stop_after_delay(SHARE_SECONDS),
        reraise=True,
    ).wraps(post)()


@retry(
    retry=retry_if_exception_type(TemporaryError) | retry_if_result(lambda ts: not ts),
    wait=growing_pauses(FIRST_PAUSE, LONGEST_PAUSE, 1.5),
)
async def _wait_for_share(api: SlackApi, file_id: str, chat: str) -> str:
    info = await api.call("files.info", file=file_id)
    for visibility in ("public", "private"):
        with suppress(LookupError, TypeError):
            return str(info["file"]["shares"][visibility][chat][0]["ts"])
    return ""
