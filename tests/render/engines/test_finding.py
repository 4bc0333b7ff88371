# ruff: noqa: E501
import pytest
from hypothesis import given
from hypothesis import strategies as st

from diagram.source_diff import line_changes
from render.engines.catalogue import file_ending, source_types, type_of_file
from render.engines.finding import find_sources
from render.engines.mending import mend, undo_typography
from render.engines.references import without_references

FLOW = "flowchart LR\n  a --> b"
MAP = "mindmap\n  root\n    child\n      grandchild"
DOT = "digraph {\n  a -> b\n}"
PUML = "@startuml\n[A] --> [B]\n@enduml"


def found(text, *more):
    return [(source.type, source.text.strip()) for source in find_sources(text, *more)]


@pytest.mark.parametrize("name", [n for n in source_types() if n not in ("goat", "svgbob")])
def test_each_example_is_detected(name):
    """Two kinds of drawing in characters look alike, and have to be named."""
    entry = source_types()[name]
    for text in (entry.example, f"```\n{entry.example}```", f"```{entry.example.strip()}```"):
        assert found(text) == [(entry.language, entry.example.strip())]


@pytest.mark.parametrize("name", source_types())
def test_each_type_can_be_named_in_three_ways(name):
    entry = source_types()[name]
    expected = [(name, entry.example.strip())]
    assert found(entry.example, name) == found(f"```{name}\n{entry.example}```") == expected
    assert type_of_file(f"a.{file_ending(name)}") == entry.language


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"Look: ```{MAP}``` and ```{DOT}```!", [("mermaid", MAP), ("graphviz", DOT)]),
        (
            f"```dot\n{DOT}\n```\n{PUML}\n~~~mermaid\n{FLOW}\n~~~",
            [("graphviz", DOT), ("plantuml", PUML), ("mermaid", FLOW)],
        ),
        (f"{PUML}\nand\n{PUML}", [("plantuml", PUML)] * 2),
        (f"{FLOW}\n{FLOW}", [("mermaid", FLOW)] * 2),
        (f"Here it is: {PUML}\nThanks", [("plantuml", PUML)]),
        (f"```python\nprint(1)\n```\n```mermaid\n{FLOW}", [("mermaid", FLOW)]),
        (f"---\ntitle: T\n---\n%% c\n{MAP}", [("mermaid", f"---\ntitle: T\n---\n%% c\n{MAP}")]),
        ("\ufeff" + DOT.replace("\n", "\r\n"), [("graphviz", DOT)]),
        ("`graph { a -- b }`", [("graphviz", "graph { a -- b }")]),
        ("graph TD; a-->b", [("mermaid", "graph TD; a-->b")]),
        ("@startuml A -> B: hi @enduml", [("plantuml", "@startuml\nA -> B: hi\n@enduml")]),
        ("```what is this```", [(None, "what is this")]),
        ("```start\n:Pay;\nstop```", [("plantuml", "start\n:Pay;\nstop")]),
        ("Order *-- Line", [("plantuml", "Order *-- Line")]),
        ("Order ..> Line", [("plantuml", "Order ..> Line")]),
        ('{"encoding": "utf-8", "marks": 3}', [("json", '{"encoding": "utf-8", "marks": 3}')]),
        ("  \n", []),
    ],
)
def test_blocks_as_people_paste_them(text, expected):
    assert found(text) == expected


def test_a_documents_other_code_is_no_diagram():
    text = f'# Notes\n```\nmake a -> b\n```\n```json\n{{"a": 1}}\n```\n```d2\nx -> y\n```\n```\n{DOT}\n```'
    sources = find_sources(text, name="notes.md")
    assert [(s.type, s.first_line) for s in sources] == [("d2", 9), ("graphviz", 12)]


def test_a_kind_of_uml_may_be_written_in_mermaid():
    assert found("classDiagram\n  A --> B", "class")[0][0] == "mermaid"


@pytest.mark.parametrize(
    ("language", "pasted", "plain"),
    [
        ("mermaid", "a[“x (y)”] —> b[up — down]", 'a["x (y)"] --> b[up — down]'),
        ("mermaid", "A—>>B: said “hi” —> left", "A-->>B: said “hi” —> left"),
        ("mermaid", 'a["a “word”"]', 'a["a “word”"]'),
        ("plantuml", "A\u00a0<|—\u200b B", "A <|-- B"),
        ("d2", "a —> b: “x”", 'a -> b: "x"'),
        ("graphviz", 'graph { a — b [label="x — y"] }', 'graph { a -- b [label="x — y"] }'),
        ("vega", "{“a”: “b — c”}", '{"a": "b — c"}'),
        ("ditaa", "| “a” —> |", "| “a” —> |"),
    ],
)
def test_typography_is_undone_only_where_it_is_syntax(language, pasted, plain):
    assert undo_typography(pasted, language) == plain


@pytest.mark.parametrize("entry", source_types().values(), ids=lambda entry: entry.name)
def test_sound_source_is_left_alone(entry):
    text, language = entry.example, entry.language
    assert mend(text, language) == undo_typography(text, language) == text
    assert without_references(text, language) == (text, [])


PIECES = [
    "```",
    "\n",
    " ",
    "@startuml",
    "@enduml",
    "graph TD",
    "digraph",
    "{",
    "}",
    "a",
    "[",
    "]",
    "(",
    "|",
    '"',
    "“",
    "—>",
    "---",
    "!include x",
    "<img\n>",
    "\r",
    "\u2028",
]


@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_any_text_is_taken_apart_and_lines_keep_their_numbers(text):
    for source in find_sources(text):
        for language in ("mermaid", "plantuml", "graphviz", "d2"):
            plain = undo_typography(source.text, language)
            assert without_references(plain, language)[0].count("\n") == source.text.count("\n")


@pytest.mark.parametrize(
    "name", ["app.component.ts", "shop.class.txt", "api.sequence.md", "a.json"]
)
def test_a_word_inside_a_files_name_is_no_language(name):
    assert type_of_file(name) is None


def test_the_words_on_a_line_do_not_become_a_node():
    plain = undo_typography("flowchart LR\n  a — yes —> b", "mermaid")
    assert mend(plain, "mermaid") == "flowchart LR\n  a -- yes --> b"


def test_long_source_is_compared_by_its_lines():
    rows = [f"a{number % 150} --> b" for number in range(10_000)]
    after = ["new", *rows[:7000], *rows[7001:]]
    changes = [str(change) for change in line_changes("\n".join(rows), "\n".join(after))]
    assert [(change[0], change.partition(": ")[2]) for change in changes] == [
        ("+", "new"),
        ("−", rows[7000]),
    ]
