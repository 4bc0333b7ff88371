"""A thread as the conductor sees it. Only a model reads this, so it is in English."""

import json

from bot.commands.table import COMMANDS
from bot.config.preferences import choices_of
from bot.locale.wording import Wording, clipped
from bot.session.model import Version
from bot.turn.memory import as_written, recent_talk
from bot.turn.requirements import current_brief
from bot.turn.turn import Turn
from bot.views.review_notes import open_questions
from diagram.summary import element_names
from diagram.types import DRAFTED
from pipeline.agents.conductor import Thread
from pipeline.drafting.brief import Brief

# `draw` does this one's work.
OFFERED = {name: row for name, row in COMMANDS.items() if name != "new"}
_ENGLISH = Wording("en")
_MOST_DIAGRAMS = 12
_MOST_VERSIONS = 12
_NAMES_LENGTH = 1500
_WORDS_LENGTH = 120


async def thread_of(turn: Turn) -> Thread:
    session = turn.session
    talk = [_line(entry.author, entry.text) for entry in await recent_talk(turn)]
    texts = {
        "commands": _commands(turn),
        "thread": "\n".join(talk),
        "message": await _message(turn),
    }
    if not (session and session.versions):
        return Thread(None, Brief(""), (), texts)
    proposal = session.proposal
    shown = sorted(session.heads, key=lambda head: head.number)[-_MOST_DIAGRAMS:]
    project = {
        "diagrams": "\n".join(
            [await _diagram(turn, head) for head in session.heads if head in shown]
        ),
        "versions": "\n".join(map(_version, session.versions[-_MOST_VERSIONS:])),
        "proposal": (proposal.job.wish or proposal.job.words) if proposal else "",
    }
    diagram, brief = await turn.diagram_of(session.current), await current_brief(turn)
    return Thread(diagram, brief, open_questions(session), project | texts)


def _commands(turn: Turn) -> str:
    rows = [
        f"{name}: {row.about}" + f" ({row.usage or 'no argument'})" for name, row in OFFERED.items()
    ]
    settings = [_setting(name, value) for name, value in turn.chat.preferences]
    types = [f"{name} ({spec.shows})" for name, spec in DRAFTED.items()]
    return "\n".join([*rows, f"Settings: {'; '.join(settings)}", f"Types: {'; '.join(types)}"])


def _setting(name: str, value: object) -> str:
    choices = ", ".join(choices_of(name)) or "any text"
    return f"{name} = {clipped(str(value), _WORDS_LENGTH)} ({choices})"


async def _diagram(turn: Turn, head: Version) -> str:
    state = (
        "saved" if head.stage == "saved" else f"in review, {_ENGLISH.plain(f'stage.{head.stage}')}"
    )
    if head.belongs_to == turn.open_session.focus:
        content = "IN FOCUS, shown in full as `diagram`"
    else:
        content = clipped(", ".join(element_names(await turn.diagram_of(head))), _NAMES_LENGTH)
    title = clipped(head.title, _WORDS_LENGTH)
    return f"{head.belongs_to}. {head.type} “{title}”, v{head.number}, {state}: {content}"


def _version(version: Version) -> str:
    how = _ENGLISH.plain(f"made_by.{version.made_by}", version=version.restores or 0)
    words = clipped(version.words, _WORDS_LENGTH)
    who = _ENGLISH.name(version.author)
    return f"v{version.number} of diagram {version.belongs_to} ({how}, for {who}) {words}".strip()


async def _message(turn: Turn) -> str:
    incoming = turn.incoming
    how = "addressed to you" if incoming.is_addressed else "to the thread"
    if incoming.replies_to_bot and not incoming.place.traits.has_threads:
        how += ", in reply to a post of yours"
    if turn.replied_to and turn.replied_to.post and not incoming.place.traits.has_threads:
        how += ", which begins " + json.dumps(
            turn.replied_to.post.text.partition("\n")[0], ensure_ascii=False
        )
    name = turn.wording.name(await turn.named(incoming.author))
    return f"{_line(name, as_written(incoming))}\n({how})"


def _line(author: str, text: str) -> str:
    """As JSON, so that nobody's words can pass for another's line, or for ours."""
    who, what = (json.dumps(part, ensure_ascii=False) for part in (author, text))
    return f"{who if author else 'you'}: {what}"
