"""Invented requirements, and what a strong model answers to them.

A scripted model tells calls apart by the title of the schema: see `TITLES` and `INTENT_TITLE`.
"""

from dataclasses import dataclass

# Answered with {"type": "class"} and the like.
INTENT_TITLE = "DiagramChoice"
_PREFIXES = {
    "class": "Class",
    "usecase": "UseCase",
    "sequence": "Sequence",
    "activity": "Activity",
    "state": "State",
}
_SUFFIXES = {
    "analyst": "Elements",
    "architect": "Relations",
    "refiner": "Edits",
    "validator": "Repairs",
}
# Such as "ClassElements": ("class", "analyst"). The validator answers like the refiner.
TITLES = {
    prefix + suffix: (type_, agent)
    for type_, prefix in _PREFIXES.items()
    for agent, suffix in _SUFFIXES.items()
}


@dataclass(frozen=True)
class Script:
    requirements: str
    analyst: dict
    architect: dict
    # Applies at any step, and adds an element named `added`.
    feedback: str
    refiner: dict
    added: str


def actions(*entries, language="en"):
    return {"language": language, "actions": list(entries)}


def command(name, argument="", diagram=0):
    return {"do": "command", "name": name, "argument": argument, "diagram": diagram}


def edits(*entries, remarks=()):
    """A refiner's or validator's answer. The helpers below can be joined with `together`."""
    return {"edits": list(entries), "remarks": list(remarks)}


def together(*answers):
    return edits(*(entry for answer in answers for entry in answer["edits"]))


def add_class(name, *attributes):
    return edits({"op": "add_class", "name": name, "attributes": _named(attributes)})


def add_attribute(owner, name):
    return edits({"op": "add_members", "owner": owner, "attributes": _named([name])})


def rename(target, name):
    return edits({"op": "rename", "target": target, "name": name})


def remove(target):
    return edits({"op": "remove", "target": target})


def add_relation(source, target, kind="association", **fields):
    return edits({"op": "add_relation", "source": source, "target": target, "kind": kind, **fields})


def colour(target, colour):
    return edits({"op": "colour", "targets": [target], "colour": colour})


def _named(names):
    return [{"name": name} for name in names]


def _line(source, target, **fields):
    return {"source": source, "target": target, **fields}


def _association(source, at_source, label, at_target, target, kind="association"):
    ends = {"source_multiplicity": at_source, "target_multiplicity": at_target}
    return _line(source, target, kind=kind, label=label, **ends)


def _message(source, target, label, kind="sync"):
    return {"step": "message", **_line(source, target, label=label, kind=kind)}


