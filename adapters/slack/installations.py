"""The workspaces that have installed the app, encrypted in the store."""

import base64
import hmac
import logging
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol

from cryptography.fernet import Fernet, InvalidToken, MultiFernet
from pydantic import Field

from adapters.channel import SetupError
from adapters.messages import Frozen

log = logging.getLogger(__name__)

INSTALLATIONS = "slack/installations"
BOT_USERS = "slack/bot-users"


class Values(Protocol):
    """Texts that every process sees. Each method is atomic."""

    async def get(self, space: str, key: str) -> str | None: ...

    async def put(self, space: str, key: str, value: str, seconds: float | None = None) -> None: ...

    async def delete(self, space: str, key: str) -> str | None:
        """Gives the value, to one caller only."""

    async def swap(self, space: str, key: str, old: str, new: str | None) -> bool:
        """Replaces the value, or with None deletes it, but only if it is still `old`."""

    async def items(self, space: str) -> dict[str, str]: ...


@dataclass(frozen=True)
class OAuth:
    """The operator's settings for several workspaces."""

    client_id: str
    client_secret: str = field(repr=False)
    public_url: str
    # The first encrypts; all decrypt.
    keys: Sequence[str] = field(repr=False)
    # Workspace and organization ids, or "*".
    allowed: Sequence[str]
    drop_unreadable: bool = False


class Installation(Frozen):
    """Stored, so fields only get added."""

    # The workspace's id or, for an org-wide install, the organization's.
    workspace: str
    organization: str = ""
    bot_user: str
    token: str = Field(repr=False)
    # By Slack's clock, which also dates the uninstall events.
    installed_at: float


class UnreadableError(SetupError):
    def __init__(self, workspaces: Sequence[str]) -> None:
        more = f" and {len(workspaces) - 5} more" if len(workspaces) > 5 else ""
        super().__init__(
            f"No key in UMLBOT_SLACK_TOKEN_KEYS opens the stored token of "
            f"{', '.join(workspaces[:5])}{more}. Add the earlier key after the new one, with a "
            "comma. If it is lost, start once with UMLBOT_SLACK_DROP_UNREADABLE=true and have "
            "these workspaces install the app again."
        )


class Installations:
    def __init__(self, oauth: OAuth, values: Values) -> None:
        self.oauth = oauth
        self.values = values
        self._keys = [_cipher(key) for key in oauth.keys]

    def allows(self, installation: Installation) -> bool:
        ids = {"*", installation.workspace, installation.organization}
        return not ids.isdisjoint(self.oauth.allowed)

    async def find(self, workspace: str) -> Installation | None:
        sealed = await self.values.get(INSTALLATIONS, workspace)
        return self._open(workspace, sealed) if sealed else None

    async def workspace_of_bot(self, user: str) -> str | None:
        return await self.values.get(BOT_USERS, user)

    async def save(self, installation: Installation) -> None:
        sealed = self._keys[0].encrypt(installation.model_dump_json().encode()).decode()
        await self.values.put(BOT_USERS, installation.bot_user, installation.workspace)
        await self.values.put(INSTALLATIONS, installation.workspace, sealed)

    async def remove(self, installation: Installation) -> bool:
        """Leaves a newer install of the same workspace alone."""
        workspace = installation.workspace
        while sealed := await self.values.get(INSTALLATIONS, workspace):
            if self._open(workspace, sealed) != installation:
                break
            if await self.values.swap(INSTALLATIONS, workspace, sealed, None):
                return True
        return False

    async def check(self) -> list[Installation]:
        """All of them. Raises `UnreadableError` if the keys do not open every one."""
        opened, unreadable = await self._open_all()
        if unreadable:
            raise UnreadableError(sorted(unreadable))
        return list(opened.values())

    async def renew(self) -> None:
        """Encrypts with the first key whatever another has encrypted."""
        opened, unreadable = await self._open_all()
        if unreadable and not self.oauth.drop_unreadable:
            raise UnreadableError(sorted(unreadable))
        for workspace, sealed in unreadable.items():
            if await self.values.swap(INSTALLATIONS, workspace, sealed, None):
                log.warning("Dropped the token of %s, which has to install again.", workspace)
        for sealed, installation in opened.items():
            try:
                self._keys[0].decrypt(sealed)
            except InvalidToken:
                renewed = MultiFernet(self._keys).rotate(sealed).decode()
                await self.values.swap(INSTALLATIONS, installation.workspace, sealed, renewed)

    async def _open_all(self) -> tuple[dict[str, Installation], dict[str, str]]:
        """The readable ones by their sealed text, and the sealed texts of the rest by workspace."""
        opened, unreadable = {}, {}
        for workspace, sealed in (await self.values.items(INSTALLATIONS)).items():
            try:
                opened[sealed] = self._open(workspace, sealed)
            except UnreadableError:
                unreadable[workspace] = sealed
        return opened, unreadable

    def _open(self, workspace: str, sealed: str) -> Installation:
        try:
            installation = Installation.model_validate_json(MultiFernet(self._keys).decrypt(sealed))
        except (InvalidToken, ValueError):
            raise UnreadableError([workspace]) from None
        # A record copied from another workspace's place would send that one's token.
        if installation.workspace != workspace:
            raise UnreadableError([workspace])
        return installation


def _cipher(key: str) -> Fernet:
    """So that any long random text will do for a key."""
    return Fernet(base64.urlsafe_b64encode(hmac.digest(key.encode(), b"slack tokens", "sha256")))
