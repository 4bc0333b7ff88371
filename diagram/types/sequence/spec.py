"""What the program knows of sequence diagrams."""

from diagram.core.notice import Notice
from diagram.core.spec import DIAGRAM, DraftedSpec, Listing, Triggers
from diagram.types.sequence import edits
from diagram.types.sequence.lines import describe
from diagram.types.sequence.model import SequenceDiagram
from diagram.types.sequence.rules import RULES

# What is sent may as well be a class, so these count as one hint.
PAYLOADS = r"requests?|anfragen?|responses?|messages?|nachricht(?:en)?"

SPEC = DraftedSpec(
    model=SequenceDiagram,
    title=Notice("Sequence diagram"),
    in_a_sentence=Notice("a sequence diagram"),
    lines=Notice("messages"),
    shows=Notice("who calls whom, in which order"),
    button=Notice("As sequence"),
    kin=("class", "activity", "architecture", "state"),
    triggers=Triggers(
        command="sequence|sequenz",
        names=rf"(?:sequence|sequenz|interaction|interaktions){DIAGRAM}",
        subjects=r"interactions?|interaktion(?:en)?|message exchange|nachrichtenaustausch",
        hints=(
            r"sends?|sendet|schickt|calls|ruft|repl(?:y|ies)|responds?|antwortet|returns"
            rf"|forwards|queries|{PAYLOADS}"
        ),
    ),
    describe=describe,
    edits=edits.EDITS,
    rules=RULES,
    elements=(Listing("participants", edits.AddParticipant),),
    # Its steps nest, so they have an answer of their own in `pipeline/drafting/`.
    relations=(),
)
