"""What `umlbot doctor` says about one model."""

import asyncio

from pydantic import BaseModel

from adapters.channel import Finding
from diagram.core.notice import UserError
from pipeline.llm.base import ChatMessage, ChatModel
from pipeline.llm.local import LocalModel

_PATIENCE = 60
# About as long as the prompt for a change of a large diagram.
_LONG_PROMPT_TOKENS = 9000
_EIGHT_TOKENS = "This line is only here for its length "


class Ping(BaseModel):
    ok: bool


async def check_model(model: ChatModel) -> Finding:
    try:
        if isinstance(model, LocalModel):
            needs = await model.needs()
            model.check_memory(needs)
            download = f"{needs.download / 1e9:.1f} GB to download" if needs.download else "on disk"
            return Finding("Model", "ok", f"{model.name}: {download}, and enough memory is free")
        await _ping(model, "")
        return await _with_long_prompt(model)
    except UserError as error:
        return Finding("Model", "failed", str(error))
    except TimeoutError:
        return Finding("Model", "failed", f"{model.name} did not answer within {_PATIENCE} s.")


async def _with_long_prompt(model: ChatModel) -> Finding:
    """A server of one's own may cut it. That raises the error which says what to set."""
    if not getattr(model, "is_elsewhere", False):
        return Finding("Model", "ok", f"{model.name} answers")
    tokens = min(_LONG_PROMPT_TOKENS, model.abilities.context_tokens * 3 // 4)
    try:
        await _ping(model, _EIGHT_TOKENS * (tokens // 8))
    except TimeoutError:
        slow = f"{model.name} answers, but needs more than {_PATIENCE} s for {tokens} tokens."
        return Finding("Model", "warning", f"{slow} Whether it reads them all is not known.")
    return Finding("Model", "ok", f"{model.name} answers, also to a prompt of {tokens} tokens")


async def _ping(model: ChatModel, filler: str) -> None:
    ping = [
        ChatMessage("system", "Answer in JSON."),
        ChatMessage("user", f"{filler}Set ok to true."),
    ]
    async with asyncio.timeout(_PATIENCE):
        await model.complete(ping, Ping.model_json_schema())
