"""From a code base and words about it to a diagram, or to the text that one is drafted from."""

import re
from contextlib import aclosing
from dataclasses import dataclass, replace

from diagram.core.base import Style
from diagram.core.notice import Notice, UserError
from diagram.diff import changes
from diagram.types import Diagram, DiagramType
from pipeline.agents.selector import select
from pipeline.code.choice import Choice, Index, Read
from pipeline.intake.child import ReadingChild
from pipeline.intake.documents import ReadingLimits, as_requirements
from pipeline.intake.origins import Origin, Requirements, joined
from pipeline.intake.passages import room
from pipeline.intake.text import check_length
from pipeline.llm.asking import Asker
from pipeline.text.captions import only_hands_over

_MODULE = "pipeline.code.reading"
_INDEX_LENGTH = 30_000
_NAME = "The code"


@dataclass(frozen=True)
class FromCode:
    read: Read
    choice: Choice
    # Where there is no diagram yet.
    requirements: Requirements


async def from_code(
    code: bytes,
    words: str,
    choice: Choice,
    asker: Asker,
    limits: ReadingLimits,
    readable: int,
    shown: Diagram | None = None,
) -> FromCode:
    """A model is asked only if the words are more than names. They may add to what is `shown`."""
    notices: list[Notice] = []
    async with aclosing(ReadingChild(limits)) as child:
        if not only_hands_over(words):
            most = min(_INDEX_LENGTH, room(asker.abilities(), words))
            index: Index = await child.call(_NAME, f"{_MODULE}:index", code, most)
            if named := _by_names(words, choice, index):
                choice = named
            elif index.types and (
                choice.type in (None, "sequence", *index.types) or index.size > most
            ):
                chosen, notices = await select(asker, words, choice.type, index, shown)
                choice = replace(chosen, area=choice.area)
        work = (
            ("update", code, shown, readable, choice)
            if choice.adds
            else ("read", code, choice, readable)
        )
        read: Read = await child.call(_NAME, f"{_MODULE}:{work[0]}", *work[1:])
    said = Requirements.of(words, Origin())
    if choice.start:
        said = Requirements.of(f"{words}\n→ {choice.start}()", Origin())
    requirements = joined([said, *(as_requirements(*text) for text in read.texts)])
    if (
        choice.type == "sequence"
        and not choice.start
        and len(requirements.text) > room(asker.abilities())
    ):
        raise UserError(
            Notice("Name the function that the sequence begins with, as in `Order.pay`.")
        )
    check_length(requirements.text, limits.characters)
    return FromCode(replace(read, notices=(*notices, *read.notices)), choice, requirements)


async def update_from_code(
    code: bytes, diagram: Diagram, limits: ReadingLimits, readable: int
) -> Read:
    """With no diagram if this is not the code that it shows."""
    async with aclosing(ReadingChild(limits)) as child:
        read: Read = await child.call(_NAME, f"{_MODULE}:update", code, diagram, readable)
    return read


def differences(old: Diagram, new: Diagram) -> list[Notice]:
    """Apart from what the new one remembers of its code."""
    return changes(old, new.model_copy(update={"opaque": old.opaque}))


def styled(diagram: Diagram, style: Style) -> Diagram:
    """In a chat's look. The view stays the one that suits the amount of code."""
    return diagram.in_style(style.model_copy(update={"view": diagram.style.view}))


def _by_names(words: str, choice: Choice, index: Index) -> Choice | None:
    names = re.findall(r"[^\s,`]+", words.strip(" .!").removeprefix("focus ").removeprefix("on "))
    function = names[0].removesuffix("()") if len(names) == 1 else ""
    wanted: DiagramType | None = choice.type
    if wanted in (None, *index.types) and names and index.names.issuperset(map(str.lower, names)):
        return replace(choice, include=tuple(names), with_neighbours=True)
    if function in index.functions and (wanted == "sequence" or (not wanted and "." in function)):
        return replace(choice, type="sequence", start=function)
    return None
