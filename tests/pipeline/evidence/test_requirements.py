"""What counts as a requirement, and what a revision changes."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from diagram.core.base import Stated
from diagram.types.classes.model import ClassDiagram
from pipeline.agents.reviser import revise
from pipeline.drafting.brief import Brief
from pipeline.evidence.coverage import stated_in, with_requirements
from pipeline.evidence.revisions import compare, part_for, revision_of
from pipeline.evidence.sentences import Sentences
from pipeline.intake.documents import ReadingLimits, requirements_in
from pipeline.intake.opening import open_file
from pipeline.intake.origins import Origin, Requirements, joined
from tests.diagram.helpers import loaded
from tests.pipeline.agents.scripted import ScriptedModel


def of_text(text):
    return stated_in(Requirements.of(text, Origin(file="spec.md")))


def of_file(path):
    document = open_file(path.read_bytes(), path.name, ReadingLimits(), False)
    return stated_in(requirements_in([document]))


@pytest.mark.parametrize(
    "form", ["FR-{n}: {text}", "| FR-{n} | {text} |", "- **FR-{n}** {text}", "[FR-{n}] {text}"]
)
def test_a_documents_own_ids_name_its_requirements(form):
    texts = ["A guest books a room. It is hers.", "A room has a number.", "A stay is paid for."]
    lines = (form.format(n=n, text=text) for n, text in enumerate(texts, 1))
    found = of_text("# Hotel\n\n" + "\n".join(lines))
    assert [(s.id, s.text) for s in found] == [(f"FR-{n}", t) for n, t in enumerate(texts, 1)]


def test_headings_contents_and_the_request_are_none():
    text = "# Rooms of the hotel\nRooms and their beds ........ 3\nA room has a number."
    whole = joined(
        [
            Requirements.of("Draw a class diagram of this.", Origin()),
            Requirements.of(text, Origin(file="a.md")),
        ]
    )
    assert [each.text for each in stated_in(whole)] == ["A room has a number."]


def test_a_sentence_goes_on_after_an_abbreviation():
    text = "A fee, incl. VAT, is max. 20 euros. It takes 5 min. to pay. Over 500 then nobody may."
    source = Sentences(Requirements.of(text, Origin()))
    assert len(source.sentences) == 3
    assert source.quoted_by("500 then") == source.sentences[2:] and not source.quoted_by("500 the")


@pytest.mark.slow
def test_real_specifications_give_their_requirements_by_id(shared):
    library = {s.id: s.text for s in of_file(shared / "data/documents/pure_library.pdf")}
    assert sum(id_.isdigit() for id_ in library) == 51 and len(library) == 68
    assert library["2470"] == "root shell access: System provides access to root shell."
    assert not [text for text in library.values() if "Page " in text or "...." in text]
    german = {
        s.id: s.text for s in of_file(shared / "data/documents/de_lastenheft_stay_in_sync.pdf")
    }
    assert "F 2.4.2" in german and "F 3" not in german and "F 3" not in german["F 2.5.2"]


def test_a_real_revision_gives_its_differences_and_nothing_else(shared):
    old = of_file(shared / "data/documents/bus_scheduling.docx")
    found = revision_of(old, of_file(shared / "data/faults/other/bus_scheduling_rev2.docx"))
    assert found.verdict == "revision"
    assert [len(each) for each in (found.added, found.changed, found.removed)] == [1, 2, 3]
    assert "two drivers" in found.changed[0][1].text and "sick leave" in found.removed[0].text


def test_renumbering_and_wrapping_change_nothing_and_a_number_does():
    old = [Stated(id="R1", text="A stay lasts 14 days."), Stated(id="R2", text="Pets stay out.")]
    new = [Stated(id="R1", text="Pets  stay\nout"), Stated(id="R2", text="A stay lasts 1.4 days.")]
    found = compare(old, new)
    assert (found.added, found.changed, found.removed) == ([], [(old[0], new[1])], [])


LINES = st.lists(st.lists(st.sampled_from("abcdef"), min_size=1, max_size=5).map(" ".join))


@given(LINES, LINES)
def test_the_differences_lead_from_the_old_text_to_the_new(old, new):
    found = compare(*([Stated(text=text) for text in texts] for texts in (old, new)))
    gone = [each.text for each in (*found.removed, *(was for was, _ in found.changed))]
    come = [each.text for each in (*found.added, *(now for _, now in found.changed))]
    assert sorted(old + come) == sorted(new + gone) and not {*gone} & {*come}


FORM = "FR-1: A fee is due.\nMaximum: 5\nFR-2: A shelf holds ten books.\nFR-3: Keep at -5 degrees."


@pytest.mark.parametrize(
    ("text", "old", "new", "said"),
    [
        (FORM, "Maximum: 5", "Maximum: 10", "(Maximum: 10)"),
        (FORM, "-5", "5", "at 5 degrees"),
        (
            "A member has:\n- name\n- address\nA loan ends.",
            "address",
            "address\n- phone",
            "address, phone",
        ),
        ("A sum is != 0 here. A loan ends.", "!=", "=", "is = 0"),
    ],
)
def test_a_small_change_is_one(text, old, new, said):
    (line,) = compare(of_text(text), of_text(text.replace(old, new))).lines()
    assert str(line).startswith("Changed") and said in str(line)


def test_a_reworded_requirement_is_followed_to_its_new_id():
    new = FORM.replace(
        "FR-2: A shelf holds ten", "FR-2: Visits go into a log.\nFR-9: A shelf holds nine"
    )
    found = compare(of_text(FORM), of_text(new))
    assert [(a.id, b.id) for a, b in found.changed] == [("FR-2", "FR-9")]


def test_a_diagram_of_one_area_gets_all_of_that_area_and_no_other():
    def section(title):
        return f"# {title}\n" + "".join(
            f"{title} rule {n} holds at all times here.\n" for n in range(60)
        )

    diagram = ClassDiagram(area="Loans", requirements=of_text(section("Loans")))
    text = f"{section('Fees')}\n{section('Loans')}A loan can be renewed.\n\n{section('Shelves')}"
    part = part_for(diagram, Requirements.of(text, Origin(file="spec.md")))
    lines = compare(diagram.requirements, stated_in(part)).lines()
    assert [*map(str, lines)] == ["Added: “A loan can be renewed.”"]


async def test_elements_rest_on_the_reworded_and_the_added_requirement():
    old, new = (
        Requirements.of(text, Origin(file="spec.md"))
        for text in (FORM, FORM.replace("ten", "nine") + "\nFR-4: Whoever waits has a ticket.")
    )
    rack = {
        "name": "Rack",
        "evidence": [{"quote": "FR-2: A shelf holds ten books.", "source": "spec.md"}],
    }
    diagram = with_requirements(loaded("class", classes=[rack]), old)
    model = ScriptedModel(
        {"edits": [{"op": "add_class", "name": "Guest", "attributes": ["ticket"]}]}
    )
    revision = compare(diagram.requirements, stated_in(new))
    draft = await revise(model.asker(), diagram, revision, Brief("").about(new))
    reflected = {
        r.id: r.reflected_by[:1] for r in with_requirements(draft.diagram, new).requirements
    }
    assert reflected == {"FR-1": [], "FR-2": ["Rack"], "FR-3": [], "FR-4": ["Guest"]}
