"""Telling from a reported token count that a server dropped the start of a prompt.

Ollama does that, with no error, to a prompt longer than its context.
"""

import re
from collections.abc import Sequence

from diagram.core.notice import Notice
from pipeline.llm.base import ChatMessage, PromptTooLongError

# No context is smaller, and some servers report a token or two for any prompt.
_SMALLEST_CONTEXT = 1000
# No tokenizer joins two of these.
_PIECE = re.compile(r"[^\W_]+|[^\w\s]{2,}")
_MARGIN = 0.85


def fewest_tokens(messages: Sequence[ChatMessage]) -> int:
    text = "\n".join(message.content for message in messages)
    return int(min(len(_PIECE.findall(text)), len(text) / 4) * _MARGIN)


def is_cut(reported: int, fewest: int) -> bool:
    return _SMALLEST_CONTEXT <= reported < fewest


def is_at_a_limit(reported: int) -> bool:
    """Ollama cuts to its context, to one token less, or to half of it and two. Or it is chance."""
    limits = (reported, reported + 1, reported - 2)
    return reported >= _SMALLEST_CONTEXT and any(n % 1024 == 0 or n % 1000 == 0 for n in limits)


def prompt_was_cut(model: str, reported: int) -> PromptTooLongError:
    return PromptTooLongError(
        Notice(
            "The server of {model} read only {count} tokens of the prompt, so I did not use its "
            "answer. The operator needs to raise its context length: for Ollama, start it with "
            "OLLAMA_CONTEXT_LENGTH=32768.",
            model=model,
            count=reported,
        )
    )
