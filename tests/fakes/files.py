"""Files that people attach, and how a platform hands them out."""

import mimetypes
from dataclasses import dataclass
from typing import Literal

from aiohttp import web


@dataclass
class Attached:
    """In `files={name: ...}`, for what plain bytes cannot say."""

    content: bytes = b"Some text"
    # "external" is Slack's only. "cut" breaks the connection halfway, every time.
    trouble: Literal["", "gone", "no_access", "external", "cut"] = ""
    # Whether the platform says how large it is.
    sized: bool = True
    # Telegram: sent as a photo, which has several sizes and no name.
    photo: bool = False
    # Recorded in the messenger.
    is_voice: bool = False
    # Slack: only its id is in the event, as in Slack Connect.
    stub: bool = False
    # Slack: further fields of its file object, such as {"mode": "snippet"}.
    fields: dict | None = None


def attached(files) -> dict[str, Attached]:
    return {
        name: file if isinstance(file, Attached) else Attached(file)
        for name, file in (files or {}).items()
    }


def media_type(name):
    return mimetypes.guess_type(name)[0] or "application/octet-stream"


async def stream(request, file, content_type="application/octet-stream"):
    """In chunks and without a length, so that only counting can enforce a limit."""
    response = web.StreamResponse(headers={"Content-Type": content_type})
    await response.prepare(request)
    if file.trouble == "cut":
        await response.write(file.content[: len(file.content) // 2])
        request.transport.close()
    else:
        await response.write(file.content)
    return response