SCRIPTS = {
    "class": Script(
        requirements="A library lends books to members. A book has a title. A loan has a due date "
        "and can be renewed. Students are members with a student number.",
        analyst={
            "title": "Library",
            "classes": [
                {"name": "Library"},
                {"name": "Book", "attributes": _named(["title"])},
                {"name": "Member"},
                {
                    "name": "Loan",
                    "attributes": [{"name": "dueDate", "type": "Date", "visibility": "private"}],
                    "methods": [
                        {
                            "name": "renew",
                            "parameters": [{"name": "days", "type": "int"}],
                            "return_type": "Date",
                            "visibility": "public",
                        }
                    ],
                },
                {"name": "Student", "attributes": _named(["studentNumber"])},
            ],
            "colour_groups": [{"colour": "blue", "names": ["Member", "Student"]}],
        },
        architect={
            "relations": [
                _line("Student", "Member", kind="inheritance"),
                _association("Library", "1", "owns", "0..*", "Book", "aggregation"),
                _association("Member", "1", "takes", "0..*", "Loan"),
                _association("Loan", "0..*", "is for", "1", "Book"),
            ]
        },
        feedback="books can have several copies",
        refiner=together(
            add_class("Copy"),
            edits({"op": "add_relation", **_association("Book", "1", "has", "0..*", "Copy")}),
        ),
        added="Copy",
    ),
    "usecase": Script(
        requirements="In the cinema app, a customer can book seats, which includes paying through "
        "the bank. A manager can schedule films.",
        analyst={
            "title": "Cinema",
            "systems": _named(["Cinema app"]),
            "actors": [*_named(["Customer", "Manager"]), {"name": "Bank", "primary": False}],
            "use_cases": _named(["Book seats", "Pay", "Schedule films"]),
            "colour_groups": [{"colour": "green", "names": ["Customer", "Book seats", "Pay"]}],
        },
        architect={
            "relations": [
                _line("Customer", "Book seats"),
                _line("Book seats", "Pay", kind="include"),
                _line("Bank", "Pay"),
                _line("Manager", "Schedule films"),
            ]
        },
        feedback="customers can also cancel a booking",
        refiner=together(
            edits({"op": "add_use_case", "name": "Cancel booking"}),
            add_relation("Customer", "Cancel booking"),
        ),
        added="Cancel booking",
    ),
    "sequence": Script(
        requirements="A driver sends a plate number to the parking meter. The meter calls the bank "
        "to charge the card, and the bank replies. If the card is accepted, the meter returns a "
        "ticket, otherwise an error.",
        analyst={
            "title": "Parking",
            "participants": [{"name": "Driver", "kind": "actor"}, *_named(["Meter", "Bank"])],
        },
        architect={
            "steps": [
                _message("Driver", "Meter", "enter plate"),
                _message("Meter", "Bank", "charge card"),
                _message("Bank", "Meter", "result", "reply"),
                {"step": "begin", "operator": "alt", "guard": "accepted"},
                _message("Meter", "Driver", "ticket", "reply"),
                {"step": "branch", "guard": "else"},
                _message("Meter", "Driver", "error", "reply"),
                {"step": "end"},
            ]
        },
        feedback="at the end the meter informs the warden",
        refiner=edits(
            {"op": "add_participant", "name": "Warden", "kind": "actor"},
            {"op": "add_steps", "steps": [_message("Meter", "Warden", "inform", "async")]},
        ),
        added="Warden",
    ),
    "activity": Script(
        requirements="First an author submits an article. Then the editor reviews it. If it is "
        "good, the editor publishes it; otherwise the editor rejects it.",
        analyst={
            "title": "Publishing",
            "lanes": _named(["Author", "Editor"]),
            "actions": [
                {"name": "Submit article", "lane": "Author"},
                {"name": "Review article", "lane": "Editor"},
                {"name": "Publish article", "lane": "Editor"},
                {"name": "Reject article", "lane": "Editor"},
            ],
        },
        architect={
            "control_nodes": [
                {"name": "start", "kind": "initial", "lane": "Author"},
                {"name": "Good?", "kind": "decision", "lane": "Editor"},
                {"name": "end", "kind": "final", "lane": "Editor"},
            ],
            "flows": [
                _line("start", "Submit article"),
                _line("Submit article", "Review article"),
                _line("Review article", "Good?"),
                _line("Good?", "Publish article", guard="yes"),
                _line("Good?", "Reject article", guard="no"),
                _line("Publish article", "end"),
                _line("Reject article", "end"),
            ],
        },
        feedback="the editor checks the spelling before publishing",
        refiner=edits(
            {
                "op": "insert_action",
                "name": "Check spelling",
                "where": "before",
                "anchor": "Publish article",
            }
        ),
        added="Check spelling",
    ),
    "state": Script(
        requirements="A kettle is initially idle. When the button is pressed and there is water, "
        "it switches to heating. At 100 degrees it beeps and becomes idle again.",
        analyst={"title": "Kettle", "states": _named(["Idle", "Heating"])},
        architect={
            "pseudo_states": [{"name": "start", "kind": "initial"}],
            "transitions": [
                _line("start", "Idle"),
                _line("Idle", "Heating", trigger="button pressed", guard="has water"),
                _line("Heating", "Idle", trigger="100 degrees", effect="beep"),
            ],
        },
        feedback="it is overheated when it runs dry",
        refiner=edits(
            {"op": "add_state", "name": "Overheated"},
            {"op": "add_transition", **_line("Heating", "Overheated", trigger="runs dry")},
        ),
        added="Overheated",
    ),
}
