"""The help, with the commands of the table."""

from adapters.messages import Span
from bot.commands.table import COMMANDS
from bot.locale.wording import Text, Wording


def help_text(wording: Wording) -> Text:
    def listed(*, under_diagram: bool) -> Text:
        usages = [
            Span(text=f"{row.name} {row.example}".strip(), style="code")
            for row in COMMANDS.values()
            if (row.needs != "nothing" or row.name == "why") == under_diagram
        ]
        return tuple(span for usage in usages for span in (Span(text=", "), usage))[1:]

    under, others = listed(under_diagram=True), listed(under_diagram=False)
    return wording.text("help", under_diagram=under, others=others)
