"""The operator's settings: the environment over `.env` over `umlbot.yaml`."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

import yaml
from platformdirs import user_data_path
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    NonNegativeFloat,
    PositiveFloat,
    PositiveInt,
    SecretStr,
    ValidationError,
    model_validator,
)
from pydantic_core import ErrorDetails
from pydantic_settings import (
    BaseSettings,
    NoDecode,
    PydanticBaseSettingsSource,
    SettingsConfigDict,
    YamlConfigSettingsSource,
)

from bot.config.preferences import Preferences
from bot.config.setting_names import PREFIX, SERVICE_LINK, faulty_variables, nearest
from pipeline.drawer import DrawingLimits
from pipeline.foreign.settings import EngineSettings
from pipeline.intake.documents import ReadingLimits
from pipeline.intake.repositories import Hosts, listed_hosts, tokens_by_host
from pipeline.llm.asking import Role
from pipeline.llm.base import Effort
from render.options import Graphviz

YAML_FILE = "umlbot.yaml"
# In an allow-list: everyone in a workspace that has the app, but no guest from another company.
MEMBERS = "members"
_PORT = 3000


class SettingsError(Exception):
    """A setting is wrong or missing. The message says how to mend it."""


def _as_names(value: Any) -> Any:
    if isinstance(value, str | int):
        return re.findall(r"[^\s,;]+", str(value))
    return [str(entry) for entry in value] if isinstance(value, list) else value


Names = Annotated[list[str], NoDecode, BeforeValidator(_as_names)]


def _as_public_url(url: str) -> str:
    parts = urlsplit(url)
    plain = parts.hostname and re.fullmatch(r"https?://[^\s/?#@]+[\w.~/-]*", url, re.ASCII)
    if url and not plain:
        raise ValueError("write it like https://example.org or https://example.org/umlbot")
    return url.rstrip("/")


def _as_page(page: Any) -> Any:
    number = re.fullmatch(r"(?:cp|windows-)?(\d{4})", str(page).lower())
    return int(number[1]) if number else page


def _as_token(token: SecretStr) -> SecretStr:
    if 0 < len(token) < 16:
        raise ValueError("it needs 16 characters or more, as `openssl rand -hex 16` gives")
    return token


def _as_secret(secret: SecretStr) -> SecretStr:
    # The console's cookies are signed with it.
    if 0 < len(secret) < 16:
        raise ValueError("it needs 16 characters or more")
    return secret


def _as_issuer(url: str) -> str:
    if url and not re.fullmatch(
        r"https://[^\s@]+|http://(?:127\.0\.0\.1|localhost)(?::\d+)?(?:/\S*)?", url
    ):
        raise ValueError("write it like https://login.microsoftonline.com/TENANT-ID/v2.0")
    return url.removesuffix("/.well-known/openid-configuration").rstrip("/")


def _as_hosts(entries: list[str]) -> list[str]:
    listed_hosts(entries)
    return entries


def _as_tokens(tokens: SecretStr) -> SecretStr:
    tokens_by_host(tokens.get_secret_value())
    return tokens


def _as_server_url(url: str) -> str:
    if url and not re.fullmatch(r"https?://[^\s/?#]+[^\s?#]*", url):
        raise ValueError("write it like http://localhost:8000")
    return url


ServerUrl = Annotated[str, AfterValidator(_as_server_url), Field(repr=False)]


def _unless_service_link(port: Any) -> Any:
    """Beside a service "umlbot", Kubernetes sets UMLBOT_PORT to that service's address."""
    return _PORT if SERVICE_LINK.match(str(port)) else port


def _usual_name(variable: str) -> Any:
    """A variable that other programs know too, so it has no prefix."""
    return Field(default="", validation_alias=variable.lower(), validate_default=True)


