"""Checking the tokens, with the way out of each fault."""

import re

from adapters.channel import RefusedError, SetupError
from adapters.slack.api import SlackApi
from adapters.slack.incoming import Identity
from adapters.slack.manifest import required_scopes

WHERE_BOT_TOKEN = (
    "Copy the Bot User OAuth Token (xoxb-...) from OAuth & Permissions at "
    "https://api.slack.com/apps."
)
WHERE_APP_TOKEN = (
    "Create an app-level token (xapp-...) with the scope connections:write under Basic "
    "Information at https://api.slack.com/apps."
)
NO_API = "UMLBOT_SLACK_API_URL does not lead to Slack's API. Its form is https://slack.com/api/."
NO_WAY_IN = (
    "Slack has no way to reach the bot. Set SLACK_APP_TOKEN for Socket Mode, or "
    f"SLACK_SIGNING_SECRET for HTTP. {WHERE_APP_TOKEN}"
)


async def check_bot_token(api: SlackApi) -> tuple[Identity, str, set[str]]:
    """Who the bot is, the same in words, and the scopes that it lacks."""
    if not re.fullmatch(r"(xoxe\.)?xoxb-[!-~]+", api.token):
        raise SetupError(f"SLACK_BOT_TOKEN is not a bot token. {WHERE_BOT_TOKEN}")
    if not api.url.startswith(("https://", "http://")):
        raise SetupError(NO_API)
    try:
        answer = await api.call("auth.test")
    except RefusedError as error:
        if str(error).startswith("HTTP"):
            raise SetupError(NO_API) from None
        raise SetupError(f"Slack refused SLACK_BOT_TOKEN ({error}). {WHERE_BOT_TOKEN}") from None
    granted = answer.headers.get("x-oauth-scopes")
    missing = set(required_scopes()) - set(re.split(r"[,\s]+", granted)) if granted else set()
    identity = Identity(workspace=answer["team_id"], user=answer["user_id"])
    return identity, f"@{answer['user']} in {answer['team']} ({identity.workspace})", missing


async def check_app_token(api: SlackApi) -> None:
    if not re.fullmatch(r"xapp-[!-~]+", api.token):
        raise SetupError(f"SLACK_APP_TOKEN is not an app-level token. {WHERE_APP_TOKEN}")
    try:
        await api.call("apps.connections.open")
    except RefusedError as error:
        raise SetupError(f"Slack refused SLACK_APP_TOKEN ({error}). {WHERE_APP_TOKEN}") from None


def missing_scopes_advice(missing: set[str]) -> str:
    return (
        f"The Slack app lacks {', '.join(sorted(missing))}. Add that under OAuth & Permissions "
        "and reinstall the app; a new scope counts only after that."
    )
