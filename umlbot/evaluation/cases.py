"""A folder of cases: each has a `requirements.txt` and a `reference.json`."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from umlbot.evaluation.scoring import ClassModel
from umlbot.result import UmlbotError

REFERENCE = "reference.json"
REQUIREMENTS = "requirements.txt"


@dataclass(frozen=True)
class Case:
    folder: Path
    reference: ClassModel

    @property
    def name(self) -> str:
        return self.folder.name


def pick_cases(folder: Path, names: Sequence[str], every: int, first: int) -> list[Case]:
    """Counted from 1 in the order of their names."""
    found = sorted(path.parent.name for path in folder.glob(f"*/{REFERENCE}"))
    if not found:
        raise UmlbotError(
            f"{folder} holds no cases. Each is a folder with {REQUIREMENTS} and {REFERENCE}."
        )
    if unknown := [name for name in names if name not in found]:
        raise UmlbotError(f"No such case: {', '.join(unknown)}. There are: {', '.join(found)}.")
    picked = [name for name in found[first - 1 :: every] if not names or name in names]
    if not picked:
        raise UmlbotError(f"--case, --first and --every leave none of the {len(found)} cases.")
    return [Case(folder / name, _reference(folder / name / REFERENCE)) for name in picked]


def _reference(file: Path) -> ClassModel:
    try:
        return ClassModel.model_validate_json(file.read_bytes().removeprefix(b"\xef\xbb\xbf"))
    except ValidationError as error:
        fault = error.errors()[0]
        where = ".".join(map(str, fault["loc"])) or "the file"
        raise UmlbotError(f"{file} is no class model ({where}: {fault['msg']}).") from None
