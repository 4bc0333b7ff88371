"""Evidence, questions and checks, as a team meets them."""

import json

import pytest

from tests.answers import SCRIPTS, add_attribute, add_class, edits
from tests.fakes.model import TUTOR_ANSWER
from tests.scenarios.team import LIBRARY

pytestmark = pytest.mark.on("terminal")

LOAN = "A loan has a due date and can be renewed."
QUESTIONS = [
    {"question": "Can a book have several copies?", "default": "no"},
    {"question": "Do members have a name?", "default": "no"},
    {"question": "Is there one library?", "default": "yes"},
    {"question": "Is this one too many?", "default": "yes"},
]
HOMEWORK = "@startuml\nclass Book {\n title\n}\nclass Robot\nBook --|> Book\n@enduml"
TASK = "A book has a title. Each book has an author."


def with_classes(*classes, **more):
    return LIBRARY.analyst | {"classes": [*LIBRARY.analyst["classes"], *classes]} | more


@pytest.mark.on("groups")
async def test_assumptions_why_and_coverage(team):
    invented = {"name": "Fine", "quotes": ["late members pay a fine"]}
    team.model.next(
        "analyst", with_classes(invented, {"name": "Pupil", "quotes": ["STUDENTS ARE"]})
    )
    talk = await team.command(f"class {LIBRARY.requirements} The <b>roof</b> | leaks *often*.")
    assert "Assumed, with no passage in the text: Fine." in talk.answer
    assert "“Students are members with a student number.”" in await talk.say("why Pupil?")
    assert f"“{LOAN}” (the request by " in await talk.say("why Loan.dueDate")
    assert "This is an assumption." in await talk.say("warum Fine")
    coverage = await talk.say("coverage")
    assert "reflects: 4 of 5" in coverage
    assert "“The <b>roof</b> | leaks *often*.”" in coverage
    assert "• Fine" in coverage
    await talk.say("export protocol")
    protocol = b"".join(talk.files.values()).decode()
    assert "| Book\\.title |" in protocol
    assert "| The \\<b\\>roof\\<\\/b\\> \\| leaks \\*often\\*\\. | the request by " in protocol
    assert protocol.endswith("## Assumptions\n\n- Fine\n")
    assert team.model.transcript() == "analyst"
    assert TUTOR_ANSWER in await talk.say("why is Loan a class?")


@pytest.mark.on("slack-socket")
async def test_evidence_names_files_and_authors_and_stays_out_of_drawings(team):
    talk = await team.command("class", files={"rules.txt": LIBRARY.requirements.encode()})
    await talk.say(LIBRARY.feedback, user="ben")
    await talk.say("rename Loan to Lending")
    team.model.next("refiner", add_class("Shelf"))
    await talk.say("", files={"more.txt": b"Nothing much is new. Shelves are numbered."})
    await talk.say("ok")
    assert f"“{LIBRARY.feedback}” (feedback for v2, by " in await talk.say("why Copy")
    assert f"“{LOAN}” (the file rules.txt)" in await talk.say("why Lending")
    assert "“Shelves are numbered.” (the file more.txt)" in await talk.say("why Shelf")
    assert "A library lends books" in await talk.say("why Library - Book")
    assert "due date" not in team.model.asked("architect")[0].part("diagram")
    for format_ in ("uxf", "puml", "svg", "drawio"):
        await talk.say(f"export {format_}")
        (content,) = talk.files.values()
        assert b"Lending" in content
        assert b"due date" not in content


async def test_an_imported_diagram_assumes_nothing(team):
    talk = await team.command(f"render {HOMEWORK}")
    assert "Assumed" not in talk.answer
    assert "imported" in await talk.say("why Robot")
    assert "Coverage needs requirements" in await talk.say("coverage")
    team.model.next("refiner", add_class("Shelf"))
    assert "Assumed" not in await talk.say("add Shelf")
    assert "“add Shelf”" in await talk.say("why Shelf")


async def test_ok_accepts_the_defaults_of_three_questions(team):
    team.model.next("analyst", with_classes(questions=QUESTIONS))
    talk = await team.library()
    assert "1. Can a book have several copies? Default: no" in talk.answer
    assert talk.answer.count("Default:") == 3
    assert "Which question do you mean?" in await talk.say("yes")
    assert "Default" not in await talk.say("ok")
    assert team.model.transcript() == "analyst, architect"
    await talk.say("export protocol")
    assert b"Is there one library? Default: yes" in b"".join(talk.files.values())


async def test_replies_answer_questions(team):
    team.model.next("analyst", with_classes(questions=QUESTIONS))
    team.model.next("refiner", add_class("Copy"), edits(), add_attribute("Member", "name"))
    talk = await team.library()
    assert "+ Copy" in await talk.say("1: yes, up to 3, 3) ja")
    assert team.model.asked("refiner")[0].part("feedback") == (
        "Can a book have several copies? yes, up to 3\nIs there one library? ja"
    )
    assert "Can a book have several copies? yes" in await talk.say("why Copy")
    assert "To go on with the defaults" in await talk.say("2 no")
    assert "+ Member.name" in await talk.say("on second thought they do")
    for ask in team.model.asks[-2:]:
        assert "2. Do members have a name?" in ask.part("questions")


