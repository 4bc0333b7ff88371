"""The model on source: it repairs and changes by lines, and an engine judges the result."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Literal

from pydantic import BaseModel

from diagram.core.notice import Notice, UserError
from diagram.source_diff import line_changes
from diagram.types.source import SourceDiagram
from pipeline.drafting.brief import Draft
from pipeline.foreign.renderer import Renderer, source_of
from pipeline.foreign.results import Drawn, NotDrawnError
from pipeline.llm.asking import Asker
from render.engines.catalogue import JSON, XML_LANGUAGES, language_of
from render.engines.finding import Source
from render.options import Format

# Of a long source, a repair sees the start and this many lines on each side of the error.
_LINES_AROUND = 60
_SMALL_MODEL_CHARACTERS = 200
_LONGEST_WISH = 500
_REPLACE = re.compile(
    r"(?:rename|replace|ersetze|benenne) (?P<old>.+?) (?:to|with|by|durch|in|zu) (?P<new>.+?)"
    r"(?: um)?\.?",
    re.IGNORECASE,
)


class LineEdit(BaseModel):
    action: Literal["replace", "insert_after", "delete"]
    line: int
    text: str


class SourceRepair(BaseModel):
    edits: list[LineEdit]


class SourceChange(BaseModel):
    edits: list[LineEdit]
    theme: str | None = None


async def render_or_repair(
    renderer: Renderer, asker: Asker, source: Source, formats: tuple[Format, ...], scale: float
) -> Drawn:
    """If no round helps, the error is that of the source as it was given."""
    try:
        return await renderer.render(source, formats, scale)
    except NotDrawnError as error:
        first = latest = error
    language = language_of(str(first.source.type))
    if not first.refusal or language in (JSON, *XML_LANGUAGES):
        raise first
    text: str = await renderer.call("render.engines.mending:mend", first.source.text, language)
    for rounds_left in range(renderer.repair_rounds, -1, -1):
        if text != latest.source.text:
            try:
                drawn = await renderer.render(replace(first.source, text=text), formats, scale)
            except NotDrawnError as error:
                latest = error
            else:
                changes = line_changes(first.source.text, drawn.text, first.source.first_line)
                attempts = (*first.attempts, *drawn.attempts)
                return replace(drawn, changes=tuple(changes), attempts=attempts)
        if not (rounds_left and latest.refusal):
            break
        try:
            repaired = await _repaired(asker, latest, first.source.text)
        except UserError as error:
            first.notices += (Notice("The model could not repair it."), *error.notices)
            break
        if repaired == text:
            break
        text = repaired
    raise first


async def edit_source(
    renderer: Renderer, asker: Asker, diagram: SourceDiagram, feedback: str
) -> Draft:
    text, theme = _replaced(diagram.text, feedback), diagram.theme
    if text is None:
        themes = await renderer.engines.themes(diagram.language)
        rows = diagram.text.split("\n")
        material = {
            "language": language_of(diagram.language),
            "themes": ", ".join(themes) if asker.abilities().follows_instructions else "",
            "source": _numbered(rows, range(len(rows))),
            "feedback": feedback,
        }
        answer = await asker.ask(
            "source-editor",
            material,
            SourceChange,
            check=lambda answer: _faults(answer.edits, len(rows)),
            schema=_schema(asker, SourceChange, len(rows)),
        )
        text = _edited(rows, answer.edits)
        if answer.theme in (*themes, "default"):
            theme = answer.theme.removeprefix("default")
    changed = diagram.model_copy(update={"text": text, "theme": theme})
    if changed == diagram:
        return Draft(diagram)
    try:
        drawn = await render_or_repair(
            renderer, asker, source_of(changed), (diagram.format,), diagram.scale
        )
    except NotDrawnError as error:
        notice = Notice("With that change the source cannot be drawn, so it stays as it was.")
        raise UserError(notice, *error.notices) from error
    return Draft(changed.model_copy(update={"text": drawn.text}))


def _replaced(text: str, feedback: str) -> str | None:
    """Asks no model if the reply names words that are there, and what to put in their place."""
    if len(feedback) > _LONGEST_WISH or not (wish := _REPLACE.fullmatch(feedback.strip())):
        return None
    old, new = (wish[name].strip("\"'`“”„") for name in ("old", "new"))
    pattern = rf"(?<!\w){re.escape(old)}(?!\w)"
    # More words may be a second wish, or break a name that was one word.
    is_plain = old and re.fullmatch(r"\w+", new) and re.search(pattern, text)
    return re.sub(pattern, new, text) if is_plain else None


async def _repaired(asker: Asker, error: NotDrawnError, original: str) -> str:
    refusal, rows = error.refusal, error.source.text.split("\n")
    assert refusal is not None
    line = refusal.line - error.source.first_line + 1 if refusal.line else None
    shown = [i for i in range(len(rows)) if i < 3 or not line or abs(i - line) <= _LINES_AROUND]
    material = {
        "language": language_of(str(error.source.type)),
        "source": _numbered(rows, shown),
        "error": f"Line {line}: " * bool(line) + str(refusal.reason),
    }

    def faults(answer: SourceRepair) -> list[str]:
        if found := _faults(answer.edits, len(rows)):
            return found
        # An empty diagram parses too.
        words, left = (set(re.findall(r"\w+", t)) for t in (original, _edited(rows, answer.edits)))
        loses_much = len(words & left) < len(words) / 2
        return ["That removes most of the diagram. Mend only the syntax."] if loses_much else []

    schema = _schema(asker, SourceRepair, len(rows))
    answer = await asker.ask("source-repair", material, SourceRepair, check=faults, schema=schema)
    return _edited(rows, answer.edits)


def _schema(asker: Asker, answer: type[BaseModel], lines: int) -> dict[str, Any]:
    """A small model goes on until the token limit unless the schema stops it."""
    schema = answer.model_json_schema()
    abilities = asker.abilities()
    if abilities.most_edits:
        schema["properties"] = {"edits": schema["properties"]["edits"]}
        schema["properties"]["edits"]["maxItems"] = abilities.most_edits
        edit = schema["$defs"]["LineEdit"]["properties"]
        edit["text"]["maxLength"] = _SMALL_MODEL_CHARACTERS
        edit["line"] |= {"minimum": 1, "maximum": lines}
    return schema


def _numbered(rows: Sequence[str], indices: Sequence[int]) -> str:
    return "\n".join(f"{index + 1}| {rows[index]}" for index in indices)


def _faults(edits: Sequence[LineEdit], count: int) -> list[str]:
    wrong = [e.line for e in edits if not int(e.action != "insert_after") <= e.line <= count]
    return [f"There is no line {line}; the lines are 1 to {count}." for line in wrong]


def _edited(rows: Sequence[str], edits: Sequence[LineEdit]) -> str:
    """Every edit names a line of the source as it was."""
    kept, added = dict(enumerate(rows, 1)), dict[int, list[str]]()
    for edit in edits:
        text = re.sub(r"(?m)^\d+\| ", "", edit.text)
        if edit.action == "insert_after":
            added.setdefault(edit.line, []).append(text)
        elif edit.action == "replace":
            kept[edit.line] = text
        else:
            kept.pop(edit.line, None)
    result = added.get(0, [])
    for number in range(1, len(rows) + 1):
        result += [kept[number]] if number in kept else []
        result += added.get(number, [])
    return "\n".join(result)
