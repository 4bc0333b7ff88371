"""A working start of the same kind, for source that could not be mended."""

import re

from render.engines.catalogue import language_of

# By what shows the kind in the faulty source.
_MERMAID = {
    "sequenceDiagram": "sequenceDiagram\n  Customer->>Shop: order\n  Shop-->>Customer: receipt",
    "classDiagram": "classDiagram\n  class Order {\n    +total() Money\n  }\n  Customer --> Order",
    "stateDiagram": "stateDiagram-v2\n  [*] --> Open\n  Open --> Paid: pay\n  Paid --> [*]",
    "erDiagram": "erDiagram\n  CUSTOMER ||--o{ ORDER : places",
    "gantt": "gantt\n  dateFormat YYYY-MM-DD\n  Design :design, 2027-01-04, 5d\n"
    "  Build :after design, 10d",
    "mindmap": "mindmap\n  root((Shop))\n    Catalogue\n    Checkout",
    "pie": 'pie title Orders\n  "Web" : 70\n  "Phone" : 30',
}
_PLANTUML = {
    "class": r"^[ \t]*+(?:class|interface|enum) ",
    "state": r"\[\*\]",
    "activity": r"^[ \t]*+(?:start$|:.*;$)",
    "usecase": r"usecase |> *\(",
    "sequence": r"participant |\w *-> *\w",
}


def template_name(type_: str, source: str) -> str:
    """A type of the catalogue, or a kind of Mermaid diagram."""
    if type_ == "mermaid":
        return next((k for k in _MERMAID if re.search(rf"(?im)^[ \t]*+{k}\b", source)), type_)
    if type_ == "plantuml":
        return next((k for k, sign in _PLANTUML.items() if re.search(sign, source, re.M)), type_)
    return type_


def template(name: str, examples: dict[str, str]) -> tuple[str, str] | None:
    """Its type and its source. `examples` are by type."""
    if name in _MERMAID:
        return "mermaid", _MERMAID[name]
    return (language_of(name), examples[name]) if name in examples else None
