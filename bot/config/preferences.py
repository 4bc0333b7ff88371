"""What each chat can choose for itself, over the operator's defaults."""

from typing import Annotated, Any, Literal, get_args

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from diagram.core.base import Style, View
from diagram.types.classes.notation import PRESETS
from pipeline.llm.asking import DiagramLanguage

Language = Literal["en", "de"]
Preset = Literal["all", "business", "technical"]
SWITCHES = tuple(View.model_fields)
MAX_CONVENTIONS = 2000


def _off_stays_a_word(value: Any) -> Any:
    # YAML reads a bare `off` as false.
    return "off" if value is False else value


class Preferences(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    preset: Preset = "all"
    # None follows the preset.
    methods: bool | None = None
    visibility: bool | None = None
    attribute_types: bool | None = None
    return_types: bool | None = None
    parameter_details: bool | None = None
    abstract_markers: bool | None = None
    colours: bool = True
    diagram_language: DiagramLanguage = "auto"
    # "auto" follows each writer.
    language: Literal["auto", "en", "de"] = "auto"
    review: Literal["steps", "final"] = "steps"
    approval: Literal["anyone", "requester"] = "anyone"
    protocol: Annotated[Literal["request", "attach", "off"], BeforeValidator(_off_stays_a_word)] = (
        "request"
    )
    conventions: str = Field(default="", max_length=MAX_CONVENTIONS)

    @property
    def style(self) -> Style:
        switched = {name: value for name in SWITCHES if (value := getattr(self, name)) is not None}
        view = PRESETS[self.preset].model_copy(update=switched)
        return Style(view=view, monochrome=not self.colours)


def choices_of(name: str) -> list[str]:
    """None for a setting that takes any text."""
    annotation = Preferences.model_fields[name].annotation
    words = [word for word in get_args(annotation) if isinstance(word, str)]
    return words or ([] if annotation is str else ["on", "off"])
