"""A voice message, put into words by the model's provider."""

from adapters.channel import DownloadError
from adapters.messages import Attachment
from bot.locale.wording import literal
from bot.turn.attachments import explained
from bot.turn.turn import Turn
from diagram.core.notice import Notice, UserError
from pipeline.intake.text import check_length
from pipeline.llm.base import Hearing
from pipeline.text.secrets import mask

# About what a provider bills for compressed speech.
_BYTES_PER_TOKEN = 200


async def hear(turn: Turn) -> bool:
    """Makes what was said the message's text. Says whether there is anything to go on with."""
    incoming = turn.incoming
    if not (spoken := [file for file in incoming.attachments if file.is_voice]):
        return True
    if not await turn.admits("questions"):
        return False
    said = [await turn.stoppable(_transcribed(turn, file)) for file in spoken]
    heard = mask("\n".join(said).strip())
    if not heard.text:
        turn.say("voice.nothing")
        return False
    check_length(heard.text, turn.services.settings.max_text_characters)
    turn.say("voice.heard", text=literal(heard.text))
    words = {
        "text": f"{incoming.text}\n{heard.text}".strip(),
        "masked": (*incoming.masked, *heard.found),
    }
    others = [file for file in incoming.attachments if not file.is_voice]
    turn.incoming, turn.is_spoken = incoming.model_copy(update=words).with_attachments(others), True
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
