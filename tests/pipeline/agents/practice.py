"""A diagram of each UML type about a vet's practice, to give feedback on."""

import json

from diagram.io.files import load_diagram


def _lines(*rows, fields=()):
    return [dict(zip(("source", "target", *fields), row, strict=False)) for row in rows]


def _named(*names, **fields):
    return [{"name": name, **fields} for name in names]


_PRACTICE = {
    "class": {
        "classes": [
            {"name": "Owner", "attributes": ["name", "faxNumber", "address"]},
            {"name": "Pet", "attributes": ["name", "birthDate"], "methods": ["feed"]},
            {"name": "Visit", "attributes": ["date", "fee"]},
            {"name": "Status", "kind": "enum", "literals": ["OPEN", "DONE"]},
            *_named("Dog", "Vet", "Treatment", "WaitingRoom"),
        ],
        "relations": _lines(
            ("Owner", "Pet", "association", "owns", "1", "1"),
            ("Pet", "Visit", "association", "", "1", "0..*"),
            ("Vet", "Visit", "association", "handles", "1", "0..*"),
            ("Visit", "Treatment", "association", "", "1", "0..*"),
            ("Vet", "WaitingRoom"),
            ("Dog", "Pet", "inheritance"),
            fields=("kind", "label", "source_multiplicity", "target_multiplicity"),
        ),
    },
    "usecase": {
        "actors": _named("Owner", "Vet", "Receptionist"),
        "use_cases": _named("Book visit", "Pay invoice", "Write prescription", "Print report"),
        "relations": _lines(
            ("Owner", "Book visit"),
            ("Owner", "Pay invoice"),
            ("Vet", "Write prescription"),
            ("Vet", "Print report"),
            ("Receptionist", "Print report"),
        ),
    },
    "sequence": {
        "participants": _named("Owner", "Portal", "Calendar", "Mail Service"),
        "steps": [
            {"step": "message", **line}
            for line in _lines(
                ("Owner", "Portal", "request visit"),
                ("Portal", "Calendar", "find slot"),
                ("Calendar", "Portal", "free slot", "reply"),
                ("Portal", "Mail Service", "queue reminder"),
                ("Portal", "Owner", "confirmation", "reply"),
                fields=("label", "kind"),
            )
        ],
    },
    "activity": {
        "lanes": _named("Reception", "Vet"),
        "nodes": [
            *_named("start", kind="initial", lane="Reception"),
            *_named("Register pet", "Weigh pet", lane="Reception"),
            *_named("Examine pet", "Write invoice", lane="Vet"),
            *_named("end", kind="final", lane="Vet"),
        ],
        "flows": _lines(
            ("start", "Register pet"),
            ("Register pet", "Weigh pet"),
            ("Weigh pet", "Examine pet"),
            ("Examine pet", "Write invoice"),
            ("Write invoice", "end"),
        ),
    },
    "state": {
        "states": [
            *_named("start", kind="initial"),
            *_named("Requested", "Confirmed", "In treatment", "Billed", "Cancelled"),
        ],
        "transitions": _lines(
            ("start", "Requested"),
            ("Requested", "Confirmed", "confirm"),
            ("Confirmed", "In treatment", "arrive"),
            ("In treatment", "Billed", "finish"),
            ("Requested", "Cancelled", "withdraw"),
            fields=("trigger",),
        ),
    },
}


def practice(type_):
    return load_diagram(json.dumps({"type": type_, **_PRACTICE[type_]})).diagram
