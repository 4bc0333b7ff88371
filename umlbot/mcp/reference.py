"""What an assistant can look up: resources, and a prompt for each main notation."""

import json
from collections.abc import Awaitable, Callable

from mcp.server.mcpserver import MCPServer

from bot.config.settings import Settings
from diagram.io.files import dump_diagram
from pipeline.foreign.renderer import Renderer
from pipeline.templates.library import load_library
from umlbot.mcp.clients import skill_text
from umlbot.mcp.source_tools import catalogue

_JSON = "application/json"
# By type of the catalogue: what to call it, and what matters most in writing it.
_NOTATIONS = {
    "class": (
        "a UML class diagram in PlantUML",
        "Name classes in the singular. Give each association both multiplicities, and make no "
        "attribute of what is a relation.",
    ),
    "sequence": (
        "a UML sequence diagram in PlantUML",
        "Declare the participants from left to right, draw replies dashed, and put alternatives "
        "and repetition in alt and loop.",
    ),
    "usecase": (
        "a UML use case diagram in PlantUML",
        "Name each use case by an actor's goal, with a verb, and keep the actors outside the "
        "system's boundary.",
    ),
    "activity": (
        "a UML activity diagram in PlantUML",
        "Give each exit of a decision a guard, and each responsible party a lane.",
    ),
    "state": (
        "a UML state diagram in PlantUML",
        "Show the life of one thing. States are conditions, and each transition names its event.",
    ),
    "mermaid": (
        "a Mermaid diagram of the kind that suits it best",
        "Use short ids, and put every label in double quotes.",
    ),
    "d2": ("a D2 diagram", "Nest what belongs together, and label each connection."),
    "graphviz": ("a Graphviz graph", "Quote labels, and group related nodes in clusters."),
}


def add_reference(server: MCPServer, settings: Settings, renderer: Renderer) -> None:
    async def examples_by_type() -> dict[str, str]:
        return {entry.name: entry.example for entry in await renderer.engines.types()}

    @server.resource("uml://types", mime_type=_JSON)
    async def types() -> str:
        """The diagram types, their themes, and which can be drawn here."""
        return _as_json(await catalogue(renderer))

    @server.resource("uml://examples", mime_type=_JSON)
    async def examples() -> str:
        """Working source for each diagram type."""
        return _as_json(await examples_by_type())

    @server.resource("uml://skill", mime_type="text/markdown")
    def skill() -> str:
        """How to write diagram JSON, and which tool to call when."""
        return skill_text()

    @server.resource("uml://templates", mime_type=_JSON)
    async def templates() -> str:
        """Starting points for processes and plans, as diagram JSON for refine_diagram."""
        library = load_library(settings.templates_dir).in_language("en").values()
        return _as_json(
            [
                {
                    "name": template.name,
                    "description": template.description,
                    "diagram": json.loads(dump_diagram(template.diagram)),
                }
                for template in library
            ]
        )

    def prompt_for(type_: str, notation: str, advice: str) -> Callable[[str], Awaitable[str]]:
        async def prompt(description: str) -> str:
            return (
                f"Write {notation} for the description at the end. {advice} Add nothing that it "
                f"does not say.\n\nThe syntax, by example:\n\n{(await examples_by_type())[type_]}"
                f'\n\nThen call generate_uml_image with diagram_type "{type_}", look at the '
                f"picture, and mend the source if need be.\n\nDescription:\n\n{description}"
            )

        return prompt

    for type_, (notation, advice) in _NOTATIONS.items():
        register = server.prompt(f"{type_}_diagram", description=f"Write and draw {notation}.")
        register(prompt_for(type_, notation, advice))


def _as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, indent=2)
