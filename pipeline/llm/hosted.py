"""What models behind an HTTP API share: streaming, retries, and finding what a server takes."""

import asyncio
import json
import logging
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import httpx2
from tenacity import AsyncRetrying, RetryCallState, retry_if_exception

from diagram.core.notice import Notice
from pipeline.llm import truncation
from pipeline.llm.base import (
    Abilities,
    ChatMessage,
    Completion,
    Effort,
    JsonSchema,
    ModelError,
    StalledError,
)
from pipeline.llm.failures import BrokenOffError, ServerError, declined
from pipeline.llm.schemas import BOUNDS, strict

log = logging.getLogger(__name__)

Json = dict[str, Any]
Mode = Literal["json_schema", "tool", "json_object", "plain"]
TOOL_NAME = "answer"
# With less room, few answers would be whole.
LEAST_MAX_TOKENS = 4000

_PAUSES = (0.5, 2.0)
_LONGEST_PAUSE = 60
# A server can keep a connection alive for ever.
_TIMEOUTS_IN_ALL = 10
_REMEMBERED_COUNTS = 100
_PADDING = "one two three four five six seven eight nine ten\n"


@dataclass(frozen=True)
class Endpoint:
    model: str
    api_key: str
    base_url: str | None
    # Seconds of silence.
    timeout: float
    temperature: float | None = None
    max_tokens: int | None = None
    abilities: Abilities = field(default_factory=Abilities)
    effort: Effort | None = None


@dataclass
class Answer:
    """What has arrived so far."""

    text: str = ""
    tool_input: str = ""
    thinking: str = ""
    # "discard": the provider says that it does not follow the schema, and is to be asked again.
    end: Literal["unfinished", "whole", "cut_off", "declined", "discard"] = "unfinished"
    input_tokens: int = 0
    output_tokens: int = 0

    def finish(self) -> None:
        if self.end == "unfinished":
            self.end = "whole"

    @property
    def written(self) -> int:
        """The full count comes only at the end of a stream."""
        estimate = len(self.text + self.tool_input + self.thinking) // 4
        if self.end == "unfinished":
            return max(self.output_tokens, estimate)
        return self.output_tokens or estimate


