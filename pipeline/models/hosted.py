"""What models behind an HTTP API share: stepping down in structured output, and plain errors."""

import asyncio
import json
import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, Protocol

from langchain_core.exceptions import ContextOverflowError
from langchain_core.messages import AIMessage

from diagram.notice import Notice
from pipeline.models.base import (
    Abilities,
    ChatMessage,
    Completion,
    JsonSchema,
    ModelError,
    prompt_too_long,
    timed_out,
)
from pipeline.models.schemas import BOUNDS, strict

Mode = Literal["json_schema", "tool", "json_object", "plain"]
TOOL_NAME = "answer"

# How servers say that they do not know a request option.
_REFUSED_REQUEST = (400, 422, 501)
_TOO_LONG = re.compile(r"context (length|size|window)|maximum context|prompt is too long", re.I)


@dataclass(frozen=True)
class Endpoint:
    model: str
    api_key: str
    base_url: str | None
    timeout: float
    temperature: float | None = None
    max_tokens: int | None = None
    abilities: Abilities = field(default_factory=Abilities)


class Closeable(Protocol):
    async def aclose(self) -> None: ...


class HostedModel(ABC):
    provider: str
    key_variable: str
    # Strongest first.
    modes: tuple[Mode, ...]
    # What the provider's library raises when a call fails.
    api_error: type[Exception]

    def __init__(self, endpoint: Endpoint, http: Closeable) -> None:
        # Our own, since the libraries' shared client outlives the event loop that it belongs to.
        self._http = http
        self.name = f"{self.provider}:{endpoint.model}"
        self.abilities = endpoint.abilities
        self._endpoint = endpoint
        # By schema title: a server may take one schema and find another too complex.
        self._working_mode: dict[str, Mode] = {}

    async def complete(self, messages: Sequence[ChatMessage], schema: JsonSchema) -> Completion:
        try:
            # Around the library's own retries, so that a timeout is paid once.
            async with asyncio.timeout(self._endpoint.timeout):
                return await self._step_down(messages, schema)
        except TimeoutError as error:
            raise timed_out(self.name, self._endpoint.timeout) from error
        except self.api_error as error:
            # The cause stays behind: its text may quote the key.
            raise self._explain(error) from None

    async def close(self) -> None:
        await self._http.aclose()

    @abstractmethod
    async def _request(
        self, messages: list[ChatMessage], schema: JsonSchema, mode: Mode
    ) -> Completion: ...

    async def _step_down(self, messages: Sequence[ChatMessage], schema: JsonSchema) -> Completion:
        title = schema.get("title", "")
        schema = strict(schema, without=() if self.abilities.small else BOUNDS)
        modes = list(self.modes[self.modes.index(self._working_mode.get(title, self.modes[0])) :])
        while True:
            mode = modes.pop(0)
            try:
                completion = await self._request(self._turns(messages, schema, mode), schema, mode)
            except self.api_error as error:
                if not modes or _status(error) not in _REFUSED_REQUEST or _is_too_long(error):
                    raise
            else:
                self._working_mode[title] = mode
                return completion

    def _turns(
        self, messages: Sequence[ChatMessage], schema: JsonSchema, mode: Mode
    ) -> list[ChatMessage]:
        turns = list(messages)
        # Other makers' servers may enforce a schema without showing it to the model, or ignore it.
        unseen = self._endpoint.base_url is not None and not self.abilities.small
        if unseen or mode in ("json_object", "plain"):
            rule = f"Answer with one JSON object that follows this schema:\n{json.dumps(schema)}"
            turns[0] = replace(turns[0], content=f"{turns[0].content}\n\n{rule}")
        return turns

    def _completion(self, answer: AIMessage, *, cut_off: bool) -> Completion:
        if answer.tool_calls:
            text = json.dumps(answer.tool_calls[0]["args"])
        elif answer.invalid_tool_calls:
            text = answer.invalid_tool_calls[0]["args"] or ""
        else:
            text = answer.text
        usage = answer.usage_metadata
        tokens = (usage["input_tokens"], usage["output_tokens"]) if usage else (0, 0)
        return Completion(text, cut_off, *tokens)

    def _refusal(self) -> ModelError:
        return ModelError(Notice("{model} declined to answer. Try other words.", model=self.name))

    def _explain(self, error: Exception) -> ModelError:
        status = _status(error)
        if _is_too_long(error):
            return prompt_too_long(self.name)
        if status in (401, 403):
            notice = Notice(
                "The key for {model} was refused. The operator needs to check {variable}.",
                model=self.name,
                variable=self.key_variable,
            )
        elif status == 404:
            notice = Notice(
                "The server does not know {model}. The operator needs to check UMLBOT_MODEL and "
                "the base URL.",
                model=self.name,
            )
        elif status == 429:
            notice = Notice(
                "{model} is at its rate limit or out of credit. Wait a minute.", model=self.name
            )
        elif status is None:
            notice = Notice("The server of {model} cannot be reached.", model=self.name)
        else:
            notice = Notice(
                "The server of {model} answered with error {status}: {detail}",
                model=self.name,
                status=status,
                detail=self._detail(error),
            )
        return ModelError(notice)

    def _detail(self, error: Exception) -> str:
        body = getattr(error, "body", None)
        while isinstance(body, dict):
            body = body.get("error") or body.get("message")
        detail = " ".join(str(body or "").split())
        if self._endpoint.api_key:
            detail = detail.replace(self._endpoint.api_key, "[secret]")
        return detail[:200]


def _status(error: Exception) -> int | None:
    return getattr(error, "status_code", None)


def _is_too_long(error: Exception) -> bool:
    return (
        isinstance(error, ContextOverflowError)
        or _status(error) == 413
        or bool(_TOO_LONG.search(str(error)))
    )
