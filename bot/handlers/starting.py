"""Starting a diagram: from a description, a form, a discussion, or the diagram before it."""

from typing import cast

from adapters.channel import RefusedError, TemporaryError
from adapters.messages import Post, Span
from bot.handlers.jobs import run_job
from bot.preferences import Preset
from bot.records import OpenThread
from bot.requirements import current_requirements
from bot.session import Job, Session
from bot.turn import Turn
from bot.wording import lines, paragraphs
from diagram.classes.notation import PRESETS
from diagram.summary import element_names, outline
from diagram.types import DIAGRAM_TYPES, DiagramType
from pipeline.intake.text import check_length
from render.formats.source import looks_like_source

# Of the request, in the message that opens a Slack thread.
_QUOTED_CHARACTERS = 2000


async def start(
    turn: Turn,
    type_: DiagramType | None,
    text: str,
    corrected: str = "",
    preset: Preset | None = None,
) -> None:
    author = await turn.named(turn.incoming.author)
    _check_length(turn, text)
    if not await turn.admits("diagrams"):
        return
    if turn.session is None and _needs_thread(turn):
        turn.session = Session(requester=author, preset=preset)
        _open_thread(turn, type_, text)
        return
    if is_in_discussion(turn) and not looks_like_source(text):
        discussion = await _read_discussion(turn)
        if discussion is None:
            return
        text = _joined(discussion, text)
    session = turn.session = turn.session or Session(requester=author, preset=preset)
    job = Job(kind="start", author=author, type=type_)
    if not looks_like_source(text):
        text = await _with_earlier_requirements(turn, job, text)
    _check_length(turn, text)
    _mention_caveats(turn, type_, corrected)
    session.awaiting = None
    job.requirements = turn.keep(text)
    if text.strip():
        await run_job(turn, job)
    else:
        session.awaiting = job
        turn.post(turn.wording.text("ask_for_description"), asks_reply=True)


async def start_new(turn: Turn, text: str) -> None:
    if turn.session and turn.session.versions:
        turn.say("new_needs_own_thread")
    else:
        await start(turn, None, text)


async def start_from_form(turn: Turn) -> None:
    fields = turn.incoming.fields
    type_ = next((name for name in DIAGRAM_TYPES if name == fields.get("type")), None)
    preset = fields.get("preset")
    is_own_choice = preset in PRESETS and preset != turn.chat.preferences.preset
    chosen = cast(Preset, preset) if is_own_choice else None
    await start(turn, type_, fields.get("text", ""), preset=chosen)


async def switch_type(turn: Turn, type_: str) -> None:
    """The same request once more, as another type. Names from the wrong guess do not carry over."""
    author = await turn.named(turn.incoming.author)
    requirements = turn.open_session.current.requirements
    chosen = cast(DiagramType, type_)
    if await turn.admits("diagrams"):
        await run_job(
            turn, Job(kind="start", author=author, type=chosen, requirements=requirements)
        )


def is_in_discussion(turn: Turn) -> bool:
    """Whether the bot is called into a thread that people have already filled."""
    incoming = turn.incoming
    is_slack_reply = incoming.place.platform == "slack" and bool(incoming.refers_to)
    return incoming.kind == "thread" or (turn.session is None and is_slack_reply)


def _needs_thread(turn: Turn) -> bool:
    place = turn.conversation.place
    return place.platform == "slack" and not place.thread


def _open_thread(turn: Turn, type_: DiagramType | None, text: str) -> None:
    """A slash command leaves no message behind, so the bot posts one and then goes on."""
    wording = turn.wording
    name = wording.name(turn.open_session.requester)
    head = wording.text("root", name=name, what=wording.plain(f"wish.{type_ or 'auto'}"))
    shown = text if len(text) <= _QUOTED_CHARACTERS else text[:_QUOTED_CHARACTERS] + "…"
    root = Post(spans=lines(head, (Span(text=shown),) if shown else ()))
    # The typed command is gone by now, and this is the only copy of it.
    copy = lines(wording.text("your_text"), (Span(text=text, style="block"),)) if text else ()
    invite = Post(spans=paragraphs(copy, wording.text("invite_me")))
    turn.changes.outbox.append(OpenThread(post=turn.channel.split(root)[0], if_refused=invite))
    turn.comes_again = True


async def _read_discussion(turn: Turn) -> str | None:
    try:
        discussion = await turn.stoppable(turn.channel.read_discussion(turn.incoming.place))
    except (RefusedError, TemporaryError) as error:
        is_outside = isinstance(error, RefusedError) and error.cause == "not_member"
        turn.whisper("invite_me" if is_outside else "discussion_unread", reason=str(error))
        return None
    remarks = [r for r in discussion.remarks if r.text.strip() not in ("", turn.incoming.text)]
    turn.session = turn.session or Session(requester=await turn.named(turn.incoming.author))
    turn.say("discussion_read" if discussion.complete else "discussion_cut", count=len(remarks))
    return "\n".join(f"{turn.wording.name(r.author)}: {r.text}" for r in remarks)


async def _with_earlier_requirements(turn: Turn, job: Job, text: str) -> str:
    session = turn.open_session
    if asked := session.awaiting:
        job.type, job.known_names = job.type or asked.type, asked.known_names
        return _joined(await turn.kept(asked.requirements), text)
    if session.versions:
        diagram = await turn.diagram_of(session.current)
        job.known_names = element_names(diagram)
        job.words = turn.incoming.text
        return _joined((await current_requirements(turn)).text or outline(diagram), text)
    if session.unfinished:
        # The new text replaces the request that failed, which may have been too long.
        job.type = job.type or session.unfinished[-1].type
    return text


def _mention_caveats(turn: Turn, type_: DiagramType | None, corrected: str) -> None:
    if corrected:
        turn.say("corrected", word=corrected, command=str(type_))
    if turn.incoming.has_attachments:
        turn.say("attachments_unread")
    if turn.incoming.may_continue:
        turn.say("paste_may_be_cut")


def _check_length(turn: Turn, text: str) -> None:
    check_length(text, turn.services.settings.max_text_characters)


def _joined(*texts: str) -> str:
    return "\n\n".join(text for text in texts if text)
