"""A Slack app that several workspaces can install. It is itself the one it was created in.

    async with FakeSlackApp(socket_mode=True) as app:
        start_bot(app.env(bot_url))
        acme = await app.workspace("T0ACME")
        status, page = await app.install(acme)
        thread = await acme.command("ana", "class ...")

People and chats get the same ids in every workspace, so that whatever ignores the workspace shows.
"""

import time
from contextlib import AsyncExitStack

from aiohttp import ClientSession, CookieJar, web
from yarl import URL

from adapters.slack.manifest import required_scopes
from tests.fakes import specs
from tests.fakes.messenger import BOT
from tests.fakes.server import ApiError, Call
from tests.fakes.slack import FakeSlack
from tests.fakes.slack_api import APP
from tests.fakes.slack_blocks import require

CLIENT_ID, CLIENT_SECRET = "1000.2000", "fake-client-secret"
KEY = "a-key-for-tests-that-is-long-enough"


def browser():
    return ClientSession(cookie_jar=CookieJar(unsafe=True))


class FakeSlackApp(FakeSlack):
    def __init__(self, socket_mode):
        super().__init__(socket_mode)
        # The workspace whose member is at the consent page. With None, they cancel.
        self.signed_in = None
        # Further fields in the answer of oauth.v2.access.
        self.granted = {}
        self._workspaces = []
        self._codes = {}
        self._stack = AsyncExitStack()

    async def __aexit__(self, *error):
        try:
            await super().__aexit__(*error)
        finally:
            await self._stack.aclose()

    def env(self, bot_url):
        """Without SLACK_BOT_TOKEN; `token` is the one for this workspace."""
        return super().env(bot_url) | {
            "SLACK_BOT_TOKEN": "",
            "SLACK_CLIENT_ID": CLIENT_ID,
            "SLACK_CLIENT_SECRET": CLIENT_SECRET,
            "UMLBOT_PUBLIC_URL": bot_url,
            "UMLBOT_SLACK_TOKEN_KEYS": KEY,
            "UMLBOT_SLACK_WORKSPACES": "*",
        }

    async def workspace(self, team, organization="", org_wide=False) -> FakeSlack:
        workspace = await self._stack.enter_async_context(FakeSlack(self.socket_mode))
        workspace.team, workspace.organization, workspace.org_wide = team, organization, org_wide
        workspace.token, workspace.file_host = None, self.url
        workspace._users[BOT] = f"UBOT{organization if org_wide else team}"
        workspace._deliver = self._deliver
        self._workspaces.append(workspace)
        return workspace

    async def install(self, workspace) -> tuple[int, str]:
        """Goes through the install in a new browser, and gives the last page."""
        self.signed_in = workspace
        async with browser() as http, http.get(f"{self._bot_url}/slack/install") as page:
            return page.status, await page.text()

    async def uninstall(self, workspace):
        """Both events, as Slack sends them. Gives them, to be sent again."""
        workspace.token = None
        events = [self.farewell(workspace, kind) for kind in ("tokens_revoked", "app_uninstalled")]
        await workspace.send_payloads(events)
        return events

    def farewell(self, workspace, kind="app_uninstalled", *, seconds_ago=0):
        tokens = {"tokens": {"oauth": [], "bot": [workspace.user_id(BOT)]}}
        payload = workspace._callback({"type": kind, **(tokens if "tokens" in kind else {})})
        del payload["authorizations"]
        return payload | {"event_time": int(time.time()) - seconds_ago}

    def _changed(self):
        super()._changed()
        for workspace in self._workspaces:
            workspace._changed()

    def _routes(self):
        return [*super()._routes(), web.get("/oauth/v2/authorize", self._consent)]

    def _holder(self, request):
        return next((w for w in self._workspaces if w._is_authorized(request)), None)

    async def _download(self, request):
        holder = self._holder(request)
        return await (holder or super())._download(request)

    async def _api(self, request):
        if request.match_info["method"] != "oauth.v2.access":
            return await (self._holder(request) or super())._api(request)
        args = dict(await request.post())

        async def perform():
            require("Authorization" not in request.headers, "a token went with the code")
            return self._exchange(args)

        return await self._answer(request, Call("oauth.v2.access", args), perform)

    async def _consent(self, request):
        query = request.query
        assert query["client_id"] == CLIENT_ID
        assert set(query["scope"].split(",")) == required_scopes()
        assert query["redirect_uri"] == f"{self._bot_url}/slack/oauth_redirect"
        code = f"code-{next(self._numbers)}"
        self._codes[code] = self.signed_in, query["redirect_uri"]
        outcome = {"code": code} if self.signed_in else {"error": "access_denied"}
        raise web.HTTPFound(URL(query["redirect_uri"]).with_query(state=query["state"], **outcome))

    def _exchange(self, args):
        faults = specs.slack_faults("oauth.v2.access", args, required_scopes())
        require(not faults, "; ".join(faults), "invalid_arguments")
        if (args["client_id"], args["client_secret"]) != (CLIENT_ID, CLIENT_SECRET):
            raise ApiError("bad_client_secret")
        if args["code"] not in self._codes:
            raise ApiError("invalid_code")
        workspace, redirect = self._codes.pop(args["code"])
        require(args["redirect_uri"] == redirect, "the redirect differs", "bad_redirect_uri")
        workspace.token = workspace.token or f"xoxb-{workspace.team}-{next(self._numbers)}-secret"
        organization = {"id": workspace.organization, "name": "The <Org>"}
        return {
            "app_id": APP,
            "access_token": workspace.token,
            "scope": ",".join(sorted(workspace.scopes)),
            "bot_user_id": workspace.user_id(BOT),
            "team": None if workspace.org_wide else {"id": workspace.team, "name": "<b>Team</b>"},
            "enterprise": organization if workspace.organization else None,
            "is_enterprise_install": workspace.org_wide,
            **self.granted,
        }
