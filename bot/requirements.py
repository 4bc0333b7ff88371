"""A session's requirements and their origins, in and out of the store.

The origins are a blob of their own beside the text's. A text without one has unknown origins.
"""

from pydantic import TypeAdapter

from bot.turn import Turn
from pipeline.agents.brief import Brief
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


def _beside(key: str) -> str:
    return f"origins/{key}"
