import json
import logging
import warnings
from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from adapters.channel import TemporaryError
from bot.config.settings import Settings
from bot.metrics import in_session
from diagram.core.notice import Notice, UserError
from pipeline.workers.child import ChildFailedError
from tests.console import command_line_logging
from umlbot.operations.masking import Mask

PRIVATE = "Initrode"
ours, library = logging.getLogger("bot.something"), logging.getLogger("some.library")


def logged(action, **settings):
    with command_line_logging(Settings(_env_file=None, **settings)) as stderr:
        action()
    return stderr.getvalue()


def raised(error, cause=None):
    try:
        raise error from cause
    except Exception as caught:
        return caught


def noted(error):
    error.add_note(PRIVATE)
    return error


@pytest.mark.parametrize("log_format", ["plain", "json"])
@pytest.mark.parametrize(
    ("action", "kept"),
    [
        (lambda: ours.error("It waits: %s", KeyError(PRIVATE)), "It waits: KeyError"),
        (lambda: ours.error(KeyError(PRIVATE)), "KeyError"),
        (lambda: ours.info("Handled", extra={"text": PRIVATE}), "Handled"),
        (lambda: ours.error("%s", UserError(Notice("{n} {x}", n=3, x=PRIVATE))), ': 3 |"3 '),
        (lambda: ours.error("%s", FileNotFoundError(2, "No such file", PRIVATE)), "No such file"),
        (lambda: ours.error("x", exc_info=raised(noted(ValueError()))), "in raised"),
        (lambda: ours.error("x", exc_info=raised(TypeError(), KeyError(PRIVATE))), "KeyError"),
        (lambda: ours.error("x", exc_info=ExceptionGroup("", [KeyError(PRIVATE)])), "KeyError"),
        (lambda: ours.error("x", exc_info=ChildFailedError(f"KeyError: {PRIVATE}")), "KeyError"),
        (lambda: library.error(f"A listener failed (error: {PRIVATE})"), "A listener failed"),
        (lambda: library.error("Bad body %r, %d times", {"text": PRIVATE}, 2), "2 times"),
        (lambda: logging.getLogger("adapters.slack.library").error(f"No: {PRIVATE}"), "No "),
        (lambda: warnings.showwarning(PRIVATE, UserWarning, "some.py", 1), "some.py"),
    ],
)
def test_what_people_wrote_is_logged_only_when_asked_for(action, kept, log_format):
    quiet = logged(action, log_format=log_format)
    assert PRIVATE not in quiet and any(part in quiet for part in kept.split("|"))
    assert PRIVATE in logged(action, log_format=log_format, log_text=True)


def test_a_platforms_error_code_and_the_session_are_kept():
    def action():
        with in_session("c42"):
            ours.warning("Later (%s)", TemporaryError("ratelimited"))
        ours.warning("Outside")

    first, second = map(json.loads, logged(action, log_format="json").splitlines())
    assert first.pop("time").endswith("+00:00") and "session" not in second
    message = {"message": "Later (ratelimited)", "session": "c42"}
    assert first == {"level": "warning", "logger": "bot.something", **message}
    assert "Later (ratelimited) session=c42\n" in logged(action)


@given(st.text() | st.text("\n\r\x1b\x85\u2028a"))
def test_no_text_starts_an_entry_of_its_own(text):
    def action():
        ours.error("%s", text, extra={"text": text}, exc_info=ValueError(text))

    plain = logged(action, log_text=True)
    assert all(line.startswith("  ") for line in plain.splitlines()[1:]) and "\x1b" not in plain
    (line,) = logged(action, log_text=True, log_format="json").splitlines()
    assert json.loads(line)["message"] == text


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("GET /bot12:abc/getMe", "GET /bot[secret]/getMe"),
        ("GET /bot12%3Aabc/getMe", "GET /bot[secret]/getMe"),
        ("redis://:other@cache:6379/0 is down", "redis://[secret]@cache:6379/0 is down"),
        ("AUTH p@ss/word failed", "AUTH [secret] failed"),
        ("wss://slack.invalid/link?ticket=abc&a=1", "wss://slack.invalid/link?ticket=[secret]&a=1"),
        ("of a workspace: xoxb-1234-5678-abcd", "of a workspace: [secret]"),
        ("https://hooks.slack.com/commands/T1/2/abc", "https://hooks.slack.com/[secret]"),
        ("key second-of-two-keys", "key [secret]"),
        ("the next key is x", "the next key is [secret]"),
    ],
)
def test_secrets_are_masked_in_every_field(text, masked):
    output = logged(
        lambda: library.error(text, extra={"text": text}, exc_info=ValueError(text)),
        log_text=True,
        telegram_bot_token="12:abc\n",
        openai_api_key="next",
        slack_signing_secret="x",
        redis_url="redis://:p%40ss%2Fword@cache",
        slack_token_keys="first-of-two-keys,second-of-two-keys",
    )
    assert output.count(masked) == 3 and text not in output


@given(st.text("abc:/@#?%&+ é", max_size=12))
def test_a_password_in_an_address_is_masked_however_it_is_written(middle):
    password = f"Q{middle}Z"
    for written in (password, quote(password, safe="")):
        url = f"https://ana:{written}@llm.invalid/v1"
        masked = Mask(Settings(_env_file=None, openai_base_url=url))(f"{url} refused {written}")
        assert "Q" not in masked and "Z" not in masked and "llm.invalid/v1" in masked
