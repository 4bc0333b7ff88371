"""Every way that the bot can be connected, for suites that run over all of them."""

from functools import partial

from tests.fakes.messenger import Messenger
from tests.fakes.slack import FakeSlack
from tests.fakes.slack_app import FakeSlackApp
from tests.fakes.telegram import FakeTelegram

_FAKES = {
    "slack-socket": partial(FakeSlack, socket_mode=True),
    "slack-http": partial(FakeSlack, socket_mode=False),
    "telegram-group": FakeTelegram,
    "telegram-private": partial(FakeTelegram, has_groups=False),
    "telegram-webhook": partial(FakeTelegram, use_webhook=True),
}
MODES = list(_FAKES)
# No one mode: people are in the workspaces that install it.
_FAKES["slack-app"] = partial(FakeSlackApp, socket_mode=True)


def open_messenger(mode: str) -> Messenger:
    """For `async with`. In "telegram-webhook" the chats are groups."""
    return _FAKES[mode]()
