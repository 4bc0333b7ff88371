"""What words ask to see of a code base. The model picks from its names, and can add nothing."""

from difflib import get_close_matches

from pydantic import BaseModel, Field

from diagram.core.naming import one_line, verbatim
from diagram.core.notice import Notice
from diagram.types import DiagramType, DraftedType
from pipeline.code.choice import Choice, Index
from pipeline.llm.asking import Asker

_LONGEST_REMARK = 300


class Selection(BaseModel):
    type: DraftedType
    include: list[str] = Field([], description="Names and packages. Empty means all.")
    exclude: list[str] = []
    with_neighbours: bool = False
    with_tests: bool = False
    start: str = Field("", description="For a sequence: `Class.method`, or a function.")
    remark: str = ""


async def select(
    asker: Asker, words: str, type_: DiagramType | None, index: Index
) -> tuple[Choice, list[Notice]]:
    def unknown(answer: Selection) -> list[str]:
        return [n for n in (*answer.include, *answer.exclude) if n.lower() not in index.names]

    def faults(answer: Selection) -> list[str]:
        found = (
            [] if answer.with_tests else [f"The index has no {name!r}." for name in unknown(answer)]
        )
        if answer.start and answer.start not in index.functions:
            near = ", ".join(get_close_matches(answer.start, index.functions)) or "none"
            found.append(f"{answer.start!r} is not one function. The nearest: {near}.")
        return found

    material = {
        "index": index.text,
        "types": ", ".join(index.types),
        "type": type_ or "",
        "words": words,
    }
    answer = await asker.ask("selector", material, Selection, check=faults, settles=True, lasting=1)
    chosen = type_ or answer.type
    notices = [verbatim(one_line(answer.remark)[:_LONGEST_REMARK])] * bool(answer.remark)
    if (lacking := unknown(answer)) and not answer.with_tests:
        notices.append(
            Notice("The code has no {names}.", names=", ".join(lacking)[:_LONGEST_REMARK])
        )
    start = answer.start * (chosen == "sequence" and answer.start in index.functions)
    names = tuple(answer.include), tuple(answer.exclude)
    return Choice(chosen, *names, answer.with_neighbours, answer.with_tests, start), notices
