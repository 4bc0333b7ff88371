"""Which model serves which role, from the settings and a chat's choice."""

from dataclasses import fields, replace
from typing import get_args

from bot.config.settings import RoleSettings, Settings, SettingsError
from pipeline.llm.asking import Role
from pipeline.llm.base import SMALL, Abilities, ChatModel
from pipeline.llm.local import LOCAL_LIMITS, LocalModel, default_local_model

DEFAULT_NAMES = {"openai": "gpt-5.5", "anthropic": "claude-sonnet-5-6"}
NO_MODEL_CHOSEN = (
    "No model is chosen. Set OPENAI_API_KEY, ANTHROPIC_API_KEY or OPENAI_BASE_URL, or "
    "UMLBOT_MODEL=local for the small embedded model."
)
ROLES: tuple[Role, ...] = get_args(Role)
_OWN_SERVER_CONTEXT = 32_000


def configured_model(settings: Settings) -> str | None:
    """The operator's choice, or the one that their keys imply."""
    if settings.model:
        return settings.model
    if settings.openai_api_key or settings.openai_base_url:
        return "openai"
    return "anthropic" if settings.anthropic_api_key else None


class Models:
    """Creates each model once. A provider's library is imported only when it is used."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._created: dict[tuple[str, RoleSettings], ChatModel] = {}
        self.default = self._full_name(configured_model(settings) or "local")
        self.offered = list(dict.fromkeys([self.default, *map(self._full_name, settings.models)]))
        self.role_models = {
            role: self._full_name(own.model) for role, own in settings.roles.items() if own.model
        }

    def for_roles(self, choice: str | None = None) -> dict[Role, ChatModel]:
        """A chat's choice replaces the default and the diagram role's model."""
        names = dict.fromkeys(ROLES, choice or self.default) | self.role_models
        if choice:
            names["diagram"] = choice
        return {
            role: self._get(name, self._settings.roles.get(role, RoleSettings()))
            for role, name in names.items()
        }

    async def aclose(self) -> None:
        for model in self._created.values():
            await model.close()

    def _full_name(self, given: str) -> str:
        provider, _, name = given.strip().partition(":")
        if provider not in (*DEFAULT_NAMES, "local"):
            raise SettingsError(
                f"“{given}” names no provider. Set UMLBOT_MODEL to openai:NAME, anthropic:NAME or "
                "local. For Ollama and similar servers use openai:NAME and set OPENAI_BASE_URL."
            )
        settings = self._settings
        if provider == "openai" and not (settings.openai_api_key or settings.openai_base_url):
            raise SettingsError(f"{given} needs OPENAI_API_KEY, or OPENAI_BASE_URL for a server.")
        if provider == "anthropic" and not settings.anthropic_api_key:
            raise SettingsError(f"{given} needs ANTHROPIC_API_KEY.")
        return f"{provider}:{name or DEFAULT_NAMES.get(provider) or default_local_model()}"

    def _get(self, name: str, role: RoleSettings) -> ChatModel:
        if name.startswith("local:"):
            # One copy in memory serves all roles, with the parameters of the diagram role.
            role = self._settings.roles.get("diagram", RoleSettings())
        if (name, role) not in self._created:
            self._created[name, role] = self._create(name, role)
        return self._created[name, role]

    def _create(self, full_name: str, role: RoleSettings) -> ChatModel:
        provider, _, name = full_name.partition(":")
        settings = self._settings
        if provider == "local":
            timeout = role.timeout or settings.local_model_timeout
            usual = SMALL if role.small in (None, True) else Abilities()
            abilities = replace(_as_set(replace(usual, **LOCAL_LIMITS), role), sees=False)
            return LocalModel(
                name, timeout=timeout, max_tokens=role.max_tokens, abilities=abilities
            )
        from pipeline.llm.hosted import Endpoint

        base_url = getattr(settings, f"{provider}_base_url") or None
        usual = SMALL if role.small else Abilities(sees=True)
        if provider == "openai" and base_url:
            usual = replace(usual, context_tokens=_OWN_SERVER_CONTEXT)
        endpoint = Endpoint(
            model=name,
            api_key=getattr(settings, f"{provider}_api_key").get_secret_value(),
            base_url=base_url,
            timeout=role.timeout or settings.model_timeout,
            temperature=role.temperature,
            max_tokens=role.max_tokens,
            abilities=_as_set(usual, role),
            effort=role.effort,
        )
        if provider == "openai":
            from pipeline.llm.openai_api import OpenAIModel

            return OpenAIModel(endpoint)
        from pipeline.llm.anthropic_api import AnthropicModel

        return AnthropicModel(endpoint)


def _as_set(usual: Abilities, role: RoleSettings) -> Abilities:
    names = {field.name for field in fields(Abilities)}
    return replace(usual, **role.model_dump(include=names, exclude_none=True))
