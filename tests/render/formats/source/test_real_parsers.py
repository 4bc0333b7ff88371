"""Exports, judged by PlantUML itself and by merman, a Mermaid parser."""

import html
import os
import re
import shutil
import subprocess
from random import Random

import pytest

from diagram.types.activity.model import Lane
from diagram.types.classes.model import NaryAssociation, UmlClass
from render.formats.plantuml.read_state import ACTIVITY_MARK
from render.formats.source import read_source
from render.types.table import write_mermaid, write_plantuml
from tests.render.formats.source.diagrams import KINDS, random_diagram

pytestmark = pytest.mark.slow

TEXT_FIELDS = (
    *("name", "title", "text", "label", "guard", "trigger", "effect", "stereotype"),
    *("source_role", "target_role", "role", "default", "return_type"),
)
PLANTUML_TYPES = {
    "class": "CLASS",
    "usecase": "DESCRIPTION",
    "sequence": "SEQUENCE",
    "state": "STATE",
    "activity": "ACTIVITY",
}
DELIMITER = "@@next@@"


def random_diagrams(count):
    """With all that PlantUML can express, so that Mermaid's stand-ins are checked too."""
    return [random_diagram(k, Random(seed), "plantuml") for k in KINDS for seed in range(count)]


def shared_diagrams(shared):
    paths = [*shared.glob("data/source/*.puml"), *shared.glob("data/source/*.mmd")]
    return [each.diagram for path in paths for each in read_source(path.read_text("utf-8"))]


@pytest.fixture(scope="module")
def plantuml():
    program = shutil.which("plantuml")
    if not program:
        pytest.skip(
            "PlantUML is not on PATH: micromamba create -p .tools/plantuml -c conda-forge plantuml"
        )

    def draw(sources):
        options = "-DPLANTUML_SECURITY_PROFILE=SANDBOX -Djava.awt.headless=true"
        output = subprocess.run(
            [program, "-charset", "UTF-8", "-tsvg", "-pipe", "-pipedelimitor", DELIMITER],
            input="".join(sources),
            env=os.environ | {"JAVA_TOOL_OPTIONS": f"{options} -XX:TieredStopAtLevel=1"},
            capture_output=True,
            encoding="utf-8",
            check=False,
        )
        return output.stdout.split(DELIMITER)[:-1]

    return draw


def assert_drawn_by(plantuml, diagrams):
    sources = [write_plantuml(diagram).text for diagram in diagrams]
    broken, *pictures = plantuml(["@startuml\nclass A {{ -->\n@enduml\n", *sources])
    assert "Syntax Error" in broken
    for diagram, source, svg in zip(diagrams, sources, pictures, strict=True):
        expected = "STATE" if ACTIVITY_MARK in source else PLANTUML_TYPES[diagram.type]
        assert f'data-diagram-type="{expected}"' in svg, source
        assert "<a " not in svg and "<image" not in svg, source
        shown = "".join(html.unescape("".join(re.findall("<text[^>]*>([^<]*)", svg))).split())
        for part in diagram.parts():
            # PlantUML draws neither an empty lane nor the name of a diamond.
            if not isinstance(part, Lane | NaryAssociation):
                for field in TEXT_FIELDS:
                    text = "".join(getattr(part, field, "").split())
                    # The parameters of a generic class stand in a box of their own.
                    generic = isinstance(part, UmlClass) and re.fullmatch(r"(\w+)<([\w,]+)>", text)
                    assert (text in shown) or (generic and "".join(generic.groups()) in shown), (
                        source
                    )


def test_plantuml_draws_every_text_as_it_is(plantuml):
    assert_drawn_by(plantuml, random_diagrams(12))


def test_plantuml_draws_other_peoples_diagrams(plantuml, shared):
    assert_drawn_by(plantuml, shared_diagrams(shared))


@pytest.fixture(scope="module")
def mermaid():
    parser = pytest.importorskip("merman", reason="pip install merman").Merman()
    assert not parser.validate("classDiagram\nA -->", None).valid
    return parser


def assert_parsed_by(mermaid, diagrams):
    for diagram in diagrams:
        source = write_mermaid(diagram).text
        result = mermaid.validate(source, None)
        assert result.valid, f"{result.error}\n{source}"


def test_mermaid_parses_awkward_diagrams(mermaid):
    assert_parsed_by(mermaid, random_diagrams(40))


def test_mermaid_parses_other_peoples_diagrams(mermaid, shared):
    assert_parsed_by(mermaid, shared_diagrams(shared))
