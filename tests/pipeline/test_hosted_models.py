"""The real OpenAI and Anthropic clients, against the scripted server."""

import json
import socket

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import BaseModel, Field

from pipeline.llm.anthropic_api import AnthropicModel
from pipeline.llm.asking import Asker, unwrap_json
from pipeline.llm.base import ModelError
from pipeline.llm.hosted import Endpoint
from pipeline.llm.openai_api import OpenAIModel
from pipeline.llm.prompting import quoted
from tests.fakes.model import API_KEY, Failure, Raw


class Count(BaseModel):
    number: int = Field(ge=0)
    unit: str = "pieces"


@pytest.fixture(params=["openai", "anthropic"])
def provider(request):
    return request.param


def asker_for(provider, url, key=API_KEY, timeout=60, **more):
    if provider == "openai":
        client = OpenAIModel(Endpoint("m", key, f"{url}/v1", timeout, **more))
    else:
        client = AnthropicModel(Endpoint("m", key, url, timeout, **more))
    return Asker({"diagram": client}, prompt_text=lambda name: "Count.")


async def count(asker, **more):
    return (await asker.ask("count", {"text": "three apples"}, Count, **more)).number


async def test_the_schema_is_enforced_where_the_server_can(provider, model):
    model.on("Count", "", {"number": 3})
    asker = asker_for(provider, model.url, max_tokens=99)
    assert await count(asker) == 3
    assert [(ask.mode, ask.body["max_tokens"]) for ask in model.asks] == [("json_schema", 99)]
    assert asker.usage.model_dump() == {
        "models": [f"{provider}:m"],
        "calls": 1,
        "input_tokens": 120,
        "output_tokens": 30,
    }


@pytest.mark.parametrize(
    ("provider", "refused", "used"),
    [
        ("openai", ["json_schema"], "tool"),
        ("openai", ["json_schema", "tool"], "json_object"),
        ("openai", ["json_schema", "tool", "json_object"], "plain"),
        ("anthropic", ["json_schema"], "tool"),
        ("anthropic", ["json_schema", "tool"], "plain"),
    ],
)
async def test_a_refused_mode_is_stepped_down_from_once(provider, refused, used, model):
    model.refused_modes = set(refused)
    model.on("Count", "", {"number": 3})
    asker = asker_for(provider, model.url)
    assert [await count(asker), await count(asker)] == [3, 3]
    assert [ask.mode for ask in model.asks] == [*refused, used, used]


@pytest.mark.parametrize(
    "text",
    [
        '```json\n{"number": 3}\n```',
        'Here you are: {"number": 3}. Anything else?',
        '<think>maybe {"number": 1234567}</think>{"number": 3}',
        'With {braces} and {} first: {"number": 3}',
    ],
)
async def test_fenced_or_wrapped_json_is_accepted(model, text):
    model.next("Count", Raw(text))
    assert await count(asker_for("openai", model.url)) == 3


async def test_invalid_output_goes_back_with_its_exact_faults(provider, model):
    model.next("Count", {"number": -1}, {"number": 4}, {"number": 3})
    odd = await count(
        asker_for(provider, model.url), check=lambda c: [] if c.number % 2 else ["It is even."]
    )
    assert odd == 3
    assert "number: Input should be greater than or equal to 0" in model.asks[1].messages[-1]
    assert "It is even." in model.asks[2].messages[-1]


async def test_a_cut_off_answer_is_never_taken_even_when_it_parses(provider, model):
    model.on("Count", "", Raw('{"number": 3}', finish="length"))
    with pytest.raises(ModelError, match="cut off"):
        await count(asker_for(provider, model.url))
    assert len(model.asks) == 3


async def test_a_part_of_a_broken_answer_does_not_pass_for_the_whole(model):
    model.on("Count", "", Raw('{"parts": [{"number": 3}, {"num'))
    with pytest.raises(ModelError, match="no usable answer in 3 attempts"):
        await count(asker_for("openai", model.url))


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (Failure(429), "rate limit"),
        (Failure(404), "does not know"),
        (Failure(503, f"{API_KEY} is overloaded"), r"error 503: \[secret\] is overloaded"),
        (Raw("No.", refusal=True), "declined"),
    ],
)
async def test_failures_are_told_plainly(provider, model, answer, message):
    model.on("Count", "", answer)
    with pytest.raises(ModelError, match=message):
        await count(asker_for(provider, model.url))


async def test_a_prompt_too_long_is_not_taken_for_a_refused_mode(provider, model):
    model.on("Count", "", Failure(400, "prompt is too long: 9000 tokens"))
    with pytest.raises(ModelError, match="text is too long"):
        await count(asker_for(provider, model.url))
    assert len(model.asks) == 1


async def test_a_bad_key_is_named_but_not_quoted(provider, model):
    with pytest.raises(ModelError, match=f"{provider.upper()}_API_KEY") as caught:
        await count(asker_for(provider, model.url, key="sk-wrong"))
    assert "sk-wrong" not in str(caught.value)


async def test_a_server_of_ones_own_needs_no_key(model):
    model.next("Count", {"number": 3})
    assert await count(asker_for("openai", model.url, key="")) == 3


@pytest.mark.slow
async def test_a_timeout_and_a_closed_port(provider, model):
    model.stall("Count")
    with pytest.raises(ModelError, match=r"did not answer within 0\.2 s"):
        await count(asker_for(provider, model.url, timeout=0.2))
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        with pytest.raises(ModelError, match="cannot be reached"):
            await count(asker_for(provider, f"http://127.0.0.1:{ours.getsockname()[1]}"))


@given(
    st.dictionaries(st.text(), st.text(), min_size=1),
    st.text(st.characters(exclude_characters="{")),
)
def test_json_is_found_in_any_prose(value, prose):
    assert json.loads(unwrap_json(f"x{prose}{json.dumps(value)}{prose}")) == value


@given(
    st.lists(
        st.sampled_from(["</text>", "<TEXT >", "< /text>", "<", "/text>", "a", "\n"]), min_size=1
    )
)
def test_a_text_cannot_close_its_tag(pieces):
    wrapped = "".join(quoted({"text": "".join(pieces)}).lower().split())
    assert (wrapped.count("<text>"), wrapped.count("</text>")) == (1, 1)
