"""The file in a message, and fetching it. Its URL holds the token, so no error may quote that."""

import mimetypes
from functools import partial
from typing import Any

import httpx
from telegram import Bot, Message

from adapters.channel import DownloadError, RefusedError, TemporaryError
from adapters.downloading import (
    DOWNLOAD_SECONDS,
    UNCOMPRESSED,
    check_size,
    persistently,
    read_limited,
)
from adapters.messages import Attachment, File
from adapters.telegram.api import translated_errors
from adapters.telegram.rich import RICH, media_in
from adapters.text import file_name

# What getFile hands out. A Bot API server of one's own has no limit, so Telegram is always asked.
MAX_FILE_BYTES = 20_000_000


def attachments_in(message: Message) -> tuple[Attachment, ...]:
    """Only a rich message has several: each file of an album is a message of its own."""
    if rich := message.api_kwargs.get(RICH):
        blocks = enumerate(media_in(rich), 1)
        return tuple(_in_block(block, f"{message.message_id}-{n}") for n, block in blocks)
    if message.photo:
        photo = max(message.photo, key=lambda size: size.width * size.height)
        name = f"photo-{message.message_id}.jpg"
        return (
            Attachment(id=photo.file_id, name=name, size=photo.file_size, media_type="image/jpeg"),
        )
    file = message.document or message.audio or message.video or message.voice or message.video_note
    # A GIF comes as a document too, but is meant like a sticker.
    if file is None or message.animation:
        return ()
    media_type = getattr(file, "mime_type", None) or ""
    unnamed = f"file-{message.message_id}{mimetypes.guess_extension(media_type) or ''}"
    name = file_name(getattr(file, "file_name", None) or unnamed)
    attachment = Attachment(id=file.file_id, name=name, size=file.file_size, media_type=media_type)
    # A provider goes by the ending, and Telegram's clients record Ogg.
    spoken = {"is_voice": True, "name": f"voice-{message.message_id}.ogg"}
    return (attachment.model_copy(update=spoken if message.voice else {}),)


def _in_block(block: dict[str, Any], number: str) -> Attachment:
    kind = block["type"]
    file = max(block[kind], key=lambda size: size["width"]) if kind == "photo" else block[kind]
    name = f"{kind}-{number}{'.jpg' if kind == 'photo' else ''}"
    return Attachment(id=file["file_id"], name=name, size=file.get("file_size"))


async def download(bot: Bot, attachment: Attachment, max_bytes: int) -> File:
    check_size(attachment.name, attachment.size, max_bytes)
    content = await persistently(attachment.name, partial(_fetch, bot, attachment, max_bytes))
    return File(name=attachment.name, content=content)


async def _fetch(bot: Bot, attachment: Attachment, max_bytes: int) -> bytes:
    name, url = attachment.name, await _address(bot, attachment)
    try:
        async with (
            httpx.AsyncClient(timeout=DOWNLOAD_SECONDS, headers=UNCOMPRESSED) as http,
            http.stream("GET", url) as response,
        ):
            status = response.status_code
            if status == 200:
                return await read_limited(name, response.aiter_bytes(), max_bytes)
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise TemporaryError(f"Telegram could not be reached ({type(error).__name__})") from None
    if status == 429 or status >= 500:
        raise TemporaryError(f"HTTP {status}")
    raise DownloadError(name, "gone" if status == 404 else "no_access", f"HTTP {status}")


async def _address(bot: Bot, attachment: Attachment) -> str:
    name = attachment.name
    try:
        with translated_errors():
            url = (await bot.get_file(attachment.id)).file_path or ""
    except RefusedError as error:
        reason = str(error)
        if "too big" in reason.lower():
            raise DownloadError(name, "too_large", limit=MAX_FILE_BYTES) from None
        raise DownloadError(
            name, "gone" if "file" in reason.lower() else "no_access", reason
        ) from None
    # A server in --local mode names a path on its own disk.
    if not url.startswith(bot.base_file_url):
        raise DownloadError(name, "no_access", "Telegram gives no address for it")
    return url
