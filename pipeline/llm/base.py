"""What the agents need from a language model."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol, runtime_checkable

from diagram.core.notice import Notice, UserError

JsonSchema = dict[str, Any]
Effort = Literal["none", "minimal", "low", "medium", "high", "xhigh", "max"]


@dataclass(frozen=True)
class ChatMessage:
    role: Literal["system", "user", "assistant"]
    content: str
    # A JPEG in Base64, for a model that sees.
    picture: str = ""
    # How many of its first characters recur in later calls, for the provider's prompt cache.
    stable: int = 0


@dataclass(frozen=True)
class Completion:
    text: str
    cut_off: bool = False
    input_tokens: int = 0
    output_tokens: int = 0


@dataclass(frozen=True)
class Abilities:
    """What a model can do, as data, so that no agent branches on a model's name."""

    # Else it gets a prompt's short form and examples.
    follows_instructions: bool = True
    # It fills in bounded lists of a few fields, and not the whole schema of a step.
    narrow_schemas: bool = False
    # Whether its opinion is worth asking: on faults, on requirements, on what someone means.
    judges: bool = True
    # In one answer, for a model that would go on until the token limit.
    most_entries: int | None = None
    most_edits: int | None = None
    most_characters: int | None = None
    # Of text in one call. From more, it overlooks things or outruns the length of one answer.
    most_bytes: int = 60_000
    sees: bool = False
    # For the prompt and the answer together.
    context_tokens: int = 128_000
    # The calls that one step may spend on a long text. None reads all of it.
    max_parts: int | None = None


SMALL = Abilities(
    follows_instructions=False,
    narrow_schemas=True,
    judges=False,
    most_entries=24,
    most_edits=4,
    most_characters=600,
    most_bytes=4500,
)


class ModelError(UserError):
    """The model gave no usable answer."""

    # What it wrote all the same, and a provider bills.
    output_tokens = 0


class PromptTooLongError(ModelError):
    """It does not fit the model's context."""


class StalledError(ModelError):
    """Its server fell silent, or never came to an end."""


class ChatModel(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def abilities(self) -> Abilities: ...

    async def complete(self, messages: Sequence[ChatMessage], schema: JsonSchema) -> Completion:
        """One answer, held to the schema as firmly as the model allows. Raises `ModelError`."""

    async def close(self) -> None: ...


@runtime_checkable
class Hearing(Protocol):
    """A model whose provider may have an endpoint for speech."""

    async def transcribe(self, model: str, name: str, audio: bytes) -> str:
        """Raises `ModelError`."""


def timed_out(model: str, seconds: float) -> ModelError:
    return ModelError(
        Notice("{model} did not answer within {seconds} s.", model=model, seconds=f"{seconds:g}")
    )


def prompt_too_long(model: str) -> ModelError:
    return PromptTooLongError(
        Notice(
            "The text is too long for {model}. Send a shorter one, or choose a model with a "
            "larger context.",
            model=model,
        )
    )
