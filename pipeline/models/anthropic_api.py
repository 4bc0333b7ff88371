"""Anthropic's Messages API."""

from typing import Any

import anthropic
from langchain_anthropic import ChatAnthropic

from pipeline.models.base import ChatMessage, Completion, JsonSchema
from pipeline.models.hosted import TOOL_NAME, Endpoint, HostedModel, Mode

# The API requires a limit; this holds the largest diagram that one call is asked for.
_MAX_TOKENS = 16_000


class AnthropicModel(HostedModel):
    provider = "anthropic"
    key_variable = "ANTHROPIC_API_KEY"
    modes = ("json_schema", "tool", "plain")
    api_error = anthropic.APIError

    def __init__(self, endpoint: Endpoint) -> None:
        http = anthropic.DefaultAsyncHttpxClient()
        super().__init__(endpoint, http)
        options: dict[str, Any] = {"base_url": endpoint.base_url} if endpoint.base_url else {}
        self._client = ChatAnthropic(
            model=endpoint.model,
            api_key=endpoint.api_key,
            temperature=endpoint.temperature,
            max_tokens=endpoint.max_tokens or _MAX_TOKENS,
            http_async_client=http,
            **options,
        )

    async def _request(
        self, messages: list[ChatMessage], schema: JsonSchema, mode: Mode
    ) -> Completion:
        turns = [{"role": m.role, "content": _content(m)} for m in messages]
        answer = await self._client.ainvoke(turns, **_output_options(schema, mode))
        reason = answer.response_metadata.get("stop_reason")
        if reason == "refusal":
            raise self._refusal()
        return self._completion(
            answer, cut_off=reason in ("max_tokens", "model_context_window_exceeded")
        )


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


def _output_options(schema: JsonSchema, mode: Mode) -> dict[str, Any]:
    if mode == "json_schema":
        return {"output_config": {"format": {"type": "json_schema", "schema": schema}}}
    if mode == "tool":
        return {
            "tools": [{"name": TOOL_NAME, "input_schema": schema}],
            "tool_choice": {"type": "tool", "name": TOOL_NAME},
        }
    return {}
