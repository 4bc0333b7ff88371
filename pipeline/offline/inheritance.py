"""Which way an inheritance runs. In a list of lines, a small model starts with the wrong end."""

from pydantic import BaseModel

from pipeline.llm.schemas import one_of, titled
from pipeline.offline.inquiry import Inquiry, Json


class Kinship(BaseModel):
    sentence: str


async def with_children_first(inquiry: Inquiry, lines: list[Json]) -> list[Json]:
    """Each question takes seconds, so a class that is known as a parent is not asked about."""
    parents = set[str]()
    for line in (line for line in lines if line.get("kind") == "inheritance"):
        child, parent = line["source"], line["target"]
        if parent not in parents and await _is_reversed(inquiry, child, parent):
            line["source"], line["target"] = parent, child
        parents.add(line["target"])
    return lines


async def _is_reversed(inquiry: Inquiry, child: str, parent: str) -> bool:
    """It chooses between whole sentences better than between names."""
    material = {"requirements": inquiry.task.text, "names": ", ".join(sorted((child, parent)))}
    sentences = f"{child} is a kind of {parent}", f"{parent} is a kind of {child}"
    schema = titled(Kinship.__name__, sentence=one_of(sorted(sentences)))
    answer = await inquiry.asker.ask("inheritance", material, Kinship, schema=schema)
    return answer.sentence == sentences[1]
