"""How soon a message is acknowledged under load, and what a turn costs as the store fills."""

import asyncio
import contextlib
import itertools
import re
import statistics
import time
from dataclasses import dataclass, field

import psutil

from benchmarks.service.rig import Group, open_rig
from bot.store.archive import SavedKey, read_backup
from umlbot.cli.backup import backup, open_target

_EDITS_PER_DIAGRAM = 5


async def acknowledgements(store, folder, *, in_flight, seconds):
    """Seconds to each acknowledgement that met `in_flight` turns or more, and the model calls
    among those turns. No two pictures are alike, so none comes from the cache."""
    waits, model_calls, busy = [], [], set()

    async def keep_editing(group, delay):
        await asyncio.sleep(delay)
        for version in itertools.count(1):
            load, calls = len(busy), rig.model.in_flight
            await (group.say("ben", _edit(group, version)) if version > 1 else group.begin())
            if load >= in_flight:
                waits.append(group.acknowledged[-1][1])
                model_calls.append(calls)
            busy.add(group)
            await group.see(f"· v{version}")
            busy.discard(group)

    slow = 10, 40
    async with open_rig(store, folder, model_seconds=slow) as rig:
        await rig.start()
        platforms, count = itertools.cycle((rig.slack, rig.telegram)), round(1.1 * in_flight)
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(slow[0] + seconds), asyncio.TaskGroup() as tasks:
                for n in range(count):
                    group = Group(next(platforms), f"team{n}")
                    tasks.create_task(keep_editing(group, slow[0] * n / count))
    return waits, model_calls


@dataclass
class Costs:
    sessions: int
    # Both less the drawing; the model answers at once. From taking a message to its commit:
    handling_seconds: list[float] = field(default_factory=list)
    # From sending it to seeing the last post, with the fakes' own time for seven or so requests:
    turn_seconds: list[float] = field(default_factory=list)
    resident_mb: float = 0
    stored_mb: float = 0
    redis_cpu_per_turn: float = 0

    @property
    def median_ms(self):
        return 1000 * statistics.median(self.turn_seconds)


async def costs(store, folder, *, sessions, turns):
    """With `sessions` stored and with ten times as many. The two services take turns, so that
    both meet the same machine."""
    sample = await _saved_conversation(folder / "sample")
    sizes = [Costs(sessions), Costs(10 * sessions)]
    async with contextlib.AsyncExitStack() as stack:
        rigs = []
        for size in sizes:
            opening = open_rig(store, folder / str(size.sessions), posts_per_second=1000)
            rigs.append(rig := await stack.enter_async_context(opening))
            async with open_target(rig.settings) as (archive, _):
                await archive.replace(_copies(sample, size.sessions))
            size.stored_mb = await _stored_mb(rig)
            await rig.start()
        for n in range(turns // _EDITS_PER_DIAGRAM):
            groups = [await _finished(Group(rig.telegram, f"team{n}")) for rig in rigs]
            for version in range(3, 3 + _EDITS_PER_DIAGRAM):
                for size, rig, group in zip(sizes, rigs, groups, strict=True):
                    await _time_a_turn(rig, group, version, size)
        for size, rig in zip(sizes, rigs, strict=True):
            processes = (psutil.Process(server.process.pid) for server in rig.servers)
            size.resident_mb = sum(process.memory_info().rss for process in processes) / 1e6
            size.redis_cpu_per_turn /= len(size.turn_seconds)
    return sizes


async def _time_a_turn(rig, group, version, size):
    before, used = await _seconds_so_far(rig), await _redis_cpu(rig)
    started = time.perf_counter()
    await group.say("ben", _edit(group, version))
    await group.see(f"Saved as v{version}")
    seconds = time.perf_counter() - started
    after = await _seconds_so_far(rig)
    drawing, handling = (after[name] - before[name] for name in ("render", "turn"))
    size.turn_seconds.append(seconds - drawing)
    size.handling_seconds.append(handling - drawing)
    size.redis_cpu_per_turn += await _redis_cpu(rig) - used


def _edit(group, version):
    return f"add a class {group.name.title()}Part{version}"


async def _finished(group):
    await group.begin()
    await group.see("· v1")
    await group.say("ben", "finish")
    await group.see("Saved as")
    return group


async def _saved_conversation(folder):
    """One that went through the service, with four versions."""
    async with open_rig("sqlite", folder) as rig:
        await rig.start()
        group = await _finished(Group(rig.telegram, "sample"))
        for version in (3, 4):
            await group.say("ben", _edit(group, version))
            await group.see(f"Saved as v{version}")
        await backup(rig.settings, folder / "backup", replace=True)
    (saved,) = (r for r in read_backup(folder / "backup") if r.kind == "conversation")
    return saved.model_copy(update={"outbox": []})


def _copies(sample, count):
    for n in range(count):
        place = sample.place.model_copy(update={"chat": f"stored{n // 10}"})
        aliases = [(place.chat_key, f"{n}/{alias}") for _, alias in sample.aliases]
        changes = {
            "id": f"{n:020x}",
            "place": place,
            "aliases": aliases,
            "owner": f"owner{n // 10}",
        }
        yield sample.model_copy(update=changes)
        yield from (SavedKey(key=f"stored/{n}/{m}", at=time.time()) for m in range(sample.revision))


async def _seconds_so_far(rig):
    metrics = (await rig.servers[-1].get("/metrics")).text
    return {
        name: sum(map(float, re.findall(rf"(?m)^umlbot_{name}_seconds_sum\S* (\S+)$", metrics)))
        for name in ("render", "turn")
    }


async def _redis_cpu(rig):
    info = await rig.redis.command("INFO") if rig.redis else {}
    return info.get("used_cpu_sys", 0) + info.get("used_cpu_user", 0)


async def _stored_mb(rig):
    if rig.redis:
        return (await rig.redis.command("INFO"))["used_memory"] / 1e6
    return sum(file.stat().st_size for file in rig.settings.data_dir.iterdir()) / 1e6
