"""From a document through its revision to the report."""

import io
import zipfile

import docx
import pytest

from tests import answers
from tests.answers import SCRIPTS

LIBRARY = SCRIPTS["class"]
FIRST = f"{LIBRARY.requirements} A book stands on a shelf. The library opens at nine."
SECOND = f"{LIBRARY.requirements} The library opens at ten. Every visit is written into a log."


async def drafted(team, **more):
    classes = [*LIBRARY.analyst["classes"], {"name": "Shelf"}]
    team.model.next("analyst", LIBRARY.analyst | {"classes": classes} | more)
    talk = await team.command("class", files={"spec.txt": FIRST.encode()})
    await talk.say("finish")
    return talk


def revises(team):
    edits = [{"op": "remove", "target": "Shelf"}, *answers.add_class("Visit")["edits"]]
    team.model.next("refiner", answers.add_class("Visit") | {"edits": edits})


@pytest.mark.on("platforms", redis=True)
async def test_a_revision_is_reported_proposed_and_then_replaces_the_old_text(team):
    talk = await drafted(team)
    revises(team)
    said = await talk.say("Here is revision 2. What changes?", files={"v2.txt": SECOND.encode()})
    for expected in (
        "Added: “Every visit is written into a log.”",
        "Changed: “The library opens at nine.” Now: “The library opens at ten.”",
        "Removed: “A book stands on a shelf.”",
        "It touches: Shelf",
        "+ Visit",
    ):
        assert expected in said
    assert "Shelf" in await talk.names() and "opens at nine" in await talk.say("coverage")
    calls = len(team.model.asks)
    await talk.press("Apply")
    assert {"Shelf", "Visit"} & {*await talk.names()} == {"Visit"} and len(team.model.asks) == calls
    said = await talk.say("coverage")
    assert "opens at ten" in said and "nine" not in said and "shelf" not in said
    assert "v2.txt" in await talk.say("why Book")
    assert "approved by" in await talk.say("finish") and "already" in await talk.say("finish")
    await talk.say("undo")
    assert "opens at nine" in await talk.say("coverage")


@pytest.mark.on("terminal")
async def test_a_revision_that_waited_is_proposed_anew_and_the_same_text_costs_nothing(team):
    talk = await drafted(team)
    calls = len(team.model.asks)
    assert "same requirements" in await talk.say("", files={"copy.txt": FIRST.encode()})
    assert len(team.model.asks) == calls
    revises(team)
    await talk.say("", files={"v2.txt": SECOND.encode()})
    await talk.say("rename Book to Volume")
    revises(team)
    assert "+ Visit" in await talk.press("Apply") and "Visit" not in await talk.names()


@pytest.mark.on("platforms")
async def test_a_namesake_with_other_content_is_asked_about(team):
    talk = await drafted(team)
    said = await talk.say("", files={"spec-2.txt": b"Every visit is written into a log."})
    assert "spec-2.txt" in said and "spec.txt" in said
    team.model.next("refiner", answers.add_class("Visit"))
    await talk.press("It adds to it")
    assert {"Shelf", "Visit"} <= {*await talk.names()}
    assert "opens at nine" in await talk.say("coverage")


def rows_of(content):
    document = docx.Document(io.BytesIO(content))
    rows = [[cell.text for cell in row.cells] for table in document.tables for row in table.rows]
    return document, rows


@pytest.mark.on("platforms")
async def test_the_report_and_the_zip_hold_every_diagram_of_the_thread(team):
    script = SCRIPTS["usecase"]
    talk = await drafted(team, assumptions=["Fines are <b>not</b> kept & \x07 counted."])
    assert "Fines are" in await talk.say("coverage")
    team.model.next("analyst", script.analyst)
    team.model.next("architect", script.architect)
    await talk.say("usecase")
    await talk.say("ok")
    name = script.analyst["use_cases"][0]["name"]
    edit = {"op": "describe", "target": name, "precondition": "Awake", "main_flow": ["Ask", "Go"]}
    team.model.next("refiner", answers.add_class("X") | {"edits": [edit]})
    assert "main flow: Ask; Go" in await talk.say("for the first, they must be awake")
    await talk.say("export report zip")
    files = {name.rpartition(".")[2]: content for name, content in talk.files.items()}
    document, rows = rows_of(files["docx"])
    assert len(document.inline_shapes) == 2
    assert ["Precondition", "Awake"] in rows and ["Main flow", "1. Ask\n2. Go"] in rows
    assert ["A book stands on a shelf.", "Diagram 1: Shelf"] in [[r[0], r[-1][:16]] for r in rows]
    assert any("Fines are <b>not</b> kept &" in row[-1] for row in rows)
    assert any(row[0] == "1" and "ana" in row for row in rows)
    assert "1-class/library.uxf" in zipfile.ZipFile(io.BytesIO(files["zip"])).namelist()
    await talk.say("export sql")
    assert b'CREATE TABLE "Book"' in talk.files["library.sql"]


@pytest.mark.on("platforms")
async def test_skeletons_need_no_model_and_name_what_they_lose(team):
    talk = await team.library(approvals=3)
    calls = len(team.model.asks)
    assert "does not keep" in await talk.say("export java py ts sql")
    assert talk.files.keys() == {f"library.{ending}" for ending in ("java", "py", "ts", "sql")}
    assert b"class Book" in talk.files["library.java"] and len(team.model.asks) == calls


@pytest.mark.on("terminal")
async def test_a_new_heading_is_taken_over_with_no_model(team):
    talk = await drafted(team)
    calls = len(team.model.asks)
    assert "Only ids, headings" in await talk.say("", files={"v2.md": f"# New\n{FIRST}".encode()})
    await talk.press("Apply")
    assert "v2.md" in await talk.say("why Book") and len(team.model.asks) == calls


@pytest.mark.on("terminal")
async def test_words_beside_a_revision_count_and_a_change_to_any_diagram_outdates_it(team):
    talk = await drafted(team)
    team.model.next("analyst", SCRIPTS["usecase"].analyst)
    await talk.say("usecase")
    nothing = answers.add_class("X") | {"edits": []}
    team.model.next("refiner", answers.add_class("Visit"), nothing)
    await talk.say("New version. Also make Book red", files={"v2.txt": SECOND.encode()})
    assert "make Book red" in team.model.asked("refiner")[-1].part("feedback")
    await talk.say("diagrams 1")
    await talk.say("rename Book to Volume")
    team.model.next("refiner", answers.add_class("Dock"), nothing)
    assert "Nothing has changed yet" in await talk.press("Apply")


@pytest.mark.on("terminal")
async def test_assumptions_survive_a_trip_through_umlet(team):
    talk = await drafted(team, assumptions=["Fines are not kept."])
    drawing = talk.files["library.uxf"]
    assert b"Fines" not in drawing
    await talk.say("", files={"library.uxf": drawing.replace(b"Shelf", b"Rack")})
    assert "Fines are not kept." in await talk.say("coverage")


@pytest.mark.on("terminal")
async def test_a_known_document_is_not_added_again_and_its_words_count(team):
    talk = await drafted(team)
    before = await talk.say("coverage")
    await talk.say("make Book red", files={"spec.txt": FIRST.encode()})
    assert (await talk.diagram())["style"]["fills"] and await talk.say("coverage") == before


@pytest.mark.on("telegram-group")
async def test_a_sign_off_counts_only_for_the_version_that_it_answers(team):
    talk = await drafted(team)
    await talk.say("make Book red")
    seen = talk.new[-1]
    await talk.say("remove Shelf", user="ben")
    assert "approved by" not in await talk.say("finish", to=seen)
    assert "approved by" in await talk.say("finish")
