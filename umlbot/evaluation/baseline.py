"""The same model asked once, with none of the pipeline's prompts, rules or retries."""

from typing import get_args

from pydantic import ValidationError

from diagram.types.activity.model import NodeKind
from diagram.types.sequence.model import Operator
from pipeline.llm.asking import Asker, unwrap_json
from pipeline.llm.base import ChatMessage
from pipeline.llm.prompting import quoted
from pipeline.llm.schemas import one_of, record, titled, up_to
from umlbot.evaluation.cases import Case, Model
from umlbot.result import UmlbotError

# A small model would never end a list by itself.
_MANY, _FEW = 60, 12
_TEXT = {"type": "string", "maxLength": 120}
_KINDS = ["association", "aggregation", "composition", "inheritance"]
_SCHEMAS = {
    "class": titled(
        "BaselineClasses",
        classes=up_to(_MANY, record(name=_TEXT, attributes=up_to(_FEW, _TEXT))),
        relations=up_to(
            _MANY,
            record(
                source=_TEXT,
                kind=one_of(_KINDS),
                target=_TEXT,
                source_multiplicity=_TEXT,
                target_multiplicity=_TEXT,
            )
            | {"description": "The source of an inheritance is the child."},
        ),
    ),
    "sequence": titled(
        "BaselineSequence",
        participants=up_to(_FEW, record(name=_TEXT)),
        messages=up_to(_MANY, record(source=_TEXT, target=_TEXT, label=_TEXT)),
        fragments=up_to(_FEW, record(kind=one_of(get_args(Operator)), label=_TEXT)),
    ),
    "activity": titled(
        "BaselineActivity",
        nodes=up_to(_MANY, record(id=_TEXT, kind=one_of(get_args(NodeKind)), name=_TEXT)),
        flows=up_to(2 * _MANY, record(source=_TEXT, target=_TEXT, guard=_TEXT)),
    ),
}


async def baseline(asker: Asker, case: Case, requirements: str) -> Model:
    messages = [
        ChatMessage("system", f"Make a UML {case.type} diagram of the requirements, as JSON."),
        ChatMessage("user", quoted({"requirements": requirements})),
    ]
    completion = await asker.complete(asker.models["diagram"], messages, _SCHEMAS[case.type])
    try:
        return type(case.reference).model_validate_json(unwrap_json(completion.text))
    except ValidationError:
        raise UmlbotError("The answer was cut off, or is not in the form asked for.") from None
