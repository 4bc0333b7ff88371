"""A repository on GitHub or GitLab, fetched as an archive from a host that the operator lists."""

import asyncio
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING
from urllib.parse import quote, unquote, urlsplit

from diagram.core.notice import Notice, UserError
from pipeline.intake import refusals
from pipeline.intake.documents import ReadingLimits, Received
from pipeline.text.captions import is_caption
from pipeline.text.source import source_in

if TYPE_CHECKING:
    import httpx

_KNOWN = {"https://github.com": "github", "https://gitlab.com": "gitlab"}
_ADDRESS = re.compile(
    r"(https?://|(?<![\w./@-])(?=git(?:hub|lab)\.com/))(?:www\.)?([\w.:-]++)/([^\s<>|\"'`]++)", re.I
)
_STEP = r"(?!\.\.?(?:/|$))[\w.-]+?"
_PATHS = {
    "github": re.compile(
        rf"({_STEP}/{_STEP})(?:\.git)?(?:/(?:tree|blob|commit|releases/tag)/(.+?))?/?"
    ),
    "gitlab": re.compile(
        rf"({_STEP}(?:/(?!-/){_STEP})+?)(?:\.git)?(?:/-/(?:tree|blob|commit|tags)/(.+?))?/?"
    ),
}
# A branch's name may have slashes too.
_MOST_BRANCH_STEPS = 4
_MOST_REDIRECTS = 3
_SECONDS = 120
_MOST_ADDRESSES = 3
# With more words, they describe a system of their own.
_MOST_WORDS = 60


@dataclass(frozen=True)
class Address:
    written: str
    # As in "https://github.com".
    origin: str
    software: str
    project: str
    # The branch, and then the folder.
    steps: tuple[str, ...]


@dataclass(frozen=True)
class Hosts:
    # Which software each origin runs.
    listed: Mapping[str, str] = field(default_factory=dict)
    # By host name.
    tokens: Mapping[str, str] = field(default_factory=dict, repr=False)

    def addresses_in(self, text: str) -> list[Address]:
        """Also those on the two public hosts, listed or not."""
        found = []
        for match in _ADDRESS.finditer(text):
            written, origin = (
                match[0].rstrip(".,;:!?)"),
                f"{match[1] or 'https://'}{match[2]}".lower(),
            )
            path = re.split(r"[?#]", match[3].rstrip(".,;:!?)"))[0]
            software = self.listed.get(origin) or _KNOWN.get(origin, "")
            if software and (parts := _PATHS[software].fullmatch(path)):
                steps = tuple(filter(None, unquote(parts[2] or "").split("/")))
                if not {".", ".."} & {*steps}:
                    found.append(Address(written, origin, software, parts[1], steps))
        return found


def listed_hosts(entries: Sequence[str]) -> dict[str, str]:
    """From `github.com`, `gitlab.com`, or `gitlab=https://git.example.org`."""
    listed = {}
    for entry in entries:
        software, _, address = entry.lower().rstrip("/").rpartition("=")
        origin = address if "://" in address else f"https://{address}"
        listed[origin] = software or _KNOWN.get(origin, "")
        if listed[origin] not in _PATHS or not re.fullmatch(r"https?://[\w.:-]+", origin):
            raise ValueError(
                "write github.com, gitlab.com, or your own host like gitlab=https://git.example.org"
            )
    return listed


def tokens_by_host(setting: str) -> dict[str, str]:
    pairs = [
        re.fullmatch(r"([\w.:-]+)=([!-~]+)", entry) for entry in re.findall(r"[^\s,]+", setting)
    ]
    if None in pairs:
        raise ValueError("write it like github.com=TOKEN,gitlab.com=TOKEN")
    return {pair[1].lower(): pair[2] for pair in pairs if pair}


def without_addresses(text: str, hosts: Hosts) -> tuple[str, list[Address], list[Notice]]:
    """The words, the repositories that they hand over, and what to say of one that stays a link.

    In a long text or in source, an address is only mentioned.
    """
    addresses = hosts.addresses_in(text) if len(text.split()) <= _MOST_WORDS else []
    if not addresses or "```" in text or source_in(text):
        return text, [], []
    words = text
    for address in sorted(addresses, key=lambda address: -len(address.written)):
        words = words.replace(address.written, " ")
    unlisted = [address for address in addresses if address.origin not in hosts.listed]
    if unlisted and not is_caption(words):
        return text, [], [not_listed(unlisted[0])]
    return " ".join(words.split()), addresses[:_MOST_ADDRESSES], []


