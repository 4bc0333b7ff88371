import io

import pytest
from openpyxl import Workbook

TASKS = "Task;Start;Days;After\nDesign;2027-03-01;5;\nBuild;;10;Design"


def workbook(text):
    book, file = Workbook(), io.BytesIO()
    for line in text.split("\n"):
        book.active.append(line.split(";"))
    book.save(file)
    return file.getvalue()


async def tasks_of(talk):
    return [(task["name"], task.get("start")) for task in (await talk.diagram())["tasks"]]


@pytest.mark.on("everywhere")
@pytest.mark.slow
async def test_an_attached_workbook_becomes_a_chart_with_no_model(team):
    talk = await team.command("", files={"plan.xlsx": workbook(TASKS)})
    assert "Rows read: 2, with “Task” as task" in talk.answer
    assert any(name.endswith(".png") for name in talk.files)
    assert await tasks_of(talk) == [("Design", "2027-03-01"), ("Build", None)]
    assert not team.model.asks


@pytest.mark.on("platforms")
@pytest.mark.parametrize("by_button", [True, False])
async def test_an_unclear_date_is_asked_about(team, by_button):
    talk = await team.command(f"gantt\n{TASKS.replace('2027-03-01', '01/03/2027')}")
    assert "Is “01/03/2027” in row 2 2027-03-01 or 2027-01-03?" in talk.answer
    await (talk.press("Month first") if by_button else talk.say("month first"))
    assert (await tasks_of(talk))[0] == ("Design", "2027-01-03")


@pytest.mark.on("slack")
async def test_a_corrected_table_takes_the_place_of_the_one_before(team):
    faulty = TASKS.replace(";Design", ";Paint").encode()
    talk = await team.command("gantt for the relaunch", files={"plan.csv": faulty})
    assert "Row 3 names “Paint”" in talk.answer
    await talk.say("", files={"plan.csv": TASKS.encode()})
    assert len(await tasks_of(talk)) == 2
    await talk.say(f"{TASKS}\nShip;;1;Build")
    assert len(await tasks_of(talk)) == 3
    await talk.say("", files={"plan.csv": TASKS.encode()})
    assert len(await tasks_of(talk)) == 2
    assert not team.model.asks


@pytest.mark.on("groups")
async def test_an_old_button_does_not_answer_a_later_question(team):
    talk = await team.command(f"gantt\n{TASKS.replace('2027-03-01', '01/03/2027')}")
    old = talk.new[-1]
    await talk.press("Day first")
    assert "Is “02/04/2027”" in await talk.say(TASKS.replace("2027-03-01", "02/04/2027"))
    new = talk.new[-1]
    assert "did nothing" in await talk.press("Month first", old)
    await talk.press("Day first", new)
    assert (await tasks_of(talk))[0] == ("Design", "2027-04-02")


@pytest.mark.on("groups")
async def test_a_table_from_excel_keeps_its_accents_and_its_encoding_is_named(team):
    table = "Name;Manager;Job title\r\nAnn Smith;;CEO\r\nJosé García;Ann Smith;Head of sales\r\n"
    talk = await team.command("mindmap", files={"org.csv": table.encode("cp1252")})
    assert "org.csv as Windows-1252" in talk.answer
    assert "José García" in [topic["name"] for topic in (await talk.diagram())["topics"]]
