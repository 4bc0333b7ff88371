"""mistralrs, called only inside the embedded model's child process."""

import json
import shutil
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, cast

from filelock import FileLock
from mistralrs import ChatCompletionRequest, ChatCompletionResponse, ModelDType, Runner, Which

from pipeline.llm.base import ChatMessage, Completion, JsonSchema, prompt_too_long
from pipeline.llm.weights import quantised_folder

# Without this, a small model can pad its JSON with white space until the token limit.
_ONE_LINE = {"whitespace_flexible": False, "key_separator": ": ", "item_separator": ", "}


def quantise(weights: Path) -> Path:
    """Writes a 4-bit copy once; it loads many times faster and in less memory."""
    folder = quantised_folder(weights)
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_suffix(".lock")):
        if not folder.exists():
            partial = folder.with_suffix(".partial")
            shutil.rmtree(partial, ignore_errors=True)
            partial.mkdir()
            # Left to itself, it widens all weights to 32 bits first, in twice the memory.
            which = Which.Plain(
                model_id=str(weights), write_uqff=str(partial / "model.uqff"), dtype=ModelDType.BF16
            )
            Runner(cast(Which, which), in_situ_quant="Q4K")
            partial.rename(folder)
    return folder


def complete(
    folder: Path, name: str, messages: Sequence[ChatMessage], schema: JsonSchema, max_tokens: int
) -> Completion:
    request = ChatCompletionRequest(
        model="default",
        messages=[{"role": message.role, "content": message.content} for message in messages],
        max_tokens=max_tokens,
        temperature=0,
        # The grammar leaves no room for it.
        enable_thinking=False,
        grammar_type="json_schema",
        grammar=json.dumps({**_without_escapes(schema), "x-guidance": _ONE_LINE}),
    )
    try:
        response = cast(
            ChatCompletionResponse, _runner(folder).send_chat_completion_request(request)
        )
    except ValueError as error:
        if "sequence length" in str(error):
            raise prompt_too_long(name) from error
        raise
    choice = response.choices[0]
    return Completion(
        text=choice.message.content or "",
        cut_off=choice.finish_reason == "length",
        input_tokens=response.usage.prompt_tokens,
        output_tokens=response.usage.completion_tokens,
    )


def _without_escapes(node: Any) -> Any:
    """The grammar has escapes only for control characters, which a model then takes for "ü"."""
    if isinstance(node, list):
        return list(map(_without_escapes, node))
    if not isinstance(node, dict):
        return node
    own = {key: _without_escapes(value) for key, value in node.items()}
    return {"pattern": r"^[^\x00-\x1f\x7f-\x9f]*$"} | own if "maxLength" in own else own


@cache
def _runner(folder: Path) -> Runner:
    shards = sorted(file.name for file in folder.glob("*.uqff"))
    which = Which.Plain(model_id=str(folder), from_uqff=shards)
    return Runner(cast(Which, which), max_seqs=1)