class RoleSettings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    model: str = ""
    temperature: NonNegativeFloat | None = None
    max_tokens: PositiveInt | None = None
    timeout: PositiveFloat | None = None
    effort: Effort | None = None
    # Unset: true for the embedded model only.
    small: bool | None = None
    # Unset: true for a hosted model that is not small.
    sees: bool | None = None
    # Unset: as docs/operating/models.md says for each provider.
    context_tokens: int | None = Field(default=None, ge=2048)
    max_parts: PositiveInt | None = None


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix=PREFIX,
        env_file=".env",
        env_file_encoding="utf-8-sig",
        env_ignore_empty=True,
        env_nested_delimiter="__",
        extra="ignore",
        hide_input_in_errors=True,
    )

    model: str = ""
    # Further models that chats may switch to.
    models: Names = []
    roles: dict[Role, RoleSettings] = {}
    openai_api_key: SecretStr = _usual_name("OPENAI_API_KEY")
    openai_base_url: str = _usual_name("OPENAI_BASE_URL")
    anthropic_api_key: SecretStr = _usual_name("ANTHROPIC_API_KEY")
    anthropic_base_url: str = _usual_name("ANTHROPIC_BASE_URL")

    slack_bot_token: SecretStr = _usual_name("SLACK_BOT_TOKEN")
    slack_app_token: SecretStr = _usual_name("SLACK_APP_TOKEN")
    slack_signing_secret: SecretStr = _usual_name("SLACK_SIGNING_SECRET")
    slack_api_url: str = "https://slack.com/api/"
    slack_allow: Names = [MEMBERS]
    slack_client_id: str = _usual_name("SLACK_CLIENT_ID")
    slack_client_secret: SecretStr = _usual_name("SLACK_CLIENT_SECRET")
    slack_token_keys: SecretStr = SecretStr("")
    slack_drop_unreadable: bool = False
    slack_workspaces: Names = []
    telegram_bot_token: SecretStr = _usual_name("TELEGRAM_BOT_TOKEN")
    telegram_api_url: str = "https://api.telegram.org"
    telegram_webhook_url: str = ""
    telegram_webhook_secret: SecretStr = SecretStr("")
    telegram_allow: Names = []
    admins: Names = []
    repository_hosts: Annotated[Names, AfterValidator(_as_hosts)] = []
    # As `host=token`, with commas between.
    repository_tokens: Annotated[SecretStr, AfterValidator(_as_tokens)] = SecretStr("")
    # Those that the tokens are used for.
    repository_chats: Names = []

    data_dir: Path = Field(default_factory=lambda: user_data_path("umlbot"))
    redis_url: SecretStr = SecretStr("")
    # With Redis: how long a dead process keeps its conversations, and its place as the poller.
    lease_seconds: float = Field(default=15, ge=1)
    shutdown_seconds: NonNegativeFloat = 5
    prompts_dir: Path = Path(".uml-prompts")
    templates_dir: Path = Path(".uml-templates")
    icons_dir: Path = Path(".uml-icons")
    # Days after its last message that a diagram is deleted; unset keeps it.
    retention_days: PositiveFloat | None = None
    host: str = "127.0.0.1"
    port: Annotated[int, BeforeValidator(_unless_service_link)] = Field(_PORT, ge=0, le=65535)
    # Where the listener is reached from outside, with any sub-path and no slash at the end.
    public_url: Annotated[str, AfterValidator(_as_public_url)] = ""
    admin_token: Annotated[SecretStr, AfterValidator(_as_token)] = SecretStr("")
    mcp_token: Annotated[SecretStr, AfterValidator(_as_token)] = SecretStr("")
    admin_write: bool = False
    oidc_issuer: Annotated[str, AfterValidator(_as_issuer)] = ""
    oidc_client_id: str = ""
    oidc_client_secret: Annotated[SecretStr, AfterValidator(_as_secret)] = SecretStr("")
    oidc_role: str = ""
    oidc_claim: str = "roles"
    oidc_scope: str = ""
    log_format: Literal["plain", "json"] = "plain"
    log_text: bool = False
    log_level: Annotated[
        Literal["debug", "info", "warning", "error"], BeforeValidator(lambda v: str(v).lower())
    ] = "info"
    graphviz: Graphviz = "auto"
    engines_off: Names = []
    kroki_url: ServerUrl = ""
    plantuml_server_url: ServerUrl = ""
    mermaid_ink_url: ServerUrl = ""
    engine_server_timeout: PositiveFloat = EngineSettings.server_seconds
    repair_rounds: int = Field(default=EngineSettings.repair_rounds, ge=0, le=3)
    render_cache_hours: PositiveFloat = EngineSettings.cache_hours
    render_cache_entries: int = Field(default=EngineSettings.cache_entries, ge=0)
    render_cache_mb: PositiveFloat = EngineSettings.cache_mb
    render_processes: PositiveInt = 2
    prepare_next_step: bool = True
    defaults: Preferences = Preferences()

    max_file_mb: PositiveFloat = ReadingLimits.file_mb
    max_files: PositiveInt = ReadingLimits.files
    max_code_files: PositiveInt = ReadingLimits.code_files
    max_code_mb: PositiveFloat = ReadingLimits.code_mb
    max_unpacked_mb: PositiveFloat = ReadingLimits.unpacked_mb
    max_pictures: PositiveInt = ReadingLimits.pictures
    reading_timeout: PositiveFloat = ReadingLimits.seconds
    reading_memory_mb: PositiveInt = ReadingLimits.memory_mb
    latin_code_page: Annotated[Literal[1250, 1252, 1254, 1257, 1258], BeforeValidator(_as_page)] = (
        1252
    )
    max_text_characters: PositiveInt = ReadingLimits.characters
    max_source_characters: PositiveInt = DrawingLimits.source_characters
    max_elements: PositiveInt = DrawingLimits.elements
    readable_elements: PositiveInt = 40
    max_relations: PositiveInt = DrawingLimits.relations
    max_fragment_depth: PositiveInt = DrawingLimits.fragment_depth
    max_megapixels: PositiveFloat = DrawingLimits.megapixels
    render_timeout: PositiveFloat = DrawingLimits.seconds
    # Of silence. Some servers send nothing while their model thinks.
    model_timeout: PositiveFloat = 300
    local_model_timeout: PositiveFloat = 600
    # For voice messages, at the server of an `openai:` model. Empty turns them off.
    transcription_model: str = "whisper-1"
    max_diagrams_per_hour: PositiveInt = 30
    max_questions_per_hour: PositiveInt = 60
    max_tokens_per_session: PositiveInt = 3_000_000
    max_tokens_per_day: PositiveInt = 30_000_000
    max_queued_messages: PositiveInt = 50
    # After a burst. Both platforms allow about one message a second in a chat.
    posts_per_second: PositiveFloat = 1

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        file = YamlConfigSettingsSource(settings_cls, YAML_FILE, "utf-8-sig")
        if unknown := sorted(map(str, file().keys() - cls.model_fields.keys())):
            meant = (nearest(name, cls.model_fields) for name in unknown)
            raise SettingsError(
                f"{YAML_FILE} has settings that do not exist: {', '.join(unknown)}. "
                f"Did you mean {', '.join(meant)}?"
            )
        return init_settings, env_settings, dotenv_settings, file

    @model_validator(mode="after")
    def _whole_sign_on(self) -> Self:
        parts = {
            n: getattr(self, f"oidc_{n}") for n in ("issuer", "client_id", "client_secret", "role")
        }
        if any(parts.values()) and (missing := [name for name in parts if not parts[name]]):
            names = ", ".join(f"UMLBOT_OIDC_{name.upper()}" for name in missing)
            raise SettingsError(f"Signing in with OpenID Connect also needs {names}.")
        return self

    @property
    def drawing_limits(self) -> DrawingLimits:
        return DrawingLimits(
            seconds=self.render_timeout,
            elements=self.max_elements,
            relations=self.max_relations,
            fragment_depth=self.max_fragment_depth,
            source_characters=self.max_source_characters,
            megapixels=self.max_megapixels,
            icons=self.icons_dir,
            engines=EngineSettings(
                off=tuple(self.engines_off),
                kroki_url=self.kroki_url,
                plantuml_server_url=self.plantuml_server_url,
                mermaid_ink_url=self.mermaid_ink_url,
                server_seconds=self.engine_server_timeout,
                repair_rounds=self.repair_rounds,
                cache_hours=self.render_cache_hours,
                cache_entries=self.render_cache_entries,
                cache_mb=self.render_cache_mb,
            ),
        )

    @property
    def reading_limits(self) -> ReadingLimits:
        return ReadingLimits(
            file_mb=self.max_file_mb,
            files=self.max_files,
            unpacked_mb=self.max_unpacked_mb,
            code_files=self.max_code_files,
            code_mb=self.max_code_mb,
            characters=self.max_text_characters,
            pictures=self.max_pictures,
            seconds=self.reading_timeout,
            memory_mb=self.reading_memory_mb,
            latin_code_page=self.latin_code_page,
        )

    @property
    def repositories(self) -> Hosts:
        tokens = tokens_by_host(self.repository_tokens.get_secret_value())
        return Hosts(listed_hosts(self.repository_hosts), tokens)

    def secrets(self) -> list[str]:
        values = (getattr(self, name) for name in type(self).model_fields)
        whole = [v.get_secret_value() for v in values if isinstance(v, SecretStr) and v]
        return [*whole, *self.repositories.tokens.values()]


