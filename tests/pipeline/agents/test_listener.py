import pytest

from diagram.types.classes.model import ClassDiagram
from pipeline.agents.listener import listen
from pipeline.llm.asking import Asker
from pipeline.llm.base import SMALL, Abilities
from pipeline.llm.hosted import Endpoint
from pipeline.llm.openai_api import OpenAIModel
from tests.fakes.model import API_KEY

ALL = ["edit", "question", "praise", "chatter"]


@pytest.mark.parametrize(
    ("small", "reply", "offered"),
    [
        (True, "loans are not like that", None),
        (True, "die Pfeilrichtung stimmt nicht", None),
        (True, "is Loan abstract?", ["edit", "question"]),
        (True, "back at three", ["edit", "praise", "chatter"]),
        (False, "loans are not like that", ALL),
    ],
)
async def test_a_small_model_chooses_only_among_what_the_words_allow(model, small, reply, offered):
    client = OpenAIModel(
        Endpoint("m", API_KEY, f"{model.url}/v1", 60, abilities=SMALL if small else Abilities())
    )
    diagram = ClassDiagram(classes=[{"name": "Loan"}])
    assert await listen(Asker({"conversation": client}), diagram, reply) == "edit"
    schemas = [ask.body["response_format"]["json_schema"]["schema"] for ask in model.asks]
    assert [s["properties"]["meaning"]["enum"] for s in schemas] == ([offered] if offered else [])
