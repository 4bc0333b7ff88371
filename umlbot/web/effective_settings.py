"""Each setting as it holds, under its variable's name, and where it comes from."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from pydantic import BaseModel, SecretStr
from pydantic_settings import DotEnvSettingsSource, EnvSettingsSource, YamlConfigSettingsSource

from bot.settings import YAML_FILE, Settings
from umlbot.masking import MASK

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
    for name, field in Settings.model_fields.items():
        prefix = "" if field.validation_alias else "UMLBOT_"
        for path, value in _leaves((name,), getattr(settings, name)):
            source = ""
            if name in settings.model_fields_set:
                source = next((s for s, given in sources.items() if _holds(given, path)), "")
            rows.append(Setting(prefix + "__".join(path).upper(), _shown(value), source))
    return rows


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
