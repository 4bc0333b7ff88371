"""What the program knows of class diagrams."""

from diagram.core.notice import Notice
from diagram.core.spec import DIAGRAM, DraftedSpec, Listing, Triggers
from diagram.types.classes import edits
from diagram.types.classes.lines import describe
from diagram.types.classes.model import ClassDiagram
from diagram.types.classes.rules import RULES

DATA_MODEL = rf"(?:data|daten){DIAGRAM}"

SPEC = DraftedSpec(
    model=ClassDiagram,
    title=Notice("Class diagram"),
    in_a_sentence=Notice("a class diagram"),
    lines=Notice("relations"),
    shows=Notice("things, their data and how they are related"),
    button=Notice("As classes"),
    kin=("er", "usecase", "sequence", "state"),
    triggers=Triggers(
        command="class|klassen?",
        names=rf"(?:class|klassen|domain|domänen|fachklassen){DIAGRAM}",
        subjects=rf"classes|klassen|{DATA_MODEL}",
        hints=(
            r"attributes?|attributen?|classes|klassen|inherits?|erbt|subclass\w*|unterklasse\w*"
            r"|consists? of|besteh(?:t|en) aus|belongs? to|gehör(?:t|en) zu|ha(?:s|ve) an?"
            r"|ha(?:t|ben) eine[nm]?|(?:has|have) (?:many|several)"
            r"|(?:hat|haben) (?:viele|mehrere)|one or more|exactly one"
            rf"|genau eine?[nmr]?|kinds? of|arten von|{DATA_MODEL}"
        ),
    ),
    describe=describe,
    groups_by_colour=True,
    edits=edits.EDITS,
    rules=RULES,
    elements=(
        Listing("packages", edits.AddPackage, required=False),
        Listing("classes", edits.AddClass),
    ),
    relations=(
        Listing("relations", edits.AddRelation),
        Listing("nary_associations", edits.AddNary, required=False),
    ),
)
