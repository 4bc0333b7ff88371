"""`settings` and `model`: what a chat chooses for itself."""

import json
import re
from difflib import get_close_matches

from pydantic import ValidationError

from adapters.messages import Span
from bot.config.preferences import MAX_CONVENTIONS, SWITCHES, Preferences, choices_of
from bot.handlers.versions import restyle
from bot.limits.access import is_admin
from bot.locale.wording import Text, clipped, lines
from bot.session.chat_settings import MODEL, PREFERENCE
from bot.turn.turn import Turn

_NAMES = tuple(Preferences.model_fields)
_SPELT_NAME = "|".join(name.replace("_", "[ _-]") for name in _NAMES)
_ASSIGNMENT = re.compile(rf"({_SPELT_NAME}|[^\s=:]+)(?:[\s=:]++(.*))?", re.I | re.S)
_SPELLINGS = {"an": "on", "ein": "on", "aus": "off", "english": "en", "englisch": "en"}
_SPELLINGS |= {"german": "de", "deutsch": "de"}
_SHOWN_CONVENTIONS = 300
# For admins, where the operator has named any: they lift a restriction or write into prompts.
_GUARDED = ("approval", "conventions", "reset")


async def settings(turn: Turn, argument: str) -> None:
    assignment = _ASSIGNMENT.fullmatch(argument)
    if assignment is None:
        listed = [_setting_line(turn, name) for name in _NAMES]
        turn.say("settings.all", settings=listed)
        return
    name, value = re.sub("[ -]", "_", assignment[1].lower()), assignment[2] or ""
    name = "colours" if name == "colors" else name
    is_change = name == "reset" or bool(value)
    if is_change and name in _GUARDED and turn.services.settings.admins and not require_admin(turn):
        return
    conventions = turn.chat.preferences.conventions
    if name == "reset":
        turn.set_chat_values({PREFERENCE + name: None for name in _NAMES})
        turn.say("settings.reset")
    elif name not in _NAMES:
        nearest = get_close_matches(name, _NAMES, n=1, cutoff=0)[0]
        turn.say("settings.unknown", name=clipped(name, 40), nearest=nearest)
    elif not value:
        turn.post(_setting_line(turn, name))
    else:
        await _assign(turn, name, value)
    if conventions not in ("", turn.chat.preferences.conventions):
        turn.post(
            lines(turn.wording.text("settings.replaced"), (Span(text=conventions, style="block"),))
        )


async def model(turn: Turn, argument: str) -> None:
    models = turn.services.models
    if not argument:
        _show_models(turn)
        return
    numbered = {str(number): name for number, name in enumerate(models.offered, 1)}
    short = {name.partition(":")[2]: name for name in models.offered}
    chosen = {**short, **numbered, "default": models.default}.get(argument, argument)
    if chosen not in models.offered:
        turn.say("model.not_offered", name=clipped(argument, 80), offered=", ".join(models.offered))
    elif require_admin(turn):
        turn.set_chat_values({MODEL: None if argument == "default" else chosen})
        turn.say("model.switched", name=turn.asker().models["diagram"].name)


def require_admin(turn: Turn) -> bool:
    """Whether the sender is one. If not, they are told how to become one."""
    incoming = turn.incoming
    allowed = is_admin(turn.services.settings, incoming.place, incoming.author)
    if not allowed:
        turn.say("admins_only" if incoming.author.id else "admins_named", id=incoming.author.id)
    return allowed


async def _assign(turn: Turn, name: str, value: str) -> None:
    if name == "conventions":
        value = "" if value.lower() in ("none", "off", "keine") else value
    else:
        value = _SPELLINGS.get(value.lower(), value.lower())
    try:
        parsed = getattr(Preferences.model_validate({name: value}), name)
    except ValidationError:
        turn.say("settings.invalid", name=name, choices=_choices(turn, name))
        return
    values: dict[str, str | None] = {PREFERENCE + name: json.dumps(parsed)}
    if name == "preset":
        values |= {PREFERENCE + switch: "null" for switch in SWITCHES}
    turn.set_chat_values(values)
    turn.post(lines(turn.wording.text("settings.changed"), _setting_line(turn, name)))
    await _apply_to_open_diagram(turn, name)


async def _apply_to_open_diagram(turn: Turn, name: str) -> None:
    session = turn.session
    if not (session and session.versions):
        return
    diagram, wanted = await turn.diagram_of(session.current), turn.chat.preferences.style
    if name == "colours":
        await restyle(turn, diagram.style.model_copy(update={"monochrome": wanted.monochrome}))
    elif name in ("preset", *SWITCHES) and diagram.type == "class":
        switches = SWITCHES if name == "preset" else (name,)
        view = diagram.style.view.model_copy(update={s: getattr(wanted.view, s) for s in switches})
        session.preset = None if name == "preset" else session.preset
        await restyle(turn, diagram.style.model_copy(update={"view": view}))


def _setting_line(turn: Turn, name: str) -> Text:
    preferences = turn.chat.preferences
    value = getattr(preferences.style.view if name in SWITCHES else preferences, name)
    if isinstance(value, bool):
        value = "on" if value else "off"
    shown = clipped(value, _SHOWN_CONVENTIONS) or "none"
    return turn.wording.text("settings.line", name=name, value=shown, choices=_choices(turn, name))


def _choices(turn: Turn, name: str) -> str:
    free = turn.wording.plain("settings.free_text", limit=MAX_CONVENTIONS)
    return ", ".join(choices_of(name)) or free


def _show_models(turn: Turn) -> None:
    wording = turn.wording
    in_use = {role: model.name for role, model in turn.asker().models.items()}
    current = in_use["diagram"]
    roles = [
        wording.text("model.role", role=wording.plain(f"role.{role}"), name=name)
        for role, name in in_use.items()
        if name != current
    ]
    offered = [
        wording.text("model.line", index=index, name=name)
        for index, name in enumerate(turn.services.models.offered, 1)
    ]
    heading = wording.text("model.current", name=current, provider=current.partition(":")[0])
    turn.post(lines(heading, *roles, wording.text("model.offered", models=offered)))
