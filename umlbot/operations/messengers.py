"""The messengers that have credentials."""

from adapters.slack.channel import SlackChannel
from adapters.slack.installations import OAuth, Values
from adapters.telegram.channel import TelegramChannel
from adapters.traits import Platform
from bot.config.settings import Settings, SettingsError

Messenger = SlackChannel | TelegramChannel

_SHORTEST_KEY = 32


def configured_messengers(
    settings: Settings, values: Values | None = None
) -> dict[Platform, Messenger]:
    """Slack's installations are in `values`. Without them, OAuth's settings can only be checked."""
    found: dict[Platform, Messenger | None] = {
        "slack": slack(settings, values),
        "telegram": telegram(settings),
    }
    return {platform: messenger for platform, messenger in found.items() if messenger}


def slack(settings: Settings, values: Values | None) -> SlackChannel | None:
    oauth = slack_oauth(settings)
    if settings.slack_bot_token or oauth:
        return SlackChannel(
            settings.slack_bot_token.get_secret_value(),
            settings.slack_app_token.get_secret_value(),
            settings.slack_signing_secret.get_secret_value(),
            settings.slack_api_url,
            oauth,
            values,
        )
    if settings.slack_app_token or settings.slack_signing_secret:
        raise SettingsError(
            "Slack also needs SLACK_BOT_TOKEN, the token starting with xoxb- on the app's "
            "“Install App” page."
        )
    return None


def telegram(settings: Settings) -> TelegramChannel | None:
    if not settings.telegram_bot_token:
        return None
    return TelegramChannel(
        settings.telegram_bot_token.get_secret_value(),
        settings.telegram_api_url,
        settings.telegram_webhook_url,
        settings.telegram_webhook_secret.get_secret_value(),
    )


def slack_oauth(settings: Settings) -> OAuth | None:
    """Other programs use SLACK_CLIENT_ID too, so that alone turns nothing on."""
    keys = settings.slack_token_keys.get_secret_value().replace(",", " ").split()
    has_way_in = settings.slack_app_token or settings.slack_signing_secret
    lacks_token = settings.slack_client_id and has_way_in and not settings.slack_bot_token
    if not (keys or settings.slack_workspaces or lacks_token):
        return None
    client_id = settings.slack_client_id.strip()
    secret = settings.slack_client_secret.get_secret_value().strip()
    needed = {
        "SLACK_CLIENT_ID (on the app's “Basic Information” page)": client_id,
        "SLACK_CLIENT_SECRET (on the app's “Basic Information” page)": secret,
        "UMLBOT_PUBLIC_URL (where browsers reach this server)": settings.public_url,
        "UMLBOT_SLACK_TOKEN_KEYS (what `openssl rand -hex 32` prints)": keys,
    }
    if missing := [name for name, value in needed.items() if not value]:
        raise SettingsError(f"Slack for several workspaces also needs {' and '.join(missing)}.")
    if min(map(len, keys)) < _SHORTEST_KEY:
        raise SettingsError(
            f"Each key in UMLBOT_SLACK_TOKEN_KEYS needs {_SHORTEST_KEY} characters or more. "
            "`openssl rand -hex 32` prints one."
        )
    return OAuth(
        client_id=client_id,
        client_secret=secret,
        public_url=settings.public_url,
        keys=keys,
        allowed=settings.slack_workspaces,
        drop_unreadable=settings.slack_drop_unreadable,
    )
