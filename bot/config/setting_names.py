"""Finds settings that would be ignored: a typo in an allow-list must not let everyone in."""

import os
import re
from collections.abc import Collection, Iterator
from difflib import get_close_matches
from pathlib import Path

from dotenv import dotenv_values
from dotenv.parser import parse_stream

PREFIX = "UMLBOT_"
# Where the project's tests find their data, and what Kubernetes sets for each service "umlbot…".
_NOT_OURS = re.compile(
    r"UMLBOT_(?:SHARED|(?:\w+_)?(?:SERVICE_(?:HOST|PORT(?:_\w+)?)|PORT_\d+_(?:TCP|UDP|SCTP)\w*))"
)
_SWALLOWED = re.compile(rf"\s{PREFIX}\w+ *=")
SERVICE_LINK = re.compile(r"(?:tcp|udp|sctp)://")


def faulty_variables(known: Collection[str], nested: Collection[str], file: Path) -> Iterator[str]:
    """`nested` are those of the `known` that have parts, as in UMLBOT_ROLES__DIAGRAM__MODEL."""
    given = [(name, value, "the environment") for name, value in os.environ.items()]
    if file.is_file():
        with file.open(encoding="utf-8-sig") as stream:
            for line in parse_stream(stream):
                text = line.original.string
                # Its text is not quoted, since it may hold a secret.
                number = line.original.line + text[: -len(text.lstrip()) or None].count("\n")
                is_whole = line.value is not None and not _SWALLOWED.search(line.value)
                is_ours = PREFIX in text.upper() or any(name in text for name in known)
                if line.key and is_whole:
                    given.append((line.key, line.value or "", str(file)))
                elif is_ours and (line.key or line.error):
                    yield f"Line {number} of {file} is not NAME=value, or has an unclosed quote."
        expanded = dotenv_values(file, encoding="utf-8-sig")
        for name, value, where in given:
            if name.endswith("_ALLOW") and where == str(file) and value and not expanded[name]:
                yield f"{name}, in {file}, is taken from a variable that is not set."
    for name, value, where in given:
        if meant := _meant(name.upper(), value, known, nested):
            yield f"{name}, in {where}, is no setting. Did you mean {meant}?"


def nearest(name: str, known: Collection[str]) -> str:
    return get_close_matches(name, known, n=1, cutoff=0)[0]


def _meant(name: str, value: str, known: Collection[str], nested: Collection[str]) -> str:
    is_link = name.endswith("_PORT") and SERVICE_LINK.match(value)
    if name in known or name.partition("__")[0] in nested or is_link or _NOT_OURS.fullmatch(name):
        return ""
    if name.startswith(PREFIX):
        bare = {other.removeprefix(PREFIX): other for other in known}
        return bare[nearest(name.removeprefix(PREFIX), bare)]
    bare = {other.replace("_", ""): other for other in known if other.startswith(PREFIX)}
    if meant := bare.get(re.sub("[-_. ]", "", name)):
        return meant
    # The prefix itself can be misspelt, or missing from a list that keeps people out.
    if PREFIX + name in known and name.endswith("_ALLOW"):
        return PREFIX + name
    head = "_".join(name.split("_")[: 2 if name.startswith("UML_") else 1]) + "_"
    meant = PREFIX + name.removeprefix(head)
    return meant if meant in known and get_close_matches(head, [PREFIX], cutoff=0.8) else ""