def not_listed(address: Address) -> Notice:
    return Notice(
        "I did not fetch {address}: the operator can allow that by adding {host} to "
        "UMLBOT_REPOSITORY_HOSTS. Or send the code as a ZIP file.",
        address=address.written,
        host=urlsplit(address.origin).netloc,
    )


async def fetch(
    address: Address, hosts: Hosts, limits: ReadingLimits, *, may_be_private: bool
) -> Received:
    import httpx

    if address.origin not in hosts.listed:
        raise UserError(not_listed(address))
    token = hosts.tokens.get(urlsplit(address.origin).netloc, "") * may_be_private
    try:
        async with asyncio.timeout(_SECONDS), httpx.AsyncClient(timeout=30) as client:
            for branch, folder in _readings(address.steps):
                url = _archive_url(address, branch, folder, has_token=bool(token))
                if content := await _download(client, url, token, address, limits):
                    blob = "blob" if address.software == "github" else "-/blob"
                    link = f"{address.origin}/{address.project}/{blob}"
                    return Received(address.project, content, link, branch or "HEAD", folder)
    except (httpx.HTTPError, httpx.InvalidURL, TimeoutError) as error:
        raise _not_fetched(address, type(error).__name__) from None
    raise UserError(
        Notice(
            "{address} was not found. Check its name and branch. A private repository needs a "
            "token in UMLBOT_REPOSITORY_TOKENS, and this chat in UMLBOT_REPOSITORY_CHATS.",
            address=address.written,
        )
    )


def _readings(steps: tuple[str, ...]) -> Iterator[tuple[str, str]]:
    for length in range(bool(steps), min(len(steps), _MOST_BRANCH_STEPS) + 1):
        yield "/".join(steps[:length]), "/".join(steps[length:])


def _archive_url(address: Address, branch: str, folder: str, *, has_token: bool) -> str:
    origin, project = address.origin, address.project
    if address.software == "gitlab":
        query = "&".join(
            f"{k}={quote(v, safe='')}" for k, v in (("sha", branch), ("path", folder)) if v
        )
        return f"{origin}/api/v4/projects/{quote(project, safe='')}/repository/archive.zip?{query}"
    if not has_token:
        # The API would allow only sixty a hour.
        return f"{origin}/{project}/archive/{quote(branch or 'HEAD')}.zip"
    api = "https://api.github.com" if origin in _KNOWN else f"{origin}/api/v3"
    return f"{api}/repos/{project}/zipball/{quote(branch)}".rstrip("/")


async def _download(
    client: "httpx.AsyncClient", url: str, token: str, address: Address, limits: ReadingLimits
) -> bytes:
    """Empty if it is not there. The token goes only to where the first request goes."""
    home, first = urlsplit(address.origin), urlsplit(url).netloc
    for _ in range(_MOST_REDIRECTS + 1):
        at = urlsplit(url)
        if at.scheme != home.scheme or not f".{at.netloc}".endswith(f".{home.netloc}"):
            raise _not_fetched(address, Notice("it leads to another host"))
        headers = {"Authorization": f"Bearer {token}"} if token and at.netloc == first else {}
        async with client.stream(
            "GET", url, headers=headers | {"Accept-Encoding": "identity"}
        ) as response:
            if response.next_request:
                url = str(response.next_request.url)
                continue
            # A private server answers with its sign-in page.
            if response.status_code == 404 or (
                response.is_success and "html" in response.headers.get("content-type", "")
            ):
                return b""
            if not response.is_success:
                raise _not_fetched(address, f"HTTP {response.status_code}")
            content, most = bytearray(), limits.unpacked_mb * 1_000_000
            claimed = response.headers.get("content-length", "")
            async for chunk in response.aiter_raw():
                content += chunk
                if len(content) > most or (claimed.isdecimal() and int(claimed) > most):
                    raise refusals.too_large(address.written, limits.unpacked_mb)
            return bytes(content)
    raise _not_fetched(address, Notice("it leads to another host"))


def _not_fetched(address: Address, reason: str | Notice) -> UserError:
    return UserError(
        Notice(
            "{address} could not be fetched ({reason}). Try again later, have the operator check "
            "the token, or send the code as a ZIP file.",
            address=address.written,
            reason=reason,
        )
    )
