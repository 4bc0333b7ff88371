"""The templates: ours, and the operator's, which are read anew each time and win by name."""

import json
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import yaml
from pydantic import BaseModel, ConfigDict, Field, JsonValue, ValidationError

from diagram.core.notice import Notice, UserError
from diagram.io.files import load_diagram
from diagram.types import FURTHER_TYPES, FurtherDiagram

_FILE_NAME = re.compile(r"(?P<name>[^\W_][\w-]*)(?:\.(?P<language>en|de))?\.ya?ml", re.IGNORECASE)
_LEGENDS = {"en": "suggested", "de": "Vorschlag"}
_COMMON = {
    "de": re.compile(r"\b(?:der|das|und|eine?n?|für|unsere?[mnrs]?|wird|mit)\b", re.IGNORECASE),
    "en": re.compile(r"\b(?:the|and|our|for|with)\b", re.IGNORECASE),
}


class _File(BaseModel):
    model_config = ConfigDict(extra="forbid")

    description: str = Field(min_length=1)
    keywords: list[str] = []
    diagram: dict[str, JsonValue]


@dataclass(frozen=True)
class Template:
    name: str
    language: str
    description: str
    # Words by which a request names this process.
    keywords: tuple[str, ...]
    # Every element is marked as suggested.
    diagram: FurtherDiagram

    def keywords_in(self, text: str) -> int:
        patterns = ("[ -]?".join(map(re.escape, word.split())) for word in self.keywords)
        return sum(bool(re.search(rf"\b{p}(?:s|e|en)?\b", text, re.I)) for p in patterns if p)


@dataclass(frozen=True)
class Library:
    templates: tuple[Template, ...]
    # What is wrong with the files that were left out.
    faults: tuple[Notice, ...] = ()

    def in_language(self, language: str) -> dict[str, Template]:
        """By name. One that lacks the language comes in its own."""
        ranked = sorted(self.templates, key=lambda each: (each.name, each.language == language))
        return {template.name: template for template in ranked}

    def process_for(self, text: str, language: str) -> Template | None:
        """The flowchart whose keywords the text uses most; in the text's language, by default."""
        processes = [each for each in self.templates if each.diagram.type == "flowchart"]
        named = [each for each in processes if each.keywords_in(text)]
        if language not in _LEGENDS:
            language = next((code for code, words in _COMMON.items() if words.search(text)), "")
        best = max(named, key=lambda t: (t.keywords_in(text), t.language == "en"), default=None)
        return self.in_language(language)[best.name] if best and language else best


def load_library(folder: Path | None = None) -> Library:
    own = _read_folder(folder) if folder else Library(())
    replaced = {template.name for template in own.templates}
    kept = (template for template in _bundled().templates if template.name not in replaced)
    return Library((*own.templates, *kept), (*_bundled().faults, *own.faults))


@cache
def _bundled() -> Library:
    return _read_folder(Path(__file__).parent / "bundled")


def _read_folder(folder: Path) -> Library:
    templates, faults = [], []
    for file in sorted(f for f in folder.glob("[!.]*") if f.suffix.lower() in (".yaml", ".yml")):
        try:
            templates.append(_read(file))
        except UserError as error:
            faults += [
                Notice("The template {file} is left out. {cause}", file=file.name, cause=cause)
                for cause in error.notices
            ]
    return Library(tuple(templates), tuple(faults))


def _read(file: Path) -> Template:
    if not (named := _FILE_NAME.fullmatch(file.name)):
        raise UserError(
            Notice("Name its file with one word, as in returns.yaml or returns.de.yaml.")
        )
    content = _content(file)
    loaded = load_diagram(json.dumps(content.diagram))
    diagram, language = loaded.diagram, (named["language"] or "en").lower()
    if loaded.warnings:
        raise UserError(*loaded.warnings)
    if not isinstance(diagram, FurtherDiagram) or not diagram.elements():
        types = ", ".join(FURTHER_TYPES)
        raise UserError(
            Notice("It needs some elements, and one of the types {types}.", types=types)
        )
    for element in diagram.elements():
        element.suggested = True
    diagram.suggestion_legend = _LEGENDS[language]
    keywords = tuple(content.keywords)
    return Template(named["name"].lower(), language, content.description, keywords, diagram)


def _content(file: Path) -> _File:
    try:
        # This loader makes only text, lists and maps, so that a label `no` stays a word.
        data = yaml.load(file.read_text(encoding="utf-8-sig"), yaml.BaseLoader)
        return _File.model_validate(data)
    except (OSError, UnicodeError):
        raise UserError(Notice("It cannot be read as UTF-8 text.")) from None
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        line = mark.line + 1 if mark else 1
        raise UserError(Notice("Its YAML is broken in line {line}.", line=line)) from None
    except ValidationError as error:
        keys = dict.fromkeys(str(fault["loc"][0]) for fault in error.errors() if fault["loc"])
        raise UserError(
            Notice(
                "It needs a “description” and a “diagram”, and may have a list of “keywords”. "
                "Check: {keys}.",
                keys=", ".join(keys) or "description, diagram",
            )
        ) from None
