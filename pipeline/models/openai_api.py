"""OpenAI, and any server with its Chat Completions API."""

from typing import Any

import openai
from langchain_openai import ChatOpenAI
from pydantic import SecretStr

from diagram.notice import Notice
from pipeline.models.base import ChatMessage, Completion, JsonSchema, ModelError
from pipeline.models.hosted import TOOL_NAME, Endpoint, HostedModel, Mode


class OpenAIModel(HostedModel):
    provider = "openai"
    key_variable = "OPENAI_API_KEY"
    modes = ("json_schema", "tool", "json_object", "plain")
    api_error = openai.APIError

    def __init__(self, endpoint: Endpoint) -> None:
        http = openai.DefaultAsyncHttpxClient()
        super().__init__(endpoint, http)
        self._client = ChatOpenAI(
            model=endpoint.model,
            # The library insists on a key, which a server of one's own does not need.
            api_key=SecretStr(endpoint.api_key or "none"),
            base_url=endpoint.base_url,
            temperature=endpoint.temperature,
            # Otherwise chosen by the model's name, even on servers that lack that API.
            use_responses_api=False,
            # The library's own socket options would turn proxy settings off.
            http_socket_options=(),
            http_async_client=http,
        )

    async def _request(
        self, messages: list[ChatMessage], schema: JsonSchema, mode: Mode
    ) -> Completion:
        body = _output_options(schema, mode)
        if limit := self._endpoint.max_tokens:
            body["max_tokens" if self._endpoint.base_url else "max_completion_tokens"] = limit
        try:
            # As extra body, so that the library parses nothing: we judge the raw answer.
            answer = await self._client.ainvoke(list(map(_turn, messages)), extra_body=body)
        except (ValueError, TypeError, AttributeError, LookupError) as error:
            raise ModelError(
                Notice(
                    "The server of {model} does not answer like an OpenAI server. The operator "
                    "needs to check OPENAI_BASE_URL, which usually ends in /v1.",
                    model=self.name,
                )
            ) from error
        reason = answer.response_metadata.get("finish_reason")
        if reason == "content_filter" or answer.additional_kwargs.get("refusal"):
            raise self._refusal()
        return self._completion(answer, cut_off=reason == "length")


def _turn(message: ChatMessage) -> dict[str, Any]:
    if not message.picture:
        return {"role": message.role, "content": message.content}
    picture = {
        "type": "image_url",
        "image_url": {"url": f"data:image/jpeg;base64,{message.picture}"},
    }
    return {"role": message.role, "content": [picture, {"type": "text", "text": message.content}]}


def _output_options(schema: JsonSchema, mode: Mode) -> dict[str, Any]:
    if mode == "json_schema":
        described = {"name": TOOL_NAME, "strict": True, "schema": schema}
        return {"response_format": {"type": "json_schema", "json_schema": described}}
    if mode == "tool":
        return {
            "tools": [{"type": "function", "function": {"name": TOOL_NAME, "parameters": schema}}],
            "tool_choice": {"type": "function", "function": {"name": TOOL_NAME}},
        }
    return {"response_format": {"type": "json_object"}} if mode == "json_object" else {}
