"""What a message carries outside its own text is read, and is never a command."""

import pytest

from adapters.telegram.rich import with_plain_texts
from tests.fakes.messenger import BOT
from tests.scenarios.team import LIBRARY

ROWS = [["Task", "Start", "Days"], ["Design | test", "2027-03-01", "5"]]


def requirements(team):
    return team.model.asked("analyst")[-1].part("requirements")


def slack_table():
    def rich(text):
        section = {"type": "rich_text_section", "elements": [{"type": "text", "text": text}]}
        return {"type": "rich_text", "elements": [section]}

    head, (task, start, days) = ROWS
    cells = [
        rich(task),
        {"type": "raw_text", "text": start},
        {"type": "raw_number", "value": int(days)},
    ]
    return {"type": "table", "rows": [list(map(rich, head)), cells]}


@pytest.mark.on("slack")
async def test_a_forwarded_message_is_read_with_its_files(team):
    slack = team.messenger
    files = slack._file_objects({"rules.txt": b"A fine is due after a week."})
    forwarded = {
        "is_share": True,
        "author_name": "ben",
        "text": LIBRARY.requirements,
        "files": files,
    }
    preview = {"title": "An advertisement", "from_url": "https://example.org"}
    thread = await slack.write("ana", f"{slack.at(BOT)} class", attachments=[forwarded, preview])
    assert "Read forwarded message (ben)" in (await team.follow(thread)).answer
    assert LIBRARY.requirements in requirements(team) and "A fine is due" in requirements(team)
    assert "advertisement" not in requirements(team)


@pytest.mark.on("slack-socket")
async def test_a_forwarded_command_is_only_text(team):
    talk = await team.library()
    forwarded = [{"is_share": True, "text": "forget yes"}]
    await talk.after(team.messenger.write("ana", "", talk.thread, attachments=forwarded))
    assert "Loan" in await talk.names()


@pytest.mark.on("slack-socket")
@pytest.mark.parametrize("where", ["attachments", "blocks"])
async def test_a_pasted_table_is_read(team, where):
    inside = {"fallback": "[no preview available]", "blocks": [slack_table()]}
    fields = {where: [inside if where == "attachments" else slack_table()]}
    slack = team.messenger
    talk = await team.follow(await slack.write("ana", f"{slack.at(BOT)} gantt", **fields))
    (task,) = (await talk.diagram())["tasks"]
    assert (task["name"], task["start"], task["duration"]) == ("Design | test", "2027-03-01", 5)


@pytest.mark.on("slack-socket")
async def test_an_apps_ticket_is_part_of_its_discussion(team):
    button = {"type": "button", "text": {"type": "plain_text", "text": "Assign to me"}}
    ticket = {
        "bot_id": "B0TICKETS",
        "bot_profile": {"name": "Tickets"},
        "blocks": [
            {
                "type": "section",
                "text": {"type": "mrkdwn", "text": "Members borrow books &amp; maps."},
            },
            {"type": "actions", "elements": [button]},
        ],
        "attachments": [{"fields": [{"title": "Rule", "value": "A loan has a due date."}]}],
    }
    thread = await team.messenger.write("otherbot", "New ticket", **ticket)
    await team.follow(await team.messenger.shortcut("ana", thread.root))
    assert (
        requirements(team) == "Tickets: Members borrow books & maps.\nRule\nA loan has a due date."
    )


@pytest.mark.on("telegram-private")
async def test_a_rich_message_is_read_with_its_command_lists_and_tables(team):
    def paragraph(*text):
        return {"type": "paragraph", "text": list(text)}

    command = {"type": "bot_command", "text": "/uml", "bot_command": "/uml"}
    item = {"label": "•", "blocks": [paragraph("A loan has a ", {"type": "bold", "text": "date"})]}
    blocks = [
        paragraph(command, " class 📚 Members borrow books."),
        {"type": "list", "items": [item]},
    ]
    await team.follow(await team.messenger.rich("ana", blocks))
    assert requirements(team) == "📚 Members borrow books.\n\n• A loan has a date"
    cells = [[{"text": text, "align": "left", "valign": "top"} for text in row] for row in ROWS]
    blocks = [paragraph(command, " gantt"), {"type": "table", "cells": cells}]
    talk = await team.follow(await team.messenger.rich("ana", blocks))
    assert (await talk.diagram())["tasks"][0]["name"] == "Design | test"


@pytest.mark.on("telegram-group")
async def test_a_command_takes_the_text_that_it_replies_to(team):
    thread = await team.messenger.talk("ben", LIBRARY.requirements)
    await thread.say("ana", f"/uml{team.messenger.at(BOT)} class", to=thread.root)
    assert "Step 1 of 3" in (await team.follow(thread)).answer
    assert requirements(team) == LIBRARY.requirements


@pytest.mark.on("telegram-group")
async def test_under_a_diagram_a_reply_to_a_colleague_stays_a_plain_edit(team):
    team.messenger.hear_everything()
    talk = await team.library()
    remark = await talk.thread.say("ben", "thanks")
    assert "− Loan" in await talk.say(f"{team.messenger.at(BOT)} remove Loan", to=remark)
    assert len(team.model.asks) == 1
    remark = await talk.thread.say("ben", "Books stand on shelves.", to=talk.thread.root)
    await talk.say(f"{team.messenger.at(BOT)} add this", to=remark)
    assert "Books stand on shelves." in team.model.asks[-1].part("requirements")


@pytest.mark.on("slack-socket")
async def test_a_message_linked_for_colleagues_changes_nothing(team):
    team.model.on("listener", "Pizza", {"meaning": "chatter"})
    talk = await team.library()
    linked = [{"is_msg_unfurl": True, "text": "Pizza at noon"}]
    assert not await talk.after(team.messenger.write("ben", "fyi", talk.thread, attachments=linked))
    assert not team.model.asked("refiner") + team.model.asked("conductor")


@pytest.mark.on("slack-socket")
async def test_a_forwarded_ticket_is_read_from_its_blocks(team):
    section = {"type": "section", "text": {"type": "mrkdwn", "text": LIBRARY.requirements}}
    ticket = {"is_share": True, "message_blocks": [{"message": {"blocks": [section]}}]}
    slack = team.messenger
    await team.follow(await slack.write("ana", f"{slack.at(BOT)} class", attachments=[ticket]))
    assert requirements(team) == LIBRARY.requirements


def test_a_merged_cell_of_a_rich_table_shifts_no_column():
    cells = [[{"text": "Build", "rowspan": 2}, {"text": "Design"}], [{"text": "Code"}]]
    message = with_plain_texts({"rich_message": {"blocks": [{"type": "table", "cells": cells}]}})
    assert message["text"].endswith("| Build | Code |")
