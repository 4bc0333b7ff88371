"""One chat's preferences, model and prompts, over the operator's."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from adapters.messages import Place
from bot.config.preferences import Language, Preferences
from bot.config.settings import Settings
from bot.locale.wording import Wording
from bot.store.base import Store
from diagram.core.notice import Notice, UserError
from pipeline.llm.prompting import bundled_prompt

# Names of stored chat values.
MODEL = "model"
PREFERENCE = "preference/"
PROMPT = "prompt/"


@dataclass(frozen=True)
class ChatSettings:
    operator: Settings
    values: Mapping[str, str]

    @classmethod
    async def load(cls, operator: Settings, store: Store, place: Place) -> "ChatSettings":
        return cls(operator, await store.chat_values(place.chat_key))

    def changed(self, changes: Mapping[str, str | None]) -> "ChatSettings":
        values = {**self.values, **changes}
        return ChatSettings(self.operator, {k: v for k, v in values.items() if v is not None})

    @cached_property
    def preferences(self) -> Preferences:
        own = {
            name.removeprefix(PREFERENCE): json.loads(value)
            for name, value in self.values.items()
            if name.startswith(PREFERENCE)
        }
        return self.operator.defaults.model_copy(update=own)

    @property
    def wording(self) -> Wording:
        return self.wording_for("en")

    def wording_for(self, writers_language: Language) -> Wording:
        chosen = self.preferences.language
        return Wording(writers_language if chosen == "auto" else chosen)

    def prompt_origin(self, name: str) -> Literal["chat", "file", "bundled"]:
        if PROMPT + name in self.values:
            return "chat"
        return "file" if (self.operator.prompts_dir / f"{name}.md").is_file() else "bundled"

    def prompt(self, name: str) -> str:
        """A file is read at every use, so that editing it needs no restart."""
        origin = self.prompt_origin(name)
        if origin != "file":
            return self.values[PROMPT + name] if origin == "chat" else bundled_prompt(name)
        try:
            return (self.operator.prompts_dir / f"{name}.md").read_text(encoding="utf-8-sig")
        except (OSError, UnicodeError) as error:
            raise UserError(Notice("Its file cannot be read as UTF-8 text.")) from error
