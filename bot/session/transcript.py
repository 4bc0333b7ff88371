"""A thread's latest messages, people's and the bot's. A blob of the session: only add fields."""

from collections.abc import Sequence

from pydantic import BaseModel, TypeAdapter

KEY = "transcript"
_MOST_ENTRIES = 40
_MOST_CHARACTERS = 10_000
_LONGEST_ENTRY = 2500


class Entry(BaseModel):
    # Empty for the bot.
    author: str = ""
    author_id: str = ""
    message_id: str = ""
    text: str
    # Whether a bare "ok" after it may be its answer.
    asks: bool = False


_ENTRIES = TypeAdapter(list[Entry])


def read_transcript(stored: bytes | None) -> list[Entry]:
    return _ENTRIES.validate_json(stored or "[]")


def dump_transcript(entries: Sequence[Entry]) -> bytes:
    """The latest that fit."""
    kept: list[Entry] = []
    left = _MOST_CHARACTERS
    for entry in reversed(entries[-_MOST_ENTRIES:]):
        text = entry.text[:_LONGEST_ENTRY] + "…" * (len(entry.text) > _LONGEST_ENTRY)
        if (left := left - len(text)) < 0:
            break
        kept.insert(0, entry.model_copy(update={"text": text}))
    return _ENTRIES.dump_json(kept, exclude_defaults=True)
