"""The embedded model: no key and no server, in a child process."""

import asyncio
import importlib.util
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import psutil

from diagram.core.notice import Notice
from pipeline.llm.base import (
    SMALL,
    Abilities,
    ChatMessage,
    Completion,
    JsonSchema,
    ModelError,
    timed_out,
)
from pipeline.llm.schemas import strict
from pipeline.llm.weights import Needs
from pipeline.workers.child import ChildDiedError, ChildFailedError, ChildPool

BETTER_MODEL = "HuggingFaceTB/SmolLM3-3B"
SMALLER_MODEL = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
# Known without asking the hub, so that choosing needs no network.
BETTER_MODEL_MEMORY = Needs(weights=6_150_235_008, downloaded=False, first_start=True).memory
# On a CPU each part takes minutes.
LOCAL_LIMITS: dict[str, Any] = {"context_tokens": 8192, "max_parts": 1}
LOCAL_ABILITIES = replace(SMALL, **LOCAL_LIMITS)
_MAX_TOKENS = 1500
# On a CPU, mistralrs never frees the prompts that it caches: 0.2 MB a token for our default models,
# in steps of 512 tokens. The cache saves most of a repeated prompt's time, so we keep it, and
# start a new process when it has grown to about 1 GB.
_CACHE_STEP = 512
_MAX_CACHED_TOKENS = 5000
_HUB_ENVIRONMENT = {"HF_HUB_DISABLE_TELEMETRY": "1", "HF_HUB_VERBOSITY": "error"}
_CGROUP_LIMIT = Path("/sys/fs/cgroup/memory.max")


class LocalModel:
    def __init__(
        self,
        source: str,
        *,
        timeout: float = 600,
        max_tokens: int | None = None,
        abilities: Abilities = LOCAL_ABILITIES,
    ) -> None:
        """`source` is a name on Hugging Face or a folder."""
        self.name = f"local:{Path(source).name}"
        self.abilities = abilities
        self.source = source
        self._timeout = timeout
        self._max_tokens = max_tokens or _MAX_TOKENS
        self._engine = ChildPool(1, quiet=True)
        self._preparing = asyncio.Lock()
        self._folder: Path | None = None
        self._cached_tokens = 0

    async def needs(self) -> Needs:
        if importlib.util.find_spec("mistralrs") is None:
            raise ModelError(
                Notice(
                    "The embedded model does not run on this platform. Set OPENAI_API_KEY or "
                    "ANTHROPIC_API_KEY, or point OPENAI_BASE_URL at a server such as Ollama."
                )
            )
        async with self._helper(quiet=True) as child:
            needs: Needs = await child.call(
                "pipeline.llm.weights:needs", self.source, timeout=self._timeout
            )
        return needs

    async def prepare(self) -> Path:
        """Checks the memory, then downloads and quantises the weights unless that is done."""
        async with self._preparing:
            if self._folder is None:
                self.check_memory(await self.needs())
                async with self._helper(quiet=False) as child:
                    weights = await child.call(
                        "pipeline.llm.weights:fetch", self.source, timeout=None
                    )
                async with self._helper(quiet=True) as child:
                    self._folder = await child.call(
                        "pipeline.llm.local_process:quantise", weights, timeout=None
                    )
            return self._folder

    async def complete(self, messages: Sequence[ChatMessage], schema: JsonSchema) -> Completion:
        folder = await self.prepare()
        async with self._explaining_failures():
            completion: Completion = await self._engine.call(
                "pipeline.llm.local_process:complete",
                *(folder, self.name, list(messages), strict(schema), self._max_tokens),
                timeout=self._timeout,
            )
        self._cached_tokens += completion.input_tokens + completion.output_tokens + _CACHE_STEP
        if self._cached_tokens > _MAX_CACHED_TOKENS:
            self._cached_tokens = 0
            await self._engine.close()
        return completion

    async def close(self) -> None:
        await self._engine.close()

    def check_memory(self, needs: Needs) -> None:
        available = available_memory()
        if available < needs.memory:
            raise ModelError(
                Notice(
                    "{model} needs {needed} GB of free memory, and {available} GB are free. Close "
                    "other programs, set UMLBOT_MODEL=local:HuggingFaceTB/SmolLM2-360M-Instruct "
                    "for a smaller one, or set OPENAI_API_KEY or ANTHROPIC_API_KEY.",
                    model=self.name,
                    needed=f"{needs.memory / 1e9:.1f}",
                    available=f"{available / 1e9:.1f}",
                )
            )

    @asynccontextmanager
    async def _helper(self, *, quiet: bool) -> AsyncIterator[ChildPool]:
        """A process for one job, so that its memory goes back to the system."""
        child = ChildPool(1, quiet=quiet, environment=_HUB_ENVIRONMENT)
        try:
            async with self._explaining_failures():
                yield child
        finally:
            await child.close()

    @asynccontextmanager
    async def _explaining_failures(self) -> AsyncIterator[None]:
        try:
            yield
        except TimeoutError as error:
            raise timed_out(self.name, self._timeout) from error
        except ChildDiedError as error:
            raise ModelError(
                Notice(
                    "{model} stopped unexpectedly, probably for lack of memory. Free some, or "
                    "choose a smaller or a hosted model.",
                    model=self.name,
                )
            ) from error
        except ChildFailedError as error:
            raise ModelError(
                Notice("{model} failed: {cause}", model=self.name, cause=str(error).splitlines()[0])
            ) from error


# Asked again, it would miss the memory that its own choice has taken.
@cache
def default_local_model() -> str:
    return BETTER_MODEL if available_memory() >= BETTER_MODEL_MEMORY else SMALLER_MODEL


def available_memory() -> int:
    available = psutil.virtual_memory().available
    # A container sees the host's memory but is held to its own limit.
    if _CGROUP_LIMIT.exists() and (limit := _CGROUP_LIMIT.read_text().strip()).isdigit():
        return min(available, int(limit))
    return available
