"""Prompt files: where they come from, and how they become chat messages."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from importlib.resources import files

from diagram.core.notice import Notice, UserError
from pipeline.llm.base import ChatMessage

MAX_PROMPT_CHARACTERS = 20_000
_SECTION = re.compile(
    r"^## (Short form|Example input|Example answer)(?: \((.*)\))?[ \t]*$", re.MULTILINE
)


def bundled_names() -> list[str]:
    return sorted(f.name[:-3] for f in files("prompts").iterdir() if f.name.endswith(".md"))


def bundled_prompt(name: str) -> str:
    return files("prompts").joinpath(f"{name}.md").read_text(encoding="utf-8")


@dataclass(frozen=True)
class Prompt:
    """The instructions, then optionally what a small model gets in their place.

    That is a `## Short form`, and pairs of `## Example input` and `## Example answer`. An input
    may name a language, as in `## Example input (de)`, and is then shown only for that language.
    """

    instructions: str
    short_form: str
    # Each with its language, if it names one.
    examples: tuple[tuple[str, ChatMessage], ...]

    @classmethod
    def parse(cls, text: str) -> "Prompt":
        if len(text) > MAX_PROMPT_CHARACTERS:
            raise UserError(
                Notice("It is longer than {limit} characters.", limit=MAX_PROMPT_CHARACTERS)
            )
        instructions, *rest = ((part or "").strip() for part in _SECTION.split(text))
        if not instructions:
            raise UserError(Notice("It has no instructions."))
        sections = list(zip(rest[::3], rest[1::3], rest[2::3], strict=True))
        short_form = next((body for title, _, body in sections if title == "Short form"), "")
        shown = [section for section in sections if section[0] != "Short form"]
        if [title for title, *_ in shown] != ["Example input", "Example answer"] * (
            len(shown) // 2
        ):
            raise UserError(Notice("Each “Example input” needs an “Example answer” after it."))
        examples = tuple(
            (language, turn)
            for (_, language, given), (*_, answer) in zip(shown[::2], shown[1::2], strict=True)
            for turn in (ChatMessage("user", given), ChatMessage("assistant", answer))
        )
        return cls(instructions, short_form or instructions, examples)

    def examples_for(self, language: str) -> list[ChatMessage]:
        return [turn for own, turn in self.examples if own in ("", language)]


def quoted(material: Mapping[str, str], count: int | None = None) -> str:
    """Each text between tags that it cannot close, so that users' words stay content.

    With `count`, as much of that as the first so many entries make up.
    """
    tag = re.compile(rf"<(?=\s*+/?\s*+(?:{'|'.join(map(re.escape, material))})\s*>)", re.IGNORECASE)
    entries = list(material.items())[:count]
    return "\n\n".join(
        f"<{name}>\n{tag.sub('‹', text)}\n</{name}>" for name, text in entries if text
    )
