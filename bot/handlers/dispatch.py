"""From a message to the handler for what it means."""

from collections.abc import Awaitable, Callable
from pkgutil import resolve_name

from adapters.messages import REPLIED_TO, Incoming
from bot.commands.buttons import APPLY_EDIT, DATES, FORGET, SHOW, STOP, Press
from bot.commands.parsing import Call, names_an_aspect, parse_addressed, parse_in_thread
from bot.commands.table import COMMANDS
from bot.handlers import (
    approving,
    edited,
    forgetting,
    general,
    rendering,
    starting,
    versions,
)
from bot.handlers.answering import take_answer
from bot.handlers.jobs import retry, run_job
from bot.handlers.render_job import ACTION
from bot.session.model import Job
from bot.store.records import Settle
from bot.turn.turn import Turn
from bot.views.areas import AREA
from bot.views.reviews import FAILURE
from diagram.summary import element_names
from diagram.types import DIAGRAM_TYPES
from pipeline.agents.listener import listen
from pipeline.text.plain_edits import plain_edit
from pipeline.text.replies import is_approval, is_general_question, is_small_talk, meaning_by_rule
from pipeline.text.source import source_in

Handler = Callable[[Turn, str], Awaitable[None]]


def _handler(name: str) -> Handler:
    handler: Handler = resolve_name(f"{__package__}.{name}")
    return handler


_TYPED = {name: _handler(row.handler) for name, row in COMMANDS.items()}
_PRESSED = {
    name: _handler(row.pressed or row.handler)
    for name, row in COMMANDS.items()
    if row.button or row.pressed
}


async def dispatch(turn: Turn, refusal: str | None) -> None:
    incoming = turn.incoming
    if refusal:
        general.refuse(turn, refusal)
    elif incoming.kind == "button":
        await _on_press(turn)
    elif incoming.kind == "reaction":
        await approving.approve_by_reaction(turn)
    elif incoming.kind == "edit":
        await edited.offer(turn)
    elif incoming.kind == "form":
        await starting.start_from_form(turn)
    elif incoming.kind == "thread":
        await starting.start(turn, None, "")
    elif turn.session or incoming.speaks_to_bot or _needs_only_messages(incoming):
        approving.count_reply(turn)
        if not _is_for_a_colleague(incoming):
            await _on_message(turn)


def _needs_only_messages(incoming: Incoming) -> bool:
    """A thread whose first message was set aside has no session, but something to delete."""
    command = parse_in_thread(incoming.text)
    row = COMMANDS.get(command.name) if command else None
    return row is not None and row.needs == "messages"


def _is_for_a_colleague(incoming: Incoming) -> bool:
    # Telegram takes "@startuml" for a mention.
    is_ours = incoming.is_addressed or source_in(incoming.text)
    return incoming.addresses_other and not is_ours


async def _leave_out_needless_quote(turn: Turn) -> None:
    """Under a diagram, a reply to a colleague that is complete in itself brings no new text."""
    incoming, session = turn.incoming, turn.session
    others = [attachment for attachment in incoming.attachments if attachment.id != REPLIED_TO]
    if (
        incoming.kind != "text"
        or len(others) == len(incoming.attachments)
        or not (session and session.versions)
    ):
        return
    if (
        parse_in_thread(incoming.text)
        or is_approval(incoming.text)
        or plain_edit(await turn.diagram_of(session.current), incoming.text)
        or await edited.was_acted_on(turn, incoming.refers_to)
    ):
        turn.incoming = incoming.with_attachments(others)


async def _on_message(turn: Turn) -> None:
    await _leave_out_needless_quote(turn)
    incoming, session = turn.incoming, turn.session
    slash = incoming.kind == "command"
    if slash or session is None:
        command = parse_addressed(incoming.text, slash=slash)
    else:
        command = parse_in_thread(incoming.text)
    if command and await rendering.is_feedback(turn, command):
        command = None
    if command is None and await rendering.takes_message(turn):
        return
    if command is None and not incoming.has_attachments and await take_answer(turn):
        return
    if command is None and is_approval(incoming.text):
        command = Call("ok")
    if incoming.has_attachments and not slash and command and command.name in ("ok", "misspelt"):
        # "Looks good" beside a file speaks of the file.
        command = None
    if command and not _is_prose_after_all(turn, command):
        await _on_command(turn, command)
    elif session and session.versions and not _answers_our_question(turn):
        await _on_reply(turn)
    elif session is None or _is_from_requester(turn) or _answers_our_question(turn):
        await _on_first_words(turn)


def _is_prose_after_all(turn: Turn, command: Call) -> bool:
    session = turn.session
    if turn.incoming.kind == "command" or not (session and session.versions):
        return False
    if command.name == "misspelt":
        return not _is_from_requester(turn)
    if command.name == "templates" or command.argument.lower().startswith("conventions"):
        # "Vorlagen entfernen" is feedback, and "Settings conventions vary" must overwrite
        # nothing. The commands are written in lower case.
        return bool(command.argument) and turn.incoming.text[:1].isupper()
    # Under a use case diagram, "usecase Login needs an admin" is feedback.
    is_remark = bool(command.argument) and not names_an_aspect(command.argument)
    return command.type == session.current.type and is_remark


