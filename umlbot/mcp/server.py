"""The server's tools, resources and prompts, and its two transports."""

import asyncio
import hmac
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext

from mcp.server.apps import Apps
from mcp.server.mcpserver import MCPServer
from mcp.server.transport_security import TransportSecuritySettings
from mcp.types import ToolAnnotations
from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from bot.config.settings import Settings, SettingsError
from render.formats.viewer.page import write_page
from umlbot.mcp.clients import PATH
from umlbot.mcp.content import Tool
from umlbot.mcp.modelling_tools import ModellingTools
from umlbot.mcp.reference import add_reference
from umlbot.mcp.showing import APP
from umlbot.mcp.source_tools import SourceTools
from umlbot.operations.listener import HttpServer, listen, local_address
from umlbot.release import VERSION
from umlbot.workshop import open_workshop

log = logging.getLogger(__name__)

_INSTRUCTIONS = (
    "Draws diagrams. If you have or can write the source, call generate_uml_image; it needs no "
    "model and is quick. For a UML model of a longer text, or a file for UMLet, call "
    "draw_requirements, and then refine_diagram for each change. For code, call draw_code. "
    "The resource uml://skill teaches our diagram JSON."
)


async def serve_stdio(settings: Settings) -> None:
    async with open_server(settings) as server:
        await server.run_stdio_async()


async def serve_http(settings: Settings, host: str, port: int, stop: asyncio.Event) -> None:
    if not settings.mcp_token:
        raise SettingsError(
            "Over HTTP, clients sign in with a token. Set UMLBOT_MCP_TOKEN, for example to what "
            "`openssl rand -hex 16` gives."
        )
    with listen(host, port, "Choose others with --host and --port.") as listener:
        async with open_server(settings) as server:
            app = server.streamable_http_app(
                streamable_http_path=PATH,
                # The token keeps web pages out, and a proxy may send any Host header.
                transport_security=TransportSecuritySettings(enable_dns_rebinding_protection=False),
            )
            http = HttpServer(_requiring(settings.mcp_token.get_secret_value(), app))
            async with server.session_manager.run():
                serving = asyncio.create_task(http.serve([listener]))
                log.info("MCP is at %s%s", local_address(listener), PATH)
                await stop.wait()
                http.should_exit = True
            await serving


@asynccontextmanager
async def open_server(settings: Settings) -> AsyncIterator[MCPServer]:
    """All calls share one loaded model and the same drawing processes."""
    async with open_workshop(settings, is_for_assistant=True) as workshop:
        sources, modelling = SourceTools(workshop.drawer), ModellingTools(workshop)
        apps, harmless = Apps(), ToolAnnotations(read_only_hint=True)
        page = write_page([], {}, as_app=True).decode()
        apps.add_html_resource(APP, page, name="viewer", prefers_border=True)
        drawing: tuple[Tool[...], ...] = (
            sources.generate_uml,
            sources.generate_uml_image,
            sources.generate_uml_batch,
            modelling.draw_requirements,
            modelling.refine_diagram,
            modelling.draw_code,
            modelling.update_diagram,
        )
        for tool in drawing:
            apps.tool(resource_uri=APP, annotations=harmless)(tool)
        server = MCPServer(
            "umlbot",
            instructions=_INSTRUCTIONS,
            version=VERSION,
            log_level=None,
            extensions=[apps],
            lifespan=lambda _: nullcontext(workshop),
        )
        for tool in (sources.validate_uml, sources.list_diagram_types):
            server.add_tool(tool, annotations=harmless)
        add_reference(server, settings, workshop.drawer.sources)
        yield server


def _requiring(token: str, app: ASGIApp) -> ASGIApp:
    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        scheme, _, given = Headers(scope=scope).get("authorization", "").partition(" ")
        if scheme.lower() == "bearer" and hmac.compare_digest(given.encode(), token.encode()):
            await app(scope, receive, send)
        else:
            advice = "Send the header “Authorization: Bearer” with the server's UMLBOT_MCP_TOKEN."
            refusal = PlainTextResponse(advice, 401, {"WWW-Authenticate": "Bearer"})
            await refusal(scope, receive, send)

    return guarded
