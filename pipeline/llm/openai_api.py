"""OpenAI, and any server with its Chat Completions API."""

from contextlib import AbstractAsyncContextManager
from typing import Any

import openai

from diagram.core.notice import Notice
from pipeline.llm.base import ChatMessage, JsonSchema, ModelError
from pipeline.llm.failures import BrokenOffError, ServerError
from pipeline.llm.hosted import TOOL_NAME, Answer, Endpoint, HostedModel, Json, Mode


class OpenAIModel(HostedModel):
    provider = "openai"
    modes = ("json_schema", "tool", "json_object", "plain")
    api_error = openai.APIError

    def __init__(self, endpoint: Endpoint) -> None:
        # Most other servers know only the older name.
        limit = "max_tokens" if endpoint.base_url else "max_completion_tokens"
        options = {
            "temperature": endpoint.temperature,
            "reasoning_effort": endpoint.effort,
            limit: endpoint.max_tokens,
            "stream_options": {"include_usage": True},
            "stream": True,
        }
        super().__init__(endpoint, options)
        self._client = openai.AsyncOpenAI(
            # The library insists on a key, which a server of one's own does not need.
            api_key=endpoint.api_key or "none",
            base_url=endpoint.base_url,
            timeout=endpoint.timeout,
            max_retries=0,
        )

    async def close(self) -> None:
        await self._client.close()

    async def transcribe(self, model: str, name: str, audio: bytes) -> str:
        try:
            heard = await self._client.audio.transcriptions.create(model=model, file=(name, audio))
        except openai.APIError as error:
            # Its text could quote the key.
            cause = getattr(error, "status_code", None) or type(error).__name__
            raise ModelError(
                Notice(
                    "The server of {model} did not transcribe that ({cause}). Please type it.",
                    model=self.name,
                    cause=str(cause),
                )
            ) from None
        # A server may answer with the bare text.
        return heard if isinstance(heard, str) else heard.text or ""

    def _open(
        self, messages: list[ChatMessage], schema: JsonSchema, mode: Mode, options: Json
    ) -> AbstractAsyncContextManager[Any]:
        body = options | _output_options(schema, mode)
        if "stream" not in body:
            body.pop("stream_options", None)
        turns: list[Any] = list(map(_turn, messages))
        return self._client.chat.completions.with_streaming_response.create(
            model=self._endpoint.model, messages=turns, extra_body=body
        )

    def _take(self, event: Json, answer: Answer) -> None:
        if usage := event.get("usage"):
            answer.input_tokens = usage.get("prompt_tokens") or 0
            answer.output_tokens = usage.get("completion_tokens") or 0
        for choice in (event.get("choices") if usage else event["choices"]) or ():
            if choice.get("error"):
                raise ServerError.in_answer(choice["error"])
            said = choice.get("delta") or choice.get("message") or {}
            answer.text += _text_in(said.get("content"))
            for call in said.get("tool_calls") or ():
                if not call.get("index"):
                    answer.tool_input += call["function"].get("arguments") or ""
            reason = choice.get("finish_reason")
            if said.get("refusal") or reason == "content_filter":
                answer.end = "declined"
            elif reason == "length":
                answer.end = "cut_off"
            elif reason == "error":
                raise BrokenOffError
            elif reason:
                answer.finish()

    def _in_place_of(self, option: str, value: Any, error: ServerError) -> Json:
        is_renamed = option == "max_tokens" and error.names("max_completion_tokens")
        return {"max_completion_tokens": value} if is_renamed else {}


def _text_in(content: str | list[Json] | None) -> str:
    """Some servers send a list, with the thinking as entries of its own."""
    if isinstance(content, list):
        return "".join(part["text"] for part in content if part.get("type") == "text")
    return content or ""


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