def _is_from_requester(turn: Turn) -> bool:
    """Or from anyone who plainly speaks to the bot."""
    incoming = turn.incoming
    return incoming.speaks_to_bot or incoming.author.id == turn.open_session.requester.id


def _answers_our_question(turn: Turn) -> bool:
    asked = turn.open_session.awaiting
    return asked is not None and asked.author.id == turn.incoming.author.id


async def _on_command(turn: Turn, command: Call) -> None:
    session = turn.session
    if command.name == "draw":
        await starting.start(turn, command.type, command.argument, command.corrected)
    elif command.name == "misspelt":
        turn.say("did_you_mean", command=command.argument)
    elif (needs := COMMANDS[command.name].needs) in ("request", "draft") and session is None:
        turn.say("no_diagram_here")
    elif needs == "draft" and not turn.open_session.versions:
        turn.say("no_draft_yet")
    else:
        await _TYPED[command.name](turn, command.argument)


async def _on_first_words(turn: Turn) -> None:
    """Prose before there is a draft."""
    text = turn.incoming.text
    if turn.incoming.has_attachments:
        await starting.start(turn, None, text)
    elif is_general_question(text):
        await general.answer(turn, text)
    elif not is_small_talk(text) or (not text and starting.is_in_discussion(turn)):
        await starting.start(turn, None, text)
    elif turn.session is None:
        await general.show_help(turn, "")


async def _on_reply(turn: Turn) -> None:
    incoming = turn.incoming
    if source_in(incoming.text) or await starting.replaces_plan(turn, incoming.text):
        await starting.start(turn, None, incoming.text)
        return
    if await _is_shared_with_colleagues(turn):
        return
    if incoming.has_attachments and await starting.add_files(turn):
        return
    names = element_names(await turn.diagram_of(turn.open_session.current))
    if (meaning := meaning_by_rule(incoming.text, names)) != "chatter":
        job = Job(kind="reply", author=await turn.named(incoming.author), words=incoming.text)
        if meaning:
            job.kind = "feedback" if meaning == "edit" else "question"
        await run_job(turn, job)


async def _is_shared_with_colleagues(turn: Turn) -> bool:
    """Unlike a file, a message is often forwarded or linked into a thread just for people."""
    incoming = turn.incoming
    texts = [attachment.text for attachment in incoming.attachments]
    if incoming.speaks_to_bot or not (texts and all(texts)):
        return False
    diagram = await turn.diagram_of(turn.open_session.current)
    words = "\n\n".join((incoming.text, *texts))
    return await turn.stoppable(listen(turn.asker(), diagram, words, ())) in ("chatter", "praise")


async def _on_press(turn: Turn) -> None:
    press = Press.read(turn.incoming.text)
    if press and press.action == STOP:
        turn.whisper("already_finished")
    elif press and press.action.startswith(ACTION):
        await rendering.on_button(turn, press.token, press.action)
    elif press and press.action.startswith(FORGET):
        await forgetting.on_button(turn, press)
    elif press and press.action.startswith(APPLY_EDIT):
        if message := await edited.apply(turn, press.token, press.action.partition("=")[2]):
            turn.incoming = message
            await _on_message(turn)
    elif press and turn.session:
        await _on_session_button(turn, press)
    else:
        turn.whisper("button_without_diagram")


async def _on_session_button(turn: Turn, press: Press) -> None:
    session = turn.open_session
    if press.action == SHOW and session.versions:
        await versions.show(turn, "")
    elif press.action == "retry" and press.token == session.retry_token:
        await retry(turn, "")
    elif press.action.startswith(AREA) and session.areas and press.token == session.areas.token:
        await starting.choose_area(turn, press.action.removeprefix(AREA))
    elif press.action.startswith(DATES) and session.awaits(press.token):
        turn.changes.outbox.append(Settle(tag=FAILURE + press.token))
        await starting.start(turn, None, f"{press.action.removeprefix(DATES)} first")
    elif not (session.review and press.token == session.review.token):
        turn.whisper("stale_button")
    else:
        await _on_review_button(turn, press.action)


async def _on_review_button(turn: Turn, action: str) -> None:
    verb, _, argument = action.partition("=")
    if verb in _PRESSED:
        await _PRESSED[verb](turn, argument)
    elif verb == "change":
        asker = turn.wording.name(await turn.named(turn.incoming.author))
        turn.post(turn.wording.text("ask_for_feedback", name=asker), asks_reply=True)
    elif verb == "type" and argument in DIAGRAM_TYPES:
        await starting.switch_type(turn, argument)
    else:
        turn.whisper("stale_button")
