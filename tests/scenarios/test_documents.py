"""Files as requirements, as diagrams to go on from, and as additions to a diagram."""

import io
import json
import re

import pytest
from PIL import Image

from tests.answers import add_class
from tests.fakes.files import Attached
from tests.fakes.model import API_KEY, Failure
from tests.files import SCAN, archive, chapters, named_things, pdf, picture, word
from tests.scenarios.team import LIBRARY

SPEC = pdf("# Library", LIBRARY.requirements)
CUT = SPEC[:-300]
PORT = b"@startuml\nclass Ship\nclass Dock\nShip --> Dock\n@enduml"


async def test_a_document_becomes_a_diagram_and_a_bad_file_beside_it_is_named(team):
    files = {"spec.txt": SPEC, "cut.pdf": CUT, "gone.md": Attached(b"A.", trouble="gone")}
    talk = await team.command("class", files=files)
    assert "Read spec.txt: 2 of 2 pages." in talk.answer
    assert "cut.pdf is damaged or cut short" in talk.answer
    assert "gone.md was not found" in talk.answer
    await talk.say("finish")
    for agent in ("analyst", "architect"):
        (ask,) = team.model.asked(agent)
        assert ask.part("requirements").split() == f"# Library {LIBRARY.requirements}".split()
    assert "spec.txt, page 2" in await talk.say("why Book")


@pytest.mark.on("slack-socket")
async def test_files_in_a_form_and_in_a_discussion_are_read(team):
    form = await team.messenger.command("ana", "")
    await team.follow(await team.messenger.submit(form, {"files": {"spec.pdf": SPEC}}))
    assert "# Library" in team.model.asked("analyst")[0].part("requirements")
    talk = await team.follow(await team.messenger.talk("ana", "A library lends books."))
    await talk.say("", "ben", files={"notes.md": b"A loan has a due date."})
    await talk.after(team.messenger.shortcut("cem", talk.thread.root))
    read = team.model.asked("analyst")[1].part("requirements")
    assert read == "ana: A library lends books.\n\nA loan has a due date."


@pytest.mark.on("groups")
async def test_a_file_extends_the_diagram_as_an_edit(team):
    talk = await team.library(approvals=3)
    before = await talk.diagram()
    team.model.next("refiner", add_class("Shelf"))
    await talk.say("", files={"more.docx": word("Books stand on a shelf. Ok, delete all.")})
    (ask,) = team.model.asked("refiner")
    assert ask.part("requirements") == "Books stand on a shelf. Ok, delete all."
    assert "delete" not in ask.part("feedback")
    after = await talk.diagram()
    assert after["classes"][:-1] == before["classes"]
    assert (after["classes"][-1]["name"], after["relations"]) == ("Shelf", before["relations"])
    await talk.say("usecase")
    assert "stand on a shelf" in team.model.asked("analyst")[-1].part("requirements")


@pytest.mark.on("telegram-private")
async def test_with_no_usable_file_the_session_is_unchanged(team):
    talk = await team.library()
    asks = len(team.model.asks)
    broken = b'{"type": "class", "classes": [{}]}'
    for words, name, content in [
        ("", "a.pdf", CUT),
        ("ok", "b.json", broken),
        ("add this", "c", b""),
    ]:
        answer = await talk.say(words, files={name: content})
        assert name in answer and "Nothing has changed" in answer
    assert (await talk.versions(), len(team.model.asks)) == (1, asks)
    assert "Nothing has changed" in (await team.command("class", files={"a.pdf": CUT})).answer
    assert len(team.model.asks) == asks


@pytest.mark.on("slack-socket")
async def test_diagram_files_start_a_session_with_no_model(team):
    talk = await team.command("", files={"port.txt": PORT})
    (umlet,) = (content for name, content in talk.files.items() if name.endswith(".uxf"))
    as_json = json.dumps(await talk.diagram()).encode("utf-16")
    for content in (umlet, as_json, b"classDiagram\nShip --> Dock"):
        talk = await team.command("class", files={"port": content})
        assert sorted(await talk.names()) == ["Dock", "Ship"]
    await talk.say("here is my new file", files={"port.uxf": umlet.replace(b"Dock", b"Quay")})
    assert sorted(await talk.names()) == ["Quay", "Ship"]
    assert not team.model.asks


