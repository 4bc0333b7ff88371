"""A session's requirements and their origins, in and out of the store.

The origins are a blob of their own beside the text's. A text without one has unknown origins.
"""

from dataclasses import replace

from pydantic import TypeAdapter

from bot.session.model import Job
from bot.turn.turn import Turn
from diagram.io.files import dump_diagram
from pipeline.drafting.brief import Brief
from pipeline.intake.origins import Origin, Requirements, joined

_ORIGINS = TypeAdapter(tuple[Origin, ...])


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


async def current_requirements(turn: Turn) -> Requirements:
    """The request with its files, and the feedback that has shaped the diagram since."""
    session = turn.open_session
    feedback = [
        Requirements.of(v.words, Origin(author=turn.wording.name(v.author), version=v.number))
        for v in session.lineage()
        if v.made_by == "refiner"
    ]
    request = await kept_requirements(turn, session.current.requirements)
    return joined([request, *reversed(feedback)], "\n")


async def current_brief(turn: Turn) -> Brief:
    requirements = await current_requirements(turn)
    technical = turn.preferences.preset == "technical"
    return Brief(requirements.text, technical, origins=requirements.origins)


async def starting_brief(turn: Turn, job: Job) -> Brief:
    given = await kept_requirements(turn, job.requirements)
    return Brief(
        given.text,
        turn.preferences.preset == "technical",
        tuple(job.known_names),
        given.origins,
        job.area,
        turn.services.settings.readable_elements,
    )


async def with_added(turn: Turn, added: Brief) -> str:
    """Keeps the request together with files that arrive later, and gives their key."""
    session = turn.open_session
    origins = tuple(replace(o, version=len(session.versions) + 1) for o in added.origins)
    request = await kept_requirements(turn, session.current.requirements)
    return keep_requirements(turn, joined([request, Requirements(added.requirements, origins)]))


async def carry_over(turn: Turn, earlier: Requirements) -> None:
    """A file holds no quotes. When it is our diagram coming back, they still apply to it."""
    *_, before, imported = turn.open_session.versions
    known = {item.id: item for item in (await turn.diagram_of(before)).items()}
    diagram = await turn.diagram_of(imported)
    returned = [item for item in diagram.items() if item.id in known]
    if len(returned) > len(diagram.items()) / 2:
        for item in returned:
            item.evidence = item.evidence or known[item.id].evidence
        imported.diagram = turn.keep(dump_diagram(diagram))
        imported.requirements = keep_requirements(turn, earlier)


def _beside(key: str) -> str:
    return f"origins/{key}"
