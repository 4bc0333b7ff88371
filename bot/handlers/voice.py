"""A voice message, put into words by the model's provider."""

from collections.abc import Awaitable, Callable

from adapters.channel import DownloadError
from adapters.messages import Attachment
from bot.locale.wording import literal
from bot.turn.attachments import explained
from bot.turn.memory import writers_language
from bot.turn.turn import Turn
from diagram.core.notice import Notice, UserError
from pipeline.llm.base import Hearing
from pipeline.text.replies import meaning_by_rule
from pipeline.text.secrets import mask

# About what a provider bills for compressed speech.
_BYTES_PER_TOKEN = 200


async def with_speech_as_text(turn: Turn, handle: Callable[[Turn], Awaitable[None]]) -> None:
    incoming = turn.incoming
    if not (spoken := [file for file in incoming.attachments if file.is_voice]):
        await handle(turn)
        return
    turn.incoming = incoming.with_attachments(f for f in incoming.attachments if not f.is_voice)
    try:
        heard = await turn.admits("questions") and await _hear(turn, spoken)
    except UserError as error:
        heard = False
        turn.post(turn.wording.error(error))
    echo = list(turn.changes.outbox)
    # What was not heard may be a reservation.
    is_clear = heard or meaning_by_rule(incoming.text) in ("edit", "question")
    if is_clear or turn.incoming.attachments:
        await handle(turn)
    if heard and turn.changes.outbox == echo and not incoming.speaks_to_bot:
        # It was meant for colleagues.
        turn.changes.outbox = []


async def _hear(turn: Turn, spoken: list[Attachment]) -> bool:
    said = [await turn.stoppable(_transcribed(turn, file)) for file in spoken]
    heard, incoming = mask("\n".join(said).strip()), turn.incoming
    if not heard.text:
        turn.say("voice.nothing")
        return False
    words = {
        "text": f"{incoming.text}\n{heard.text}".strip(),
        "masked": (*incoming.masked, *heard.found),
    }
    turn.incoming, turn.is_spoken = incoming.model_copy(update=words), True
    turn.language = writers_language(turn)
    turn.say("voice.heard", text=literal(heard.text))
    return True


async def _transcribed(turn: Turn, file: Attachment) -> str:
    settings, asker = turn.services.settings, turn.asker()
    model = asker.models["diagram"]
    if not (isinstance(model, Hearing) and settings.transcription_model):
        raise UserError(Notice("I cannot listen to voice messages here. Please type it."))
    assert asker.budget is not None
    await asker.budget.check()
    try:
        most = int(settings.reading_limits.file_mb * 1_000_000)
        audio = await turn.channel.download(turn.incoming.place, file, most)
    except DownloadError as error:
        raise UserError(explained(error)) from None
    await asker.budget.charge(len(audio.content) // _BYTES_PER_TOKEN, 0)
    return await model.transcribe(settings.transcription_model, audio.name, audio.content)
