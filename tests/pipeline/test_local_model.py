"""The embedded model. The first run downloads 1 GB from Hugging Face."""

import json
import subprocess
import sys

import psutil
import pytest

from bot.config.models import Models
from bot.config.settings import Settings
from diagram.io.files import load_diagram
from pipeline.llm import local
from pipeline.llm.base import ChatMessage, ModelError
from pipeline.llm.local import LocalModel
from pipeline.llm.weights import Needs
from umlbot.local_model import announce_local_models

pytest.importorskip("mistralrs", reason="mistralrs has no wheel for this platform")
pytestmark = [pytest.mark.slow, pytest.mark.downloads]
SMALLEST = "HuggingFaceTB/SmolLM2-135M-Instruct"
SMALLEST_THAT_DRAFTS = "HuggingFaceTB/SmolLM2-360M-Instruct"
WORD = {"type": "object", "properties": {"word": {"type": "string", "minLength": 40}}}


@pytest.fixture(autouse=True)
def one_thread(monkeypatch):
    """Beside other tests, the model's threads would mostly wait for each other."""
    monkeypatch.setenv("RAYON_NUM_THREADS", "1")


@pytest.mark.timeout(1200)
def test_the_pipeline_gives_a_valid_diagram_with_a_real_model(tmp_path, monkeypatch):
    monkeypatch.setenv("UMLBOT_MODEL", f"local:{SMALLEST_THAT_DRAFTS}")
    text = "A port has ships. A sailor steers ships. A sailor has a name. A ferry is a ship."
    command = ["draw", "--type", "class", "--text", text, "--out", tmp_path]
    done = subprocess.run(
        [sys.executable, "-m", "umlbot", *command], capture_output=True, cwd=tmp_path
    )
    assert done.returncode == 0, done.stderr.decode()
    diagram = load_diagram((tmp_path / "diagram.json").read_text()).diagram
    assert len(diagram.classes) >= 2
    assert any(entry.name.lower() in text.lower() for entry in diagram.classes)
    assert diagram.classes[0].name in (tmp_path / "diagram.uxf").read_text()
    assert (tmp_path / "diagram.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.timeout(1200)
async def test_limits_are_told_and_the_weights_are_quantised_once():
    model = LocalModel(SMALLEST, max_tokens=3)
    try:
        completion = await model.complete([ChatMessage("user", "Say a word.")], WORD)
        assert completion.cut_off
        with pytest.raises(json.JSONDecodeError):
            json.loads(completion.text)
        with pytest.raises(ModelError, match="text is too long"):
            await model.complete([ChatMessage("user", "Say a word. " * 5000)], WORD)
        assert not (await model.needs()).first_start
    finally:
        await model.close()


@pytest.mark.timeout(1200)
async def test_the_process_is_replaced_before_its_prompt_cache_grows_large(monkeypatch):
    monkeypatch.setattr(local, "_MAX_CACHED_TOKENS", 1000)
    model, others = LocalModel(SMALLEST, max_tokens=1), set(psutil.Process().children())
    running = []
    for _ in range(3):
        await model.complete([ChatMessage("user", "Say a word.")], WORD)
        running.append(len(set(psutil.Process().children()) - others))
    await model.close()
    assert running == [1, 0, 1]


@pytest.fixture
def folder(tmp_path):
    for name in ("config.json", "tokenizer.json", "tokenizer_config.json"):
        (tmp_path / name).write_text("{}")
    with (tmp_path / "model.safetensors").open("wb") as weights:
        weights.truncate(1_000_000_000)
    return tmp_path


async def test_too_little_memory_is_told_before_anything_is_loaded(folder, monkeypatch):
    monkeypatch.setattr(local, "available_memory", lambda: 500_000_000)
    with pytest.raises(ModelError, match=r"GB of free memory, and 0\.5 GB are free"):
        await LocalModel(str(folder)).prepare()


@pytest.mark.parametrize(
    ("free", "name", "why"),
    [(12e9, "SmolLM3-3B", "the memory allows it"), (6e9, "SmolLM2-1.7B", "needs 9.2 GB of free")],
)
async def test_the_default_suits_the_memory_and_says_why(monkeypatch, request, free, name, why):
    async def needs(_):
        return Needs(4_000_000_000, downloaded=False, first_start=True)

    monkeypatch.setattr(local, "available_memory", lambda: free)
    monkeypatch.setattr(LocalModel, "needs", needs)
    local.default_local_model.cache_clear()
    request.addfinalizer(local.default_local_model.cache_clear)
    told = []
    await announce_local_models(Settings(), Models(Settings()), told.append)
    assert f"is used: local:{name}" in told[0] and why in told[0] and "download of 4.0" in told[0]


async def test_a_folder_with_a_shard_missing_is_no_model(folder):
    (folder / "model.safetensors").rename(folder / "model-00001-of-00002.safetensors")
    with pytest.raises(ModelError, match="is no model that can run here"):
        await LocalModel(str(folder)).prepare()
