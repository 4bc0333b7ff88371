"""Who may see the console: a sign-in gives a cookie, which counts while the store lists it."""

import contextlib
import hashlib
import hmac
import secrets
import time
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager

from itsdangerous import BadData, Signer, URLSafeSerializer

from bot.config.settings import Settings, SettingsError
from bot.store.base import Shared, Store, StoreError
from bot.store.opening import answered_within

SIGNED_IN_SECONDS = 12 * 3600
ATTEMPT_SECONDS = 600
_SPACE = "console/sign-ins"
_PATIENCE = 5


class Door:
    def __init__(
        self,
        settings: Callable[[], Settings],
        store: Callable[[Settings], AbstractAsyncContextManager[Store]],
        address: str,
    ) -> None:
        """With no way in in the settings, it prints a token that works once, and then the next."""
        self._settings = settings
        self._store = store
        self._address = address
        self._take(settings())
        self._one_time_token = ""
        self._own_key = secrets.token_hex()
        # Sign-ins that only this process knows: by a one-time token, or while the store was down.
        self._unstored: set[str] = set()

    @property
    def one_time(self) -> bool:
        return not self._lasting

    @property
    def cookie_name(self) -> str:
        # Browsers share cookies among ports, and two consoles may run on one host.
        return f"umlbot_{self._signer('name').get_signature(b'').hex()[:8]}"

    def announce(self) -> None:
        self._one_time_token = secrets.token_urlsafe(24) if self.one_time else ""
        token = f"One-time token: {self._one_time_token}"
        # Not logged: the log is stored, shown and shipped.
        with contextlib.suppress(OSError):
            lasting = "Token: UMLBOT_ADMIN_TOKEN" if self._token else "Sign in with OpenID Connect."
            named = token if self.one_time else lasting
            print(f"Console: {self._address}\n{named}", flush=True)

    def follow_settings(self) -> None:
        """A new token or role ends every sign-in. While the settings are broken, the last hold."""
        with contextlib.suppress(SettingsError):
            before = self._lasting
            self._take(self._settings())
            if self._lasting != before:
                self._unstored = set()
                self.announce()

    def _take(self, settings: Settings) -> None:
        self._token = self._lasting = settings.admin_token.get_secret_value().strip()
        self.has_provider = bool(settings.oidc_issuer)
        if self.has_provider:
            who = (
                settings.oidc_issuer,
                settings.oidc_client_id,
                settings.oidc_claim,
                settings.oidc_role,
            )
            self._lasting += repr((settings.oidc_client_secret.get_secret_value(), *who))

    @property
    def takes_token(self) -> bool:
        return bool(self._token or self.one_time)

    async def sign_in(self, token: str) -> str | None:
        """The cookie's value, if the token is right."""
        expected = self._token or self._one_time_token
        return await self.let_in() if expected and _same(token.strip(), expected) else None

    async def let_in(self) -> str:
        claim = f"{int(time.time()) + SIGNED_IN_SECONDS}.{secrets.token_hex(16)}"
        if self.one_time:
            self.announce()
        if self.one_time or not await self._stored(claim):
            self._unstored = set(filter(_unexpired, self._unstored)) | {claim}
        return self._signer("cookie").sign(claim).decode()

    async def admits(self, cookie: str) -> bool:
        """For a genuine cookie, raises `StoreError` or `SettingsError` if nobody can say."""
        claim = cookie.rpartition(".")[0]
        is_genuine = self._signer("cookie").validate(cookie.encode(errors="replace"))
        if not (is_genuine and _unexpired(claim)):
            return False
        if claim in self._unstored or self.one_time:
            return claim in self._unstored
        async with self._shared() as shared:
            return await shared.get(_SPACE, claim) is not None

    async def sign_out(self, cookie: str) -> None:
        claim = cookie.rpartition(".")[0]
        if claim in self._unstored:
            self._unstored.remove(claim)
            return
        async with self._shared() as shared:
            await shared.delete(_SPACE, claim)

    def sealed(self, attempt: dict[str, str]) -> str:
        """A sign-in that is under way, for the browser to keep, so that any gateway can end it."""
        return self._attempts.dumps([time.time() + ATTEMPT_SECONDS, attempt])

    def unsealed(self, cookie: str) -> dict[str, str]:
        with contextlib.suppress(BadData):
            until, attempt = self._attempts.loads(cookie.encode(errors="replace"))
            return dict(attempt) if until > time.time() else {}
        return {}

    @property
    def _attempts(self) -> URLSafeSerializer:
        return URLSafeSerializer(self._lasting or self._own_key, "attempt")

    def form_key(self, cookie: str) -> str:
        """Proves that a form came from one of our pages."""
        return self._signer("form").get_signature(cookie.encode(errors="replace")).decode()

    def sent_form(self, cookie: str, form_key: str) -> bool:
        return _same(form_key, self.form_key(cookie))

    async def _stored(self, claim: str) -> bool:
        with contextlib.suppress(StoreError, SettingsError):
            async with self._shared() as shared:
                await shared.put(_SPACE, claim, "", SIGNED_IN_SECONDS)
            return True
        return False

    @contextlib.asynccontextmanager
    async def _shared(self) -> AsyncIterator[Shared]:
        async with answered_within(_PATIENCE), self._store(self._settings()) as store:
            yield store.shared

    def _signer(self, purpose: str) -> Signer:
        # From the token, so that every gateway knows the cookie.
        key = self._lasting or self._own_key
        return Signer(key, purpose, digest_method=hashlib.sha256)


def _unexpired(claim: str) -> bool:
    """Not by the signer's own timestamp, which a gateway with a slower clock would refuse."""
    return int(claim.partition(".")[0]) > time.time()


def _same(given: str, expected: str) -> bool:
    """In constant time. Hashed first, so that not even the length shows."""
    first, second = (hashlib.sha256(t.encode(errors="replace")).digest() for t in (given, expected))
    return hmac.compare_digest(first, second)
