"""The app manifest that people paste into Slack."""

import json
from importlib.resources import files
from typing import Any

EVENTS_PATH = "/slack/events"
INSTALL_PATH = "/slack/install"
REDIRECT_PATH = "/slack/oauth_redirect"


def manifest() -> dict[str, Any]:
    text = files("adapters.slack").joinpath("manifest.json").read_text(encoding="utf-8")
    document: dict[str, Any] = json.loads(text)
    return document


def manifest_for(public_url: str, *, http: bool, oauth: bool) -> dict[str, Any]:
    """With the request URLs for `http` instead of Socket Mode, and the redirect URL for `oauth`."""
    document = manifest()
    settings = document["settings"]
    if http:
        url = public_url + EVENTS_PATH
        settings["socket_mode_enabled"] = False
        settings["event_subscriptions"]["request_url"] = url
        settings["interactivity"]["request_url"] = url
        for command in document["features"]["slash_commands"]:
            command["url"] = url
    if oauth:
        document["oauth_config"]["redirect_urls"] = [public_url + REDIRECT_PATH]
        settings["org_deploy_enabled"] = True
    return document


def required_scopes() -> frozenset[str]:
    return frozenset(manifest()["oauth_config"]["scopes"]["bot"])
