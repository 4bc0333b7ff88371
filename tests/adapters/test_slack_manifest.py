"""The manifest, and the fake's payloads, against Slack's own descriptions."""

import json
import re
from pathlib import Path

import jsonschema
import pytest

import adapters.slack
from adapters.slack.manifest import manifest, manifest_for, required_scopes
from tests.adapters.rig import open_rig
from tests.fakes.messenger import BOT


@pytest.fixture
def spec(shared):
    return lambda name: json.loads((shared / "data/specs/slack" / name).read_bytes())


def test_the_manifest_is_valid(spec):
    jsonschema.validate(manifest(), spec("manifest.schema.1.0.0.json"))


def test_the_scopes_are_just_those_of_our_methods_and_events(spec):
    source = "".join(p.read_text("utf-8") for p in Path(*adapters.slack.__path__).glob("*.py"))
    methods = set(re.findall(r'\.call\(\s*"([\w.]+)"', source))
    assert {"chat.update", "files.info", "conversations.replies"} <= methods
    of_methods = {s for m in methods for s in spec(f"methods/{m}.json")["scope"].get("bot", [])}
    events = {event["name"]: event.get("scopes") for event in spec("events.json")}
    subscribed = manifest()["settings"]["event_subscriptions"]["bot_events"]
    # The description spells one scope "app_mentions.read".
    of_events = {scope.replace(".", ":") for name in subscribed for scope in events[name]}
    assert required_scopes() == of_methods | of_events | {"commands"}


def test_the_docs_explain_every_scope():
    page = (Path(__file__).parents[2] / "docs/operating/slack.md").read_text("utf-8")
    assert [scope for scope in required_scopes() if f"`{scope}`" not in page] == []


def test_people_can_write_to_the_bot_and_commands_arrive_escaped():
    features = manifest()["features"]
    assert features["app_home"]["messages_tab_enabled"]
    assert not features["app_home"]["messages_tab_read_only_enabled"]
    assert [(c["command"], c["should_escape"]) for c in features["slash_commands"]] == [
        ("/uml", True)
    ]


def unknown_fields(value, sample, path=""):
    if isinstance(value, list) and sample:
        return {found for item in value for found in unknown_fields(item, sample[0], path)}
    if not (isinstance(value, dict) and sample):
        return set()
    return {
        found
        for name, item in value.items()
        if name != "blocks"
        for found in (
            unknown_fields(item, sample[name], f"{path}.{name}")
            if name in sample
            else [f"{path}.{name}"]
        )
    }


async def test_the_fake_invents_no_fields(spec):
    async with open_rig("slack-socket") as rig:
        fake = rig.fake
        thread, _, review = await rig.conversation()
        actions = {
            "SlashCommand": fake.command("ana", "help"),
            "Message": thread.say("ana", "ok"),
            "AppMention": thread.say("ana", fake.at(BOT)),
            "MessageFileShare": fake.attach(thread, "ana", "a.pdf"),
            "MessageThreadBroadcast": fake.broadcast(thread, "ana", "ok"),
            "BlockAction": thread.press("ana", review, "OK"),
            "MessageShortcut": fake.shortcut("ana", review),
            "ViewSubmission": fake.submit(await fake.command("ana", ""), {"text": "x"}),
        }
        found = set()
        for name, action in actions.items():
            await action
            sample = spec(f"payloads/{name}Payload.json")
            found |= unknown_fields(fake.events[-1].payload, sample, name)
    assert found == set()


@pytest.mark.parametrize("http", [False, True])
def test_the_manifest_for_a_server_has_its_addresses(spec, http):
    filled = manifest_for("https://bot.example/uml", http=http, oauth=True)
    jsonschema.validate(filled, spec("manifest.schema.1.0.0.json"))
    urls = re.findall(r'"https://bot.example/uml(.*?)"', json.dumps(filled))
    assert sorted(urls) == ["/slack/events"] * 3 * http + ["/slack/oauth_redirect"]
    assert filled["settings"]["socket_mode_enabled"] is not http
