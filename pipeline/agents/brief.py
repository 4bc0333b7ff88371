"""What the agents are told, and what they hand back."""

from dataclasses import dataclass

from diagram.notice import Notice
from diagram.types import Diagram
from pipeline.intake.origins import Origin


@dataclass(frozen=True)
class Brief:
    requirements: str
    # The analyst is asked for types and full signatures.
    technical: bool = False
    # Names from an earlier diagram of the same system, which carry over.
    known_names: tuple[str, ...] = ()
    # Where each stretch of `requirements` stood, as far as that is known.
    origins: tuple[Origin, ...] = ()

    @property
    def detail(self) -> str:
        return "technical" if self.technical else ""


@dataclass(frozen=True)
class Draft:
    diagram: Diagram
    # What was dropped or assumed.
    notices: tuple[Notice, ...] = ()
