"""Sentences for users that arise below the conversation, kept translatable."""

from dataclasses import dataclass


@dataclass(frozen=True, init=False)
class Notice:
    """An English `str.format` template and its values.

    The template is the key of its translation in `bot/locale/`, so it is always a string
    literal, and users' text goes in as a value.
    """

    template: str
    values: tuple[tuple[str, "str | int | Notice"], ...]

    def __init__(self, template: str, /, **values: "str | int | Notice") -> None:
        object.__setattr__(self, "template", template)
        object.__setattr__(self, "values", tuple(values.items()))

    def __str__(self) -> str:
        return self.template.format(**dict(self.values))


class UserError(Exception):
    """A failure that the user can mend. Its notices name the cause and the way out."""

    def __init__(self, *notices: Notice) -> None:
        super().__init__(*notices)
        self.notices = notices

    def __str__(self) -> str:
        return " ".join(map(str, self.notices))


class Aside(Notice):
    """A warning that reports no loss."""
