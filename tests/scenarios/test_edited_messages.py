"""A message that is edited after the bot acted on it."""

import pytest

from tests import answers
from tests.scenarios.team import LIBRARY

pytestmark = pytest.mark.on("groups")


async def test_an_edit_is_not_applied_until_someone_asks(team):
    talk = await team.library()
    team.model.next("refiner", answers.add_class("Shelv"), answers.rename("Shelv", "Shelf"))
    message = await talk.thread.say("ben", "add a Shelv")
    await team.quiet()
    assert not await talk.after(team.messenger.edit(message, message.text))
    assert "The edit was not applied" in await talk.after(
        team.messenger.edit(message, "add a Shelf")
    )
    offer = talk.new[-1]
    assert len(team.model.asked("conductor")) == 1
    assert "Shelv → Shelf" in await talk.press("Apply the edit")
    told = team.model.asks[-1].part("feedback")
    assert told.endswith("Old wording: add a Shelv\nNew wording: add a Shelf")
    assert not offer.buttons
    assert "did nothing" in await talk.press("Apply the edit", offer)


async def test_only_the_latest_edit_applies_and_a_command_runs_as_if_just_sent(team):
    talk = await team.library()
    message = await talk.thread.say("ana", "export svg")
    await team.quiet()
    await talk.after(team.messenger.edit(message, "export pdf"))
    first = talk.new[-1]
    await talk.after(team.messenger.edit(message, "export json"))
    second = talk.new[-1]
    assert "did nothing" in await talk.press("Apply the edit", first)
    await talk.press("Apply the edit", second)
    assert [name.rpartition(".")[2] for name in talk.files] == ["json"]


async def test_an_edit_while_the_bot_works_on_the_message_is_noticed(team):
    team.messenger.hear_everything()
    stall = team.model.stall("analyst")
    thread = await team.messenger.mention("ana", f"class {LIBRARY.requirements}")
    await stall.reached.wait()
    await team.messenger.edit(thread.root, f"{thread.root.text} Books stand on shelves.")
    stall.release()
    assert "The edit was not applied" in (await team.follow(thread)).answer


async def test_editing_talk_that_got_no_answer_gets_none(team):
    talk = await team.library()
    message = await talk.thread.say("ben", "thanks")
    assert not await talk.after(team.messenger.edit(message, "remove Loan"))


@pytest.mark.on("slack-socket")
async def test_an_edit_in_a_discussion_that_was_drawn_is_noticed(team):
    thread = await team.messenger.talk("ana", LIBRARY.requirements)
    remark = await thread.say("ben", "Books have copies.")
    talk = await team.follow(await team.messenger.shortcut("cem", thread.root))
    assert "not applied" in await talk.after(team.messenger.edit(remark, "Books have editions."))


async def test_an_edit_has_the_rights_of_its_author_and_not_of_whoever_presses(team):
    await team.restart(admins=team.messenger.user_id("ana"))
    talk = await team.library()
    message = await talk.thread.say("ben", "history")
    await team.quiet()
    assert "“prompts reset”" in await talk.after(team.messenger.edit(message, "prompts reset"))
    assert "Only admins" in await talk.press("Apply the edit")


@pytest.mark.on("telegram-private")
async def test_an_edit_to_one_part_of_a_split_paste_leaves_the_others_alone(team):
    talk = await team.command("class " + " ".join(f"Fact {n} of a library." for n in range(300)))
    first = talk.thread.root
    await talk.after(team.messenger.edit(first, first.text.replace("Fact 1 ", "Rule 1 ")))
    await talk.press("Apply the edit")
    told = team.model.asked("refiner")[0].part("feedback")
    assert "Rule 1 " in told and "Fact 299" not in told
