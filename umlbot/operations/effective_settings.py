"""Each setting as it holds, under its variable's name, and where it comes from."""

import contextlib
import pathlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from pydantic import BaseModel, SecretStr
from pydantic_settings import DotEnvSettingsSource, EnvSettingsSource, YamlConfigSettingsSource

from bot.config.settings import YAML_FILE, Settings, SettingsError, load_settings, variable_of
from umlbot.operations.masking import MASK

Path = tuple[str, ...]


@dataclass(frozen=True)
class Setting:
    variable: str
    value: str
    # Empty for a default.
    source: str


def effective_settings(settings: Settings) -> list[Setting]:
    sources = _sources()
    rows = []
    for name in Settings.model_fields:
        for path, value in _leaves((name,), getattr(settings, name)):
            source = ""
            if name in settings.model_fields_set:
                source = next((s for s, given in sources.items() if _holds(given, path)), "")
            variable = "__".join((variable_of(name), *path[1:])).upper()
            rows.append(Setting(variable, _shown(value), source))
    return rows


class SettingChanges:
    """What the settings' files say now that a running process does not go by."""

    def __init__(self, in_use: Settings) -> None:
        self._in_use = in_use
        self._written = _last_written()
        self._changes: tuple[list[str], str] = [], ""

    def since_start(self) -> tuple[list[str], str]:
        """The variables that changed, and what would keep the process from starting again."""
        if (written := _last_written()) != self._written:
            self._written = written
            try:
                now = dict(load_settings())
                self._changes = [variable_of(n) for n, used in self._in_use if now[n] != used], ""
            except SettingsError as error:
                self._changes = [], str(error)
        return self._changes


def _last_written() -> list[int | None]:
    def written(file: str) -> int | None:
        with contextlib.suppress(OSError):
            return pathlib.Path(file).stat().st_mtime_ns
        return None

    return [written(".env"), written(YAML_FILE)]


def _sources() -> dict[str, Mapping[str, object]]:
    try:
        return {
            "environment": EnvSettingsSource(Settings)(),
            ".env": DotEnvSettingsSource(Settings)(),
            YAML_FILE: YamlConfigSettingsSource(Settings, YAML_FILE, "utf-8-sig")(),
        }
    except Exception:
        # A file was broken after the start. The values in use are still worth showing.
        return {}


def _leaves(path: Path, value: object) -> Iterator[tuple[Path, object]]:
    if isinstance(value, BaseModel | dict) and value:
        for name, inner in dict(value).items():
            yield from _leaves((*path, str(name)), inner)
    else:
        yield path, value


def _holds(given: object, path: Path) -> bool:
    for name in path:
        if not (isinstance(given, Mapping) and name in given):
            return False
        given = given[name]
    return True


def _shown(value: object) -> str:
    match value:
        case SecretStr():
            return MASK if value else ""
        case bool():
            return str(value).lower()
        case float() if value.is_integer():
            return str(int(value))
        case list() | tuple() | dict():
            return ", ".join(map(_shown, value))
    return "" if value is None else str(value)
