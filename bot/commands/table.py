"""The one table of commands. Parsing, dispatch, buttons, help and menus all come from it."""

from dataclasses import dataclass
from typing import Literal

from bot.config.preferences import Preferences
from diagram.core.notice import Notice
from diagram.types import DRAFTED
from render.options import ALL_FORMATS


@dataclass(frozen=True)
class Command:
    name: str
    # "module:function" in `bot/handlers/`. It takes the turn and the argument.
    handler: str
    # In the menus.
    about: Notice
    aliases: tuple[str, ...] = ()
    # What the thread must have: stored messages, a request, or already a draft.
    needs: Literal["nothing", "messages", "request", "draft"] = "nothing"
    # What may follow its name for a message to be this command. With None, only a slash makes it.
    takes: str | None = ""
    # After a slash it also takes this, and complains about it itself.
    takes_after_slash: str | None = None
    # With such an argument no `undo` helps, so it counts only as it is typed.
    irreversible: str | None = None
    # With no argument it only asks whether to go ahead.
    asks_first: bool = False
    # What follows it confirms no typo: "reorder lanes" and "type string" are feedback.
    takes_any_word: bool = False
    # With such an argument it begins a diagram.
    begins_diagram: str | None = None
    # For the conductor: what may follow it.
    usage: str = ""
    # An argument to show in the help.
    example: str = ""
    # The label of its button, and its handler there if that is another.
    button: Notice | None = None
    pressed: str = ""


_ANYTHING, _ONE_WORD, _FEW_WORDS = ".*", r"\S+", r"\S+(?:\s+\S+){0,2}"
OTHER_FORMAT_NAMES = {
    "plantuml": "puml",
    "mermaid": "mmd",
    "markdown": "md",
    "report": "docx",
    "bericht": "docx",
    "py": "python",
    "ts": "typescript",
    "draw.io": "drawio",
    "umlet": "uxf",
    "jpg": "jpeg",
    "viewer": "html",
    "quotes": "quotes.html",
}
_EXPORTABLE = (*ALL_FORMATS, "source", "protocol")
_FORMAT = "|".join((*_EXPORTABLE, *OTHER_FORMAT_NAMES, "with", "and"))
_SETTING = "|".join(name.replace("_", "[ _-]") for name in Preferences.model_fields)

