"""Files and failures as the content of a tool's result."""

import base64
import functools
import json
from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import Any, ParamSpec

from mcp.types import (
    Annotations,
    BlobResourceContents,
    CallToolResult,
    ContentBlock,
    EmbeddedResource,
    ImageContent,
    TextContent,
    TextResourceContents,
)

from render.formats.viewer.page import Tab
from render.options import ending
from umlbot.result import UmlbotError, one_kind_of_error

P = ParamSpec("P")
Tool = Callable[P, Awaitable[CallToolResult]]

_PICTURES = {"png": "image/png", "jpeg": "image/jpeg"}
_BINARY = {
    "pdf": "application/pdf",
    "zip": "application/zip",
    "docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
}
_TEXTS = {
    "svg": "image/svg+xml",
    "uxf": "application/xml",
    "drawio": "application/xml",
    "xmi": "application/xml",
    "json": "application/json",
    "html": "text/html",
    "quotes.html": "text/html",
}


def said(*sentences: str) -> TextContent:
    return TextContent(text="\n".join(sentences))


def inline(files: Mapping[str, bytes], stem: str = "diagram") -> list[ContentBlock]:
    return [
        _block(f"uml://result/{stem}.{ending(name)}", name, data) for name, data in files.items()
    ]


def for_the_user(name: str, data: bytes) -> EmbeddedResource:
    """A file to save. As text, hosts would have their model read all of it."""
    blob, uri = base64.b64encode(data).decode(), f"uml://result/{name}"
    return EmbeddedResource(
        resource=BlobResourceContents(uri=uri, blob=blob, mime_type="application/octet-stream"),
        annotations=Annotations(audience=["user"]),
    )


def result(
    content: list[ContentBlock],
    facts: dict[str, Any],
    tabs: Sequence[Tab] = (),
    *,
    failed: bool = False,
) -> CallToolResult:
    """`tabs` are for our app, and a host shows them to no model."""
    outcome: dict[str, Any] = {"is_error": failed, "_meta": {"umlbot/tabs": tabs} if tabs else None}
    if not all(isinstance(block, TextContent) for block in content):
        # Some clients pass on nothing but the structured content, which would lose the files.
        return CallToolResult(content=[*content, said(json.dumps(facts))], **outcome)
    return CallToolResult(content=content, structured_content=facts, **outcome)


def telling_failures(tool: Tool[P]) -> Tool[P]:
    """Left to itself, the SDK would log the message, and with it a line of the caller's text."""

    @functools.wraps(tool)
    async def told(*arguments: P.args, **keywords: P.kwargs) -> CallToolResult:
        try:
            with one_kind_of_error():
                return await tool(*arguments, **keywords)
        except UmlbotError as error:
            return result([said(str(error))], {"error": str(error)}, failed=True)

    return told


def _block(uri: str, format_: str, data: bytes) -> ContentBlock:
    if format_ in _PICTURES:
        return ImageContent(data=base64.b64encode(data).decode(), mime_type=_PICTURES[format_])
    if format_ in _BINARY:
        blob = base64.b64encode(data).decode()
        return EmbeddedResource(
            resource=BlobResourceContents(uri=uri, blob=blob, mime_type=_BINARY[format_])
        )
    media_type = _TEXTS.get(format_, "text/plain")
    return EmbeddedResource(
        resource=TextResourceContents(uri=uri, text=data.decode(), mime_type=media_type)
    )
