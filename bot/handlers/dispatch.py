"""From a message to the handler for what it means."""

from adapters.messages import REPLIED_TO, Incoming
from bot.commands.parsing import Call, names_an_aspect, parse_addressed, parse_in_thread
from bot.commands.table import COMMANDS
from bot.handlers import (
    approving,
    conducting,
    edited,
    general,
    rendering,
    revising,
    starting,
)
from bot.handlers.answering import take_answer
from bot.handlers.commanding import run_command
from bot.handlers.jobs import run_job
from bot.handlers.pressing import on_press
from bot.handlers.project import ids_in
from bot.handlers.repositories import attach_repositories
from bot.handlers.voice import with_speech_as_text
from bot.session.model import Job
from bot.turn.memory import may_answer_a_question
from bot.turn.turn import Turn
from bot.views.evidence import explain_by_evidence
from diagram.core.base import FROM_CODE
from diagram.summary import element_names
from pipeline.agents.conductor import can_conduct
from pipeline.agents.listener import listen
from pipeline.text.captions import only_hands_over
from pipeline.text.plain_edits import plain_edit
from pipeline.text.replies import is_approval, is_general_question, is_small_talk, meaning_by_rule
from pipeline.text.source import source_in
from render.engines.catalogue import type_of_file

# A first message that is longer describes a system.
_LONGEST_WISH = 300


async def dispatch(turn: Turn, refusal: str | None) -> None:
    focus = turn.session.focus if turn.session else 0
    if refusal:
        general.refuse(turn, refusal)
    else:
        await _on_event(turn)
    if turn.session:
        # A bare "ok" belongs to the diagram that people saw last.
        turn.session.focus = next(reversed(turn.shown), focus or turn.session.focus)


async def _on_event(turn: Turn) -> None:
    incoming = turn.incoming
    if incoming.kind == "button":
        if message := await on_press(turn):
            turn.incoming = message
            await _on_message(turn)
    elif incoming.kind == "reaction":
        await approving.approve_by_reaction(turn)
    elif incoming.kind == "edit":
        await edited.offer(turn)
    elif incoming.kind == "form":
        await starting.start_from_form(turn)
    elif incoming.kind == "thread":
        await starting.start(turn, None, "")
    elif turn.session or incoming.speaks_to_bot or _needs_only_messages(incoming):
        approving.focus_on_what_is_replied_to(turn)
        approving.count_reply(turn)
        if not _is_for_a_colleague(incoming):
            await with_speech_as_text(turn, _on_message)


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
    attach_repositories(turn)
    incoming, session = turn.incoming, turn.session
    slash = incoming.kind == "command"
    if slash or session is None:
        command = parse_addressed(incoming.text, slash=slash)
    else:
        command = parse_in_thread(incoming.text)
    if command and (
        await rendering.is_feedback(turn, command) or await _needs_context(turn, command)
    ):
        command = None
    if command is None and await rendering.takes_message(turn):
        return
    if command is None and is_approval(incoming.text):
        command = Call("ok")
    if not slash and (command is None or command.name == "ok"):
        if session and can_conduct(turn.asker()) and await may_answer_a_question(turn):
            command = None
        elif not incoming.has_attachments and await take_answer(turn):
            return
    if incoming.has_attachments and not slash and command and command.name in ("ok", "misspelt"):
        # "Looks good" beside a file speaks of the file.
        command = None
    if command and not _is_prose_after_all(turn, command):
        await run_command(turn, _as_meant(turn, command), is_typed=not turn.is_spoken)
    elif session and session.versions and not _answers_our_question(turn):
        await _on_reply(turn)
    elif session is None or _is_from_requester(turn) or _answers_our_question(turn):
        await _on_first_words(turn)


async def _needs_context(turn: Turn, command: Call) -> bool:
    """As in "focus on the payments", or "class diagram for X" where there is one already."""
    session = turn.session
    if turn.incoming.kind == "command" or not (session and session.versions and command.argument):
        return False
    if command.name == "focus":
        diagram = await turn.diagram_of(session.current)
        return not (FROM_CODE in diagram.opaque or ids_in(diagram, command.argument))
    is_open = session.latest_of(command.type) or "diagram" in command.argument.lower()
    return command.name == "draw" and bool(is_open) and can_conduct(turn.asker())


