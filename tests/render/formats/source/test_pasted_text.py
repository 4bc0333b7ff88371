"""Source as it arrives in a chat: wrapped, prettified, broken or hostile."""

import pickle
from random import Random

import pytest

from diagram.core.notice import UserError
from diagram.io.files import dump_diagram, load_diagram
from pipeline.text.source import source_in
from render.formats.source import read_source
from render.types.table import write_mermaid, write_plantuml
from tests.render.formats.source.diagrams import AWKWARD
from tests.render.formats.source.meaning import meaning
from tests.render.formats.source.samples import MERMAID, PLANTUML, plantuml

SAMPLES = [*PLANTUML.values(), *MERMAID.values()]


def curly(text):
    parts = text.split('"')
    return "".join(part + "“”"[index % 2] for index, part in enumerate(parts))[:-1]


def warnings(text):
    return [str(warning) for each in read_source(text) for warning in each.warnings]


def refusal(text):
    with pytest.raises(UserError) as caught:
        read_source(text)
    return str(pickle.loads(pickle.dumps(caught.value)))


@pytest.mark.parametrize(
    "change",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace(" ", "\u00a0"),
        lambda text: text.replace("  ", "\t").replace("\n", " \n"),
        curly,
        lambda text: text.replace("\n", "\x1b[0m\x00\n\x1b[1;32m"),
        lambda text: text.replace("--", "—"),
        lambda text: text.replace("--", "–"),
        lambda text: f"Here it is:\n\n```\n{text}```\nWhat do you think?",
        lambda text: f"```{text.strip()}```",
        lambda text: f"Please draw this: ```{text.strip()}``` Thanks!",
        lambda text: f"Our draft\n\n{text}\nCould you tidy it up?",
        lambda text: "".join(f"    {row}\n" for row in text.splitlines()),
    ],
)
def test_pasting_does_not_change_the_meaning(change):
    for text in SAMPLES:
        assert source_in(change(text)), text
        (pasted,), (original,) = read_source(change(text)), read_source(text)
        assert meaning(pasted.diagram) == meaning(original.diagram), text


@pytest.mark.parametrize(
    "prose",
    [
        "",
        "class rooms hold up to 30 pupils.\nclass teachers grade them.",
        "graph\nThe shop shows a graph of sales.",
        "graph TD is what we call the top-down chart",
        "flowchart of the order process: the customer pays --> we ship",
        "timeline\nIn March we start.",
        "classDiagram for a library, please",
        "Mail @startup-team, who write @startuml and @enduml by hand.",
        "Order -> Invoice\nInvoice -> Payment",
        "```python\nclass Order:\n    pass\n```",
    ],
)
def test_prose_is_not_source(prose):
    assert not source_in(prose)


def test_every_diagram_in_a_text_is_read():
    text = (
        f"{MERMAID['state']}\n{MERMAID['class']}\n{PLANTUML['usecase'].strip()}{PLANTUML['legacy']}"
    )
    assert [(each.language, each.diagram.type) for each in read_source(text)] == [
        ("mermaid", "state"),
        ("mermaid", "class"),
        ("plantuml", "usecase"),
        ("plantuml", "activity"),
    ]


@pytest.mark.parametrize(
    "text", ["A -> B : hi", "```plantuml\nA -> B : hi\n```", "@startuml A -> B : hi @enduml"]
)
def test_plantuml_without_markers_on_their_own_lines(text):
    assert read_source(text)[0].diagram.steps[0].label == "hi"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Look:\r\n\r\n" + plantuml("class A\nA --| B"), "I cannot read line 5: “A --| B”"),
        (plantuml("class A\nB {\nx\n}"), "line 3: “B {”"),
        (plantuml("A -> B\nend"), "line 3: “end”"),
        (plantuml("[*] --> A\nA ~> B"), "line 3: “A ~> B”"),
        (plantuml("class A {\nx\nclass B {\n}"), "Line 2 opens a block that is never closed"),
        (plantuml("A -> B\nnote left\nx"), "Line 3 opens a block"),
        (plantuml("!while 1\nA -> B\n!endwhile"), "line 2"),
        (plantuml(f"!define X {'y' * 999}\nA -> B : X"), "line 3"),
        ("sequenceDiagram\n  A->>B: x\n  A to B\n  B->>A: y", "line 3: “A to B”"),
        ("sequenceDiagram\nA->>B: x\n\nA to B\nB->>A: y", "line 4: “A to B”"),
        ("graph TD\n  a -->", "line 2: “a -->”"),
        ("graph TD\nsubgraph s\na\nend\nb --> s", "Line 5 connects a whole subgraph"),
        (plantuml("skinparam x y"), "starts on line 1 is empty"),
        ("", "is empty"),
    ],
)
def test_a_refusal_names_the_line(text, message):
    assert message in refusal(text)


