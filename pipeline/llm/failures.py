"""What a server's error means: whether to try again, and what to tell the team."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from diagram.core.notice import Notice
from pipeline.llm.base import ModelError, prompt_too_long

_TOO_LONG = re.compile(
    # The last is vLLM's, when the prompt leaves no room for an answer.
    r"context.(length|size|window|limit)|maximum context|prompt is too long|at least 1, got -",
    re.I,
)
_NO_CREDIT = re.compile(r"credit balance|insufficient.(quota|credit|balance)|billing_", re.I)
_FILTERED = re.compile(
    r"content.(filter|management|policy)|moderation|flagged|invalid_prompt", re.I
)
# For an error that comes inside a stream, after the status 200.
_STATUS_OF_TYPE = {"rate_limit_error": 429, "invalid_request_error": 400}
_SERVER_FAULT = 502
# Fields that repeat the team's text, which may hold any words.
_ECHOES = ("flagged_input", "input")


class ServerError(Exception):
    """`status` is None if no answer came. The body may quote the key, so it is never the text."""

    def __init__(
        self, status: int | None, body: Any = None, headers: Mapping[str, str] | None = None
    ) -> None:
        self.status = status
        self.body = body
        self.said = _said(body or "")
        given = headers or {}
        milliseconds, seconds = given.get("retry-after-ms", ""), given.get("retry-after", "")
        self.retry_after = float(seconds) if seconds.isdecimal() else None
        if milliseconds.isdecimal():
            self.retry_after = float(milliseconds) / 1000

    @classmethod
    def in_answer(cls, error: Any) -> "ServerError":
        fields = error if isinstance(error, dict) else {}
        code = str(fields.get("code"))
        status = _STATUS_OF_TYPE.get(str(fields.get("type")), _SERVER_FAULT)
        return cls(int(code) if re.fullmatch(r"[45]\d\d", code) else status, error)

    def names(self, option: str) -> bool:
        """As a word: "streaming" names `stream`, but "upstream" does not."""
        return bool(re.search(rf"\b{option}(ing)?\b", self.said))

    @property
    def is_too_long(self) -> bool:
        return self.status == 413 or bool(_TOO_LONG.search(self.said))

    @property
    def is_final(self) -> bool:
        """Whether the same text would fail again, whenever and however it is sent."""
        return self.is_too_long or any(p.search(self.said) for p in (_NO_CREDIT, _FILTERED))

    @property
    def may_pass(self) -> bool:
        status = self.status
        return not self.is_final and (
            status in (None, 408, 409, 429) or 500 <= (status or 0) != 501
        )

    @property
    def refuses_an_option(self) -> bool:
        return not self.is_final and self.status in (400, 422, 501)

    def explained(self, model: str, key: str, key_variable: str) -> ModelError:
        if self.is_too_long:
            return prompt_too_long(model)
        if _FILTERED.search(self.said):
            return declined(model)
        if self.status == 402 or _NO_CREDIT.search(self.said):
            notice = Notice(
                "The account for {model} is out of credit. The operator needs to top it up.",
                model=model,
            )
        elif self.status in (401, 403):
            notice = Notice(
                "The key for {model} was refused. The operator needs to check {variable}.",
                model=model,
                variable=key_variable,
            )
            # A guardrail or a missing permission gives 403 too.
            if self.status == 403 and (detail := self._detail(key)):
                return ModelError(notice, Notice("The server said: {detail}", detail=detail))
        elif self.status == 404:
            notice = Notice(
                "The server does not know {model}. The operator needs to check UMLBOT_MODEL and "
                "the base URL.",
                model=model,
            )
        elif self.status == 429:
            notice = Notice(
                "{model} is at its rate limit. Wait {seconds} s.",
                model=model,
                seconds=round(max(self.retry_after or 0, 60)),
            )
        elif self.status is None:
            notice = Notice("The server of {model} cannot be reached.", model=model)
        else:
            notice = Notice(
                "The server of {model} answered with error {status}: {detail}",
                model=model,
                status=self.status,
                detail=self._detail(key),
            )
        return ModelError(notice)

    def _detail(self, key: str) -> str:
        body = self.body
        while isinstance(body, dict):
            body = body.get("error") or body.get("message")
        detail = " ".join(str(body or "").split())
        return (detail.replace(key, "[secret]") if key else detail)[:200]


class BrokenOffError(ServerError):
    """An answer began and did not come to its end. It counts as a lost connection."""

    def __init__(self) -> None:
        super().__init__(None)

    def explained(self, model: str, key: str, key_variable: str) -> ModelError:
        return ModelError(Notice("The answer of {model} broke off before its end.", model=model))


def _said(body: Any) -> str:
    # A gateway passes on its provider's error as JSON in a string.
    if isinstance(body, str) and body.startswith("{"):
        with suppress(ValueError):
            body = json.loads(body)
    if isinstance(body, dict):
        body = [name if name in _ECHOES else [name, value] for name, value in body.items()]
    return ", ".join(map(_said, body)) if isinstance(body, list) else str(body)


def declined(model: str) -> ModelError:
    return ModelError(Notice("{model} declined to answer. Try other words.", model=model))
