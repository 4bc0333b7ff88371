"""Requirements that are too long for one call: what is read of them, and in which parts."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import dataclass

from diagram.core.notice import Notice
from diagram.types import Diagram, DiagramType
from pipeline.drafting.brief import Brief, Draft
from pipeline.intake.documents import Progress
from pipeline.intake.origins import Origin, Requirements, joined
from pipeline.intake.passages import richest, room, size, split
from pipeline.llm.asking import Asker, CutOffError
from pipeline.llm.base import Abilities, PromptTooLongError, StalledError
from pipeline.method import method_for

# The richest passages give a model more to write than most, and writing is the slow part.
_EXCERPT_SHARE = 0.55
# Of a part's size, in characters of up to two bytes.
_REMARKS_FRACTION = 6
_SHORTEST_HALVED = 2000
# In a row. After that it is the server, and not the size.
_MOST_STALLS = 2
_QUOTED_WORDS = 6


@dataclass(frozen=True)
class Part:
    text: str
    # For the model, as in "2 of 5". Empty when it sees all that is read.
    place: str = ""
    is_divisible: bool = False


@dataclass(frozen=True)
class Parts:
    texts: list[str]
    # What people wrote beside the files. It goes with every part.
    remarks: str = ""
    unread: tuple[Notice, ...] = ()
    # All is read, but by rules that keep only the main classes.
    is_skimmed: bool = False

    async def drafts(
        self, read: Callable[[Part], Awaitable[Draft]], on_progress: Progress
    ) -> AsyncIterator[Draft]:
        """A part that turns out too much for the model, to read or to answer, is divided."""
        texts, done, stalls = list(self.texts), 0, 0
        while done < len(texts):
            text, count = texts[done], len(texts)
            if count > 1:
                on_progress(
                    Notice("Reading part {number} of {count}…", number=done + 1, count=count)
                )
            place = f"{done + 1} of {count}" if count > 1 else ""
            pieces = split(text, size(text) * 2 // 3) if size(text) >= _SHORTEST_HALVED else []
            part = Part("\n\n".join(filter(None, (text, self.remarks))), place, len(pieces) > 1)
            try:
                draft = await read(part)
            except (PromptTooLongError, CutOffError, StalledError) as error:
                stalls += isinstance(error, StalledError)
                if not part.is_divisible or stalls > _MOST_STALLS:
                    raise
                texts[done : done + 1] = pieces
            else:
                done, stalls = done + 1, 0
                yield draft


async def parts_of(brief: Brief, abilities: Abilities, beside: str = "") -> Parts:
    """`beside` is what else goes into each call."""
    most = room(abilities, beside)
    if size(brief.requirements) <= most:
        return Parts([brief.requirements])
    return await asyncio.to_thread(_parts, brief.sourced, abilities, most)


async def parts_for(asker: Asker, type: DiagramType, brief: Brief, beside: str = "") -> Parts:
    """For a first draft. Where grammar drafts it alone, the model's context is no limit."""
    abilities, text = asker.abilities(), brief.requirements
    if abilities.follows_instructions:
        beside += "".join(brief.context.values())
    is_long = size(text) > room(abilities, beside)
    if is_long and await asyncio.to_thread(method_for(asker).reads_by_rule, asker, type, text):
        return Parts([text], is_skimmed=True)
    return await parts_of(brief, abilities, beside)


def gist(brief: Brief, most: int = 2000) -> str:
    """Enough to tell the nature of attached files, whose first pages seldom show it."""
    if not brief.has_files or size(brief.requirements) <= most:
        return brief.requirements
    remarks, body = brief.sourced.remarks_and_body(most)
    return joined([remarks, body.cut(*richest(body.text, most, remarks.text))]).text


async def through(
    parts: Parts,
    diagram: Diagram,
    read: Callable[[Diagram, Part], Awaitable[Draft]],
    on_progress: Progress,
) -> Draft:
    """Each part changes the diagram that the one before it left."""
    so_far = Draft(diagram)

    def read_on(part: Part) -> Awaitable[Draft]:
        return read(so_far.diagram, part)

    async for draft in parts.drafts(read_on, on_progress):
        so_far = Draft(draft.diagram, (*so_far.notices, *draft.notices))
    return so_far


def _parts(whole: Requirements, abilities: Abilities, most: int) -> Parts:
    remarks, body = whole.remarks_and_body(most // _REMARKS_FRACTION)
    texts = split(body.text, most - size(remarks.text))
    if abilities.max_parts is None or len(texts) <= abilities.max_parts:
        return Parts(texts, remarks.text)
    # Without what came later, so that each step gets the same stretch. That was read on arrival.
    first = body.parted(lambda origin: origin.version > 0)[1]
    chosen = first if first.text else body
    wish = remarks.parted(lambda origin: origin.version > 0)[1].text
    length = int(room(abilities) * abilities.max_parts * _EXCERPT_SHARE)
    excerpt = chosen.cut(*richest(chosen.text, length, wish))
    texts = split(excerpt.text, most - size(remarks.text))
    return Parts(texts, remarks.text, (_only(excerpt, body),))


def _only(excerpt: Requirements, body: Requirements) -> Notice:
    words = [word for word in excerpt.text.split() if word.strip("#-|")] or [""]
    origins = excerpt.origins or (Origin(),)
    return Notice(
        "This model is slow, so it read only {percent}% of the text: from “{first} …” ({start}) to "
        "“… {last}” ({end}). All before and after that is unread.",
        percent=max(1, round(100 * len(excerpt.text) / len(body.text))),
        first=" ".join(words[:_QUOTED_WORDS])[:60],
        start=origins[0].label,
        last=" ".join(words[-_QUOTED_WORDS:])[-60:],
        end=origins[-1].label,
    )
