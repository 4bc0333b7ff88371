"""`umlbot draw` with files."""

import json

import pytest

from bot.config.settings import load_settings
from tests.answers import add_class
from tests.files import chapters, named_things, pdf
from umlbot.drafting import draw_text
from umlbot.result import UmlbotError


@pytest.fixture
def draw(model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, value in (model.env() | {"UMLBOT_READABLE_ELEMENTS": "8"}).items():
        monkeypatch.setenv(name, value)

    async def run(files, text="", **options):
        said, paths = [], [tmp_path / name for name in files]
        for path, content in zip(paths, files.values(), strict=True):
            path.write_bytes(content)
        result = await draw_text(
            load_settings(), text, "class", ["json"], said.append, files=paths, **options
        )
        names = [entry["name"] for entry in json.loads(result.files["json"])["classes"]]
        return names, "\n".join((*said, *result.warnings))

    return run


@pytest.mark.slow
async def test_with_nobody_to_ask_the_main_area_is_drawn_and_the_others_are_listed(draw, model):
    model.on("analyst", "", named_things)
    model.on("architect", "", {"relations": []})
    text = chapters("Dock", sentences=7) + "\n\n" + chapters("Cargo", sentences=8)
    files = {"port.md": text.encode(), "cut.pdf": pdf("A.")[:-99]}
    names, said = await draw(files)
    assert names == [f"Cargo{n}" for n in range(9)]
    for words in ("cut.pdf is damaged", "only the area “Cargo”", "--area: 1 Dock, 0 everything"):
        assert words in said
    assert (await draw(files, area=1))[0] == [f"Dock{n}" for n in range(8)]


async def test_a_document_beside_a_diagram_extends_it(draw, model):
    model.next("refiner", add_class("Pilot"))
    names, _ = await draw({"a.md": b"A pilot boards.", "b.mmd": b"classDiagram\nShip --> Dock"})
    assert names == ["Ship", "Dock", "Pilot"]


async def test_with_no_usable_file_each_cause_is_the_error(draw, model):
    with pytest.raises(UmlbotError, match=r"a\.md is empty\.\n.*b\.pdf is encrypted"):
        await draw({"a.md": b"", "b.pdf": pdf("A.", encrypt="secret")})
    assert not model.asks


async def test_secrets_in_the_text_and_in_a_compose_file_reach_no_model(draw, model, shared):
    compose = (shared / "data/faults/other/docker-compose.yml").read_bytes()
    _, said = await draw({"docker-compose.yml": compose}, "A shop, with API_TOKEN=abc123xyz")
    sent = json.dumps([ask.body for ask in model.asks])
    assert "postgres:16" in sent and not any(s in sent for s in ("dummy-Pw", "DUMMY", "abc123xyz"))
    assert "STRIPE_SECRET_KEY, POSTGRES_PASSWORD" in said and "API_TOKEN" in said
