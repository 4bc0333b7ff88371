"""JSON source into a plug-in's own model, or an error that says where it is wrong."""

import re
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from umlbot import SourceError

Model = TypeVar("Model", bound=BaseModel)


def read(source: str, model: type[Model]) -> Model:
    try:
        return model.model_validate_json(source)
    except ValidationError as error:
        fault = error.errors()[0]
        where = " ".join(str(p + 1) if isinstance(p, int) else p for p in fault["loc"])
        line = re.search(r"at line (\d+)", fault["msg"])
        reason = f"{where}: {fault['msg']}" if where else fault["msg"]
        raise SourceError(reason, int(line[1]) if line else None) from None


def printable(text: str) -> str:
    """On one line, and without what XML cannot hold."""
    return "".join(character for character in " ".join(text.split()) if character.isprintable())
