"""`prompts`: each agent's instructions, for one chat."""

import io
import re
import zipfile
from difflib import get_close_matches

from adapters.messages import Span
from bot.handlers.configuring import require_admin
from bot.locale.wording import clipped, lines
from bot.session.chat_settings import PROMPT
from bot.turn.turn import Turn
from diagram.core.notice import UserError
from pipeline.llm.prompting import Prompt, bundled_names

_FENCED = re.compile(r"```(?:(?:md|markdown|text)?\n)?(.*?)```", re.S)


async def prompts(turn: Turn, argument: str) -> None:
    verb, name, text, *_ = *argument.split(maxsplit=2), "", "", ""
    verb, name = verb.lower(), name.lower().removesuffix(".md")
    if verb in ("", "list"):
        _list(turn)
    elif name and name not in bundled_names():
        nearest = get_close_matches(name, bundled_names(), n=1, cutoff=0)[0]
        turn.say("prompts.unknown", name=clipped(name, 40), nearest=nearest)
    elif verb == "export":
        _export(turn, name)
    elif verb == "show" and name:
        heading = turn.wording.text("prompts.line", name=name, origin=_origin(turn, name))
        turn.post(lines(heading, (Span(text=turn.chat.prompt(name), style="block"),)))
    elif verb == "reset" or (verb == "set" and name):
        if require_admin(turn):
            _reset(turn, name) if verb == "reset" else _set(turn, name, text)
    else:
        turn.say("prompts.usage")


def _list(turn: Turn) -> None:
    wording = turn.wording
    entries = [
        wording.text("prompts.line", name=name, origin=_origin(turn, name))
        for name in bundled_names()
    ]
    turn.post(lines(wording.text("prompts.title"), *entries, wording.text("prompts.usage")))


def _origin(turn: Turn, name: str) -> str:
    return turn.wording.plain(f"prompts.origin.{turn.chat.prompt_origin(name)}")


def _set(turn: Turn, name: str, text: str) -> None:
    text = (fenced[1] if (fenced := _FENCED.fullmatch(text)) else text).strip()
    try:
        Prompt.parse(text)
    except UserError as error:
        turn.say("prompts.refused", name=name, cause=error.notices[0])
    else:
        turn.set_chat_values({PROMPT + name: text})
        turn.say("prompts.set", name=name)


def _reset(turn: Turn, name: str) -> None:
    turn.set_chat_values({PROMPT + each: None for each in ([name] if name else bundled_names())})
    turn.say("prompts.reset_one" if name else "prompts.reset_all", name=name)


def _export(turn: Turn, name: str) -> None:
    if name:
        turn.upload(f"{name}.md", turn.chat.prompt(name).encode())
        return
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for each in bundled_names():
            archive.writestr(f"{each}.md", turn.chat.prompt(each))
    turn.upload("prompts.zip", buffer.getvalue())
