"""Fetching people's files. No request goes anywhere but to Slack, so neither does the token."""

import re
from functools import partial

import aiohttp
from yarl import URL

from adapters.channel import DownloadCause, DownloadError, RefusedError
from adapters.downloading import UNCOMPRESSED, check_size, persistently, read_limited
from adapters.messages import Attachment, File
from adapters.slack.api import SlackApi, failure, unreachable
from adapters.slack.attachments import attachment_of

FILE_HOST = URL("https://files.slack.com")
MAX_REDIRECTS = 5
GONE = {"file_deleted", "file_not_found"}
# A canvas is served as a page too, and not in the size that Slack gives for it.
PAGES = ("text/html", "application/vnd.slack-docs")
_SIGN_IN = re.compile(rb"signin_form|sign in to|slack\.com/(?:workspace-)?signin", re.I)


async def download(api: SlackApi, attachment: Attachment, max_bytes: int) -> File:
    if not (attachment.url or attachment.external):
        attachment = await persistently(attachment.name, partial(_look_up, api, attachment))
    name = attachment.name
    if attachment.external:
        raise DownloadError(name, "external")
    if not attachment.url:
        raise DownloadError(name, "no_access", "Slack gives no address for it")
    check_size(name, attachment.size, max_bytes)
    content = await persistently(name, partial(_fetch, api, attachment, max_bytes))
    return File(name=name, content=content)


def is_slacks(url: str, api_url: str) -> bool:
    try:
        asked = URL(url)
        origins = [(own.scheme, own.host, own.port) for own in (FILE_HOST, URL(api_url))]
        return (asked.scheme, asked.host, asked.port) in origins and "@" not in asked.raw_authority
    except ValueError:
        return False


async def _look_up(api: SlackApi, attachment: Attachment) -> Attachment:
    """In Slack Connect, an event names only the file's id."""
    try:
        file = (await api.call("files.info", file=attachment.id))["file"]
    except RefusedError as error:
        cause: DownloadCause = "gone" if str(error) in GONE else "no_access"
        raise DownloadError(attachment.name, cause, str(error)) from None
    if file.get("mode") in ("tombstone", "hidden_by_limit"):
        raise DownloadError(attachment.name, "gone", file["mode"])
    return attachment_of(file)


async def _fetch(api: SlackApi, attachment: Attachment, max_bytes: int) -> bytes:
    url = attachment.url
    if not is_slacks(url, api.url):
        raise DownloadError(attachment.name, "external")
    headers = {"Authorization": f"Bearer {api.token}", **UNCOMPRESSED}
    try:
        for _ in range(MAX_REDIRECTS):
            async with aiohttp.request(
                "GET", url, headers=headers, allow_redirects=False, proxy=api.proxy
            ) as response:
                if "Location" not in response.headers:
                    content = await _read(response, attachment, max_bytes)
                    if content is not None:
                        return content
                    break
                url = str(response.url.join(URL(response.headers["Location"])))
            if not is_slacks(url, api.url):
                break
    except (aiohttp.ClientError, TimeoutError, ValueError) as error:
        raise unreachable(error) from None
    # Slack sends to its sign-in page whatever is wrong; the API says what it is.
    await _look_up(api, attachment)
    raise DownloadError(attachment.name, "no_access", "sign-in page")


async def _read(
    response: aiohttp.ClientResponse, attachment: Attachment, max_bytes: int
) -> bytes | None:
    """None for the sign-in page."""
    name = attachment.name
    if response.status != 200:
        error = failure(response.status, response.headers)
        if isinstance(error, RefusedError):
            cause: DownloadCause = "gone" if response.status in (404, 410) else "no_access"
            raise DownloadError(name, cause, str(error))
        raise error
    is_page, is_expected = response.content_type == "text/html", attachment.media_type in PAGES
    try:
        content = await read_limited(name, response.content.iter_any(), max_bytes)
    except DownloadError:
        if is_page and not is_expected:
            return None
        raise
    if not is_page or len(content) == attachment.size:
        return content
    return content if is_expected and not _SIGN_IN.search(content) else None
