"""The question about one feedback, and what becomes of the answer."""

from pydantic import BaseModel

from diagram.core.naming import listed, one_line
from diagram.core.notice import Notice
from pipeline.drafting.applying import Task
from pipeline.drafting.brief import Draft
from pipeline.llm.asking import Asker
from pipeline.llm.schemas import titled, up_to
from pipeline.offline.feedback.things import things_in
from pipeline.offline.feedback.to_edits import Wish
from pipeline.offline.feedback.verbs import Offer, offers
from pipeline.offline.shapes import if_full
from pipeline.offline.spelling import printable
from pipeline.text.language import language_of
from pipeline.text.matching import Passage

_MOST_WISHES = 4


class Wishes(BaseModel):
    edits: list[dict[str, str]]


async def with_feedback(asker: Asker, prompt: str, task: Task) -> Draft:
    offered = {offer.name: offer for offer in offers(task.diagram, Passage(task.text))}
    wishes = await _ask(asker, prompt, task.text, offered)
    draft = _granted(wishes, offered, task, asker.language != "auto")
    tried = {wish.get("do") for wish in wishes}
    if draft.diagram == task.diagram and tried == {"rename"}:
        # That is its answer to whatever it does not see at once.
        offered.pop("rename", None)
        wishes = await _ask(asker, prompt, task.text, offered)
        return _granted(wishes, offered, task, asker.language != "auto")
    return draft


async def _ask(
    asker: Asker, prompt: str, feedback: str, offered: dict[str, Offer]
) -> list[dict[str, str]]:
    shapes = {"anyOf": [offer.schema() for offer in offered.values()]}
    language = language_of(feedback)
    answer = await asker.ask(
        prompt,
        {"feedback": feedback},
        Wishes,
        schema=titled("SmallEdits", edits=up_to(_MOST_WISHES, shapes, at_least=1)),
        examples=[turn for offer in offered.values() for turn in offer.examples(language)],
    )
    return answer.edits


def _granted(
    wishes: list[dict[str, str]], offered: dict[str, Offer], task: Task, translated: bool
) -> Draft:
    said, diagram, missed = Passage(task.text), task.diagram, []
    things = things_in(diagram)
    subjects = [printable(" ".join(v for k, v in wish.items() if k != "do")) for wish in wishes]
    for number, values in enumerate(wishes):
        offer, granted = offered.get(values.get("do", "")), None
        if values in wishes[:number]:
            continue
        if offer and offer.allows(values):
            granted = Wish(offer.verb, values, said, translated).granted(diagram, things)
        if granted is None and subjects[number]:
            missed.append(one_line(subjects[number]))
        diagram = granted or diagram
    notices = if_full(subjects, _MOST_WISHES)
    if missed:
        what = listed(missed)
        notices.append(
            Notice("I changed nothing for this part; say it on its own: {what}.", what=what)
        )
    return Draft(diagram, tuple(notices))
