# ruff: noqa: E501
"""Each mistake is one that the real engine refuses, and each mended source one that it draws."""

import pytest

from render.engines.finding import Source
from tests.pipeline.foreign.helpers import need, words_in

MISTAKES = [
    ("mermaid", "flowchart TD\n  a[Pay (card)] --> b{Is it [ok]?}", "Pay (card)"),
    ("mermaid", "flowchart TD\n  a(Run f(x)) -->|via g(y)| b", "via g(y)"),
    ("mermaid", 'flowchart TD\n  a[Say "hi" now] --> b', 'Say "hi" now'),
    ("mermaid", "flowchart TD\n  a[x -> y] -> b", "x -> y"),
    ("mermaid", "flowchart TD\n  a -->|yes|> b", "yes"),
    ("mermaid", "flowchart TD\n  start --> end", "End"),
    ("mermaid", "Flowchart lr\n  // a remark\n  a --> b", "a b"),
    ("mermaid", "flowchart TD\n  subgraph Shop (web)\n  a --> b", "Shop (web)"),
    ("mermaid", "flowchart TD\n  a --&gt; b", "a b"),
    ("mermaid", "flowchart TD\\n  a --> b", "a b"),
    ("mermaid", "flowchart TD\n  a --> b\n\nThis shows how the order flows.", "a b"),
    ("mermaid", "mermaid\nflowchart TD\n  a —> b[one — two]", "one — two"),
    ("mermaid", "sequencediagram\n  loop daily\n  A->>B: hi", "daily"),
    ("mermaid", "sequenceDiagram\n  A->>B\n  B->>A: one; two", "one; two"),
    (
        "mermaid",
        "classDiagram\n  interface Pay {\n    +run()\n  }\n  class Card implements Pay",
        "Card",
    ),
    ("mermaid", "classDiagram\n  class Box<T> {\n    +get()", "get()"),
    ("mermaid", "stateDiagram-v2\n  [*] -> Open", "Open"),
    ("mermaid", "flowchart LR\n  a —- b", "a b"),
    ("mermaid", "sequenceDiagram\n  A-»B: «hi»\n  B—»A: ho", "«hi»"),
    ("mermaid", "classDiagram\n  A — B", "A B"),
    ("mermaid", "erDiagram\n  A ||--o{ B", "B"),
    ("mermaid", "pie\n  Big dogs: 60%\n  Cats: 40%", "Big dogs"),
    ("graphviz", "digraph {\n  a --> b\n  b -- c", "a b c"),
    ("graphviz", "graph {\n  a -> b\n}", "a b"),
    ("graphviz", "a -> b", "a b"),
    ("graphviz", "digraph {\n\u00a0 a —> b [label=“two words”]\n}", "a b two words"),
    ("plantuml", "@startuml\n// a remark\nclass Order Line {\n  id\n@enduml", "Order Line"),
    ("plantuml", "@startuml\nA → B : go\n@enduml", "go"),
    ("d2", "shop: {\n  a -> b", "shop a b"),
    (
        "vegalite",
        '{"mark": "text", // x\n"data": {"values": [{"a": "p,]"},]},\n"encoding": {"text": {"field": "a"}}}',
        "p,]",
    ),
]


@pytest.mark.parametrize(("type_", "text", "words"), MISTAKES)
async def test_a_known_mistake_is_mended_and_shown(renderer, type_, text, words):
    need(type_)
    drawn = await renderer.render(Source(text, type_, engine="native"), ("svg",))
    assert words in words_in(drawn.files["svg"])
    assert drawn.changes


async def test_validating_offers_the_mended_source(renderer):
    found = await renderer.validate(Source("flowchart TD\n  a[Pay (card)] --> b"))
    assert (found.valid, found.line) == (False, 2)
    assert found.mended == 'flowchart TD\n  a["Pay (card)"] --> b'
