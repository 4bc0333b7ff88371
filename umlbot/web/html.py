"""Fills in the console's templates. Every value is masked and escaped."""

import time
from datetime import UTC, datetime
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined, pass_context
from jinja2.runtime import Context
from markupsafe import Markup

from umlbot.operations.masking import Mask
from umlbot.release import VERSION

_UNITS = ((86400, "d"), (3600, "h"), (60, "min"))


def render(template: str, mask: Mask | None, /, **values: Any) -> str:
    return _environment().get_template(f"{template}.html").render(mask=mask, **values)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_masked,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals["version"] = VERSION
    environment.filters |= {
        "duration": _duration,
        "ago": lambda at: f"{_duration(max(0, round(time.time() - at)))} ago",
        "moment": lambda at: f"{datetime.fromtimestamp(at, UTC):%Y-%m-%d %H:%M:%S} UTC",
        "last_part": lambda key: key.rpartition("/")[2],
        "number": "{:,}".format,
        "with_code": _with_code,
    }
    return environment


@pass_context
def _masked(context: Context, value: object) -> object:
    mask = context.get("mask")
    return mask(value) if mask and type(value) is str else value


@pass_context
def _with_code(context: Context, text: str) -> Markup:
    """What stands in backticks becomes code."""
    parts = str(_masked(context, text)).split("`")
    if len(parts) % 2 == 0:
        parts = ["`".join(parts)]
    code = Markup("<code>{}</code>")
    return Markup().join(code.format(p) if n % 2 else p for n, p in enumerate(parts))


def _duration(seconds: float) -> str:
    for size, unit in _UNITS:
        if seconds >= 2 * size:
            return f"{seconds // size:.0f} {unit}"
    return f"{round(seconds, 2 if seconds < 10 else 0):g} s"
