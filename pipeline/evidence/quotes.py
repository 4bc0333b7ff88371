"""The quotes in a model's answer, brought to the items that the answer made."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from pydantic import BaseModel, Field

from diagram.core.base import Evidence
from diagram.core.editor import name_key
from diagram.core.edits import Proposal
from diagram.core.naming import bare_guard
from diagram.types import Diagram

# In place of a source, until the quote has been looked for.
UNVERIFIED = "unverified"


class Quoting(Proposal):
    # Left out of dumps, from which edits build their items.
    quotes: list[str] = Field(
        [],
        exclude=True,
        description="For each sentence of the requirements that this rests on, three to five "
        "words in a row that only it has, copied exactly. None if it is your own assumption.",
    )

    @classmethod
    def __pydantic_init_subclass__(cls, **_: object) -> None:
        # The schema describes an entry by its docstring, which is not inherited.
        cls.__doc__ = cls.__doc__ or cls.__bases__[-1].__doc__


def put_quotes(answer: BaseModel, before: Diagram, after: Diagram) -> None:
    """Marks them as unverified. An entry is recognised by its name, or by its ends and words."""
    quotes = defaultdict(list)
    names = {element.id: element.name for element in after.elements()}
    for entry in _quoting(answer):
        quotes[_key(entry, names)].append(entry.quotes)
    known = {item.id for item in before.items()}
    for item in after.items():
        if item.id not in known and (waiting := quotes.get(_key(item, names))):
            item.evidence = [Evidence(quote=quote, source=UNVERIFIED) for quote in waiting.pop(0)]


def _quoting(answer: BaseModel) -> Iterator[Quoting]:
    for _, entries in answer:
        if isinstance(entries, list):
            yield from (entry for entry in entries if isinstance(entry, Quoting))


def _key(part: BaseModel, names: Mapping[str, str]) -> tuple[str, ...]:
    def text(field: str) -> str:
        return vars(part).get(field) or ""

    ends = [text("source"), text("target"), *(end.target for end in getattr(part, "ends", ()))]
    # A fragment has its words on its first branch.
    guard = next((operand.guard for operand in getattr(part, "operands", ())), text("guard"))
    words = text("name") + text("label") + text("trigger") + text("text") + bare_guard(guard)
    return tuple(map(name_key, (words, *(names.get(end.strip("[]"), end) for end in ends))))
