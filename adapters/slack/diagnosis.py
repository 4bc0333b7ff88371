"""What `umlbot doctor` says about Slack."""

from adapters.channel import Finding, SetupError, TemporaryError
from adapters.slack import credentials
from adapters.slack.api import SlackApi
from adapters.slack.installations import Installations, OAuth
from adapters.slack.manifest import INSTALL_PATH, REDIRECT_PATH


async def bot_token(api: SlackApi) -> list[Finding]:
    try:
        _, described, missing = await credentials.check_bot_token(api)
    except (SetupError, TemporaryError) as error:
        return [Finding.of_failure("Slack token", error)]
    return [
        Finding("Slack token", "ok", described),
        Finding("Slack scopes", "failed", credentials.missing_scopes_advice(missing))
        if missing
        else Finding("Slack scopes", "ok", "all that the manifest asks for"),
    ]


def installing(oauth: OAuth) -> Finding:
    url = oauth.public_url
    if not url.startswith("https:"):
        advice = "Slack redirects only to https, and UMLBOT_PUBLIC_URL is not."
    elif not oauth.allowed:
        advice = "No workspace may install the app. List their ids in UMLBOT_SLACK_WORKSPACES."
    elif "*" in oauth.allowed:
        advice = (
            f"Anyone who finds {url}{INSTALL_PATH} can install the app and use your model. To "
            "prevent that, list ids in UMLBOT_SLACK_WORKSPACES."
        )
    else:
        detail = f"at {url}{INSTALL_PATH}; the app's redirect URL must be {url}{REDIRECT_PATH}"
        return Finding("Slack install", "ok", detail)
    return Finding("Slack install", "warning", advice)


async def installed(installations: Installations) -> Finding:
    try:
        found = await installations.check()
    except SetupError as error:
        return Finding.of_failure("Slack workspaces", error)
    barred = sorted(one.workspace for one in found if not installations.allows(one))
    aside = f"; not in UMLBOT_SLACK_WORKSPACES: {', '.join(barred)}" if barred else ""
    return Finding("Slack workspaces", "ok", f"{len(found)} installed{aside}")