_ROWS = (
    Command(
        "render",
        "rendering:render",
        Notice("Draw diagram source"),
        # A type and options, then nothing or source. "Render the arrows thicker" is feedback.
        takes=r"[\w-]*+(?: ++(?:\w++=\S++|png|svg|pdf|jpe?g))*+|\w++=.*"
        r"|.*(?:```|->|--|[{<@]|\n.*\n).*",
        takes_after_slash=_ANYTHING,
        takes_any_word=True,
        begins_diagram=_ANYTHING,
        usage="for a diagram of the type source: theme=NAME, scale=N or a format",
    ),
    Command(
        "check",
        "checking:check_diagram",
        Notice("Check your own diagram"),
        ("prüfen",),
        # "Check the invoice first" is feedback.
        takes=r"|hinweise|tipps|(?:hints?|(?:hinweise |tipps )?gegen|against)\b.*"
        r"|.*(?:```|@start|<diagram\b|\b(?:class|sequence|state|er)Diagram\b).*",
        takes_after_slash=_ANYTHING,
        usage="checks the attached or pasted diagram, or else the thread's, against the task. "
        "Begin with the word hints to keep the solution back. If the message holds the task, "
        "copy it here",
    ),
    Command(
        "templates",
        "templates:templates",
        Notice("Starting points"),
        ("vorlagen",),
        takes=r"|[\w-]+",
        takes_after_slash=_ANYTHING,
        takes_any_word=True,
        begins_diagram=".+",
        usage="nothing lists them, a name starts from one",
    ),
    Command(
        "new",
        "starting:start_new",
        Notice("Start another diagram"),
        ("neu",),
        takes_after_slash=_ANYTHING,
        begins_diagram=_ANYTHING,
    ),
    Command(
        "ok",
        "approving:approve_in_words",
        Notice("Approve this step"),
        needs="draft",
        button=Notice("OK"),
        pressed="approving:approve_by_button",
    ),
    Command(
        "finish",
        "approving:finish_in_words",
        Notice("Skip the remaining reviews"),
        needs="draft",
        button=Notice("Finish"),
        pressed="approving:finish_by_button",
    ),
    Command(
        "cancel",
        "approving:cancel",
        Notice("Stop the running step"),
        ("abbrechen",),
        needs="request",
        button=Notice("Cancel"),
    ),
    Command(
        "retry",
        "retrying:retry",
        Notice("Try the step again"),
        ("wiederholen",),
        needs="request",
        button=Notice("Retry"),
    ),
    Command(
        "undo",
        "versions:undo",
        Notice("Undo the last change"),
        ("rückgängig",),
        needs="draft",
        button=Notice("Undo"),
    ),
    Command(
        "history", "versions:history", Notice("List the versions"), ("verlauf",), needs="draft"
    ),
    Command(
        "diff",
        "versions:diff",
        Notice("Compare versions"),
        needs="draft",
        takes=r"(?:v?\d{1,6}(?:(?:\s+to\s+|\s+|\s*\.\.\s*)v?\d{1,6})?)?",
        takes_after_slash=_ANYTHING,
        usage="nothing, v2, or v2 v5",
    ),
    Command(
        "revert",
        "versions:revert",
        Notice("Go back to a version"),
        needs="draft",
        takes=r"(?:(?:to\s+)?v?\d{1,6})?",
        takes_after_slash=_ANYTHING,
        usage="a version, as in v2",
        example="v1",
    ),
    Command(
        "view",
        "versions:view",
        Notice("Switch a class diagram's view"),
        needs="draft",
        takes="|all|business|technical",
        takes_after_slash=_FEW_WORDS,
        usage="all, business or technical",
        example="business",
        pressed="versions:view",
    ),
    Command("show", "versions:show", Notice("Post the diagram again"), needs="draft"),
    Command(
        "diagrams",
        "project:diagrams",
        Notice("Diagrams in this thread"),
        ("diagramme",),
        needs="draft",
        takes=r"\d{0,3}",
    ),
    Command(
        "focus",
        "project:focus",
        Notice("Show a part of the diagram"),
        ("fokus",),
        needs="draft",
        takes=r".*",
        takes_any_word=True,
        usage="names, to show with their neighbours",
        example="Loan",
    ),
    Command(
        "export",
        "exporting:export",
        Notice("Get another format"),
        needs="draft",
        takes=rf"(?:as\s+|to\s+)?(?:[\w.]*|(?:(?:{_FORMAT})\b[, ]*)+)",
        takes_after_slash=_FEW_WORDS,
        usage=f"one or more of: {' '.join(_EXPORTABLE)}. "
        "docx is the report, and html a viewer to zoom and search in",
        example="svg",
    ),
    Command(
        "link",
        "linking:link",
        Notice("Open it in draw.io or Mermaid's editor"),
        ("links",),
        needs="draft",
    ),
    Command(
        "why",
        "general:answer_why",
        Notice("Where an element came from"),
        takes=None,
        takes_after_slash=_ANYTHING,
        usage="a name, to quote the sentences behind it",
        example="Loan",
    ),
    Command(
        "coverage",
        "checking:coverage",
        Notice("What the diagram leaves out"),
        ("abdeckung",),
        needs="draft",
    ),
    Command(
        "forget",
        "forgetting:forget",
        Notice("Delete the diagram"),
        needs="messages",
        takes=r"(?:(?:yes|ja)[.!]?)?",
        irreversible=_ANYTHING,
        asks_first=True,
    ),
    Command(
        "list",
        "finding:list_diagrams",
        Notice("Diagrams in this chat"),
        takes_after_slash=_ONE_WORD,
    ),
    Command(
        "search",
        "finding:search",
        Notice("Find a diagram"),
        takes=None,
        takes_after_slash=_ANYTHING,
        usage="words of a title or an element, in other threads",
        example="Loan",
    ),
    Command(
        "types",
        "source_types:show_types",
        Notice("What I can draw"),
        takes=r"[\w-]*",
        usage="nothing, or a language such as d2",
        takes_any_word=True,
    ),
    Command(
        "settings",
        "configuring:settings",
        Notice("Settings of this chat"),
        ("einstellungen",),
        takes=rf"|reset|conventions\b.*|(?:{_SETTING})(?:[\s=:]++\S+)?",
        takes_after_slash=_FEW_WORDS,
        irreversible=r"reset\b.*|conventions.+",
        usage="nothing, reset, or one name and its value. They last for the whole chat, so for "
        "the look of one diagram make a change",
    ),
    Command(
        "model",
        "configuring:model",
        Notice("Show or switch the model"),
        ("modell",),
        takes=r"|default|local|[^\s\d:]*+[\d:]\S*",
        takes_after_slash=_ONE_WORD,
        usage="nothing, or the name of a model",
    ),
    Command(
        "prompts",
        "prompting:prompts",
        Notice("The agents' prompts"),
        takes=r"|(?:list|export|show|reset)(?:\s+\S+)?|set\b.*",
        takes_after_slash=_FEW_WORDS,
        irreversible=r"(?:re)?set\b.*",
        usage="nothing, or show, export, set or reset and a name",
    ),
    Command(
        "help", "general:show_help", Notice("How it works"), ("hilfe",), takes_after_slash=_ONE_WORD
    ),
)
COMMANDS = {row.name: row for row in _ROWS}


def menu() -> list[tuple[str, Notice]]:
    """With the words that ask for a diagram."""
    return [
        ("uml", Notice("Draw a diagram from a description")),
        *((name, spec.title) for name, spec in DRAFTED.items()),
        ("classdiagram", DRAFTED["class"].title),
        ("requirements", Notice("Let me choose the type")),
        *((row.name, row.about) for row in _ROWS),
    ]
