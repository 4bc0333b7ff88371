"""Help, general questions and refusals."""

from bot.handlers.jobs import post_answer, run_job
from bot.metrics import note_outcome
from bot.session.model import Job
from bot.turn.turn import Turn
from bot.views.help import help_text
from pipeline.agents.tutor import explain

_REFUSALS = {
    "stranger": "Not on the allow-list.",
    "queue_full": "Too many messages wait in its thread.",
    "unknown_post": "It replies to a post that leads to no diagram.",
    "unroutable": "Its conversation could not be found. The log has the cause.",
}


async def show_help(turn: Turn, _: str) -> None:
    turn.post(help_text(turn.wording))


async def answer_why(turn: Turn, argument: str) -> None:
    question = f"why {argument}"
    if turn.session and turn.session.versions:
        author = await turn.named(turn.incoming.author)
        await run_job(turn, Job(kind="question", author=author, words=question))
    else:
        await answer(turn, question)


async def answer(turn: Turn, question: str, material: str = "") -> None:
    if await turn.admits("questions"):
        post_answer(turn, await turn.stoppable(explain(turn.asker(), question, None, material)))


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
