"""Help, lists, general questions and refusals."""

from adapters.messages import Button
from bot.commands.buttons import SHOW, Press
from bot.handlers.jobs import post_answer, run_job
from bot.metrics import note_outcome
from bot.session.model import Job
from bot.turn.turn import Turn
from bot.views.help import help_text
from bot.views.listing import diagram_lines
from pipeline.agents.tutor import explain

_LISTED = 10
_BUTTONS_IN_A_ROW = 5
_REFUSALS = {
    "stranger": "Not on the allow-list.",
    "queue_full": "Too many messages wait in its thread.",
    "unknown_post": "It replies to a post that leads to no diagram.",
    "unroutable": "Its conversation could not be found. The log has the cause.",
}


async def show_help(turn: Turn, _: str) -> None:
    turn.post(help_text(turn.wording))


async def list_diagrams(turn: Turn, _: str) -> None:
    found = await turn.services.store.in_chat(turn.conversation.place.chat_key, _LISTED)
    entries = dict(diagram_lines(turn.wording, found))
    if not entries:
        turn.say("list.empty")
        return
    buttons = [
        Button(
            label=turn.wording.plain("button.show", index=index), value=Press(id_, "", SHOW).value
        )
        for index, id_ in enumerate(entries, 1)
    ]
    rows = [buttons[i : i + _BUTTONS_IN_A_ROW] for i in range(0, len(buttons), _BUTTONS_IN_A_ROW)]
    turn.post(turn.wording.text("list.title", diagrams=list(entries.values())), rows)


async def answer_why(turn: Turn, argument: str) -> None:
    question = f"why {argument}"
    if turn.session and turn.session.versions:
        author = await turn.named(turn.incoming.author)
        await run_job(turn, Job(kind="question", author=author, words=question))
    else:
        await answer(turn, question)


async def answer(turn: Turn, question: str) -> None:
    if await turn.admits("questions"):
        post_answer(turn, await turn.stoppable(explain(turn.asker(), question)))


def refuse(turn: Turn, why: str) -> None:
    incoming = turn.incoming
    note_outcome("refused", _REFUSALS[why])
    if why == "queue_full":
        turn.say("queue_full", limit=turn.services.settings.max_queued_messages)
        return
    if why != "stranger":
        turn.say(why)
        return
    ids = [incoming.author.id, "" if incoming.place.private else incoming.place.chat]
    if incoming.author.is_outsider:
        # Listing the chat would not let them in.
        ids[1] = ""
    variable = f"UMLBOT_{incoming.place.platform.upper()}_ALLOW"
    key = "stranger.both" if all(ids) else "stranger.one"
    turn.say(key, id=ids[0] or incoming.place.chat, chat=ids[1], variable=variable)
