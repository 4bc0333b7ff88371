"""`umlbot doctor`: each thing that has to work, and how to mend it."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, aclosing, suppress
from dataclasses import replace

from pydantic import BaseModel

from adapters.channel import Finding, SetupError
from bot.chat_settings import ChatSettings
from bot.models import Models, configured_model
from bot.settings import Settings, SettingsError, load_settings
from bot.store.base import StoreError
from bot.store.opening import DATABASE, open_store
from diagram.notice import UserError
from pipeline.models.base import ChatMessage, ChatModel
from pipeline.models.local import LocalModel
from pipeline.prompting import Prompt, bundled_names
from umlbot.engine_states import engine_states
from umlbot.masking import Mask
from umlbot.messengers import configured_messengers
from umlbot.rendering import open_drawer
from umlbot.web.journal import read_processes

log = logging.getLogger(__name__)

_OPTIONAL = ("PDF",)


class Ping(BaseModel):
    ok: bool


async def examine(load: Callable[[], Settings] = load_settings) -> AsyncIterator[Finding]:
    try:
        settings = load()
    except SettingsError as error:
        yield Finding("Settings", "failed", str(error))
        return
    yield Finding("Settings", "ok", "valid")
    mask = Mask(settings)
    for subject, check in _CHECKS.items():
        try:
            findings = await check(settings)
        except (SettingsError, SetupError, StoreError, UserError) as error:
            findings = [Finding(subject, "failed", str(error))]
        except Exception as error:
            log.debug("The check of %s failed", subject, exc_info=True)
            detail = (
                f"The check ran into a fault of umlbot's own ({type(error).__name__}). "
                "UMLBOT_LOG_LEVEL=debug shows where."
            )
            findings = [Finding(subject, "failed", detail)]
        for finding in findings:
            yield replace(finding, detail=mask(finding.detail))


async def _models(settings: Settings) -> list[Finding]:
    async with aclosing(Models(settings)) as models:
        # Importing a provider takes seconds, and the console runs this beside acknowledgements.
        sets = [await asyncio.to_thread(models.for_roles, name) for name in (None, *models.offered)]
        every = [model for by_role in sets for model in by_role.values()]
        findings = [await _model(model) for model in {m.name: m for m in every}.values()]
    if configured_model(settings) is None:
        advice = (
            "none is chosen: `chat` and `draw` use the small local one, and `serve` will not "
            "start, except as a gateway. Set OPENAI_API_KEY, ANTHROPIC_API_KEY or UMLBOT_MODEL."
        )
        findings.insert(0, Finding("Model", "warning", advice))
    return findings


async def _model(model: ChatModel) -> Finding:
    try:
        if isinstance(model, LocalModel):
            needs = await model.needs()
            model.check_memory(needs)
            download = f"{needs.download / 1e9:.1f} GB to download" if needs.download else "on disk"
            return Finding("Model", "ok", f"{model.name}: {download}, and enough memory is free")
        ping = [ChatMessage("system", "Answer in JSON."), ChatMessage("user", "Set ok to true.")]
        await model.complete(ping, Ping.model_json_schema())
    except UserError as error:
        return Finding("Model", "failed", str(error))
    return Finding("Model", "ok", f"{model.name} answers")


async def _prompts(settings: Settings) -> list[Finding]:
    findings = []
    for file in sorted(settings.prompts_dir.glob("*.md")):
        if file.stem not in bundled_names():
            known = ", ".join(bundled_names())
            findings.append(Finding("Prompts", "warning", f"{file} is not used. Names: {known}."))
            continue
        try:
            Prompt.parse(ChatSettings(settings, {}).prompt(file.stem))
        except UserError as error:
            advice = f"{file} is broken. {error} Mend it, or `umlbot prompts reset {file.stem}`."
            findings.append(Finding("Prompts", "failed", advice))
    return findings or [Finding("Prompts", "ok", "all can be read")]


async def _store(settings: Settings) -> list[Finding]:
    async with open_store(settings, guest=True) as store:
        await store.ping()
        warnings = await store.warnings()
        set_aside = (await store.backlog()).set_aside
        processes = await read_processes(store.shared)
    where = "Redis" if settings.redis_url else str(settings.data_dir / DATABASE)
    roles = {process.role for process in processes}
    if roles == {"gateway"}:
        warnings.append("No worker runs, so messages wait. Start `umlbot serve --role worker`.")
    if roles == {"worker"}:
        warnings.append("No gateway runs, so nothing arrives. Start `umlbot serve --role gateway`.")
    if set_aside:
        warnings.append(f"Messages that were set aside: {set_aside}. `umlbot admin` shows them.")
    in_use = ", in use by a running umlbot" if processes else ""
    return [
        Finding("Store", "ok", where + in_use),
        *(Finding("Store", "warning", warning) for warning in warnings),
    ]


async def _drawing(settings: Settings) -> list[Finding]:
    async with open_drawer(settings) as drawer:
        rows = await drawer.check_installation()
    return [
        Finding(subject, "ok" if fine else "warning" if subject in _OPTIONAL else "failed", detail)
        for subject, fine, detail in rows
    ]


async def _engines(settings: Settings) -> list[Finding]:
    async with open_drawer(settings) as drawer:
        states = await engine_states(drawer)
    summary = ", ".join(e.info.name for e in states if e.state == "ok")
    if off := ", ".join(e.info.name for e in states if e.state == "off"):
        summary += f". Optional and off: {off}; `umlbot admin` says how to get each."
    broken = [e for e in states if e.state == "failed"]
    return [
        Finding("Engines", "ok", summary),
        *(Finding(f"Engine {e.info.name}", "failed", e.detail) for e in broken),
    ]


async def _messengers(settings: Settings) -> list[Finding]:
    findings = []
    async with AsyncExitStack() as stack:
        installations = None
        # The store has a check of its own.
        with suppress(StoreError):
            store = await stack.enter_async_context(open_store(settings, guest=True))
            installations = store.shared
        for messenger in configured_messengers(settings, installations).values():
            stack.push_async_callback(messenger.close)
            findings += await messenger.diagnose()
    if settings.telegram_bot_token and not settings.telegram_allow:
        advice = "nobody may use the bot. Write to it, and put the id it names in "
        findings.append(Finding("Telegram access", "warning", advice + "UMLBOT_TELEGRAM_ALLOW."))
    advice = "none is set up. `serve` needs SLACK_BOT_TOKEN or TELEGRAM_BOT_TOKEN."
    return findings or [Finding("Messengers", "warning", advice)]


_CHECKS = {
    "Model": _models,
    "Prompts": _prompts,
    "Store": _store,
    "Drawing": _drawing,
    "Engines": _engines,
    "Messengers": _messengers,
}
