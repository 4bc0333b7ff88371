"""Logging to stderr, with no secret in it and, unless asked for, nothing that people wrote."""

import json
import logging
import re
import traceback
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

from bot.config.settings import Settings
from bot.metrics import WITHHELD, current_session, impersonal
from pipeline.workers.child import ChildFailedError
from umlbot.operations.masking import Mask

Entry = dict[str, Any]

_OUR_PACKAGES = ("umlbot", "bot", "adapters", "pipeline", "render")
_HEAD = ("time", "level", "logger", "message")
# Libraries put a payload or an error's text after their own opening words.
_OPENING_WORDS = re.compile(r"[^:(\[{<='\"`\n]{0,100}")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f]")


class Entries:
    """Turns log records into fields that are safe to keep."""

    def __init__(self, settings: Settings, *, with_text: bool) -> None:
        self._mask = Mask(settings)
        self._with_text = with_text

    def of(self, record: logging.LogRecord) -> Entry:
        entry: Entry = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
        }
        said = {"message": record.getMessage() if self._with_text else _impersonal_message(record)}
        if session := current_session.get():
            said["session"] = session
        said |= getattr(record, "fields", {})
        if self._with_text and (text := getattr(record, "text", "")):
            said["text"] = text
        if record.exc_info and (error := record.exc_info[1]):
            lines = traceback.format_exception(error) if self._with_text else _traces(error, set())
            said["exception"] = "".join(lines).rstrip()
        return entry | {k: self._mask(v) if isinstance(v, str) else v for k, v in said.items()}


def details(entry: Entry) -> dict[str, Any]:
    return {name: value for name, value in entry.items() if name not in (*_HEAD, "exception")}


def set_up_logging(settings: Settings) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter(settings))
    # Else a faulty log call has its arguments printed as they are.
    logging.raiseExceptions = False
    # Warnings quote values too.
    logging.captureWarnings(True)
    # Below this level, libraries log addresses and whole messages.
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    for package in _OUR_PACKAGES:
        logging.getLogger(package).setLevel(settings.log_level.upper())


class _Formatter(logging.Formatter):
    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self._entries = Entries(settings, with_text=settings.log_text)
        self._as_json = settings.log_format == "json"

    def format(self, record: logging.LogRecord) -> str:
        entry = self._entries.of(record)
        if self._as_json:
            return json.dumps(entry)
        pairs = "".join(f" {name}={_plain(value)}" for name, value in details(entry).items())
        head = f"{self.formatTime(record)} {record.levelname} {record.name}: {entry['message']}"
        lines = f"{head}{pairs}\n{entry.get('exception', '')}".splitlines()
        # Further lines are indented, so that no text can pass for an entry of its own.
        return _CONTROL.sub("?", "\n  ".join(lines))


def _plain(value: object) -> str:
    text = str(value)
    return text if re.fullmatch(r"[\w./-]+", text) else json.dumps(text, ensure_ascii=False)


def _impersonal_message(record: logging.LogRecord) -> str:
    ours = record.name.partition(".")[0] in _OUR_PACKAGES and not record.name.endswith(".library")
    if isinstance(record.msg, BaseException):
        return impersonal(record.msg)
    template = str(record.msg)
    if record.args and isinstance(record.args, tuple):
        return template % tuple(_impersonal_value(value, ours) for value in record.args)
    if ours:
        return record.getMessage()
    opening = _OPENING_WORDS.match(template)
    assert opening
    if opening[0] == template:
        return template
    return f"{opening[0].rstrip()} {WITHHELD} ({record.filename}:{record.lineno})"


def _impersonal_value(value: object, ours: bool) -> object:
    if isinstance(value, BaseException):
        return impersonal(value)
    return value if ours or isinstance(value, int | float) else WITHHELD


def _traces(error: BaseException, seen: set[int]) -> Iterator[str]:
    """Where the error and its causes arose, the first cause first."""
    seen.add(id(error))
    earlier = [error.__cause__ or (None if error.__suppress_context__ else error.__context__)]
    if isinstance(error, BaseExceptionGroup):
        earlier += error.exceptions
    for cause in earlier:
        if cause is not None and id(cause) not in seen:
            yield from _traces(cause, seen)
    yield "Traceback (most recent call last):\n"
    yield from traceback.format_tb(error.__traceback__)
    if isinstance(error, ChildFailedError):
        # The child's frames, and the kind of error that its text begins with.
        yield from getattr(error, "__notes__", ())
        yield f"{str(error).partition(':')[0]}, in a child process\n"
    else:
        kind, text = type(error).__name__, impersonal(error)
        yield f"{text}\n" if text.startswith(kind) else f"{kind}: {text}\n"
