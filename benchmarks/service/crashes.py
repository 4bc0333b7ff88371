"""Whole conversations, while events come twice, the platforms fail and processes are killed."""

import asyncio
import contextlib
import itertools
import random
from collections import Counter
from dataclasses import dataclass, field

from benchmarks.service.rig import Group, open_rig
from bot.session.model import read_session
from bot.store.opening import open_store

MESSAGES = 5
DELIVERED_TWICE = 0.1
FAILING_POSTS = 0.03
ADDED = {"ben": "Shelf", "cem": "Branch"}
# A Slack command takes a turn more, to open its thread.
TURNS = {"slack": MESSAGES + 1, "telegram": MESSAGES}


@dataclass
class Outcome:
    finished: int = 0
    acknowledged: int = 0
    unapplied: int = 0
    applied_twice: int = 0
    out_of_order: int = 0
    posts: int = 0
    repeated_posts: int = 0
    trouble: Counter = field(default_factory=Counter)

    def judge(self, acknowledged, applied, extra_turns):
        """The first two are lists of senders. In one thread, each message has its own."""
        self.acknowledged += len(acknowledged)
        self.unapplied += len(set(acknowledged) - set(applied))
        self.applied_twice += max(len(applied) - len(set(applied)), extra_turns)
        once = list(dict.fromkeys(applied))
        self.out_of_order += once != [sender for sender in acknowledged if sender in once]

    def is_exact(self, threads):
        faults = self.unapplied, self.applied_twice, self.out_of_order
        return self.finished == threads and not any(faults)


async def run(store, folder, *, threads, kills, at_once=200, patience=300, seed=1, **options):
    chance, outcome = random.Random(seed), Outcome()

    def twice():
        again = chance.random() < DELIVERED_TWICE
        outcome.trouble["events delivered twice"] += again
        return again

    options = {"model_seconds": (1, 5), "pairs": 2} | options
    async with open_rig(store, folder, seed=seed, failing=FAILING_POSTS, **options) as rig:
        await rig.start()
        platforms = itertools.cycle((rig.slack, rig.telegram))
        groups = [Group(next(platforms), f"team{n}", patience, twice) for n in range(threads)]
        room = asyncio.Semaphore(at_once)
        async with asyncio.TaskGroup() as tasks:
            talks = [tasks.create_task(_converse(group, room)) for group in groups]
            tasks.create_task(_kill(rig, groups, talks, kills, outcome.trouble))
        outcome.trouble["429 and 5xx"] = (rig.slack.faults + rig.telegram.faults).total()
        async with open_store(rig.settings, guest=True) as opened:
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(patience):
                    while await opened.unfinished():
                        await asyncio.sleep(0.2)
            for group in groups:
                await _examine(group, opened, outcome)
    return outcome


async def _converse(group, room):
    # A thread that gets stuck shows in the outcome.
    with contextlib.suppress(TimeoutError):
        async with room:
            await group.begin()
            await group.see("· v1")
            for user, name in ADDED.items():
                await group.say(user, f"add a class {name}")
            await group.see("· v3")
            await group.press("dan", "OK")
            await group.see("· v4")
            await group.say("eve", "finish")
            await group.see("Saved as")


async def _kill(rig, groups, talks, kills, trouble):
    """At even steps of the work, each process in turn; and Redis once, in the middle."""
    victims = list(itertools.islice(itertools.cycle(rig.servers), kills))
    if rig.redis:
        victims.insert(kills // 2, rig.redis)
    for step, victim in enumerate(victims, 1):
        due = step / (len(victims) + 2) * MESSAGES * len(groups)
        while sum(len(g.acknowledged) for g in groups) < due and not all(t.done() for t in talks):
            await asyncio.sleep(0.05)
        if all(talk.done() for talk in talks):
            return
        if victim is not rig.redis:
            await victim.ready()
        await victim.kill()
        trouble["SIGKILLs of Redis" if victim is rig.redis else f"SIGKILLs of {victim.role}"] += 1
        await victim.start()


async def _examine(group, store, outcome):
    platform = group.messenger.platform
    chat = f"{platform}/{getattr(group.messenger, 'team', '')}/{group.chat}"
    conversations = await store.in_chat(chat, 10)
    applied = [sender for c in conversations for sender in _senders(read_session(c.session))]
    # A message that is handled again may change nothing, but it leaves a commit.
    extra_turns = sum(c.revision for c in conversations) - TURNS[platform]
    outcome.judge([sender for sender, _ in group.acknowledged], applied, extra_turns)

    posts = [post for post in group.posts if not _is_status(post)]
    shown = [(p.file_name, p.content, p.edits[0] if p.edits else p.text) for p in posts]
    outcome.posts += len(shown)
    outcome.repeated_posts += sum(one == other for one, other in itertools.pairwise(shown))
    uxf = b"".join([post.content for post in posts if post.file_name.endswith(".uxf")][-1:])
    is_whole = all(uxf.count(name.encode()) == 1 for name in ADDED.values())
    outcome.finished += is_whole and any("Saved as" in post.text for post in posts)


def _senders(session):
    """Whose messages the session shows, in its order."""
    for version in session.versions:
        if version.made_by in ("analyst", "refiner"):
            yield version.author.name
        # `finish` approves the last step along with its own.
        yield from (a.by.name for a in version.approvals if a.stage != "final")


def _is_status(post):
    return list(post.buttons_ever) == ["Cancel"]
