"""One question to a small model, in the shape of its prompt's examples."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import RootModel, ValidationError

from diagram.core.notice import UserError
from pipeline.drafting.applying import Answer, Proposed, Task
from pipeline.llm.asking import Asker
from pipeline.llm.base import ChatMessage, JsonSchema
from pipeline.llm.prompting import Prompt, bundled_prompt
from pipeline.offline.narrowing import Narrower
from pipeline.text.language import language_of

Json = dict[str, Any]


@dataclass(frozen=True)
class Inquiry:
    asker: Asker
    prompt: str
    shape: type[Answer]
    task: Task

    def examples(self, prompt: str = "") -> list[Json]:
        """The bundled answers, so that a changed prompt cannot break the schema."""
        turns = self._turns(bundled_prompt(prompt or self.prompt))
        return [json.loads(turn.content) for turn in turns[1::2]]

    async def ask(
        self, material: Mapping[str, str], narrower: Narrower, schema: JsonSchema
    ) -> Json:
        """The answer, widened to the whole schema."""

        def widened(answer: Json) -> Json:
            # A server that cannot enforce the schema may let anything through.
            own: Json = narrower.widened({key: [] for key in _lists(schema)} | answer)
            self.shape.model_validate(own)
            return {key: value for key, value in own.items() if key in schema["properties"]}

        def faults(answer: RootModel[Json]) -> Sequence[str]:
            try:
                widened(answer.root)
            except ValidationError as error:
                return [f"{fault['loc']}: {fault['msg']}" for fault in error.errors()]
            return ()

        try:
            turns = self._turns(self.asker.prompt_text(self.prompt))
            for turn in turns[1::2]:
                widened(RootModel[Json].model_validate_json(turn.content).root)
        except (UserError, ValidationError):
            # A team's own examples would teach another shape than the schema allows.
            turns = []
        turns = turns or self._turns(bundled_prompt(self.prompt))
        answer = await self.asker.ask(
            self.prompt, material, RootModel[Json], check=faults, schema=schema, examples=turns
        )
        return widened(answer.root)

    def proposed(self, answer: Json) -> Proposed:
        return self.shape.model_validate(answer).proposed(self.task)

    def _turns(self, prompt_text: str) -> list[ChatMessage]:
        asked = self.asker.language
        language = language_of(self.task.text) if asked == "auto" else asked
        return Prompt.parse(prompt_text).examples_for(language)


def _lists(schema: JsonSchema) -> list[str]:
    return [name for name, field in schema["properties"].items() if field["type"] == "array"]
