"""The same requests through a chat, the command line and MCP."""

import contextlib
import json
from dataclasses import dataclass, field

import pytest
from mcp import Client

from bot.config.settings import load_settings
from tests.answers import add_class
from tests.fakes.model import TUTOR_ANSWER
from tests.scenarios.team import LIBRARY, Talk
from tests.umlbot.test_mcp import files, pictures, text_of
from umlbot import drafting, workshop
from umlbot.mcp import server

PLANTUML = "@startuml\nclass Loan\nclass Book\nLoan --> Book\n@enduml"
MERMAID = "classDiagram\n  class Loan\n  class Book\n  Loan --> Book"
JSON = json.dumps({"type": "class", "classes": [{"name": "Loan"}, {"name": "Book"}]})
DOT = "digraph { Loan -> Book }"
BOTH, UNUSED = ["Loan", "Book"], "did not use the words"


@dataclass
class Case:
    text: str
    # None for a picture that is no diagram of ours.
    classes: list[str] | None
    files: dict[str, str] = field(default_factory=dict)
    agents: tuple[str, ...] = ()
    says: str = ""


FILE = {"loans.puml": PLANTUML}
CASES = {
    "plantuml": Case(PLANTUML, BOTH),
    "mermaid-opens-like-a-command": Case(MERMAID, BOTH),
    "json": Case(JSON, BOTH),
    "json-in-a-fence": Case(f"```json\n{JSON}\n```", BOTH),
    "json-joined-to-its-fence": Case(f"here it is ```{JSON}```", BOTH),
    "json-after-a-colon": Case(f"Here it is: {JSON}", BOTH),
    "pasted-with-an-edit": Case(f"{PLANTUML}\ndelete Loan", ["Book"]),
    "pasted-with-an-introduction": Case(f"The lending desk:\n{PLANTUML}", BOTH, says=UNUSED),
    "another-language": Case(DOT, None),
    "a-chart-that-is-not-imported": Case('pie\n  "Loans" : 3\n  "Books" : 5', None),
    "file": Case("", BOTH, FILE),
    "file-handed-over": Case("here is the file", BOTH, FILE),
    "file-with-a-plain-edit": Case("delete Loan", ["Book"], FILE),
    "file-with-feedback": Case(
        "Mahnung hinzufügen", [*BOTH, "Mahnung"], FILE, ("listener", "refiner")
    ),
    "file-with-feedback-on-this": Case(
        "This Loan needs a Mahnung too", [*BOTH, "Mahnung"], FILE, ("listener", "refiner")
    ),
    "file-with-chatter": Case("tidied it up", BOTH, FILE, ("listener",), UNUSED),
    "file-with-a-question": Case("What is wrong with it?", BOTH, FILE, ("tutor",), TUTOR_ANSWER),
    "file-with-a-remark": Case("Ben drew this one last week", BOTH, FILE, says=UNUSED),
    "file-in-another-language": Case("", None, {"loans.dot": DOT}),
    "file-beside-pasted": Case(JSON, BOTH, FILE, says="loans.puml is a further diagram"),
}


async def by_chat(team, case):
    talk = await team.command(case.text, files={n: t.encode() for n, t in case.files.items()})
    said, is_drawn = talk.answer, any(name.endswith(".png") for name in talk.files)
    await talk.say("export json")
    return next((c for n, c in talk.files.items() if n.endswith(".json")), None), is_drawn, said


async def by_command_line(team, case):
    paths, said = [team.folder / name for name in case.files], []
    for path in paths:
        path.write_text(case.files[path.name])
    result = await drafting.draw_text(
        load_settings(), case.text, None, None, said.append, files=paths
    )
    return result.files.get("json"), "png" in result.files, "\n".join((*said, *result.warnings))


async def by_mcp(team, case):
    async with server.open_server(load_settings()) as serving, Client(serving) as client:
        result = await client.call_tool("draw_requirements", {"requirements": case.text})
    return files(result).get("json"), bool(pictures(result)), text_of(result)