def variable_of(setting: str) -> str:
    return ("" if Settings.model_fields[setting].validation_alias else PREFIX) + setting.upper()


def _explained(fault: ErrorDetails) -> str:
    if fault["type"] != "extra_forbidden":
        return fault["msg"]
    known = (RoleSettings if fault["loc"][0] == "roles" else Preferences).model_fields
    return f"no such setting (did you mean {nearest(str(fault['loc'][-1]), known).upper()}?)"


def load_settings() -> Settings:
    known = list(map(variable_of, Settings.model_fields))
    nested = [variable_of("roles"), variable_of("defaults")]
    try:
        if ignored := list(faulty_variables(known, nested, Path(".env"))):
            raise SettingsError(" ".join(ignored))
        return Settings()
    except ValidationError as error:
        faults = "; ".join(
            f"{PREFIX}{'__'.join(map(str, fault['loc'])).upper()}: {_explained(fault)}"
            for fault in error.errors()
        )
        raise SettingsError(
            f"Wrong settings, in the environment, .env or {YAML_FILE}: {faults}."
        ) from None
    except yaml.YAMLError as error:
        # Its own text quotes the line, which may hold a secret.
        mark = getattr(error, "problem_mark", None)
        where = f" near line {mark.line + 1}" if mark else ""
        raise SettingsError(f"{YAML_FILE} is not valid YAML{where}.") from None
    except (ValueError, TypeError, OSError) as error:
        raise SettingsError(
            f"The settings cannot be read ({type(error).__name__}). .env and {YAML_FILE} must be "
            f"UTF-8 files, and {YAML_FILE} must hold `name: value` lines."
        ) from None