@pytest.mark.parametrize(
    ("body", "odd_line"),
    [
        ("start\n:a\n:b;\nstop", "3"),
        ("A -> B\nalt x\nA -> B", "3"),
        ("class A\nclass B\nA --| B\nA -- B", "4"),
    ],
)
def test_one_odd_line_is_named_and_the_rest_is_read(body, odd_line):
    (imported,) = read_source(plantuml(body))
    (warning,) = imported.warnings
    assert f"line {odd_line}" in str(warning).lower()
    assert len(imported.diagram.elements()) >= 2


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("@startjson\n[1]\n@endjson", "json"),
        (plantuml('robust "Web" as W'), "timing"),
        ('pie\n "a": 1', "pie"),
        ("```mermaid\njourney\n  title Day\n```", "journey"),
    ],
)
def test_other_kinds_are_named(text, kind):
    assert source_in(text)
    assert f"“{kind}”" in refusal(text)
    assert f"“{kind}”" in warnings(f"{plantuml('class A')}{text}")[0]


@pytest.mark.parametrize(
    ("head", "opening"),
    [
        *(("@startuml\n", line) for line in ("package p{} {{", "loop {}", "state s{} {{")),
        *(("@startuml\n", line) for line in ("if ({}) then", "!ifdef x{}")),
        ("classDiagram\n", "namespace n{} {{"),
        ("sequenceDiagram\n", "opt {}"),
        ("stateDiagram\n", "state s{} {{"),
        ("graph TD\n", "subgraph s{}"),
    ],
)
def test_deep_nesting_is_refused(head, opening):
    text = head + "\n".join(opening.format(level) for level in range(2000))
    assert "Line 12 is nested more than 10 levels deep" in refusal(text)


def test_what_is_skipped_is_named_with_its_lines(tmp_path):
    included = tmp_path / "more.puml"
    included.write_text("class Secret")
    body = "skinparam class {\nFontSize 9\n}\nhide circle\nfooter v1\nclass A #f00"
    (imported,) = read_source(plantuml(f"!include {included}\n{body}"))
    assert [each.name for each in imported.diagram.classes] == ["A"]
    assert [str(warning).rpartition("): ")[2] for warning in imported.warnings] == [
        "skinparam (3–5), hide (6).",
        "#f00 (8).",
        "footer (7).",
        "!include (2).",
    ]


def test_guesses_are_named():
    assert "may have been cut off" in warnings("@startuml\nclass A")[0]
    assert "from line 4 on for prose" in warnings("graph TD\n a --> b\n\nIs it right?")[0]
    assert "– (2)" in warnings(plantuml("A –> B"))[0]


def mutated(text, random):
    lines = text.splitlines()
    for _ in range(random.randint(1, 3)):
        index = random.randrange(len(lines))
        line, other = lines[index], random.choice(random.choice([text, *SAMPLES]).splitlines())
        cut, piece = random.randint(0, len(line)), random.choice(AWKWARD)
        lines[index] = random.choice(
            [
                "",
                line[:cut],
                f"{other}\n{line}",
                line[:cut] + piece + line[cut:],
                line[:cut] + line[cut + random.randint(1, 6) :],
                line[:cut] + other[cut:],
                line.replace(random.choice(line.split() or [""]), piece, 1),
            ]
        )
    return "\n".join(lines)


@pytest.mark.parametrize("sample", range(len(SAMPLES)))
@pytest.mark.slow
def test_fuzz_gives_a_valid_diagram_or_a_refusal(sample):
    random, read = Random(sample), 0
    for _ in range(150):
        try:
            imported = read_source(mutated(SAMPLES[sample], random))
        except UserError:
            continue
        read += 1
        for each in imported:
            load_diagram(dump_diagram(each.diagram))  # refuses dangling references and cycles
            assert write_plantuml(each.diagram).text and write_mermaid(each.diagram).text
    assert 10 < read < 150


def test_a_mermaid_message_without_its_colon_is_refused():
    assert "line 2: “A->>B pay now”" in refusal("sequenceDiagram\nA->>B pay now")
    (imported,) = read_source("sequenceDiagram\nparticipant Front desk\nA->>Front desk")
    assert [each.name for each in imported.diagram.participants] == ["Front desk", "A"]


@pytest.mark.parametrize("start", ["", '\ufeff<?xml version="1.0"?>\n'])
def test_xml_is_refused_by_name(start):
    assert "draw.io file has no shapes" in refusal(start + "<mxfile><diagram></diagram></mxfile>")
    assert "no UMLet, draw.io or XMI file" in refusal(start + "<diagram><box/></diagram>")


def test_a_comment_after_a_statement_is_explained():
    assert "comment needs its own line" in refusal(plantuml("class A\nA --> B ' it's new"))
    assert "comment" not in refusal(plantuml("class A\nA --> 'Big B'"))
