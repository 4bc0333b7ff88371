"""Out through each language and back in."""

from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from diagram.types.classes.model import Attribute, ClassDiagram, Method, Relation, UmlClass
from diagram.types.sequence.model import Message, Participant, SequenceDiagram, StepNote
from render.formats.plantuml.read_state import ACTIVITY_MARK
from render.formats.source import read_source
from render.types.table import write_mermaid, write_plantuml
from tests.render.formats.source.diagrams import KINDS, random_diagram
from tests.render.formats.source.meaning import meaning
from tests.strategies import examples

WRITERS = {"plantuml": write_plantuml, "mermaid": write_mermaid}


def there_and_back(diagram, language):
    (imported,) = read_source(WRITERS[language](diagram).text)
    assert (imported.language, imported.warnings) == (language, ())
    if (language, diagram.type) == ("mermaid", "class"):
        # Mermaid would letter the mark, so only the unusual direction gets one.
        for relation in imported.diagram.relations:
            relation.reading = "forward" if relation.reading == "none" else relation.reading
    return imported.diagram


def without_merge_lanes(diagram):
    """Structured syntax leaves it to PlantUML in which lane branches meet."""
    for node in diagram.nodes:
        node.lane = None if node.kind == "merge" else node.lane
    return diagram


@pytest.mark.parametrize("language", WRITERS)
@pytest.mark.parametrize("kind", KINDS)
@examples(40)
@given(seed=st.integers(0, 10**9))
def test_identity_on_what_the_language_can_express(kind, language, seed):
    diagram = random_diagram(kind, Random(seed), language)
    back = there_and_back(diagram, language)
    if (kind, language) == ("nested_activity", "plantuml"):
        assert ACTIVITY_MARK not in write_plantuml(diagram).text
        diagram, back = without_merge_lanes(diagram), without_merge_lanes(back)
    assert meaning(back) == meaning(diagram)


@pytest.mark.parametrize("language", WRITERS)
@given(text=st.text(min_size=1, max_size=12))
def test_any_text_comes_back(language, text):
    classes = ClassDiagram(
        title=text,
        classes=[UmlClass(id="a", name=text, attributes=[Attribute(name=text, type=text)])],
        relations=[Relation(source="a", target="a", label=text, target_role=text)],
    )
    sequence = SequenceDiagram(
        participants=[Participant(id="a", name=text)],
        steps=[
            Message(source="a", target="a", label=text),
            StepNote(text=text, participants=["a"]),
        ],
    )
    for diagram in (classes, sequence):
        assert meaning(there_and_back(diagram, language)) == meaning(diagram)


def test_the_comparison_sees_a_flow_that_moved():
    one, other = (
        read_source(f"graph TD\na --> f@{{shape: fork}}\nb --> g@{{shape: fork}}\n{last}")[
            0
        ].diagram
        for last in ("f --> c", "g --> c")
    )
    assert meaning(one) != meaning(other)


@pytest.mark.parametrize("language", WRITERS)
def test_a_return_type_in_braces_stays_a_type(language):
    methods = [Method(name="load", return_type="{static}")]
    diagram = ClassDiagram(classes=[UmlClass(id="a", name="A", methods=methods)])
    assert there_and_back(diagram, language).classes[0].methods == methods
