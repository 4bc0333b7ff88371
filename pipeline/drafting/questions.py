"""What the text leaves open, asked together with the answer that the draft assumes."""

from collections.abc import Iterable, Sequence

from pydantic import Field

from diagram.core.base import Assumption
from diagram.core.edits import Proposal
from diagram.core.notice import Notice
from diagram.types import Diagram

MOST_QUESTIONS = 3
_ASKED = Notice("{question} Default: {default}").template


class Question(Proposal):
    """Only where the text can be read in two ways that give different diagrams in this step."""

    question: str = Field(description="One short sentence, in the language of the requirements.")
    default: str = Field(description="The answer that your draft follows, in a few words.")

    @property
    def notice(self) -> Notice:
        """As a notice it also reaches those who draw with no review."""
        return Notice("{question} Default: {default}", question=self.question, default=self.default)


def assumption(text: str) -> Notice:
    return Notice("Assumed: {text}", text=text)


def is_question(notice: Notice) -> bool:
    return notice.template == _ASKED


def questions_in(notices: Iterable[Notice]) -> list[Question]:
    distinct = dict.fromkeys(filter(is_question, notices))
    return [Question.model_validate(dict(notice.values)) for notice in distinct][:MOST_QUESTIONS]


def with_assumptions(diagram: Diagram, notices: Sequence[Notice]) -> Diagram:
    """Those among the notices become its own."""
    said = (dict(notice.values) for notice in notices if notice.template == assumption("").template)
    new = [Assumption(text=str(values["text"])) for values in said]
    new += [Assumption(text=each.default, question=each.question) for each in questions_in(notices)]
    own = [*diagram.assumptions]
    own += (each for each in new if each not in own)
    return diagram.model_copy(update={"assumptions": own})


def numbered(questions: Iterable[Question]) -> str:
    return "\n".join(f"{number}. {asked.notice}" for number, asked in enumerate(questions, 1))
