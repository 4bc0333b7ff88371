"""What `umlbot doctor` says about a Telegram bot."""

from datetime import UTC, datetime, timedelta
from urllib.parse import urlsplit

from telegram import User, WebhookInfo

from adapters.channel import Finding

RECENT = timedelta(hours=1)


def groups(bot: User) -> Finding:
    subject = "Telegram groups"
    if not bot.can_join_groups:
        advice = "The bot cannot be added to groups. Send /setjoingroups to @BotFather."
        return Finding(subject, "warning", advice)
    if bot.can_read_all_group_messages:
        return Finding(subject, "ok", "privacy mode is off: mentions reach the bot too")
    return Finding(
        subject,
        "ok",
        f"privacy mode is on: use /uml@{bot.username}, replies and buttons. For mentions too, "
        "send /setprivacy to @BotFather and add the bot to the group again",
    )


def delivery(info: WebhookInfo, webhook_url: str) -> Finding:
    subject = "Telegram updates"
    if info.url and info.url != webhook_url:
        # Only the host: other programs put their secret in the path.
        return Finding(
            subject,
            "warning",
            f"Updates go to another webhook, on {urlsplit(info.url).hostname}. `umlbot serve` "
            "takes them over; if that program is still needed, give each a bot of its own.",
        )
    if not webhook_url:
        return Finding(subject, "ok", "long polling")
    if not info.url:
        return Finding(subject, "ok", "webhook, which `umlbot serve` will register")
    failed_at = info.last_error_date
    if failed_at and (info.pending_update_count or datetime.now(UTC) - failed_at < RECENT):
        return Finding(
            subject,
            "warning",
            f"Telegram could not deliver to the webhook ({info.last_error_message}); "
            f"{info.pending_update_count} updates wait. Check that UMLBOT_TELEGRAM_WEBHOOK_URL "
            "leads to /telegram/webhook of a running `umlbot serve`.",
        )
    return Finding(subject, "ok", "webhook")
