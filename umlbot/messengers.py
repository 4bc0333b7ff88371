"""The messengers that have credentials."""

from adapters.messages import Platform
from adapters.slack.channel import SlackChannel
from adapters.telegram.channel import TelegramChannel
from bot.settings import Settings, SettingsError

Messenger = SlackChannel | TelegramChannel


def configured_messengers(settings: Settings) -> dict[Platform, Messenger]:
    messengers: dict[Platform, Messenger] = {}
    if settings.slack_bot_token:
        messengers["slack"] = SlackChannel(
            settings.slack_bot_token.get_secret_value(),
            settings.slack_app_token.get_secret_value(),
            settings.slack_signing_secret.get_secret_value(),
            settings.slack_api_url,
        )
    elif settings.slack_app_token or settings.slack_signing_secret:
        raise SettingsError(
            "Slack also needs SLACK_BOT_TOKEN, the token starting with xoxb- on the app's "
            "“Install App” page."
        )
    if settings.telegram_bot_token:
        messengers["telegram"] = TelegramChannel(
            settings.telegram_bot_token.get_secret_value(),
            settings.telegram_api_url,
            settings.telegram_webhook_url,
            settings.telegram_webhook_secret.get_secret_value(),
        )
    return messengers