def _as_meant(turn: Turn, command: Call) -> Call:
    """The bare name of a type brings back the thread's diagram of it."""
    session = turn.session
    if session and not (command.argument or session.awaiting or turn.incoming.attachments):
        number = session.latest_of(command.type)
        if number and number != session.focus:
            return Call("diagrams", str(number))
    return command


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


async def _on_first_words(turn: Turn) -> None:
    """Prose before there is a draft."""
    text = turn.incoming.text
    if _may_want_more_than_a_draft(turn) and await conducting.takes_request(turn):
        return
    if turn.incoming.has_attachments:
        await starting.start(turn, None, text)
    elif is_general_question(text):
        await general.answer(turn, text)
    elif not is_small_talk(text) or (not text and starting.is_in_discussion(turn)):
        await starting.start(turn, None, text)
    elif turn.session is None:
        await general.show_help(turn, "")


def _may_want_more_than_a_draft(turn: Turn) -> bool:
    words, session = _own_words(turn), turn.session
    if session and session.awaiting:
        return session.awaiting.needs_type and len(words) <= _LONGEST_WISH
    # A slash command comes again once its thread is open.
    is_first = session is None or (turn.incoming.kind == "command" and not session.languages)
    if not is_first or (starting.is_in_discussion(turn) and not is_general_question(words)):
        return False
    if words != turn.incoming.text or turn.incoming.attachments:
        return _may_say_what_for(words)
    return len(words) <= _LONGEST_WISH and "\n" not in words and not is_small_talk(words)


async def _on_reply(turn: Turn) -> None:
    incoming, words = turn.incoming, _own_words(turn)
    is_pasted = source_in(incoming.text) is not None
    if is_pasted or any(type_of_file(file.name) for file in incoming.attachments):
        if _may_say_what_for(words) and await conducting.takes_request(turn):
            return
        if not is_pasted and await starting.add_files(turn):
            return
    if is_pasted or await starting.replaces_plan(turn, incoming.text):
        await starting.start(turn, None, incoming.text)
    elif not await _is_shared_with_colleagues(turn):
        await _on_words(turn)


async def _on_words(turn: Turn) -> None:
    """Under a diagram, perhaps with documents."""
    if turn.incoming.attachments and await revising.takes_files(turn):
        return
    incoming, session = turn.incoming, turn.open_session
    diagram = await turn.diagram_of(session.current)
    meaning = meaning_by_rule(incoming.text, element_names(diagram))
    job = Job(kind="reply", author=await turn.named(incoming.author), words=incoming.text)
    others = [await turn.diagram_of(h) for h in session.heads if h.belongs_to != session.focus]
    is_plain = plain_edit(diagram, incoming.text) is not None
    if incoming.has_attachments:
        is_certain = (
            only_hands_over(incoming.text) if others else not _may_say_what_for(incoming.text)
        )
    elif diagram.type == "source":
        # The conductor writes no source, so it would only cost a call.
        is_certain = meaning == "chatter" or (meaning == "edit" and not others)
    else:
        is_here = is_plain and not any(plain_edit(other, incoming.text) for other in others)
        is_certain = meaning == "chatter" or is_here
    if can_conduct(turn.asker()) and not is_certain:
        if not (meaning == "question" and await explain_by_evidence(turn, incoming.text)):
            await conducting.take_reply(turn, job.model_copy(update={"message": incoming}))
    elif not (incoming.has_attachments and await starting.add_files(turn)) and meaning != "chatter":
        if meaning or is_plain:
            job.kind = "question" if meaning == "question" else "feedback"
            await run_job(turn, job)
        else:
            await conducting.take_reply(turn, job.model_copy(update={"message": incoming}))


def _own_words(turn: Turn) -> str:
    pasted = source_in(turn.incoming.text)
    return pasted.words if pasted else turn.incoming.text


def _may_say_what_for(words: str) -> bool:
    """Of words beside files or source, which otherwise are drawn or extend the diagram."""
    return not only_hands_over(words) and meaning_by_rule(words) in (None, "question")


async def _is_shared_with_colleagues(turn: Turn) -> bool:
    """Unlike a file, a message is often forwarded or linked into a thread just for people."""
    incoming = turn.incoming
    texts = [attachment.text for attachment in incoming.attachments]
    if incoming.speaks_to_bot or not (texts and all(texts)):
        return False
    diagram = await turn.diagram_of(turn.open_session.current)
    words = "\n\n".join((incoming.text, *texts))
    return await turn.stoppable(listen(turn.asker(), diagram, words, ())) in ("chatter", "praise")
