"""A button's value: which conversation and which review it belongs to, and what it does."""

from typing import NamedTuple

# On the status message. It stops running work but, unlike `cancel`, never closes a review.
STOP = "stop"
DATES = "dates="
FORGET = "forget"
APPLY_EDIT = "edit"
TYPE = "type="
# In a list, each followed by "=" and a number.
SHOW = "show"
# Its token is the conversation of the diagram that was found, and it has none of its own.
CARRY_ON = "carry"
CARRY_ON_CONFIRMED = "carry!"


class Press(NamedTuple):
    conversation: str
    token: str
    action: str

    @property
    def value(self) -> str:
        return ":".join(self)

    @classmethod
    def read(cls, value: str) -> "Press | None":
        parts = value.split(":", 2)
        return cls(*parts) if len(parts) == 3 else None
