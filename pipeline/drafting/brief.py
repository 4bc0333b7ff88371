"""What the agents are told, and what they hand back."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from diagram.core.notice import Notice
from diagram.types import Diagram
from pipeline.drafting.questions import assumption, is_question
from pipeline.intake.origins import Origin, Requirements
from pipeline.text.source import source_in

ALL_AREAS = 0


@dataclass(frozen=True)
class Brief:
    requirements: str
    # The analyst is asked for types and full signatures.
    technical: bool = False
    # Names from an earlier diagram of the same system, which carry over.
    known_names: tuple[str, ...] = ()
    # Where each stretch of `requirements` stood, as far as that is known.
    origins: tuple[Origin, ...] = ()
    # The area that a person chose, from 1, or `ALL_AREAS`.
    area: int | None = None
    # With more elements than this, files are drawn one area at a time.
    readable_elements: int = 40
    # The outlines of the thread's other diagrams.
    others: str = ""
    # Step 1's assumptions, and its questions with their defaults.
    settled: str = ""

    @property
    def context(self) -> dict[str, str]:
        """For a prompt. The tags explain themselves, so they also work in a team's own prompts."""
        return {
            "other_diagrams_to_stay_consistent_with": self.others,
            "accepted_by_the_team_unless_its_feedback_differs": self.settled,
        }

    @property
    def detail(self) -> str:
        return "technical" if self.technical else ""

    @property
    def sourced(self) -> Requirements:
        return Requirements(self.requirements, self.origins)

    @property
    def has_files(self) -> bool:
        return any(origin.file for origin in self.origins)

    @property
    def is_source(self) -> bool:
        """Whether it is a diagram already. A document stays one, whatever illustrates it."""
        pasted = None if self.has_files else source_in(self.requirements)
        return bool(pasted and pasted.importable)

    def settling(self, notices: Iterable[Notice]) -> "Brief":
        said = (n for n in notices if is_question(n) or n.template == assumption("").template)
        return replace(self, settled="\n".join(map(str, said)))

    def about(self, requirements: Requirements) -> "Brief":
        return replace(self, requirements=requirements.text, origins=requirements.origins)


@dataclass(frozen=True)
class Draft:
    diagram: Diagram
    # What was dropped or assumed.
    notices: tuple[Notice, ...] = ()
