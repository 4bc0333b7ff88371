"""Invented requirements for each type of plan, and what a strong model answers to them."""

from tests.answers import SCRIPTS, Script, edits


def _line(source, target, **more):
    return {"source": source, "target": target, **more}


PLANS = {
    "flowchart": SCRIPTS["activity"],
    "mindmap": Script(
        requirements="Ada is the director. Bo, the vet, and Cy report to Ada.",
        analyst={
            "title": "Zoo",
            "form": "organisation",
            "topics": [
                {"name": "Ada", "role": "Director"},
                {"name": "Bo", "role": "Vet"},
                {"name": "Cy"},
            ],
        },
        architect={"placements": [{"target": name, "parent": "Ada"} for name in ("Bo", "Cy")]},
        feedback="add Di under Cy",
        refiner=edits({"op": "add_topic", "name": "Di", "parent": "Cy"}),
        added="Di",
    ),
    "gantt": Script(
        requirements="Digging takes 3 days. Then pouring takes a week, and then comes the opening.",
        analyst={
            "title": "Pond",
            "tasks": [
                {"name": "Digging", "duration": 3},
                {"name": "Pouring", "duration": 7},
                {"name": "Opening", "milestone": True},
            ],
        },
        architect={"dependencies": [_line("Digging", "Pouring"), _line("Pouring", "Opening")]},
        feedback="add two days of planting after the pouring",
        refiner=edits(
            {"op": "add_task", "name": "Planting", "duration": 2},
            {"op": "add_dependency", **_line("Pouring", "Planting")},
        ),
        added="Planting",
    ),
    "er": Script(
        requirements="A keeper has a number and a name. A keeper owns many hives.",
        analyst={
            "title": "Apiary",
            "entities": [
                {
                    "name": "Keeper",
                    "attributes": [{"name": "number", "primary_key": True}, {"name": "name"}],
                },
                {"name": "Hive"},
            ],
        },
        architect={"relationships": [_line("Keeper", "Hive", label="owns")]},
        feedback="add that a hive holds frames",
        refiner=edits(
            {"op": "add_entity", "name": "Frame"},
            {"op": "add_relationship", **_line("Hive", "Frame", target_multiplicity="1..*")},
        ),
        added="Frame",
    ),
    "architecture": Script(
        requirements="The app calls the shop. The shop writes to the database. "
        "The shop and the database run in the cloud.",
        analyst={
            "title": "Shop",
            "groups": [{"name": "Cloud"}],
            "services": [
                {"name": "App", "kind": "client"},
                {"name": "Shop", "group": "Cloud"},
                {"name": "Database", "kind": "database", "group": "Cloud"},
            ],
        },
        architect={"connections": [_line("App", "Shop"), _line("Shop", "Database", label="SQL")]},
        feedback="add a cache for the shop",
        refiner=edits(
            {"op": "add_service", "name": "Cache", "kind": "database", "group": "Cloud"},
            {"op": "add_connection", **_line("Shop", "Cache")},
        ),
        added="Cache",
    ),
}
PLANS["component"] = Script(
    requirements="The shop requires Payments, which the bank provides.",
    analyst={
        "title": "Shop",
        "services": [
            {"name": "Shop", "kind": "component"},
            {"name": "Bank", "kind": "component"},
            {"name": "Payments", "kind": "interface"},
        ],
    },
    architect={
        "connections": [
            _line("Shop", "Payments", kind="requires"),
            _line("Bank", "Payments", kind="provides"),
        ]
    },
    feedback="add a kiosk that needs payments too",
    refiner=edits(
        {"op": "add_service", "name": "Kiosk", "kind": "component"},
        {"op": "add_connection", **_line("Kiosk", "Payments", kind="requires")},
    ),
    added="Kiosk",
)
PLANS["deployment"] = Script(
    requirements="The till runs on the tablet, which talks to the server by HTTPS.",
    analyst={
        "title": "Shop",
        "groups": [{"name": "Tablet", "kind": "node"}, {"name": "Server", "kind": "node"}],
        "services": [{"name": "Till", "kind": "artifact", "group": "Tablet"}],
    },
    architect={"connections": [_line("Tablet", "Server", kind="link", label="HTTPS")]},
    feedback="put the ledger on the server",
    refiner=edits({"op": "add_service", "name": "Ledger", "kind": "artifact", "group": "Server"}),
    added="Ledger",
)
PLANS["package"] = Script(
    requirements="The package Web imports the package Core.",
    analyst={
        "title": "Layers",
        "groups": [{"name": "Web", "kind": "package"}, {"name": "Core", "kind": "package"}],
    },
    architect={"connections": [_line("Web", "Core", kind="dependency", stereotype="import")]},
    feedback="add storage, which uses the core",
    refiner=edits(
        {"op": "add_group", "name": "Storage", "kind": "package"},
        {"op": "add_connection", **_line("Storage", "Core", kind="dependency")},
    ),
    added="Storage",
)
PLANS["c4"] = Script(
    requirements="A buyer orders in the web app of the shop.",
    analyst={
        "title": "Shop",
        "groups": [{"name": "Shop", "kind": "system"}],
        "services": [
            {"name": "Buyer", "kind": "person"},
            {"name": "Web app", "kind": "client", "group": "Shop"},
        ],
    },
    architect={"connections": [_line("Buyer", "Web app", label="orders in")]},
    feedback="add a ledger that the web app writes to",
    refiner=edits(
        {"op": "add_service", "name": "Ledger", "kind": "database", "group": "Shop"},
        {"op": "add_connection", **_line("Web app", "Ledger", label="writes to")},
    ),
    added="Ledger",
)
PLANS["object"] = Script(
    requirements="The keeper Ada owns the hive North, which has 9 frames.",
    analyst={
        "title": "Apiary",
        "objects": [
            {"name": "ada", "class_name": "Keeper"},
            {"name": "north", "class_name": "Hive", "slots": ["frames = 9"]},
        ],
    },
    architect={"links": [_line("ada", "north", label="owns")]},
    feedback="she owns the hive South too",
    refiner=edits(
        {"op": "add_object", "name": "south", "class_name": "Hive"},
        {"op": "add_object_link", **_line("ada", "south", label="owns")},
    ),
    added="south",
)
