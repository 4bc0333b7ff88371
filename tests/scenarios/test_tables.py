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
