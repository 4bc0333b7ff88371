"""Checks requests against the platforms' machine-readable descriptions, where those are at hand."""

import json
import os
from functools import cache
from pathlib import Path

from jsonschema import Draft202012Validator

TELEGRAM_SCALARS = {"Integer": int, "Float": (int, float), "String": str, "Boolean": bool}


@cache
def _load(name):
    shared = os.environ.get("UMLBOT_SHARED")
    return json.loads((Path(shared) / "data/specs" / name).read_bytes()) if shared else None


def slack_faults(method, args, scopes):
    """`args` as they came in the form: all strings."""
    spec = _load(f"slack/methods/{method}.json")
    if spec is None:
        return []
    known = spec["args"]["properties"]
    faults = [f"unknown argument {name}" for name in args if name not in known]
    typed = {name: _slack_value(value, known.get(name, {})) for name, value in args.items()}
    errors = Draft202012Validator(spec["args"]).iter_errors({"token": "given", **typed})
    faults += [f"{error.json_path}: {error.message[:200]}" for error in errors]
    accepted = spec.get("scope", {}).get("bot")
    if accepted and not set(accepted) & scopes:
        faults.append(f"the manifest has none of the scopes {accepted}")
    return faults


def _slack_value(value, schema):
    kinds = {part.get("type") for part in schema.get("allOf", [schema])}
    if kinds & {"boolean", "integer", "number", "array", "object"}:
        try:
            return json.loads(value)
        except ValueError:
            pass
    return value


def telegram_faults(method, args):
    spec = _load("telegram/api.min.json")
    if spec is None:
        return []
    return _field_faults(spec, spec["methods"][method], args, method)


def telegram_shape_faults(type_name, value):
    """Keeps the fake honest: what it sends must be of the documented type too."""
    spec = _load("telegram/api.min.json")
    return _type_faults(spec, [type_name], value, type_name) if spec else []


def _field_faults(spec, owner, value, path):
    fields = {field["name"]: field for field in owner.get("fields", [])}
    faults = [
        f"{path}.{n} is missing" for n, f in fields.items() if f["required"] and n not in value
    ]
    for name, item in value.items():
        if name in fields:
            faults += _type_faults(spec, fields[name]["types"], item, f"{path}.{name}")
        else:
            faults.append(f"{path}.{name} is unknown")
    return faults


def _type_faults(spec, names, value, path):
    """Empty if the value is of any of the types; otherwise the faults of the nearest."""
    return min((_faults_as(spec, name, value, path) for name in names), key=len)


def _faults_as(spec, name, value, path):
    wrong = [f"{path} is no {name}"]
    if name.startswith("Array of "):
        if not isinstance(value, list):
            return wrong
        inner = name.removeprefix("Array of ")
        return [fault for item in value for fault in _faults_as(spec, inner, item, f"{path}[]")]
    if name in TELEGRAM_SCALARS:
        return [] if isinstance(value, TELEGRAM_SCALARS[name]) else wrong
    if name == "InputFile":
        return [] if isinstance(value, tuple) else wrong
    described = spec["types"][name]
    if "subtypes" in described:
        return _type_faults(spec, described["subtypes"], value, path)
    return _field_faults(spec, described, value, path) if isinstance(value, dict) else wrong
