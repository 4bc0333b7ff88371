"""Who may see the console: a token buys a signed cookie. It works while the store is down."""

import contextlib
import hashlib
import hmac
import secrets
import time

SIGNED_IN_SECONDS = 12 * 3600


class Door:
    def __init__(self, token: str, address: str) -> None:
        """Without a token, it prints one that works once, and then the next."""
        self.one_time = not token
        self._token = token
        self._address = address
        # From the token, so that every gateway knows the cookie, and a new token ends them all.
        self._key = hashlib.sha256((token or secrets.token_hex()).encode()).digest()
        self._signed_out: set[str] = set()
        # Browsers share cookies among ports, and two consoles may run on one host.
        self.cookie_name = f"umlbot_{self._signature('name')[:8]}"

    def announce(self) -> None:
        if self.one_time:
            self._token = secrets.token_urlsafe(24)
        token = f"One-time token: {self._token}" if self.one_time else "Token: UMLBOT_ADMIN_TOKEN"
        # Not logged: the log is stored, shown and shipped.
        with contextlib.suppress(OSError):
            print(f"Console: {self._address}\n{token}", flush=True)

    def sign_in(self, token: str) -> str | None:
        """The cookie's value, if the token is right."""
        if not (self._token and _same(token.strip(), self._token.strip())):
            return None
        if self.one_time:
            self.announce()
        claim = f"{int(time.time()) + SIGNED_IN_SECONDS}.{secrets.token_hex(16)}"
        return f"{claim}.{self._signature(f'cookie/{claim}')}"

    def admits(self, cookie: str) -> bool:
        claim, _, signature = cookie.rpartition(".")
        return (
            _same(signature, self._signature(f"cookie/{claim}"))
            and self._unexpired(cookie)
            and cookie not in self._signed_out
        )

    def sign_out(self, cookie: str) -> None:
        self._signed_out = set(filter(self._unexpired, self._signed_out)) | {cookie}

    def form_key(self, cookie: str) -> str:
        """Proves that a form came from one of our pages."""
        return self._signature(f"form/{cookie}")

    def sent_form(self, cookie: str, form_key: str) -> bool:
        return _same(form_key, self.form_key(cookie))

    @staticmethod
    def _unexpired(cookie: str) -> bool:
        return int(cookie.partition(".")[0]) > time.time()

    def _signature(self, text: str) -> str:
        return hmac.new(self._key, text.encode(errors="replace"), "sha256").hexdigest()


def _same(given: str, expected: str) -> bool:
    """In constant time. Hashed first, so that not even the length shows."""
    first, second = (hashlib.sha256(t.encode(errors="replace")).digest() for t in (given, expected))
    return hmac.compare_digest(first, second)
