"""The elements of UMLet before version 13, in today's notation, which all its editors open."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from render.formats.uxf.document import SCRIPT, UxfElement

# By the last part of the old name: today's kind, and the commands that it needs.
_KINDS: dict[str, tuple[str, ...]] = {
    "Class": ("UMLClass",),
    "Interface": ("UMLInterface",),
    "Package": ("UMLPackage",),
    "Note": ("UMLNote",),
    "Text": ("Text",),
    "Actor": ("UMLActor",),
    "UseCase": ("UMLUseCase",),
    "Systemborder": ("UMLGeneric", "halign=left"),
    "Component": ("UMLGeneric", "symbol=component"),
    "CustomElementImpl": ("UMLGeneric",),
    "InteractionFrame": ("UMLFrame",),
    "SeqObjectActive": ("UMLGeneric",),
    "SeqDestroyMark": ("UMLSpecialState", "type=termination"),
    "State": ("UMLState",),
    "SendSignal": ("UMLState", "type=sender"),
    "ReceiveSignal": ("UMLState", "type=receiver"),
    "Decision": ("UMLSpecialState", "type=decision"),
    "InitialState": ("UMLSpecialState", "type=initial"),
    "FinalState": ("UMLSpecialState", "type=final"),
    "HistoryState": ("UMLSpecialState", "type=history_shallow"),
    "SynchBarHorizontal": ("UMLSyncBarHorizontal", "lw=5"),
    "SynchBarVertical": ("UMLSyncBarVertical", "lw=5"),
}
_BORDERS = {"bt=.": "lt=.", "bt=*": "lw=2"}
# The filled triangle has moved from five angles to three.
_ANGLES = {3: 4, 4: 5, 5: 3}
_ARROWS = {"->>": "->>>", "->": "->", "-/>": "->", "->>>": "->>>", ".>": ".>", ".>>": ".>"}
_MESSAGE = re.compile(r"(\w+)([-.]/?>+)(\w+)(?::\w+(?:,\w+)*(?=:|$))?(?::(.*))?")


def modernised(element: UxfElement) -> UxfElement:
    """An element that has no successor stays as it is."""
    name = element.kind.rpartition(".")[2]
    if name == "Relation":
        return replace(element, kind=name, lines=tuple(_relation(element.lines)))
    if name == "SequenceDiagram" and (script := _script(element.lines)):
        return replace(element, kind=SCRIPT, lines=script)
    if name == "InitialFinalState":
        name = "InitialState" if "i" in element.lines else "FinalState"
        element = replace(element, lines=tuple(x for x in element.lines if x not in ("i", "f")))
    if name not in _KINDS:
        return element
    kind, *commands = _KINDS[name]
    lines = (_BORDERS.get(line, line) for line in element.lines)
    return replace(element, kind=kind, lines=(*lines, *commands), extra="")


def _relation(lines: Sequence[str]) -> Iterator[str]:
    qualifiers = {line[1]: f"[{line[3:]}]" for line in lines if line.startswith(("q1=", "q2="))}
    style = next((line[3:] for line in lines if line.startswith("lt=")), "-")
    style = re.sub(r"<+|>+", lambda run: run[0][0] * _ANGLES.get(len(run[0]), len(run[0])), style)
    yield f"lt={qualifiers.get('1', '')}{style}{qualifiers.get('2', '')}"
    for line in lines:
        if re.match("[mr][12]=", line):
            yield line
        elif not line.startswith(("lt=", "q1=", "q2=")):
            # A reading direction needs a space now.
            yield re.sub(r"^<(?=[^< ])|(?<=[^> ])(?=>$)", r"\g<0> ", line)


def _script(lines: Sequence[str]) -> tuple[str, ...] | None:
    """None unless every line has a translation."""
    script: list[str] = []
    handles: dict[str, str] = {}
    for line in filter(None, map(str.strip, lines)):
        message = _MESSAGE.fullmatch(line)
        if line.startswith("//"):
            script.append(line)
        elif line.startswith("title:") and not handles:
            script.append("title=" + line[6:].strip().replace("\\", "\\\\"))
        elif not handles:
            for number, entry in enumerate(line.split("|"), 1):
                name, _, handle = entry.strip("_").partition("~")
                handles[handle or str(number)] = f"p{number}"
                script.append("obj=" + name.replace("\\", "\\\\") + f"~p{number}")
        elif line.startswith("iframe{"):
            script.append(f"combinedFragment={_quoted(line[7:].lstrip(':')).replace('~', ' ')}~")
        elif line == "iframe}":
            script.append("--=")
        elif message and message[2] in _ARROWS and {message[1], message[3]} <= handles.keys():
            source, target, text = handles[message[1]], handles[message[3]], _quoted(message[4])
            arrow = source + _ARROWS[message[2]] + target + " +" * (source == target)
            script += [arrow + (text and f" : {text}"), *["tick="] * (source == target)]
        else:
            return None
    return tuple(script) if handles else None


def _quoted(text: str | None) -> str:
    return (text or "").strip().replace("\\", "\\\\").replace(";", "\\;")
