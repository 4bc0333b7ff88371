"""A session's requirements and their origins, in and out of the store.

The origins are a blob of their own beside the text's. A text without one has unknown origins.
"""

from dataclasses import replace

from pydantic import TypeAdapter

from bot.session.model import Job, Version
from bot.turn.turn import Turn
from diagram.core.base import FROM_CODE
from diagram.io.files import dump_diagram
from diagram.summary import outline
from pipeline.drafting.brief import Brief
from pipeline.intake.origins import Origin, Requirements, joined

_ORIGINS = TypeAdapter(tuple[Origin, ...])
_MOST_OTHERS = 4
_OTHERS_LENGTH = 12_000


def keep_requirements(turn: Turn, requirements: Requirements) -> str:
    key = turn.keep(requirements.text)
    if requirements.origins:
        origins = _ORIGINS.dump_json(requirements.origins, exclude_defaults=True)
        turn.changes.blobs[_beside(key)] = origins
    return key


async def kept_requirements(turn: Turn, key: str) -> Requirements:
    origins = turn.changes.blobs.get(_beside(key)) or await turn.services.store.blob(
        turn.conversation.id, _beside(key)
    )
    return Requirements(await turn.kept(key), _ORIGINS.validate_json(origins or "[]"))


async def current_requirements(turn: Turn, version: Version | None = None) -> Requirements:
    """The request with its files, and the feedback that has shaped the diagram since."""
    session = turn.open_session
    feedback = [
        Requirements.of(v.words, Origin(author=turn.wording.name(v.author), version=v.number))
        for v in session.lineage(version)
        if v.made_by == "refiner"
    ]
    request = await kept_requirements(turn, (version or session.current).requirements)
    return joined([request, *reversed(feedback)], "\n")


async def current_brief(turn: Turn) -> Brief:
    requirements = await current_requirements(turn)
    *_, first = turn.open_session.lineage()
    return Brief(
        requirements.text,
        turn.preferences.preset == "technical",
        origins=requirements.origins,
        others=await _outlines(turn, but=first.belongs_to),
        settled=first.settled,
    )


async def starting_brief(turn: Turn, job: Job) -> Brief:
    given = await kept_requirements(turn, job.requirements)
    return Brief(
        given.text,
        turn.preferences.preset == "technical",
        tuple(job.known_names),
        given.origins,
        job.area,
        turn.services.settings.readable_elements,
        await _outlines(turn, but=turn.open_session.focus if job.replaces else 0),
    )


async def with_added(turn: Turn, added: Brief) -> str:
    """Keeps the request together with files that arrive later, and gives their key."""
    session = turn.open_session
    origins = tuple(replace(o, version=len(session.versions) + 1) for o in added.origins)
    request = await kept_requirements(turn, session.current.requirements)
    return keep_requirements(turn, joined([request, Requirements(added.requirements, origins)]))


async def carry_over(turn: Turn) -> None:
    """A file holds no quotes. When it is our diagram coming back, they still apply to it."""
    imported = turn.open_session.current
    if (before := turn.open_session.version(imported.parent or 0)) is None:
        return
    earlier = await turn.diagram_of(before)
    known = {item.id: item for item in earlier.items()}
    diagram = await turn.diagram_of(imported)
    returned = [item for item in diagram.items() if item.id in known]
    if len(returned) > len(diagram.items()) / 2:
        for item in returned:
            item.evidence = item.evidence or known[item.id].evidence
        diagram.opaque |= {k: v for k, v in earlier.opaque.items() if k == FROM_CODE}
        diagram.assumptions = diagram.assumptions or earlier.assumptions
        diagram.requirements = diagram.requirements or earlier.requirements
        diagram.area = diagram.area or earlier.area
        imported.code = before.code
        imported.diagram = turn.keep(dump_diagram(diagram))
        imported.requirements = keep_requirements(turn, await current_requirements(turn, before))


async def _outlines(turn: Turn, but: int) -> str:
    """Of the thread's latest diagrams, as many as fit."""
    heads = [head for head in turn.open_session.heads if head.belongs_to != but]
    outlines = [outline(await turn.diagram_of(head)) for head in heads[-_MOST_OTHERS:]]
    return "\n\n".join(text[: _OTHERS_LENGTH // len(outlines)] for text in outlines)


def _beside(key: str) -> str:
    return f"origins/{key}"
