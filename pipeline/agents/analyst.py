"""Step 1: the elements of the diagram, from all of the text or from one area of it."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import dataclass, replace

from diagram.core.notice import Notice, UserError
from diagram.summary import element_names
from diagram.types import MODELS, Diagram, DiagramType
from pipeline.drafting.applying import Task
from pipeline.drafting.brief import ALL_AREAS, Brief, Draft
from pipeline.drafting.merging import merged
from pipeline.drafting.shapes import SHAPES
from pipeline.intake.areas import Areas, areas_in
from pipeline.intake.documents import Progress
from pipeline.llm.asking import Asker
from pipeline.long_texts import Part, parts_for
from pipeline.method import method_for

# An area that has nearly all elements is no smaller a diagram, only a less complete one.
_WORTHWHILE_SHARE = 0.8


@dataclass(frozen=True, kw_only=True)
class Analysis(Draft):
    # What the next steps work from: the area, where one was drawn.
    brief: Brief
    # The titles of the areas that could be drawn instead, by the number that chooses them.
    areas: tuple[tuple[int, str], ...] = ()


async def analyse(
    asker: Asker, type: DiagramType, brief: Brief, on_progress: Progress = lambda _: None
) -> Analysis:
    """A text with nothing to model gives a diagram with no elements."""
    if not brief.requirements.strip():
        return Analysis(_empty(type), brief=brief)
    analyst = _Analyst(asker, type, on_progress)
    parts = await parts_for(asker, type, brief)
    is_long = brief.has_files or bool(parts.unread or parts.is_skimmed or parts.texts[1:])
    areas = await asyncio.to_thread(areas_in, brief.sourced) if is_long else None
    if brief.area and brief.area > (count := len(areas.areas) if areas else 0):
        raise UserError(
            Notice(
                "There is no area {number}; the text has {count}.", number=brief.area, count=count
            )
        )
    if areas is None:
        return await analyst.of_all(brief)
    if parts.unread or parts.is_skimmed:
        number = brief.area or areas.named()
        analysis = await (
            analyst.of_area(brief, areas, number) if number else analyst.of_all(brief)
        )
        return replace(analysis, areas=areas.others(number))
    if brief.area is None:
        return await analyst.of_what_is_readable(brief, areas, len(parts.texts) > 1)
    if brief.area == ALL_AREAS:
        return replace(await analyst.of_all(brief), areas=areas.others(None))
    return await analyst.of_area(brief, areas, brief.area)


@dataclass(frozen=True)
class _Analyst:
    asker: Asker
    type: DiagramType
    on_progress: Progress

    async def of_all(self, brief: Brief) -> Analysis:
        *_, draft = [draft async for draft in self._growing(brief)]
        return Analysis(draft.diagram, draft.notices, brief=brief)

    async def of_area(self, brief: Brief, areas: Areas, number: int) -> Analysis:
        analysis = await self.of_all(brief.about(areas.requirements(number)))
        only = Notice("This shows only the area “{area}”.", area=areas.title(number))
        analysis.diagram.area = areas.title(number)
        offered = (*areas.others(number), (ALL_AREAS, ""))
        return replace(analysis, notices=(only, *analysis.notices), areas=offered)

    async def of_what_is_readable(self, brief: Brief, areas: Areas, is_parted: bool) -> Analysis:
        """Stops reading as soon as there is too much, and turns to the main area."""
        async with aclosing(self._growing(brief)) as drafts:
            async for draft in drafts:
                if (count := len(element_names(draft.diagram))) <= brief.readable_elements:
                    continue
                area = await self.of_area(brief, areas, areas.named() or areas.main())
                found = len(element_names(area.diagram))
                if found and (is_parted or found < count * _WORTHWHILE_SHARE):
                    why = Notice(
                        "The text holds more than {limit} elements, too many for one readable "
                        "diagram.",
                        limit=brief.readable_elements,
                    )
                    return replace(area, notices=(why, *area.notices))
                *_, draft = [draft, *[further async for further in drafts]]
        return Analysis(draft.diagram, draft.notices, brief=brief)

    async def _growing(self, brief: Brief) -> AsyncGenerator[Draft]:
        """The diagram after each part."""
        asker, empty = self.asker, _empty(self.type)
        parts = await parts_for(asker, self.type, brief)
        so_far = Draft(empty, parts.unread)

        async def read(part: Part) -> Draft:
            names = tuple(dict.fromkeys((*brief.known_names, *element_names(so_far.diagram))))
            material = {
                "requirements": part.text,
                "known_names": "\n".join(names),
                **brief.context,
                "detail": brief.detail,
                "part_of_the_text": part.place,
            }
            task = Task(
                empty,
                part.text,
                names,
                asker.language != "auto",
                is_part=bool(parts.unread or part.place),
            )
            prompt, shape = f"{self.type}-analyst", SHAPES[self.type].elements
            return await method_for(asker).consult(
                asker, prompt, material, shape, task, can_divide=part.is_divisible
            )

        async for draft in parts.drafts(read, self.on_progress):
            is_first = not so_far.diagram.elements()
            diagram = draft.diagram if is_first else merged(so_far.diagram, draft.diagram)
            so_far = Draft(diagram, (*so_far.notices, *draft.notices))
            yield so_far


def _empty(type: DiagramType) -> Diagram:
    return MODELS[type].model_validate({})
