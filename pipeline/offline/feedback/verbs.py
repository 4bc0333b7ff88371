"""The verbs of `verbs.yaml`, and those of them that one feedback leaves to the model."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from functools import cache
from importlib.resources import files

import yaml
from pydantic import BaseModel, ConfigDict

from diagram.types import Diagram, DiagramType
from pipeline.llm.base import ChatMessage, JsonSchema
from pipeline.llm.prompting import quoted
from pipeline.llm.schemas import one_of, record
from pipeline.offline.feedback.things import Thing, named_in, things_in
from pipeline.offline.inquiry import Json
from pipeline.offline.shapes import PHRASE
from pipeline.offline.timing import dates_in, durations_in
from pipeline.text.matching import Passage, stem, words_of
from pipeline.text.plain_edits import COLOUR_WORDS, edits_of

# The sorts of field that the model writes freely.
WRITTEN = ("name", "phrase", "class_name", "member_name", "text", "optional_text", "quote")
# Those whose values code reads from the feedback.
STATED: dict[str, Callable[[Passage, Diagram], list[str]]] = {
    "colour": lambda said, _: [colour for colour, words in COLOUR_WORDS.items() if said.has(words)],
    "date": lambda said, _: list(dates_in(said.text, date.today()).values()),
    "days": lambda said, plan: [
        f"{days:g}" for days in durations_in(said.text, getattr(plan, "working_days", False))
    ],
    "percent": lambda said, _: re.findall(r"(\d{1,3}) ?%", said.text),
}


class Verb(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    needs: str = ""
    unless: str = ""
    fields: dict[str, str | dict[str, str]] = {}
    edits: list[Json] = []
    otherwise: list[Json] = []
    rewires: bool = False
    en: list[list[str]]
    de: list[list[str]]

    @property
    def rarity(self) -> int:
        """How much it says about a feedback that this verb is on offer."""
        chosen = [sort for sort in self.fields.values() if sort not in WRITTEN]
        is_cued = bool(self.needs) or any(isinstance(sort, dict) for sort in chosen)
        return bool(chosen) + is_cued + (is_cued and "thing" not in chosen)


@dataclass(frozen=True)
class Offer:
    """A verb, with the values that each field may have. None stands for any."""

    name: str
    verb: Verb
    choices: dict[str, list[str] | None]

    def schema(self) -> JsonSchema:
        fields = {
            field: one_of(values)
            if values
            else PHRASE | {"minLength": int(self.verb.fields[field] != "optional_text")}
            for field, values in self.choices.items()
        }
        return record(do=one_of([self.name]), **fields)

    def allows(self, wish: dict[str, str]) -> bool:
        """A server that cannot enforce the schema may let anything through."""
        return all(f in wish and wish[f] in (v or [wish[f]]) for f, v in self.choices.items())

    def examples(self, language: str) -> list[ChatMessage]:
        turns, size = [], len(self.choices)
        for feedback, *values in self.verb.de if language == "de" else self.verb.en:
            rows = [values[n : n + size] for n in range(0, len(values), size)] if size else [[]]
            wishes = [{"do": self.name} | dict(zip(self.choices, r, strict=True)) for r in rows]
            turns += [
                ChatMessage("user", quoted({"feedback": feedback})),
                ChatMessage("assistant", json.dumps({"edits": wishes}, ensure_ascii=False)),
            ]
        return turns


@cache
def verbs_of(type_: DiagramType) -> dict[str, Verb]:
    """Without those that need an edit which the type lacks."""
    table = yaml.safe_load(files(__package__).joinpath("verbs.yaml").read_text("utf-8"))
    return {
        name: Verb.model_validate(verb)
        for types, verbs in table.items()
        if {type_, "all"} & set(types.split())
        for name, verb in verbs.items()
        if all(edit["op"] in edits_of(type_) for edit in verb.get("edits", ()))
    }


def offers(diagram: Diagram, said: Passage) -> list[Offer]:
    everything = things_in(diagram)
    named, found = named_in(said, everything), []
    for name, verb in verbs_of(diagram.type).items():
        choices = {
            field: _choices(sort, diagram, said, named, everything)
            for field, sort in verb.fields.items()
        }
        is_barred = verb.unless and said.has(verb.unless)
        is_called_for = not verb.needs or said.has(verb.needs)
        if is_called_for and not is_barred and [] not in choices.values():
            found.append(Offer(name, verb, choices))
    # A small model favours the last examples, and the first are those that its cache may hold.
    return sorted(found, key=lambda offer: offer.verb.rarity)


def _choices(
    sort: str | dict[str, str],
    diagram: Diagram,
    said: Passage,
    named: list[Thing],
    everything: list[Thing],
) -> list[str] | None:
    if isinstance(sort, dict):
        return [value for value, words in sort.items() if not words or said.has(words)]
    if sort in WRITTEN:
        return None
    if sort in STATED:
        return STATED[sort](said, diagram)
    if sort == "thing":
        return [thing.handle for thing in _subjects(named, said)]
    among = everything if sort.startswith("any ") else named
    return [thing.handle for thing in among if sort.removeprefix("any ") in thing.sorts]


def _subjects(named: list[Thing], said: Passage) -> list[Thing]:
    """In "drop the price of Bike", Bike only says where. So do the ends of a line that is named."""
    parts = [t for t in named if "member" in t.sorts or (t.words and said.supports(t.words))]
    places = {name for part in parts if _is_distinct(part) for name in part.beside}
    if said.has("class|klasse|entity|entität|table|tabelle|enum|participant|state|zustand"):
        places = set()
    places |= {"start", "end"}
    return [t for t in named if "element" not in t.sorts or t.words not in places]


def _is_distinct(part: Thing) -> bool:
    """The transition "dock" is also heard in "Docked", and the flow "no" in "no need"."""
    everyday = (*part.beside, "no yes name nein ja")
    return bool({*map(stem, words_of(part.words))} - {*map(stem, words_of(" ".join(everyday)))})
