"""Signing in at an OpenID Connect provider. Authlib speaks the protocol and checks the token."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import httpx2
from authlib.common.errors import AuthlibBaseError
from authlib.integrations.starlette_client import OAuth

from bot.config.settings import Settings

_PATIENCE = 10


class SignOnError(Exception):
    """Its message is fit for the page, and quotes nothing that a visitor sent."""


class Provider:
    def __init__(self, settings: Settings, return_address: str) -> None:
        self._settings, self._return_address = settings, return_address
        self._client = OAuth().register(
            "provider",
            client_id=settings.oidc_client_id,
            client_secret=settings.oidc_client_secret.get_secret_value(),
            server_metadata_url=f"{settings.oidc_issuer}/.well-known/openid-configuration",
            client_kwargs={
                "scope": f"openid {settings.oidc_scope}".strip(),
                "code_challenge_method": "S256",
                "timeout": _PATIENCE,
            },
        )

    async def begin(self) -> tuple[str, dict[str, str]]:
        """Where to send the visitor, and this attempt's secrets, which they must bring back."""
        with _as_sign_on_errors():
            attempt = await self._client.create_authorization_url(self._return_address)
        return attempt.pop("url"), attempt

    async def finish(self, query: Mapping[str, str], attempt: Mapping[str, str]) -> str:
        """The provider's id for the person, who has the role."""
        if not attempt or query.get("state") != attempt["state"]:
            raise SignOnError("That sign-in was not begun in this browser, or took too long.")
        if "code" not in query:
            raise SignOnError("The provider did not sign you in.")
        with _as_sign_on_errors():
            token = await self._client.fetch_access_token(
                self._return_address, code=query["code"], code_verifier=attempt["code_verifier"]
            )
            issuer = (await self._client.load_server_metadata())["issuer"]
            due = {"iss": issuer, "aud": self._settings.oidc_client_id}
            options: Any = {
                name: {"essential": True, "value": value} for name, value in due.items()
            }
            claims = await self._client.parse_id_token(token, attempt["nonce"], options) or {}
        role, claim = self._settings.oidc_role, self._settings.oidc_claim
        if role not in _listed(claims, claim):
            raise SignOnError(f"Your account lacks “{role}” in `{claim}`. Ask whoever runs umlbot.")
        return str(claims["sub"])


@contextmanager
def _as_sign_on_errors() -> Iterator[None]:
    try:
        yield
    except AuthlibBaseError as error:
        raise SignOnError(f"The sign-in was refused: {error}") from None
    except (httpx2.HTTPError, ValueError, LookupError, RuntimeError) as error:
        raise SignOnError(
            f"The provider gave no usable answer ({type(error).__name__}). "
            "Check `UMLBOT_OIDC_ISSUER`."
        ) from None


def _listed(claims: Mapping[str, Any], name: str) -> list[Any]:
    """Keycloak nests its roles, as `realm_access.roles`. Other providers have dots in a name."""
    value: Any = claims
    for key in [name] if name in claims else name.split("."):
        value = value.get(key) if isinstance(value, Mapping) else None
    return value if isinstance(value, list) else [value]
