"""What `hide` and `remove` take out of a diagram."""

import re
from collections.abc import Mapping

from diagram.core.base import Element
from diagram.core.editor import Editor
from diagram.core.graphs import reachable
from diagram.core.linking import link, references
from diagram.types import Diagram
from render.formats.textual.lines import Line, unquote
from render.formats.textual.log import Log

_MEMBERS = {
    "members": ("attributes", "methods", "literals", "slots"),
    "fields": ("attributes", "literals", "slots"),
    "attributes": ("attributes", "literals", "slots"),
    "methods": ("methods",),
}
_COMMAND = re.compile(rf"(hide|remove|show|restore) (.*?) ?\b({'|'.join(_MEMBERS)})?", re.I)
_ONLY_STYLING = re.compile(
    r"\w++ (?:.* )?(?:empty \w++|circles?|stereotypes?|footbox|shadow)", re.I
)
_VISIBILITIES = ("public", "private", "protected", "package")
# Each needs a pass over the whole diagram.
_MOST_COMMANDS = 200


def changes_content(text: str) -> bool:
    return bool(re.match("(?i)(hide|remove|show|restore) ", text)) and not _ONLY_STYLING.fullmatch(
        text
    )


def without_hidden(
    diagram: Diagram, lines: list[Line], ids: Mapping[str, str], log: Log
) -> Diagram:
    """`ids` has the elements by what the source calls them. A later line overrules an earlier."""
    editor = Editor(link(diagram))
    # An element's id, with a list of its members and their visibility or else with nothing.
    hidden: dict[tuple[str, str, str], Line] = {}
    for number, line in enumerate(lines):
        log.line, found = line, _COMMAND.fullmatch(line.text)
        verb, subject, members = found.groups("") if found else ("", "", "")
        only = subject if members and subject in _VISIBILITIES else ""
        meant = (
            _meant(editor.diagram, "" if only else subject, ids) if number < _MOST_COMMANDS else []
        )
        if not meant and not members:
            log.simplified(line.text)
        for key in (
            (e.id, field, only) for e in meant for field in _MEMBERS.get(members.lower(), [""])
        ):
            if verb.lower() in ("hide", "remove"):
                hidden[key] = line
            else:
                hidden.pop(key, None)
    elements = {element.id: element for element in editor.diagram.elements()}
    for (id_, field, only), log.line in hidden.items():
        if not field:
            log.hidden(elements[id_].name)
        elif own := getattr(elements[id_], field, None):
            log.hidden(log.line.text)
            own[:] = [m for m in own if only and getattr(m, "visibility", "") != only]
    gone = [elements[id_] for id_, field, _ in hidden if not field]
    holding = [(ref, e.id) for e in elements.values() for ref in references(e)]
    editor.remove(*(elements[id_] for id_ in sorted(reachable((e.id for e in gone), holding))))
    return editor.diagram


def _meant(diagram: Diagram, subject: str, ids: Mapping[str, str]) -> list[Element]:
    elements, name = diagram.elements(), unquote(subject.strip("[]"))
    if subject in ("", "*"):
        return elements
    if subject in ("@unlinked", "unlinked"):
        lines = (item for item in diagram.items() if not isinstance(item, Element))
        joined = {ref for line in lines for ref in references(line)}
        return [e for e in elements if e.id not in joined and not e.is_container]
    if subject.startswith("<<"):
        return [e for e in elements if getattr(e, "stereotype", "") == subject.strip("<> ")]
    named = [e for e in elements if e.id == ids.get(name)] or [
        e for e in elements if e.name == name
    ]
    return named or [e for e in elements if getattr(e, "kind", "") == subject]
