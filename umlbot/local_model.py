"""What a person is told before the embedded model is used."""

from collections.abc import Callable

from bot.config.models import Models, configured_model
from bot.config.settings import Settings
from pipeline.llm.local import BETTER_MODEL, BETTER_MODEL_MEMORY, LocalModel, default_local_model


def local_models(models: Models) -> list[LocalModel]:
    in_use = dict.fromkeys(models.for_roles().values())
    return [model for model in in_use if isinstance(model, LocalModel)]


async def announce_local_models(
    settings: Settings, models: Models, report: Callable[[str], None]
) -> None:
    for model in local_models(models):
        needs = await model.needs()
        sentences = [f"Using {model.name}, which runs on this machine."]
        if configured_model(settings) is None:
            sentences = [
                f"No model key is set, so a small local model is used: {model.name}. Expect draft "
                "quality, and about a minute a step. For better diagrams set "
                "OPENAI_API_KEY or ANTHROPIC_API_KEY, or OPENAI_BASE_URL for Ollama and the like."
            ]
        if settings.model in (None, "", "local") and model.source == default_local_model():
            sentences.append(_why(model))
        if needs.download:
            sentences.append(f"It is a download of {needs.download / 1e9:.1f} GB, once.")
        else:
            sentences.append(f"Its {needs.weights / 1e9:.1f} GB are downloaded already.")
        sentences.append(f"It needs {needs.memory / 1e9:.1f} GB of memory.")
        if needs.first_start:
            sentences.append("The first step takes some minutes longer, to prepare it.")
        report(" ".join(sentences))


def _why(model: LocalModel) -> str:
    if model.source == BETTER_MODEL:
        return "It is the better of our two, in English and German, and the memory allows it."
    return (
        f"It is the smaller of our two, and weak in German: {BETTER_MODEL} draws better, but needs "
        f"{BETTER_MODEL_MEMORY / 1e9:.1f} GB of free memory."
    )
