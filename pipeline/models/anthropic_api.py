"""Anthropic's Messages API."""

from typing import Any

import anthropic
from langchain_anthropic import ChatAnthropic

from pipeline.models.base import Completion, JsonSchema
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
        self, messages: list[tuple[str, str]], schema: JsonSchema, mode: Mode
    ) -> Completion:
        answer = await self._client.ainvoke(messages, **_output_options(schema, mode))
        reason = answer.response_metadata.get("stop_reason")
        if reason == "refusal":
            raise self._refusal()
        return self._completion(
            answer, cut_off=reason in ("max_tokens", "model_context_window_exceeded")
        )


def _output_options(schema: JsonSchema, mode: Mode) -> dict[str, Any]:
    if mode == "json_schema":
        return {"output_config": {"format": {"type": "json_schema", "schema": schema}}}
    if mode == "tool":
        return {
            "tools": [{"name": TOOL_NAME, "input_schema": schema}],
            "tool_choice": {"type": "tool", "name": TOOL_NAME},
        }
    return {}
