"""Kroki 0.32, a PlantUML server and mermaid.ink, held to their documented contracts."""

import asyncio
import base64
import json
import string
import zlib
from xml.sax.saxutils import escape

from aiohttp import web

from tests.fakes.server import Call, FakeServer

# Kroki's routes. The eight kinds of PlantUML diagram are not among them.
ROUTES = set(
    """plantuml c4plantuml structurizr blockdiag seqdiag actdiag nwdiag packetdiag rackdiag vega
    vegalite graphviz erd tikz umlet mermaid ditaa symbolator wireviz bpmn bytefield d2 dbml
    excalidraw goat nomnoml pikchr svgbob wavedrom""".split()  # noqa: SIM905
)
BODY_LIMIT = 100_000
LONGEST_ADDRESS = 4096
# Source that holds this does not parse.
BAD = "NONSENSE"
_BASE64 = string.ascii_uppercase + string.ascii_lowercase + string.digits + "+/"
_PLANTUML = string.digits + string.ascii_uppercase + string.ascii_lowercase + "-_"


def picture(label):
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" width="200" height="40">'
        f'<text x="5" y="25">{escape(label)}</text></svg>'
    )


def bad_line(source):
    return next((n for n, line in enumerate(source.split("\n"), 1) if BAD in line), None)


class FakeKroki(FakeServer):
    """`troubles` holds what the next requests for a picture meet: a status, "hang" or a body."""

    METHODS = {}

    def __init__(self):
        super().__init__()
        self.version = "0.32.1"
        self.troubles = []

    def _routes(self):
        return [
            web.get("/health", self._health),
            web.post("/{type}/{format}", self._kroki),
            web.get("/plantuml/svg/{data}", self._plantuml),
            web.get("/ink/svg/pako:{data}", self._ink),
            web.route("*", "/{rest:.*}", self._unknown),
        ]

    async def _unknown(self, request):
        self.calls.append(Call("unknown", {"path": request.path}))
        return self._error(request, 404, "Not found")

    async def _health(self, request):
        if self.version is None:
            return self._error(request, 404, "Not found")
        return web.json_response({"status": "pass", "version": {"kroki": {"number": self.version}}})

    async def _kroki(self, request):
        type_, body = request.match_info["type"], await request.read()
        if len(body) > BODY_LIMIT:
            return self._error(request, 413, "Request Entity Too Large")
        if type_ not in ROUTES or request.match_info["format"] != "svg":
            self.violations.append(f"{request.path} is not served for every type")
            return self._error(request, 404, "Not found")
        is_json = request.content_type == "application/json"
        data = json.loads(body) if is_json else {"diagram_source": body.decode()}
        if data.keys() - {"diagram_source", "diagram_options"}:
            self.violations.append(f"unknown keys in {list(data)}")
        options = data.get("diagram_options", {})
        if options and (type_ not in ("plantuml", "d2") or set(options) != {"theme"}):
            self.violations.append(f"{type_} has no options {options}")
        source = data["diagram_source"]
        self.calls.append(Call("kroki", {"type": type_, "source": source, **options}))
        if line := bad_line(source):
            return self._error(request, 400, f"Syntax Error? (line: {line})\n    at parse (a.js)")
        return await self._answer(request, f"kroki {type_}")

    async def _plantuml(self, request):
        packed = request.match_info["data"].translate(str.maketrans(_PLANTUML, _BASE64))
        source = zlib.decompressobj(-15).decompress(base64.b64decode(packed)).decode()
        self.calls.append(Call("plantuml", {"source": source}))
        if line := bad_line(source):
            headers = {
                "X-PlantUML-Diagram-Error": "Syntax Error?",
                "X-PlantUML-Diagram-Error-Line": str(line),
            }
            return web.Response(status=400, text=picture("error"), headers=headers)
        return await self._answer(request, "plantuml server")

    async def _ink(self, request):
        state = json.loads(zlib.decompress(base64.urlsafe_b64decode(request.match_info["data"])))
        self.calls.append(Call("ink", {"source": state["code"], **state["mermaid"]}))
        if line := bad_line(state["code"]):
            return web.Response(status=400, text=f"Parse error on line {line}:")
        return await self._answer(request, "mermaid ink")

    async def _answer(self, request, label):
        if len(request.raw_path) > LONGEST_ADDRESS:
            return self._error(request, 414, "URI Too Long")
        trouble = self.troubles.pop(0) if self.troubles else picture(label)
        if trouble == "hang":
            await asyncio.Event().wait()
        if trouble == "cut":
            request.transport.abort()
        if trouble == 302:
            return web.Response(status=302, headers={"Location": f"{self.url}/elsewhere"})
        if isinstance(trouble, int):
            return self._error(request, trouble, "It went wrong")
        return web.Response(text=trouble, content_type="image/svg+xml")

    def _error(self, request, status, message):
        accept = request.headers.get("Accept", "")
        if "json" in accept:
            return web.json_response({"error": {"code": status, "message": message}}, status=status)
        text = picture(message) if "image/" in accept else f"Error {status}: {message}"
        return web.Response(status=status, text=text)
