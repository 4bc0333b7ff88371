"""What words ask to see of a code base. The model picks from its names, and can add nothing."""

from difflib import get_close_matches

from pydantic import BaseModel, Field

from diagram.core.naming import one_line, verbatim
from diagram.core.notice import Notice
from diagram.summary import element_names
from diagram.types import Diagram, DiagramType, DraftedType
from pipeline.code.choice import Choice, Index
from pipeline.llm.asking import Asker

_LONGEST_REMARK = 600


class Selection(BaseModel):
    type: DraftedType
    include: list[str] = Field([], description="Names and packages. Empty means all.")
    exclude: list[str] = []
    with_neighbours: bool = False
    with_tests: bool = False
    adds: bool = False
    start: str = Field("", description="For a sequence: `Class.method`, or a function.")
    remark: str = ""


async def select(
    asker: Asker, words: str, type_: DiagramType | None, index: Index, shown: Diagram | None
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
        "shown": f"A {shown.type} diagram of {', '.join(element_names(shown))}" if shown else "",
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
    adds = bool(answer.adds and answer.include and shown and shown.type == chosen)
    return Choice(
        chosen, *names, answer.with_neighbours, answer.with_tests, start, adds=adds
    ), notices
