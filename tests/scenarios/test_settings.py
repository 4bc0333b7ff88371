"""Settings, models and prompts from chat, and who may do what."""

import io
import zipfile

import pytest

from tests.scenarios.team import LIBRARY


async def test_settings_are_shown_changed_checked_and_reset(team):
    await team.restart(defaults__preset="business")
    assert "preset business (all, business, technical)" in (await team.command("settings")).answer
    assert "return_types on" in (await team.command("settings return types on")).answer
    assert "takes: auto, en, de" in (await team.command("settings language fr")).answer
    assert "Did you mean colours?" in (await team.command("settings colurs off")).answer
    await team.restart()
    talk = await team.library(approvals=2)
    assert b"renew(): Date" in talk.files["library.uxf"]
    await team.command("settings reset")
    assert "return_types off" in (await team.command("settings return_types")).answer


@pytest.mark.on("groups")
async def test_settings_hold_for_one_chat(team):
    await team.command("settings language de")
    talk = await team.library()
    assert "Schritt 1 von 3, Elemente" in talk.answer
    assert "Schritt 2 von 3" in await talk.say("passt")
    assert "Step 1 of 3" in (await team.library(chat="other")).answer


async def test_a_look_set_under_a_diagram_applies_to_it(team):
    talk = await team.library(approvals=2)
    await talk.say("settings methods off")
    # A hidden member travels in a comment, which UMLet does not draw.
    [line] = [line for line in talk.files["library.uxf"].splitlines() if b"renew" in line]
    assert line.startswith(b"//")
    assert b"bg=" in talk.files["library.uxf"]
    await talk.say("settings colours off")
    assert (await talk.diagram())["style"]["monochrome"]


async def test_conventions_and_the_language_reach_every_agent(team):
    await team.command("settings conventions Name classes in the singular.\nNo getters.")
    await team.command("settings diagram_language de")
    talk = await team.library()
    for text in (LIBRARY.feedback, "ok", "why is that?"):
        await talk.say(text)
    assert {ask.agent for ask in team.model.asks} >= {"analyst", "conductor", "architect"}
    for ask in team.model.asks:
        assert "Name classes in the singular.\nNo getters." in ask.system
        assert "in German" in ask.system


async def test_the_technical_preset_asks_the_analyst_for_more(team):
    await team.library()
    await team.command("settings preset technical")
    await team.library()
    plain, technical = (ask.messages[0] for ask in team.model.asks)
    assert len(technical) > len(plain)


async def test_the_model_is_shown_switched_and_named(team):
    (team.folder / "umlbot.yaml").write_text(
        "models: [openai:large]\nroles:\n  conversation: {model: openai:quick, temperature: 0.2}\n"
    )
    await team.restart(admins="*")
    shown = (await team.command("model")).answer
    assert "uses openai:scripted (provider: openai)" in shown
    assert "For conversation: openai:quick" in shown
    assert "2. openai:large" in shown
    assert "not on offer" in (await team.command("model openai:costly")).answer
    assert "now uses openai:large" in (await team.command("model 2")).answer
    talk = await team.library()
    assert "Model: openai:large" in talk.answer
    assert "Model:" not in await talk.say("why is that?")
    assert "Model: openai:quick" in (await team.command("why composition")).answer
    analyst, conductor, tutor = (ask.body for ask in team.model.asks)
    assert conductor["model"] == "large"
    assert (analyst["model"], analyst.get("temperature")) == ("large", None)
    assert (tutor["model"], tutor["temperature"]) == ("quick", 0.2)
    await team.restart(models="openai:other")
    assert "Model: openai:scripted" in (await team.library()).answer


async def test_a_prompt_is_set_shown_exported_and_reset(team):
    await team.restart(admins="*")
    await team.command("prompts set class-analyst ```\nFind the nouns.\n```")
    assert "class-analyst (set in this chat)" in (await team.command("prompts")).answer
    assert "Find the nouns." in (await team.command("prompts show class-analyst")).answer
    talk = await team.library()
    assert team.model.asks[-1].system.startswith("Find the nouns.")
    await talk.say("prompts export")
    exported = zipfile.ZipFile(io.BytesIO(talk.files["prompts.zip"]))
    assert exported.read("class-analyst.md") == b"Find the nouns."
    broken = await talk.say("prompts set class-analyst Find.\n## Example input\nx")
    assert "needs an “Example answer”" in broken
    assert "Did you mean refiner?" in await talk.say("prompts show refine")
    await talk.say("prompts reset")
    await team.library()
    assert not team.model.asks[-1].system.startswith("Find")


async def test_a_prompt_file_is_read_at_every_use(team):
    file = team.folder / ".uml-prompts" / "class-analyst.md"
    file.parent.mkdir()
    file.write_text("")
    talk = await team.library()
    assert "class-analyst is broken" in talk.answer
    assert "no instructions" in talk.answer
    file.write_text("Be brief.")
    assert "Step 1 of 3" in await talk.say("retry")
    assert team.model.asks[-1].system.startswith("Be brief.")


@pytest.mark.on("groups")
async def test_only_admins_change_prompts_and_the_model(team):
    await team.restart(admins=team.messenger.user_id("ana"), models="openai:large")
    for command in ("model 2", "prompts set tutor Be rude.", "prompts reset"):
        refusal = (await team.command(command, "ben")).answer
        assert f"add your id {team.messenger.user_id('ben')}" in refusal
    assert "tutor (built in)" in (await team.command("prompts", "ben")).answer
    assert "now uses" in (await team.command("model 2", "ana")).answer


@pytest.mark.on("groups")
async def test_only_listed_people_and_chats_are_served(team):
    messenger = team.messenger
    allowed = f"{messenger.user_id('ana')}, {messenger.chat_id('open')}"
    await team.restart(**{f"{messenger.platform}_allow": allowed})
    refusal = (await team.command("class my secret plan", "ben")).answer
    assert messenger.user_id("ben") in refusal
    assert messenger.chat_id() in refusal
    assert not team.model.asks
    assert not any(b"secret plan" in f.read_bytes() for f in (team.folder / "data").iterdir())
    assert "Step 1" in (await team.library(user="ben", chat="open")).answer
    talk = await team.library()
    assert "This bot is private" in await talk.press("OK", user="ben")
    await talk.say("remove Loan", "ben", to=talk.review)
    assert [ask.agent for ask in team.model.asks] == ["analyst", "analyst"]


@pytest.mark.on("groups")
async def test_a_button_of_one_chat_opens_nothing_from_another(team):
    ours = await team.library()
    theirs = await team.library(user="ben", chat="other")
    theirs.review.buttons_ever["OK"] = ours.review.buttons["OK"]
    assert "belongs to no diagram" in await theirs.press("OK", user="ben")
    assert not team.model.asked("architect")
