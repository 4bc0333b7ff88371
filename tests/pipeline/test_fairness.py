import asyncio

from hypothesis import given
from hypothesis import strategies as st

from pipeline.workers.fairness import FairSlots, current_chat


class Jobs:
    def __init__(self, slots):
        self.slots, self.running, self.tasks = slots, [], {}

    async def add(self, *names):
        """A job's chat is its first letter."""
        for name in names:
            self.tasks[name] = asyncio.create_task(self._work(name))
        await asyncio.sleep(0)

    async def end(self, name):
        self.tasks[name].cancel()
        await asyncio.wait([self.tasks.pop(name)])
        await asyncio.sleep(0)

    async def _work(self, name):
        current_chat.set(name[0])
        async with self.slots.taken():
            self.running.append(name)
            try:
                await asyncio.Event().wait()
            finally:
                self.running.remove(name)


async def test_a_busy_chat_delays_no_other_and_chats_take_turns():
    jobs = Jobs(FairSlots(2, spare=1))
    await jobs.add("a1", "a2", "a3", "a4", "b1", "c1")
    assert jobs.running == ["a1", "a2", "b1"]
    await jobs.end("a1")
    assert jobs.running == ["a2", "b1", "c1"]
    for name in list(jobs.tasks):
        await jobs.end(name)


@given(st.lists(st.sampled_from("aaabc") | st.integers(0, 9), max_size=30))
async def test_no_slot_is_lost_or_given_twice_whatever_is_cancelled(steps):
    jobs = Jobs(FairSlots(2, spare=1))
    for number, step in enumerate(steps):
        if isinstance(step, str):
            await jobs.add(f"{step}{number}")
        elif jobs.tasks:
            await jobs.end(list(jobs.tasks)[step % len(jobs.tasks)])
        assert min(2, len(jobs.tasks)) <= len(jobs.running) <= 3
    for name in list(jobs.tasks):
        await jobs.end(name)
