"""The two pages by which a workspace installs the app."""

import hashlib
import hmac
import html
import logging
import secrets
import time
from email.utils import parsedate_to_datetime
from urllib.parse import urlencode, urljoin, urlsplit

from slack_sdk.web.async_slack_response import AsyncSlackResponse
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Route

from adapters.channel import RefusedError, TemporaryError
from adapters.slack.api import SlackApi
from adapters.slack.installations import Installation, Installations
from adapters.slack.manifest import INSTALL_PATH, REDIRECT_PATH, required_scopes
from adapters.slack.workspaces import Workspaces

log = logging.getLogger(__name__)

STATES = "slack/oauth-states"
# As long as Slack's code lasts.
STATE_SECONDS = 600
COOKIE = "umlbot-slack-install"
HEADERS = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'",
    "X-Frame-Options": "DENY",
}
_PAGE = """<!DOCTYPE html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>{title}</title>
<body style="font: 18px/1.5 system-ui; max-width: 34em; margin: 15vh auto; padding: 0 1em">
<h1>{title}</h1><p>{text}</p><p><a href="{link}">{label}</a></p></body></html>
"""


class InstallError(Exception):
    """The message is for the person who installs."""

    def __init__(self, text: str, status: int) -> None:
        super().__init__(text)
        self.status = status


class InstallPages:
    def __init__(self, api: SlackApi, installations: Installations, workspaces: Workspaces) -> None:
        self._api = api.with_token("")
        self._installations = installations
        self._workspaces = workspaces
        self._oauth = installations.oauth
        self._redirect_url = self._oauth.public_url + REDIRECT_PATH

    def routes(self) -> list[Route]:
        return [Route(INSTALL_PATH, self._begin), Route(REDIRECT_PATH, self._finish)]

    async def _begin(self, request: Request) -> Response:
        secret = secrets.token_urlsafe(32)
        await self._installations.values.put(STATES, _state(secret), "open", STATE_SECONDS)
        query = {
            "client_id": self._oauth.client_id,
            "scope": ",".join(sorted(required_scopes())),
            "redirect_uri": self._redirect_url,
            "state": _state(secret),
        }
        response = RedirectResponse(self._at_slack("oauth/v2/authorize", query), 302, HEADERS)
        response.set_cookie(
            COOKIE,
            secret,
            max_age=STATE_SECONDS,
            path=urlsplit(self._redirect_url).path,
            secure=self._redirect_url.startswith("https:"),
            httponly=True,
        )
        return response

    async def _finish(self, request: Request) -> Response:
        try:
            await self._spend_state(request)
            answer = await self._exchange(request)
            name = await self._keep(answer)
        except InstallError as error:
            again = self._oauth.public_url + INSTALL_PATH
            return _page("umlbot is not installed", str(error), again, "Try again", error.status)
        team = {"team": answer["team"]["id"]} if answer["team"] else {}
        link = self._at_slack("app_redirect", {"app": answer["app_id"], **team})
        text = (
            "Invite it to a channel and type /uml, or send it a direct message."
            if team
            else "Add it to workspaces in the organization's settings, under Integrations."
        )
        return _page(f"umlbot is installed in {name}", text, link, "Open Slack", 200)

    async def _spend_state(self, request: Request) -> None:
        """The cookie ties the state to the browser, so nobody can finish another's install."""
        state, secret = request.query_params.get("state", ""), request.cookies.get(COOKIE)
        is_own = secret and hmac.compare_digest(state.encode(), _state(secret).encode())
        if not (is_own and await self._installations.values.delete(STATES, state)):
            raise InstallError(
                "This link was used already, is older than ten minutes, or was begun in another "
                "browser. Installing needs cookies.",
                400,
            )

    async def _exchange(self, request: Request) -> AsyncSlackResponse:
        if not (code := request.query_params.get("code")):
            raise InstallError("The install was cancelled in Slack.", 400)
        try:
            return await self._api.call(
                "oauth.v2.access",
                client_id=self._oauth.client_id,
                client_secret=self._oauth.client_secret,
                code=code,
                redirect_uri=self._redirect_url,
            )
        except RefusedError as error:
            log.warning(
                "Slack refused an install (%s). If that repeats, check SLACK_CLIENT_ID, "
                "SLACK_CLIENT_SECRET and that the app has the redirect URL %s.",
                error,
                self._redirect_url,
            )
            raise InstallError(f"Slack refused the install ({error}).", 400) from None
        except TemporaryError as error:
            raise InstallError(f"Slack gave no usable answer: {error}.", 503) from None

    async def _keep(self, answer: AsyncSlackResponse) -> str:
        """Gives the name of the workspace or organization."""
        organization = answer["enterprise"] or {}
        owner = organization if answer["is_enterprise_install"] else answer["team"]
        if not (owner and answer["access_token"] and answer["bot_user_id"]):
            raise InstallError("Slack gave no bot token. The app needs a bot user.", 400)
        if answer["expires_in"]:
            raise InstallError(
                "The app has token rotation turned on, so its token would stop working within "
                "hours. Whoever runs the bot has to create the app from its manifest.",
                400,
            )
        installation = Installation(
            workspace=owner["id"],
            organization=organization.get("id", ""),
            bot_user=answer["bot_user_id"],
            token=answer["access_token"],
            installed_at=_slacks_time(answer),
        )
        if not await self._workspaces.accepts(installation):
            log.warning("%s is not in UMLBOT_SLACK_WORKSPACES and may not install.", owner["id"])
            raise InstallError(
                f"This workspace may not use this bot, and its token was not kept. Ask whoever "
                f"runs the bot to add {owner['id']} to UMLBOT_SLACK_WORKSPACES, or remove the app "
                "in Slack.",
                403,
            )
        await self._installations.save(installation)
        log.info("The Slack app was installed in %s.", installation.workspace)
        return str(owner.get("name") or owner["id"])

    def _at_slack(self, path: str, query: dict[str, str]) -> str:
        return f"{urljoin(self._api.url, '../' + path)}?{urlencode(query)}"


def _state(secret: str) -> str:
    """The state shows in URLs, so it must not give the cookie away."""
    return hashlib.sha256(secret.encode()).hexdigest()


def _slacks_time(answer: AsyncSlackResponse) -> float:
    try:
        return parsedate_to_datetime(answer.headers.get("Date", "")).timestamp()
    except ValueError:
        return time.time()


def _page(title: str, text: str, link: str, label: str, status: int) -> Response:
    parts = {"title": title, "text": text, "link": link, "label": label}
    page = _PAGE.format_map({name: html.escape(part) for name, part in parts.items()})
    return HTMLResponse(page, status, HEADERS)
