"""A folder of cases: each has a `requirements.txt` and a `reference.json` or `.puml`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from diagram.io.files import dump_diagram, load_diagram
from diagram.types import Diagram, DiagramType
from diagram.types.activity.model import ActivityDiagram
from diagram.types.classes.model import ClassDiagram
from diagram.types.sequence.model import SequenceDiagram
from render.formats.source import read_source
from umlbot.evaluation.behaviour import ActivityModel, SequenceModel
from umlbot.evaluation.scoring import ClassModel
from umlbot.result import UmlbotError

REFERENCES = ("reference.json", "reference.puml")
REQUIREMENTS = "requirements.txt"

Model = ClassModel | SequenceModel | ActivityModel
_TYPES: dict[type[Model], DiagramType] = {
    ClassModel: "class",
    SequenceModel: "sequence",
    ActivityModel: "activity",
}


@dataclass(frozen=True)
class Case:
    folder: Path
    reference: Model

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def type(self) -> DiagramType:
        return _TYPES[type(self.reference)]

    def scores(self, answer: Model | None) -> dict[str, float]:
        """No answer scores 0."""
        due: Any = self.reference
        return answer.scores(due) if answer else dict.fromkeys(due.scores(due), 0.0)


def model_of(diagram: Diagram) -> Model:
    if isinstance(diagram, SequenceDiagram):
        return SequenceModel.of(diagram)
    if isinstance(diagram, ActivityDiagram):
        return ActivityModel.of(diagram)
    if isinstance(diagram, ClassDiagram):
        return ClassModel.model_validate_json(dump_diagram(diagram))
    raise UmlbotError("Only class, sequence and activity diagrams can be scored.")


def pick_cases(folder: Path, names: Sequence[str], every: int, first: int) -> list[Case]:
    """Counted from 1 in the order of their names."""
    found = sorted({path.parent.name for name in REFERENCES for path in folder.glob(f"*/{name}")})
    if not found:
        raise UmlbotError(
            f"{folder} holds no cases. Each is a folder with {REQUIREMENTS} and {REFERENCES[0]}."
        )
    if unknown := [name for name in names if name not in found]:
        raise UmlbotError(f"No such case: {', '.join(unknown)}. There are: {', '.join(found)}.")
    picked = [name for name in found[first - 1 :: every] if not names or name in names]
    if not picked:
        raise UmlbotError(f"--case, --first and --every leave none of the {len(found)} cases.")
    return [Case(folder / name, _reference(folder / name)) for name in picked]


def _reference(folder: Path) -> Model:
    file = next(folder / name for name in REFERENCES if (folder / name).exists())
    text = file.read_text(encoding="utf-8-sig")
    try:
        if file.suffix == ".puml":
            return model_of(read_source(text)[0].diagram)
        if re.search(r'"(?:steps|nodes)"\s*:\s*\[', text):
            return model_of(load_diagram(text).diagram)
        return (SequenceModel if '"participants":' in text else ClassModel).model_validate_json(
            text
        )
    except ValidationError as error:
        fault = error.errors()[0]
        where = ".".join(map(str, fault["loc"])) or "the file"
        raise UmlbotError(f"{file} is no reference model ({where}: {fault['msg']}).") from None
