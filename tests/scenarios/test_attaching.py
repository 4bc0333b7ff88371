"""Every place where a platform lets people put a file leads to a diagram of it."""

import pytest

from tests.scenarios.team import LIBRARY

FILES = {"spec.md": LIBRARY.requirements.encode()}


async def by_form(fake):
    return await fake.submit(await fake.command("ana", ""), {"type": "class", "files": FILES})


async def by_direct_message(fake):
    return await fake.direct("ana", "", files=FILES)


async def by_shortcut(fake):
    thread = await fake.talk("ben", "", files=FILES)
    return await fake.shortcut("ana", await thread.say("ana", "Let us model this."))


async def by_shortcut_on_the_file(fake):
    return await fake.shortcut("ana", (await fake.talk("ben", "", files=FILES)).root)


async def by_mention_below_it(fake):
    thread = await fake.talk("ben", "Here is the text.", files=FILES)
    await thread.say("ana", f"{fake.at('bot')} class")
    return thread


async def by_command_in_reply(fake):
    thread = await fake.talk("ben", "", files=FILES)
    await thread.say("ana", f"/uml{fake.at('bot')} class", to=thread.root)
    return thread


async def by_answer_to_the_question(fake):
    thread = await fake.command("ana", "class")
    await thread.wait_for(lambda post: post.asks_reply or post.under)
    await thread.say("ana", "", files=FILES)
    return thread


async def is_drawn(team, way):
    talk = await team.follow(await way(team.messenger))
    assert team.messenger.calls_of("download") == [{"name": "spec.md"}], talk.answer
    assert "Step 1 of 3" in talk.answer
    assert "Step 2 of 3" in await talk.say("ok")


@pytest.mark.on("slack-socket")
@pytest.mark.parametrize(
    "way",
    [
        by_form,
        by_direct_message,
        by_shortcut,
        by_shortcut_on_the_file,
        by_mention_below_it,
        by_answer_to_the_question,
    ],
)
@pytest.mark.slow
async def test_on_slack(team, way):
    await is_drawn(team, way)


@pytest.mark.on("telegram-group")
@pytest.mark.parametrize("way", [by_direct_message, by_command_in_reply, by_answer_to_the_question])
@pytest.mark.slow
async def test_on_telegram(team, way):
    await is_drawn(team, way)