async def test_numbers_that_name_no_question_stay_as_they_were_written(team):
    team.model.next("analyst", with_classes(questions=QUESTIONS))
    talk = await team.library()
    first = QUESTIONS[0]["question"]
    for said, feedback in [
        ("1. add Fine\n2. add Shelf", "1. add Fine\n2. add Shelf"),
        ("1:n from Book to Loan", "1:n from Book to Loan"),
        ("1: yes, at most 3. Each has a code", f"{first} yes, at most 3. Each has a code"),
        (
            "1) yes, add Copy (up to 2) 3. no",
            f"{first} yes, add Copy (up to 2)\nIs there one library? no",
        ),
    ]:
        await talk.say(said)
        assert team.model.asked("refiner")[-1].part("feedback") == feedback


@pytest.mark.parametrize(
    ("early", "answer"), [("yes", "approved nothing"), ("1: yes", "answered an earlier review")]
)
async def test_a_reply_from_before_a_question_does_not_answer_it(team, early, answer):
    team.model.on("architect", "library", LIBRARY.architect | {"questions": QUESTIONS[:1]})
    talk, stall = await team.working("architect")
    await talk.thread.say("ana", early)
    stall.release()
    await team.quiet()
    assert "Default: no" in talk.answer
    assert answer in talk.answer
    assert not team.model.asked("refiner") + team.model.asked("conductor")


@pytest.mark.parametrize(("question", "then"), [(0, "refiner"), (2, "architect")])
async def test_yes_approves_only_where_it_overturns_no_default(team, question, then):
    team.model.next("analyst", with_classes(questions=[QUESTIONS[question]]))
    await (await team.library()).say("yes")
    assert team.model.transcript() == f"analyst, {then}"


async def test_questions_of_a_skipped_review_become_assumptions(team):
    team.model.next("architect", LIBRARY.architect | {"questions": QUESTIONS[:1]})
    said = await (await team.library()).say("finish")
    assert "Assumed: Can a book have several copies? no" in said
    assert "Default" not in said


def find_no_author(team):
    gap = {"sort": "element", "near": "Book", "explanation": "There is no class Author."}
    team.model.next("RequirementCheck", {"reflected_by": ["Book"]}, {"gaps": [gap]})


@pytest.mark.on("platforms")
async def test_check_of_a_pasted_diagram(team):
    find_no_author(team)
    talk = await team.command(f"check {TASK}\n{HOMEWORK}")
    said = talk.answer
    assert "Book inherits from itself." in said
    assert "There is no class Author. “Each book has an author.”" in said
    assert "Not supported by the requirements:\n• Robot" in said
    asked = [ask.part("requirement") for ask in team.model.asks]
    assert asked == ["A book has a title.", "Each book has an author."]


async def test_hints_on_attached_files_keep_the_solution_back(team):
    talk = await team.command(f"render {HOMEWORK}")
    await talk.say("export uxf")
    (uxf,) = talk.files.values()
    find_no_author(team)
    talk = await team.command("check hints", files={"mine.uxf": uxf, "task.txt": TASK.encode()})
    assert "Sentence 2: Does each thing that it speaks of have an element? Start at Book." in (
        talk.answer
    )
    assert "Which sentence calls for these?\n• Robot" in talk.answer
    assert "author" not in talk.answer.lower()


async def test_check_without_requirements_or_without_a_diagram(team):
    assert "pasted or attached" in (await team.command("check")).answer
    mermaid = "```mermaid\nclassDiagram\n  Cat <|-- Dog\n  Dog <|-- Cat\n```"
    said = (await team.command(f"check {mermaid}")).answer
    assert "inherit from each other in a circle" in said
    assert "There were no requirements" in said
    assert team.model.asks == []


async def test_the_diagrams_of_a_thread_are_checked_against_each_other(team):
    parking = SCRIPTS["sequence"]
    classes = [{"name": "Meter", "methods": [{"name": "enterPlate"}]}, {"name": "Bank"}]
    team.model.next("analyst", {"classes": classes})
    talk = await team.command(f"class {parking.requirements}")
    await talk.say("now a sequence diagram")
    clash = "The class Bank has no method for these messages: charge card."
    assert clash in await talk.say("finish")
    team.model.next("RequirementCheck", {}, {}, {})
    before = json.dumps(await talk.diagram())
    assert clash in await talk.say("check")
    assert "Sentences checked one by one: 3." in talk.answer
    assert json.dumps(await talk.diagram()) == before
    await talk.say("check the card before the plate")
    assert team.model.asks[-1].agent == "refiner"
