"""`umlbot doctor`: each thing that has to work, and how to mend it."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import AsyncExitStack, aclosing, suppress
from dataclasses import replace

from adapters.channel import Finding, SetupError
from bot.config.models import Models, configured_model
from bot.config.settings import Settings, SettingsError, load_settings
from bot.session.chat_settings import ChatSettings
from bot.store.base import Store, StoreError
from bot.store.opening import DATABASE, open_store
from diagram.core.notice import UserError
from pipeline.llm.prompting import Prompt, bundled_names
from umlbot.operations import messengers
from umlbot.operations.engine_states import engine_states
from umlbot.operations.journal import read_processes
from umlbot.operations.listener import listen
from umlbot.operations.masking import Mask
from umlbot.operations.model_check import check_model
from umlbot.rendering import open_drawer

log = logging.getLogger(__name__)

# The subject of findings that are cheap to get, so that the console shows them live.
SERVICE = "Service"
_OPTIONAL = ("PDF",)


async def examine(load: Callable[[], Settings] = load_settings) -> AsyncIterator[Finding]:
    """The checks run side by side, and each reports as soon as it is done."""
    try:
        settings = load()
    except SettingsError as error:
        yield Finding("Settings", "failed", str(error))
        return
    yield Finding("Settings", "ok", "valid")
    mask = Mask(settings)
    checks = [asyncio.create_task(_run(subject, settings)) for subject in _CHECKS]
    try:
        for done in asyncio.as_completed(checks):
            for finding in await done:
                yield replace(finding, detail=mask(finding.detail))
    finally:
        for check in checks:
            check.cancel()
        await asyncio.wait(checks)


async def _run(subject: str, settings: Settings) -> list[Finding]:
    try:
        return await _CHECKS[subject](settings)
    except (SettingsError, SetupError, StoreError, UserError) as error:
        return [Finding(subject, "failed", str(error))]
    except Exception as error:
        log.debug("The check of %s failed", subject, exc_info=True)
        detail = (
            f"The check ran into a fault of umlbot's own ({type(error).__name__}). "
            "UMLBOT_LOG_LEVEL=debug shows where."
        )
        return [Finding(subject, "failed", detail)]


async def _models(settings: Settings) -> list[Finding]:
    async with aclosing(Models(settings)) as models:
        # Importing a provider takes seconds, and the console runs this beside acknowledgements.
        sets = [await asyncio.to_thread(models.for_roles, name) for name in (None, *models.offered)]
        every = {model.name: model for by_role in sets for model in by_role.values()}
        findings = await asyncio.gather(*map(check_model, every.values()))
    if configured_model(settings) is None:
        advice = (
            "none is chosen: `chat` and `draw` use the small local one, and `serve` will not "
            "start, except as a gateway. Set OPENAI_API_KEY, ANTHROPIC_API_KEY or UMLBOT_MODEL."
        )
        findings.insert(0, Finding("Model", "warning", advice, stops_serve=True))
    return findings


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
        now = await state_of_service(store)
        processes = await read_processes(store.shared)
    where = "Redis" if settings.redis_url else str(settings.data_dir / DATABASE)
    in_use = ", in use by a running umlbot" if processes else ""
    return [
        Finding("Store", "ok", where + in_use),
        *(Finding("Store", "warning", warning) for warning in warnings),
        *now,
        *(() if processes else _port(settings)),
    ]


async def state_of_service(store: Store) -> list[Finding]:
    processes = await read_processes(store.shared)
    faults, warnings = [], []
    for process in processes:
        faults += [f"{p.title()} fails in {process.name}: {t}" for p, t in process.troubles.items()]
        if process.settings_fault:
            faults.append(f"{process.name} could not start again. {process.settings_fault}")
        if changed := ", ".join(process.changed):
            warnings.append(f"{process.name} needs a restart to apply {changed}.")
    roles = {process.role for process in processes}
    if roles == {"gateway"}:
        warnings.append("No worker runs, so messages wait. Start `umlbot serve --role worker`.")
    if roles == {"worker"}:
        warnings.append("No gateway runs, so nothing arrives. Start `umlbot serve --role gateway`.")
    if count := (await store.backlog()).set_aside:
        warnings.append(f"Messages that were set aside: {count}. The console lists them.")
    return [
        *(Finding(SERVICE, "failed", fault) for fault in faults),
        *(Finding(SERVICE, "warning", warning) for warning in warnings),
    ]


def _port(settings: Settings) -> Iterator[Finding]:
    try:
        listen(settings.host, settings.port, "Set UMLBOT_HOST and UMLBOT_PORT.").close()
    except SettingsError as error:
        yield Finding("Listener", "warning", str(error), stops_serve=True)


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


async def _slack(settings: Settings) -> list[Finding]:
    async with AsyncExitStack() as stack:
        installations = None
        # The store has a check of its own.
        with suppress(StoreError):
            if messengers.slack_oauth(settings):
                store = await stack.enter_async_context(open_store(settings, guest=True))
                installations = store.shared
        if slack := messengers.slack(settings, installations):
            stack.push_async_callback(slack.close)
            return await slack.diagnose()
    if settings.telegram_bot_token:
        return []
    advice = "none is set up. `serve` needs SLACK_BOT_TOKEN or TELEGRAM_BOT_TOKEN."
    return [Finding("Messengers", "warning", advice, stops_serve=True)]


async def _telegram(settings: Settings) -> list[Finding]:
    if not (telegram := messengers.telegram(settings)):
        return []
    try:
        findings = await telegram.diagnose()
    finally:
        await telegram.close()
    if not settings.telegram_allow:
        advice = "nobody may use the bot. Write to it, and put the id it names in "
        findings.append(Finding("Telegram access", "warning", advice + "UMLBOT_TELEGRAM_ALLOW."))
    return findings


_CHECKS = {
    "Model": _models,
    "Prompts": _prompts,
    "Store": _store,
    "Drawing": _drawing,
    "Engines": _engines,
    "Slack": _slack,
    "Telegram": _telegram,
}
