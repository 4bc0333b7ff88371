"""What only Slack has."""

import pytest

from tests.fakes.messenger import BOT
from tests.scenarios.team import LIBRARY

pytestmark = pytest.mark.on("slack")


async def test_the_command_opens_a_thread_with_buttons_below_each_picture(team):
    talk = await team.library()
    root, review = talk.new
    assert "ana asked for a class diagram" in root.text
    assert LIBRARY.requirements in root.text
    assert (root.under, review.under) == ("", root.id)
    assert review.file_name
    assert review.buttons


async def test_where_the_bot_is_no_member_it_says_how_to_invite_it(team):
    team.messenger.remove_bot()
    talk = await team.library()
    (post,) = talk.new
    assert post.only_for == "ana"
    assert "/invite @uml" in post.text
    assert LIBRARY.requirements in post.text
    assert not team.model.asks


async def test_help_is_for_the_senders_eyes(team):
    (post,) = (await team.command("help")).new
    assert post.only_for == "ana"


async def test_a_bare_command_opens_a_form(team):
    thread = await team.messenger.command("ana", "")
    values = {"type": "class", "preset": "business", "text": LIBRARY.requirements}
    talk = await team.follow(await team.messenger.submit(thread, values))
    await talk.say("finish")
    assert b"renew()" in talk.files["library.uxf"]


async def discussion(team, replies):
    thread = await team.messenger.talk("ana", "A library lends books.")
    for number in range(replies):
        await thread.say("ben", f"Remark {number}.", wait=False)
    await team.quiet()
    assert not team.messenger.posts
    return await team.follow(thread)


async def test_a_mention_in_a_discussion_takes_it_as_the_requirements(team):
    talk = await discussion(team, 230)
    team.messenger.fail("conversations.replies", 429)
    await talk.say(f"{team.messenger.at(BOT)} draw what we agreed", "cem")
    assert "Messages I read in this thread: 231." in talk.answer
    requirements = team.model.asked("analyst")[0].part("requirements")
    assert requirements.startswith("ana: A library lends books.\nben: Remark 0.")
    assert requirements.endswith("ben: Remark 229.\n\ndraw what we agreed")
    assert "Step 2 of 3" in await talk.say("ok", "cem")


async def test_the_shortcut_draws_a_thread(team):
    talk = await discussion(team, 2)
    assert "Step 1 of 3" in await talk.after(
        team.messenger.shortcut("cem", talk.thread.messages[1])
    )
    assert "Remark 1." in team.model.asked("analyst")[0].part("requirements")
    assert "Step 2 of 3" in await talk.say("ok", "cem")


async def test_the_shortcut_where_the_bot_is_no_member_says_how_to_invite_it(team):
    talk = await discussion(team, 1)
    team.messenger.remove_bot()
    assert "/invite @uml" in await talk.after(team.messenger.shortcut("cem", talk.thread.root))


async def test_help_in_a_discussion_does_not_make_the_bot_a_party_to_it(team):
    talk = await discussion(team, 1)
    assert "I turn a description" in await talk.say(f"{team.messenger.at(BOT)} help")
    assert not await talk.say("Members can reserve books, too.", "ben")
    assert "Step 1 of 3" in await talk.say(f"{team.messenger.at(BOT)} class")
    assert "reserve books" in team.model.asks[0].part("requirements")


async def test_a_blocked_file_type_does_not_hold_back_the_rest(team):
    team.messenger.blocked_files = {".uxf"}
    talk = await team.library(approvals=2)
    assert list(talk.files) == ["library.png"]
    assert "could not upload library.uxf" in talk.answer
    assert "file_type_not_allowed" in talk.answer
    assert "Step 3 of 3" in talk.answer


async def test_app_home_shows_help_and_the_persons_own_diagrams(team):
    await team.library()
    for person in ("ana", "ben"):
        await team.messenger.open_home(person)
        home = await team.messenger.until(lambda p=person: team.messenger.homes.get(p))
        assert "I turn a description" in home.text
        assert ("1. Library" in home.text) == (person == "ana")


async def test_a_link_preview_or_an_edit_is_no_new_request(team):
    talk = await team.library()
    await talk.say(LIBRARY.feedback)
    feedback = next(m for m in talk.thread.messages if m.author == "ana")
    for message in (talk.review, feedback):
        assert not await talk.after(team.messenger.edit(message, message.text))


async def test_a_reply_that_is_also_sent_to_the_channel_counts(team):
    talk = await team.library()
    assert "Step 2 of 3" in await talk.after(team.messenger.broadcast(talk.thread, "ana", "ok"))


async def test_an_ok_beside_the_thread_of_a_direct_message_counts(team):
    talk = await team.follow(await team.messenger.direct("ana", f"class {LIBRARY.requirements}"))
    assert "Step 2 of 3" in await talk.after(team.messenger.direct("ana", "ok"))


@pytest.mark.on("slack")
@pytest.mark.parametrize("allowed", ["the default", "our workspace", "the channel"])
async def test_a_guest_from_another_company_can_do_nothing_unless_listed(team, allowed):
    slack = team.messenger
    slack.guests = {"gil": "T0OTHER"}
    ours = {"the default": "", "our workspace": slack.team, "the channel": slack.chat_id()}
    await team.restart(slack_allow=ours[allowed])
    talk = await team.library()
    assert not await talk.say("remove Loan", "gil")
    assert not await talk.after(talk.thread.react("gil", talk.review))
    assert f"add the id {slack.user_id('gil')}" in await talk.press("OK", user="gil")
    assert await talk.versions() == 1
    await team.restart(slack_allow=f"{ours[allowed] or 'members'},T0OTHER")
    assert "− Loan" in await talk.say("remove Loan", "gil")
