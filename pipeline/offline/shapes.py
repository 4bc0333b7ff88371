"""What the questions to a small model share."""

from collections.abc import Sequence

from diagram.core.notice import Notice
from pipeline.llm.base import JsonSchema

NAME: JsonSchema = {"type": "string", "minLength": 1, "maxLength": 30}
PHRASE: JsonSchema = {"type": "string", "minLength": 1, "maxLength": 50}


def if_full(names: Sequence[str], limit: int) -> list[Notice]:
    """A list that ends in a repeat was only filled up; one that ends in a new name was cut off."""
    if len(names) < limit or names[-1] in names[:-1]:
        return []
    return [
        Notice(
            "A small model's list ends after {limit} entries, so what follows “{name}” may be "
            "missing. Add it as feedback, or use a stronger model.",
            limit=limit,
            name=names[-1],
        )
    ]
