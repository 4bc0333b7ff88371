"""Anthropic's Messages API."""

import json
from contextlib import AbstractAsyncContextManager
from typing import Any

import anthropic

from pipeline.llm.base import ChatMessage, JsonSchema
from pipeline.llm.failures import ServerError
from pipeline.llm.hosted import (
    LEAST_MAX_TOKENS,
    TOOL_NAME,
    Answer,
    Endpoint,
    HostedModel,
    Json,
    Mode,
)

# The API requires a limit, and thinking counts against it.
_MAX_TOKENS = 64_000
_INPUT = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")


class AnthropicModel(HostedModel):
    provider = "anthropic"
    modes = ("json_schema", "tool", "plain")
    api_error = anthropic.APIError

    def __init__(self, endpoint: Endpoint) -> None:
        options = {
            "temperature": endpoint.temperature,
            "effort": "low" if endpoint.effort in ("none", "minimal") else endpoint.effort,
            "max_tokens": endpoint.max_tokens or _MAX_TOKENS,
        }
        super().__init__(endpoint, options)
        self._client = anthropic.AsyncAnthropic(
            api_key=endpoint.api_key,
            base_url=endpoint.base_url,
            timeout=endpoint.timeout,
            max_retries=0,
        )

    async def close(self) -> None:
        await self._client.close()

    def _open(
        self, messages: list[ChatMessage], schema: JsonSchema, mode: Mode, options: Json
    ) -> AbstractAsyncContextManager[Any]:
        system, *turns = messages
        body = {name: value for name, value in options.items() if name == "temperature"}
        output = {name: value for name, value in options.items() if name == "effort"}
        if mode == "json_schema":
            output["format"] = {"type": "json_schema", "schema": schema}
        if mode == "tool":
            # Not forced, which models that think refuse. An answer as text is read too.
            about = "Takes your answer. Always answer by calling it."
            body["tools"] = [{"name": TOOL_NAME, "description": about, "input_schema": schema}]
        body |= {"system": _content(system)} | ({"output_config": output} if output else {})
        said: list[Any] = [{"role": turn.role, "content": _content(turn)} for turn in turns]
        return self._client.messages.with_streaming_response.create(
            model=self._endpoint.model,
            messages=said,
            max_tokens=options.get("max_tokens", LEAST_MAX_TOKENS),
            stream=True,
            extra_body=body,
        )

    def _take(self, event: Json, answer: Answer) -> None:
        if event["type"] == "content_block_delta":
            answer.text += event["delta"].get("text", "")
            answer.tool_input += event["delta"].get("partial_json", "")
            answer.thinking += event["delta"].get("thinking", "")
        message = event.get("message") or event.get("delta") or event
        for block in message.get("content") or ():
            answer.text += block.get("text", "")
            answer.tool_input += json.dumps(block["input"]) if "input" in block else ""
        if usage := event.get("usage") or message.get("usage"):
            read = sum(usage.get(name) or 0 for name in _INPUT)
            answer.input_tokens = max(answer.input_tokens, read)
            answer.output_tokens = usage.get("output_tokens") or 0
        match message.get("stop_reason"):
            case "refusal":
                answer.end = "declined"
            case "max_tokens" | "model_context_window_exceeded":
                answer.end = "cut_off"
            case "schema_enforcement_failed":
                answer.end = "discard"
            case str():
                answer.finish()

    def _in_place_of(self, option: str, value: Any, error: ServerError) -> Json:
        """Older models write less."""
        half = value // 2 if option == "max_tokens" else 0
        return {option: half} if half > LEAST_MAX_TOKENS else {}


def _content(message: ChatMessage) -> list[dict[str, Any]]:
    blocks: list[dict[str, Any]] = []
    if message.picture:
        source = {"type": "base64", "media_type": "image/jpeg", "data": message.picture}
        blocks.append({"type": "image", "source": source})
    stable, rest = message.content[: message.stable], message.content[message.stable :]
    # The API refuses a block of white space.
    if stable.strip():
        blocks.append({"type": "text", "text": stable, "cache_control": {"type": "ephemeral"}})
    if rest.strip():
        blocks.append({"type": "text", "text": rest})
    return blocks
