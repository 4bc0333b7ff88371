"""What work outside a chat needs: the settings, the models and the drawing processes."""

from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from functools import cached_property

from bot.config.models import NO_MODEL_CHOSEN, ROLES, Models, configured_model
from bot.config.settings import Settings
from bot.session.chat_settings import ChatSettings
from pipeline.drawer import Drawer
from pipeline.llm.asking import AnswerCache, Asker
from pipeline.llm.base import Abilities, ChatMessage, Completion, JsonSchema
from umlbot.local_model import announce_local_models
from umlbot.rendering import open_drawer
from umlbot.result import UmlbotError


@dataclass
class Workshop:
    settings: Settings
    drawer: Drawer
    # An assistant makes us fetch nothing: no address, and no model that nobody chose.
    is_for_assistant: bool
    _closing: AsyncExitStack

    @cached_property
    def models(self) -> Models:
        models = Models(self.settings)
        self._closing.push_async_callback(models.aclose)
        return models

    def asker(self, cache: AnswerCache | None = None) -> Asker:
        prompt, chosen = ChatSettings(self.settings, {}).prompt, self.settings.defaults
        roles = self.models.for_roles() if self._has_model else dict.fromkeys(ROLES, _Unchosen())
        return Asker(roles, prompt, chosen.diagram_language, chosen.conventions, cache)

    async def announce_models(self, report: Callable[[str], None]) -> None:
        if self._has_model:
            await announce_local_models(self.settings, self.models, report)

    @property
    def _has_model(self) -> bool:
        return not self.is_for_assistant or configured_model(self.settings) is not None


@asynccontextmanager
async def open_workshop(
    settings: Settings, *, is_for_assistant: bool = False
) -> AsyncIterator[Workshop]:
    async with open_drawer(settings) as drawer, AsyncExitStack() as closing:
        yield Workshop(settings, drawer, is_for_assistant, closing)


class _Unchosen:
    """Lets through all work that needs no model, such as code and tables."""

    name, abilities = "none", Abilities()

    async def complete(self, messages: Sequence[ChatMessage], schema: JsonSchema) -> Completion:
        raise UmlbotError(NO_MODEL_CHOSEN)

    async def close(self) -> None:
        pass
