"""`umlbot serve`: the messengers, the worker and the one HTTP listener."""

import asyncio
import contextlib
import logging
from collections.abc import Mapping

from adapters.channel import TemporaryError
from adapters.messages import Platform
from bot.models import configured_model
from bot.settings import Settings, SettingsError
from bot.store.opening import DATABASE as DATABASE
from bot.store.opening import open_store
from umlbot.local_model import announce_local_models, local_models
from umlbot.messengers import Messenger, configured_messengers
from umlbot.running import RunningBot, running_bot
from umlbot.web.app import Web, serving_http

log = logging.getLogger(__name__)

_CONNECT_PAUSE = 5


async def serve(settings: Settings, stop: asyncio.Event) -> None:
    messengers = configured_messengers(settings)
    _check(settings, messengers)
    async with contextlib.AsyncExitStack() as stack:
        for messenger in messengers.values():
            stack.push_async_callback(messenger.close)
        store = await stack.enter_async_context(open_store(settings))
        web = await stack.enter_async_context(serving_http(settings, store, messengers))
        bot = await stack.enter_async_context(running_bot(settings, store, messengers))
        tasks = [
            asyncio.create_task(stop.wait()),
            asyncio.create_task(_run_messengers(bot, web, messengers)),
        ]
        try:
            done, _ = await asyncio.wait([web.task, *tasks], return_when=asyncio.FIRST_COMPLETED)
            for task in done:
                task.result()
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(web.stop(), *tasks, return_exceptions=True)


def _check(settings: Settings, messengers: Mapping[Platform, Messenger]) -> None:
    if not messengers:
        raise SettingsError(
            "No messenger has credentials. Set SLACK_BOT_TOKEN or TELEGRAM_BOT_TOKEN as the README "
            "describes, or try `umlbot chat` in the terminal."
        )
    if configured_model(settings) is None:
        raise SettingsError(
            "No model is chosen. Set OPENAI_API_KEY, ANTHROPIC_API_KEY or OPENAI_BASE_URL, or "
            "UMLBOT_MODEL=local for the small embedded model."
        )
    if settings.redis_url:
        raise SettingsError("This release stores in SQLite only. Unset UMLBOT_REDIS_URL.")


async def _run_messengers(
    bot: RunningBot, web: Web, messengers: Mapping[Platform, Messenger]
) -> None:
    await announce_local_models(bot.services.settings, bot.services.models, log.info)
    for model in local_models(bot.services.models):
        await model.prepare()
    try:
        async with asyncio.TaskGroup() as group:
            for platform, messenger in messengers.items():
                group.create_task(_run_messenger(bot, web, platform, messenger))
    except ExceptionGroup as failures:
        raise failures.exceptions[0] from None


async def _run_messenger(
    bot: RunningBot, web: Web, platform: Platform, messenger: Messenger
) -> None:
    while True:
        try:
            await messenger.connect(bot.gateway)
            break
        except TemporaryError as error:
            log.warning("%s cannot be reached (%s); trying again", platform.title(), error)
            await asyncio.sleep(error.retry_after or _CONNECT_PAUSE)
    log.info("Connected to %s", platform.title())
    web.connected.add(platform)
    await bot.worker.resume(platform)
    await messenger.listen()
