"""The app manifest that people paste into Slack."""

import json
from importlib.resources import files
from typing import Any


def manifest() -> dict[str, Any]:
    text = files("adapters.slack").joinpath("manifest.json").read_text(encoding="utf-8")
    document: dict[str, Any] = json.loads(text)
    return document


def required_scopes() -> frozenset[str]:
    return frozenset(manifest()["oauth_config"]["scopes"]["bot"])
