"""The one place that chooses how a model is consulted."""

from collections.abc import Mapping
from typing import Protocol

from diagram.types import DiagramType
from pipeline.drafting.applying import Answer, Task, consult
from pipeline.drafting.brief import Draft
from pipeline.llm.asking import Asker
from pipeline.offline.method import Narrowed


class Method(Protocol):
    def reads_by_rule(self, asker: Asker, type: DiagramType, text: str) -> bool:
        """Whether it drafts this text with no model, whose context then is no limit."""

    async def consult(
        self,
        asker: Asker,
        prompt: str,
        material: Mapping[str, str],
        shape: type[Answer],
        task: Task,
        *,
        all_or_nothing: bool = False,
        lasting: int = 0,
        can_divide: bool = False,
    ) -> Draft: ...


class Whole:
    consult = staticmethod(consult)

    def reads_by_rule(self, asker: Asker, type: DiagramType, text: str) -> bool:
        return False


def method_for(asker: Asker) -> Method:
    return Narrowed() if asker.abilities().narrow_schemas else Whole()
