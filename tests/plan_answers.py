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
