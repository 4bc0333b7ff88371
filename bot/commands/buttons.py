"""A button's value: which conversation and which review it belongs to, and what it does."""

from typing import NamedTuple

# On the status message. It stops running work but, unlike `cancel`, never closes a review.
STOP = "stop"
DATES = "dates="
FORGET = "forget"
APPLY_EDIT = "edit"
# In a list of diagrams.
SHOW = "show"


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