class HostedModel(ABC):
    provider: str
    # Strongest first.
    modes: tuple[Mode, ...]
    # What the provider's library raises when a call fails.
    api_error: type[Exception]

    def __init__(self, endpoint: Endpoint, options: Json) -> None:
        """`options` are the parts of a request that a server may refuse, and we can do without."""
        self.name = f"{self.provider}:{endpoint.model}"
        self.abilities = endpoint.abilities
        self.is_elsewhere = endpoint.base_url is not None
        self._endpoint = endpoint
        self._options = {name: value for name, value in options.items() if value is not None}
        # By schema title: a server may take one schema and find another too complex.
        self._working_mode: dict[str, Mode] = {}
        # The tokens reported for the latest prompts, by their hash.
        self._counts: dict[int, int] = {}

    async def complete(self, messages: Sequence[ChatMessage], schema: JsonSchema) -> Completion:
        answers: list[Answer] = []
        silence, in_all = self._endpoint.timeout, _TIMEOUTS_IN_ALL * self._endpoint.timeout
        try:
            async with asyncio.timeout(in_all) as deadline:
                answer = await self._persistently(messages, schema, answers)
        except (TimeoutError, ServerError, ModelError) as cause:
            error = self._explain(cause, in_all if deadline.expired() else silence)
            error.output_tokens = sum(a.written for a in answers)
            raise error from None
        text, cut_off = answer.tool_input or answer.text, answer.end == "cut_off"
        written = answer.output_tokens + sum(a.written for a in answers if a is not answer)
        return Completion(text, cut_off, sum(a.input_tokens for a in answers), written)

    @abstractmethod
    async def close(self) -> None: ...

    @abstractmethod
    def _open(
        self, messages: list[ChatMessage], schema: JsonSchema, mode: Mode, options: Json
    ) -> AbstractAsyncContextManager[Any]:
        """The library's raw response, its body still unread."""

    @abstractmethod
    def _take(self, event: Json, answer: Answer) -> None:
        """One event of a stream, or a whole answer from a server that does not stream."""

    def _in_place_of(self, option: str, value: Any, error: ServerError) -> Json:
        """What to send for an option that the server refuses."""
        return {}

    async def _persistently(
        self, messages: Sequence[ChatMessage], schema: JsonSchema, answers: list[Answer]
    ) -> Answer:
        title, pauses = schema.get("title", ""), list(_PAUSES)
        schema = strict(schema, without=() if self.abilities.narrow_schemas else BOUNDS)
        modes = list(self.modes[self.modes.index(self._working_mode.get(title, self.modes[0])) :])
        while True:
            turns = self._turns(messages, schema, modes[0])
            try:
                answer = await self._send(turns, schema, modes[0], answers, pauses, once={})
            except ServerError as error:
                modes.pop(0)
                if error.refuses_an_option and modes:
                    continue
                raise
            if answer.end == "declined":
                raise declined(self.name)
            if answer.end != "discard":
                self._working_mode[title] = modes[0]
                await self._check_whole_prompt_was_read(turns, schema, modes[0], answer, answers)
                return answer
            if not pauses:
                raise ModelError(
                    Notice("{model} could not keep to the form of the answer.", model=self.name)
                )
            pauses.pop(0)

    async def _send(
        self,
        turns: list[ChatMessage],
        schema: JsonSchema,
        mode: Mode,
        answers: list[Answer],
        pauses: list[float],
        once: Json,
    ) -> Answer:
        """Tries again while waiting or other options may help. `once` are options not to keep."""

        def may_pass(error: BaseException) -> bool:
            is_passing = isinstance(error, ServerError) and error.may_pass
            return is_passing and bool(pauses) and _asked_pause(error) <= _LONGEST_PAUSE

        def pause(state: RetryCallState) -> float:
            own = pauses.pop(0)
            return _asked_pause(state.outcome and state.outcome.exception()) or own

        async def request(options: Json) -> Answer:
            answers.append(answer := Answer())
            await self._request(turns, schema, mode, options, answer)
            return answer

        patiently = AsyncRetrying(retry=retry_if_exception(may_pass), wait=pause).wraps(request)
        while True:
            options = {k: v for k, v in (self._options | once).items() if v is not None}
            try:
                return await patiently(options)
            except ServerError as error:
                option, limit = next(filter(error.names, options), None), _limit_in(options)
                half = options.get(limit, 0) // 2
                if error.is_too_long and error.names(limit) and half >= LEAST_MAX_TOKENS:
                    # The prompt may fit beside a shorter answer.
                    once = once | {limit: half}
                elif not (option and error.refuses_an_option):
                    raise
                elif option in once:
                    once = once | {option: None} | self._in_place_of(option, once[option], error)
                else:
                    self._give_up(option, options[option], error)

    def _give_up(self, option: str, sent: Any, error: ServerError) -> None:
        # Another call may have changed it meanwhile.
        if self._options.get(option) == sent:
            log.warning("%s refuses %s, so that is changed or left out.", self.name, option)
            instead = self._in_place_of(option, sent, error)
            self._options = {k: v for k, v in self._options.items() if k != option} | instead

    async def _request(
        self,
        turns: list[ChatMessage],
        schema: JsonSchema,
        mode: Mode,
        options: Json,
        answer: Answer,
    ) -> None:
        try:
            async with self._open(turns, schema, mode, options) as response:
                async for event in _events(response):
                    if event is None:
                        answer.finish()
                    elif event.get("error"):
                        raise ServerError.in_answer(event["error"])
                    else:
                        self._take(event, answer)
        except (self.api_error, httpx2.RequestError) as error:
            # The count comes last, so nothing is missing.
            if answer.end != "unfinished" and answer.input_tokens:
                return
            if any(isinstance(e, httpx2.ReadTimeout) for e in (error, error.__cause__)):
                raise TimeoutError from None
            headers = getattr(getattr(error, "response", None), "headers", None)
            status, body = getattr(error, "status_code", None), getattr(error, "body", None)
            raise ServerError(status, body, headers) from None
        except (ValueError, TypeError, AttributeError, LookupError):
            raise ModelError(
                Notice(
                    "The server of {model} does not answer as that provider's API does. The "
                    "operator needs to check {variable}; for OpenAI's API it usually ends in /v1.",
                    model=self.name,
                    variable=f"{self.provider.upper()}_BASE_URL",
                )
            ) from None
        if answer.end == "unfinished":
            raise BrokenOffError

    async def _check_whole_prompt_was_read(
        self,
        turns: list[ChatMessage],
        schema: JsonSchema,
        mode: Mode,
        answer: Answer,
        answers: list[Answer],
    ) -> None:
        if not self.is_elsewhere:
            return
        reported = answer.input_tokens
        # After a correction, the server may drop just the earlier messages.
        earlier = self._counts.get(hash(tuple(turns[:-2])), 0)
        added = truncation.fewest_tokens(turns[-2:] if earlier else turns)
        is_cut = truncation.is_cut(reported, earlier + added)
        if not is_cut and truncation.is_at_a_limit(reported):
            # Only a prompt that is cut has no more tokens when it is made longer.
            longer = [*turns[:-1], replace(turns[-1], content=_PADDING + turns[-1].content)]
            brief = {_limit_in(self._options): 16}
            probe = await self._send(longer, schema, mode, answers, list(_PAUSES), once=brief)
            is_cut = probe.input_tokens == reported
        if is_cut:
            raise truncation.prompt_was_cut(self.name, reported)
        self._counts = dict(list(self._counts.items())[-_REMEMBERED_COUNTS:])
        self._counts[hash(tuple(turns))] = reported

    def _turns(
        self, messages: Sequence[ChatMessage], schema: JsonSchema, mode: Mode
    ) -> list[ChatMessage]:
        turns = list(messages)
        # Other makers' servers may enforce a schema without showing it to the model, or ignore it.
        unseen = self.is_elsewhere and self.abilities.follows_instructions
        if unseen or mode in ("json_object", "plain"):
            rule = f"Answer with one JSON object that follows this schema:\n{json.dumps(schema)}"
            turns[0] = replace(turns[0], content=f"{turns[0].content}\n\n{rule}")
        return turns

    def _explain(self, cause: Exception, waited: float) -> ModelError:
        if isinstance(cause, ServerError):
            key = self._endpoint.api_key
            return cause.explained(self.name, key, f"{self.provider.upper()}_API_KEY")
        if isinstance(cause, ModelError):
            return cause
        return StalledError(
            Notice(
                "{model} did not answer within {seconds} s. If it needs longer to think, the "
                "operator can raise UMLBOT_MODEL_TIMEOUT or lower its effort.",
                model=self.name,
                seconds=f"{waited:g}",
            )
        )


async def _events(response: Any) -> AsyncIterator[Json | None]:
    """Read here, because the libraries see no answer and no error in a body that is no stream.

    None stands for a proper end.
    """
    if "event-stream" not in response.headers.get("content-type", ""):
        yield dict(await response.json())
        yield None
        return
    # Not `iter_lines`, which also breaks at the line separators that JSON leaves unescaped.
    rest = b""
    async for chunk in response.iter_bytes():
        *lines, rest = (rest + chunk).split(b"\n")
        for line in lines:
            if line.startswith(b"data:") and (data := line[5:].strip()):
                yield None if data == b"[DONE]" else dict(json.loads(data))
    if rest.removeprefix(b"data:").strip() == b"[DONE]":
        yield None


def _limit_in(options: Json) -> str:
    return next((name for name in options if name.startswith("max_")), "max_tokens")


def _asked_pause(error: object) -> float:
    return getattr(error, "retry_after", None) or 0
