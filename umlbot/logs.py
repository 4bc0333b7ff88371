"""Logging to stderr, with no secret in it."""

import logging
from collections.abc import Sequence

from bot.settings import Settings

_OUR_PACKAGES = ("umlbot", "bot", "adapters", "pipeline", "render")


def without_secrets(text: str, secrets: Sequence[str]) -> str:
    for secret in sorted(secrets, key=len, reverse=True):
        text = text.replace(secret, "[secret]")
    return text


class _Formatter(logging.Formatter):
    def __init__(self, secrets: Sequence[str]) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")
        self._secrets = secrets

    def format(self, record: logging.LogRecord) -> str:
        # Further lines are indented, so that no text can pass for an entry of its own.
        return "\n  ".join(without_secrets(super().format(record), self._secrets).splitlines())


def set_up_logging(settings: Settings) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter(settings.secrets()))
    # Below this level, libraries log addresses and whole messages.
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    for package in _OUR_PACKAGES:
        logging.getLogger(package).setLevel(settings.log_level.upper())
