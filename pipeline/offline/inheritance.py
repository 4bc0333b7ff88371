"""Which way an inheritance runs. In a list of lines, a small model starts with the wrong end."""

from pydantic import BaseModel

from pipeline.llm.schemas import one_of, titled
from pipeline.offline.inquiry import Inquiry, Json

_PROMPT = "inheritance"


class SpecialKind(BaseModel):
    special_kind: str


async def with_children_first(inquiry: Inquiry, lines: list[Json]) -> list[Json]:
    """Each question takes seconds, so a class that is known as a parent is not asked about."""
    parents = set[str]()
    for line in (line for line in lines if line.get("kind") == "inheritance"):
        child, parent = line["source"], line["target"]
        if parent not in parents and await _special_kind(inquiry, child, parent) == parent:
            line["source"], line["target"] = parent, child
        parents.add(line["target"])
    return lines


async def _special_kind(inquiry: Inquiry, *names: str) -> str:
    material = {"requirements": inquiry.task.text, "names": ", ".join(sorted(names))}
    answer = await inquiry.asker.ask(
        _PROMPT,
        material,
        SpecialKind,
        schema=titled(SpecialKind.__name__, special_kind=one_of(sorted(names))),
        examples=inquiry.turns(inquiry.asker.prompt_text(_PROMPT)),
    )
    return answer.special_kind