@pytest.mark.on("platforms")
@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
async def test_a_request_means_the_same_everywhere(team, case, monkeypatch, warm_drawer):
    monkeypatch.setattr(workshop, "open_drawer", lambda _: contextlib.nullcontext(warm_drawer))
    team.model.on("listener", "Mahnung", {"meaning": "edit"})
    team.model.on("listener", "tidied", {"meaning": "chatter"})
    team.model.on("refiner", "Mahnung", add_class("Mahnung"))
    # MCP's tools take no files.
    for way in (by_chat, by_command_line, *([] if case.files else [by_mcp])):
        team.model.asks.clear()
        exported, is_drawn, said = await way(team, case)
        classes = [c["name"] for c in json.loads(exported or "{}").get("classes", [])] or None
        assert (way, classes, is_drawn) == (way, case.classes, True), said
        # Only a chat has commands that the words could mean.
        agents = tuple(ask.agent for ask in team.model.asks if ask.agent != "conductor")
        assert (way, agents) == (way, case.agents)
        assert len(team.model.asks) - len(agents) <= bool(case.agents or case.says == UNUSED)
        assert case.says in said and (UNUSED in said) == (case.says == UNUSED), way


@pytest.mark.parametrize(
    "more",
    ["", "\nMember -> Loan is one to many.", ' It answers {"type": "state", "states": ["open"]}.'],
)
async def test_the_command_word_before_a_description_is_still_a_command(team, more):
    talk = await team.command(f"classDiagram\n{LIBRARY.requirements}{more}")
    assert "Step 1 of 3" in talk.answer and not team.model.asked("intent")


async def test_words_beside_a_file_under_a_diagram_apply_to_the_file(team):
    talk = await team.library()
    await talk.say("delete Loan", files={"loans.puml": PLANTUML.encode()})
    assert await talk.names() == ["Book"]


@pytest.mark.parametrize("command", ["", "render"])
async def test_diagram_json_keeps_its_own_style(team, command):
    styled = json.dumps(json.loads(JSON) | {"style": {"monochrome": True}}).encode()
    talk = await team.command(command, files={"loans.json": styled})
    assert (await talk.diagram())["style"]["monochrome"] is True


async def test_pasted_source_and_a_file_in_another_language_are_both_drawn(team):
    talk = await team.command(DOT, files={"b.dot": b"digraph { a -> b }"})
    assert await talk.versions() == 2 and not team.model.asks


@pytest.mark.on("private")
async def test_a_cancel_while_the_words_are_sorted_keeps_the_import(team):
    stall = team.model.stall("listener")
    thread = await team.messenger.command(
        "ana", "tidied it up", files={"a.puml": PLANTUML.encode()}
    )
    await stall.reached.wait()
    talk = Talk(team, thread)
    assert UNUSED in await talk.say("cancel")
    assert await talk.names() == BOTH


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        (f"my diagram {JSON} A loan is {{open, closed}}.", "Check ·"),
        ('{"type": "clas"}', "one of"),
        (f'The API returns {{"type": "error"}}.\n{PLANTUML}', "Check ·"),
    ],
)
async def test_check_takes_a_diagram_within_a_sentence(team, text, answer):
    await team.restart(roles__validation__small="true")
    assert answer in (await team.command(f"check {text}")).answer


@pytest.mark.on("groups")
async def test_a_document_beside_source_that_is_only_drawn_is_named_as_unused(team):
    talk = await team.command('pie\n  "Loans" : 3', files={"a.txt": b"Loans end."})
    assert "did not use the other files" in talk.answer and not team.model.asks


@pytest.mark.on("terminal")
async def test_words_after_a_pasted_umlet_file_are_applied(team):
    (umlet,) = (c for n, c in (await team.command(PLANTUML)).files.items() if n.endswith(".uxf"))
    assert await (await team.command(f"{umlet.decode()}\ndelete Loan")).names() == ["Book"]
