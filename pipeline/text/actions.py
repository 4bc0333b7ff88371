"""Whether a request asks to create, modify, extend or analyse, by the words that open it."""

import re
from typing import Literal

from diagram.core.notice import Notice

Action = Literal["create", "modify", "extend", "analyse"]

_OPENING = r"\W*(?:(?:please|can you|could you|bitte)[ ,]+)*"
# "Check the invoice" and "update the patient's chart" are steps of a process, so the object counts.
_DIAGRAM = r"(?:\w*(?:diagramm?|mind ?map|organigramm|gantt)|(?:flow|org\w*|state)[ -]?chart)\b"
_A_DIAGRAM = (
    r"[^.:\n]{0,80}?\b(?:the|this|that|our|my|d[aei][emnrs]|diese[mns]?|unsere?[mns]?|meine?[mns]?)"
    rf" (?!new|neue)(?:[\w-]+ ){{0,2}}?(?:{_DIAGRAM}|(?<=this )chart\b)"
)
_THIS = (
    r" (?:this|these|our|my|the following|diese[ns]?|unsere?n?|meine?n?|(?:d\w\w )?folgende\w?)\b"
)
_ASKS: dict[Action, str] = {
    "analyse": rf"(?:analy[sz]e|assess|critique|analysiere|bewerte)(?:{_THIS}|{_A_DIAGRAM})"
    rf"|(?:review|check|prüfe)(?:{_THIS}[^.:\n]*:|{_A_DIAGRAM})"
    r"|(?:what(?:.s| is) (?:wrong|missing)|was (?:fehlt|stimmt nicht|ist falsch))"
    r"(?!,? (?:is|are|ist|sind) )"
    r"|(?:find|where are|finde|wo sind) (?:the |die )?(?:gaps|bottlenecks|lücken|engpässe)",
    "extend": rf"(?:add|extend|expand|insert|ergänze|erweitere|füge)\b{_A_DIAGRAM}",
    "modify": r"(?:change|modify|update|edit|rename|remove|ändere|aktualisiere|entferne)"
    rf"\b{_A_DIAGRAM}",
}
# In "analyse this text and draw its classes", the analysis is only the way to the diagram.
_GOES_ON = re.compile(
    r"[^.:?!\n]*?(?:,|\b(?:and|und|to)) (?:then|dann|danach"
    r"|draw|create|generate|make|model|derive|zeichne|erstelle|erzeuge|modelliere|leite)\b",
    re.I,
)
_NOTHING_TO_CHANGE = Notice(
    "You ask to change a diagram, and there is none here, so I drew a new one from your words. "
    "To change an existing one, reply under it or attach its file."
)
# What a person is told when the request starts a diagram.
REMARKS: dict[Action, tuple[Notice, ...]] = {
    "create": (),
    "modify": (_NOTHING_TO_CHANGE,),
    "extend": (_NOTHING_TO_CHANGE,),
    "analyse": (Notice("You ask for an analysis, so I drew it in one go and checked it."),),
}


def action_of(text: str) -> Action:
    opening = text[:300].lstrip()
    asked = (a for a, words in _ASKS.items() if re.match(f"{_OPENING}(?:{words})", opening, re.I))
    action: Action = next(asked, "create")
    return "create" if action == "analyse" and _GOES_ON.match(opening) else action
