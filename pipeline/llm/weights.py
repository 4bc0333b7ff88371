"""The embedded model's files: what is on disk, and what using it takes."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_cache_path

from diagram.core.notice import Notice
from pipeline.llm.base import ModelError

# As a multiple of the 16-bit weights, from measurements of the default model with a full cache.
_MEMORY_FACTOR = 1.5
_WANTED = ["*.json", "*.safetensors", "*.jinja", "tokenizer.model"]


@dataclass(frozen=True)
class Needs:
    """Sizes are in bytes."""

    weights: int
    downloaded: bool
    # Whether the weights have yet to be quantised.
    first_start: bool

    @property
    def download(self) -> int:
        return 0 if self.downloaded else self.weights

    @property
    def memory(self) -> int:
        return int(self.weights * _MEMORY_FACTOR)


def needs(source: str) -> Needs:
    folder = _on_disk(source)
    if folder is None:
        return Needs(_size_on_hub(source), downloaded=False, first_start=True)
    size = sum(file.stat().st_size for file in folder.glob("*.safetensors"))
    return Needs(size, downloaded=True, first_start=not quantised_folder(folder).exists())


def fetch(source: str) -> Path:
    """The folder with the weights, downloaded with a progress bar if need be."""
    from huggingface_hub import snapshot_download

    if folder := _on_disk(source):
        return folder
    try:
        folder = Path(snapshot_download(source, allow_patterns=_WANTED, ignore_patterns="*/*"))
    except Exception as error:
        raise _unavailable(source, error) from error
    if not _is_complete(folder):
        raise _no_weights(source)
    return folder


def quantised_folder(weights: Path) -> Path:
    files = sorted(weights.glob("*.safetensors"))
    identity = [(str(file.resolve()), file.stat().st_size, file.stat().st_mtime) for file in files]
    digest = hashlib.sha256(repr(identity).encode()).hexdigest()[:16]
    return user_cache_path("umlbot") / "models" / f"{digest}-q4k"


def _on_disk(source: str) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    folder = Path(source).expanduser()
    if folder.is_dir():
        if not _is_complete(folder):
            raise _no_weights(source)
        return folder
    try:
        config = try_to_load_from_cache(source, "config.json")
    except ValueError as error:
        raise _unavailable(source, error) from error
    if isinstance(config, str) and _is_complete(Path(config).parent):
        return Path(config).parent
    return None


def _is_complete(folder: Path) -> bool:
    """An interrupted download leaves some of the files."""
    shards = [file.stem for file in folder.glob("*.safetensors")]
    totals = [int(n) for name in shards if (n := name.partition("-of-")[2]).isdigit()]
    companions = ("config.json", "tokenizer.json", "tokenizer_config.json")
    return len(shards) >= max(totals, default=1) and all((folder / n).exists() for n in companions)


def _size_on_hub(source: str) -> int:
    from huggingface_hub import snapshot_download

    try:
        files = snapshot_download(
            source, allow_patterns="*.safetensors", ignore_patterns="*/*", dry_run=True
        )
    except Exception as error:
        raise _unavailable(source, error) from error
    if not files:
        raise _no_weights(source)
    return sum(file.file_size or 0 for file in files)


def _no_weights(source: str) -> ModelError:
    return ModelError(
        Notice(
            "{source} is no model that can run here: it needs config.json, tokenizer.json, "
            "tokenizer_config.json and weights in .safetensors files.",
            source=source,
        )
    )


def _unavailable(source: str, error: Exception) -> ModelError:
    return ModelError(
        Notice(
            "{source} is no folder, and downloading it from Hugging Face failed ({cause}). Check "
            "the name, the network and the free disk space, or set UMLBOT_MODEL to another model.",
            source=source,
            cause=type(error).__name__,
        )
    )