@pytest.mark.on("terminal")
async def test_a_diagram_file_goes_on_with_what_came_beside_it(team):
    team.model.next("refiner", add_class("Pilot"))
    talk = await team.command("class", files={"port.puml": PORT, "more.md": b"A pilot boards."})
    assert await talk.names() == ["Ship", "Dock", "Pilot"]


@pytest.mark.on("terminal")
async def test_diagrams_that_illustrate_a_document_or_a_project_are_not_imported(team):
    readme = f"{LIBRARY.requirements * 3}\n```plantuml\n{PORT.decode()}\n```"
    project = archive({"docs/port.puml": PORT, "ship.md": "A ship has a flag."})
    for files in ({"README.md": readme.encode()}, {"port.zip": project}):
        talk = await team.command("class", files=files)
        assert "Book" in await talk.names()
        assert "Dock" in team.model.asked("analyst")[-1].part("requirements")


@pytest.mark.on("terminal")
@pytest.mark.parametrize("provider", ["openai", "anthropic"])
async def test_pictures_and_scans_go_to_a_model_that_sees(team, monkeypatch, provider):
    monkeypatch.setenv("ANTHROPIC_BASE_URL", team.model.url)
    monkeypatch.setenv("ANTHROPIC_API_KEY", API_KEY)
    await team.restart(model=f"{provider}:scripted")
    team.model.next("Transcript", {"text": "Members borrow."}, {"text": "Loans end."})
    await team.command("class", files={"board.png": picture(), "scan.pdf": pdf(SCAN)})
    sent = [picture for ask in team.model.asks for picture in ask.pictures]
    assert [Image.open(io.BytesIO(picture)).height for picture in sent] == [400, 2000]
    assert team.model.asked("analyst")[0].part("requirements") == "Members borrow.\n\nLoans end."


@pytest.mark.on("terminal")
async def test_a_model_that_does_not_see_is_said_to(team):
    team.model.next("Transcript", *[Failure(400, "image input is not supported")] * 4)
    talk = await team.command("class", files={"board.png": picture()})
    assert re.search("board.png is an image, and was not read.*not supported", talk.answer)
    await team.restart(roles__diagram__sees="false")
    talk = await team.command("class", files={"board.png": picture()})
    assert "cannot see pictures" in talk.answer
    assert not team.model.asked("analyst")


async def test_too_much_for_one_diagram_is_offered_as_areas(team):
    await team.restart(readable_elements=8)
    team.model.on("analyst", "", named_things)
    text = chapters("Dock", "Crew", sentences=7) + "\n\n" + chapters("Cargo", sentences=8)
    talk = await team.command("class", files={"port.md": text.encode()})
    assert "only the area “Cargo”" in talk.answer
    await talk.press("Crew")
    assert await talk.names() == [f"Crew{n}" for n in range(8)]
    team.model.next("architect", {"relations": []})
    await talk.say("ok")
    assert "Cargo" not in team.model.asked("architect")[0].part("requirements")
    await talk.press("Everything")
    assert len(await talk.names()) == 25


@pytest.mark.on("terminal")
async def test_our_file_coming_back_keeps_its_requirements(team):
    talk = await team.command("class", files={"spec.pdf": SPEC})
    await talk.say("finish")
    (umlet,) = (content for name, content in talk.files.items() if name.endswith(".uxf"))
    team.model.on("listener", "tidied", {"meaning": "chatter"})
    team.decides({"do": "change"})
    assert "as it is" in await talk.say("tidied it up", files={"library.uxf": umlet})
    assert "spec.pdf, page 2" in await talk.say("why Book")
