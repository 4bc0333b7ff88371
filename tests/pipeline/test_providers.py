"""The ways in which particular providers and servers differ, each as its documentation has it."""

import json
import re

import pytest

from pipeline.agents.analyst import analyse
from pipeline.drafting.brief import Brief
from pipeline.llm import hosted
from pipeline.llm.base import ModelError, PromptTooLongError
from tests.fakes.model import API_KEY, Failure, Raw, as_ollama
from tests.pipeline.test_hosted_models import Count, asker_for, count
from umlbot.operations.model_check import check_model

THREE = '{"number": 3}'
BOTH = pytest.mark.parametrize("provider", ["openai", "anthropic"])


@pytest.fixture(autouse=True)
def short_pauses(monkeypatch):
    monkeypatch.setattr(hosted, "_PAUSES", (0, 0))


def words(tokens):
    return "One red cat sat. " * (tokens * 4 // 17)


@BOTH
@pytest.mark.parametrize("kept", [4096, 4095, 2050])
@pytest.mark.parametrize("tokens", [4150, 9000])
async def test_an_answer_to_a_prompt_that_ollama_cut_is_never_taken(provider, model, kept, tokens):
    model.counts = as_ollama(4096, kept)
    model.on("Count", "", {"number": 3})
    asker = asker_for(provider, model.url)
    with pytest.raises(PromptTooLongError, match=f"only {kept} tokens.*OLLAMA_CONTEXT_LENGTH"):
        await asker.ask("count", {"text": words(tokens)}, Count)
    assert (await asker.ask("count", {"text": words(3500)}, Count)).number == 3


async def test_nor_one_to_a_correction_for_which_it_dropped_the_request(model):
    model.counts = as_ollama(4096)
    model.next("Count", Raw("Sure! " * 200), {"number": 3})
    asker = asker_for("openai", model.url)
    asker.prompt_text = lambda _: words(3400)
    with pytest.raises(PromptTooLongError):
        await asker.ask("count", {"text": words(400)}, Count)


async def test_a_whole_prompt_that_happens_to_have_4096_tokens_is_taken(model):
    model.counts = lambda body: 4096 + len(model.asks) - 1
    model.on("Count", "", {"number": 3})
    assert await count(asker_for("openai", model.url)) == 3


def at_a_limit_by_chance(body):
    return 3010 if "nine ten" in json.dumps(body) else 3000


async def test_the_probe_renames_its_limit_and_keeps_it_to_itself(model):
    model.counts = at_a_limit_by_chance
    model.refused_fields = {"max_tokens": "'max_tokens' is unknown. Use 'max_completion_tokens'"}
    model.on("Count", "", {"number": 3})
    asker = asker_for("openai", model.url)
    assert [await count(asker), await count(asker)] == [3, 3]
    limits = [ask.body.get("max_completion_tokens") for ask in model.asked("Count")]
    assert limits == [None, 16, None, 16]


@BOTH
async def test_the_probe_waits_out_a_rate_limit_and_is_charged(provider, model):
    model.counts = at_a_limit_by_chance
    model.next("Count", {"number": 3}, Failure(429), Raw("{", finish="length"))
    asker = asker_for(provider, model.url)
    assert await count(asker) == 3
    assert (asker.usage.input_tokens, asker.usage.output_tokens) == (6010, 60)


@pytest.mark.parametrize(("context", "state"), [(4096, "failed"), (32768, "ok")])
async def test_doctor_probes_the_context(model, context, state):
    model.counts = as_ollama(context)
    finding = await check_model(asker_for("openai", model.url).models["diagram"])
    assert (finding.state, "OLLAMA_CONTEXT_LENGTH" in finding.detail) == (state, state == "failed")


def classes_in(ask):
    return {
        "classes": [{"name": name} for name in re.findall(r"Thing\d+", ask.part("requirements"))]
    }


@pytest.mark.parametrize("trouble", ["cut prompt", "cut answer", "silence"])
async def test_a_part_that_is_too_much_is_divided_and_nothing_is_missing(model, trouble):
    text = "".join(f"There is a Thing{n}. {words(300)}\n" for n in range(12))

    def answer(ask):
        whole = json.dumps(classes_in(ask))
        if len(ask.part("requirements")) < 10_000 or trouble == "cut prompt":
            return Raw(whole)
        return Raw(whole, finish="length") if trouble == "cut answer" else Raw(whole, stalls=True)

    model.on("analyst", "", answer)
    model.counts = as_ollama(4096 if trouble == "cut prompt" else 10**6)
    asker = asker_for("openai", model.url, timeout=2)
    diagram = (await analyse(asker, "class", Brief(text, area=0))).diagram
    assert [entry.name for entry in diagram.classes] == [f"Thing{n}" for n in range(12)]
    assert len(model.asks) > 2 and all(len(ask.messages) == 1 for ask in model.asks)


async def test_a_server_that_is_silent_whatever_the_size_is_given_up_soon(model):
    model.on("analyst", "", Raw("{}", stalls=True))
    with pytest.raises(ModelError, match="did not answer"):
        await analyse(asker_for("openai", model.url, timeout=0.2), "class", Brief(words(12_000)))
    assert len(model.asks) <= 3


@BOTH
@pytest.mark.slow
async def test_an_answer_may_take_longer_than_the_timeout_while_it_flows(provider, model):
    model.next("Count", Raw(THREE, pause=0.4), Raw(THREE, stalls=True))
    assert await count(asker_for(provider, model.url, timeout=2)) == 3
    with pytest.raises(ModelError, match="UMLBOT_MODEL_TIMEOUT"):
        await count(asker_for(provider, model.url, timeout=0.5))


async def test_effort_is_passed_on_and_thinking_has_room(model):
    model.on("Count", "", {"number": 3})
    for provider in ("openai", "anthropic"):
        await count(asker_for(provider, model.url, effort="low"))
    to_openai, to_anthropic = (ask.body for ask in model.asks)
    assert to_openai["reasoning_effort"] == to_anthropic["output_config"]["effort"] == "low"
    assert "max_tokens" not in to_openai and to_anthropic["max_tokens"] == 64_000


async def test_an_answer_that_failed_its_schema_is_discarded_and_kept_out_of_the_history(model):
    model.next("Count", Raw('{"number": 1}', finish="schema_enforcement_failed"), {"number": 3})
    asker = asker_for("anthropic", model.url)
    assert await count(asker) == 3
    assert model.asks[0].body == model.asks[1].body and asker.usage.output_tokens == 60


@pytest.mark.parametrize(
    ("provider", "field", "message", "instead"),
    [
        ("anthropic", "temperature", "`temperature` is not supported for this model", None),
        ("openai", "temperature", "Unsupported value: 'temperature'", None),
        ("openai", "max_tokens", "'max_tokens' is not supported. Use 'max_completion_tokens'", 99),
        ("openai", "stream_options", "Unknown parameter: 'stream_options'", None),
        ("openai", "stream", "This model does not support streaming", None),
        ("openai", "stream", "Your organization must be verified to stream this model", None),
    ],
)
async def test_an_option_that_is_refused_is_sent_only_once(
    model, provider, field, message, instead
):
    model.refused_fields = {field: message}
    model.on("Count", "", {"number": 3})
    asker = asker_for(provider, model.url, temperature=0.2, max_tokens=99)
    assert [await count(asker), await count(asker)] == [3, 3]
    assert [(ask.agent, ask.mode) for ask in model.asks] == [
        (agent, "json_schema") for agent in ("refused", "Count", "Count")
    ]
    assert model.asks[-1].body.get("max_completion_tokens") == instead


async def test_an_older_claude_gets_a_limit_that_it_takes(model):
    def answer(ask):
        is_too_high = ask.body["max_tokens"] > 8192
        return Failure(400, "max_tokens: 64000 > 8192") if is_too_high else {"number": 3}

    model.on("Count", "", answer)
    assert await count(asker_for("anthropic", model.url)) == 3


@pytest.mark.parametrize(
    ("provider", "failure"),
    [
        ("openai", Failure(200, "Provider returned error", more={"code": 502})),
        ("openai", Raw(THREE, error={"code": "server_error", "message": "Provider disconnected"})),
        ("anthropic", Raw(THREE, error={"type": "overloaded_error", "message": "Overloaded"})),
    ],
)
async def test_a_failure_behind_the_status_200_is_tried_again_and_then_named(
    model, provider, failure
):
    model.next("Count", failure, {"number": 3}, *[failure] * 3)
    assert await count(asker_for(provider, model.url)) == 3
    with pytest.raises(ModelError, match=r"error 502: (Provider|Overloaded)"):
        await count(asker_for(provider, model.url))


@BOTH
@pytest.mark.parametrize(
    ("failure", "message"),
    [
        (Failure(403, "This model requires moderation. Your input was flagged"), "declined"),
        (Failure(400, "The response was filtered due to content management policy"), "declined"),
        (Failure(400, "Your credit balance is too low"), "out of credit"),
        (Failure(402, "Payment required"), "out of credit"),
        (Failure(429, "insufficient_quota"), "out of credit"),
        (Failure(429, "Slow down", retry_after=900), "rate limit. Wait 900 s"),
    ],
)
async def test_what_would_fail_again_is_asked_once_and_named(provider, model, failure, message):
    model.on("Count", "", failure)
    with pytest.raises(ModelError, match=message):
        await count(asker_for(provider, model.url))
    assert len(model.asks) == 1


async def test_waiting_out_a_rate_limit_is_no_timeout(model):
    model.next("Count", Failure(429, retry_after=2), {"number": 3})
    assert await count(asker_for("openai", model.url, timeout=1.5)) == 3


async def test_thinking_with_only_a_closing_tag_and_a_server_that_never_streams(model):
    model.never_streams = True
    model.next("Count", Raw('Perhaps {"number": 1234567}, or {"num…</think>\n' + THREE))
    assert await count(asker_for("openai", model.url)) == 3


async def test_a_line_separator_inside_the_answer_does_not_break_the_stream(model):
    model.next("Count", Raw('{"number": 3, "unit": "a\u2028b\x85c"}'))
    assert await count(asker_for("openai", model.url)) == 3


@pytest.mark.parametrize(
    ("provider", "broken"),
    [
        ("openai", Raw('{"number": 1}', breaks_off=True)),
        ("openai", Raw('{"number": 1}', finish="error")),
        ("anthropic", Raw('{"number": 1}', breaks_off=True)),
        ("anthropic", Raw('{"number": 1}', finish=None)),
    ],
)
async def test_an_answer_that_breaks_off_is_tried_again_and_then_named(model, provider, broken):
    model.next("Count", broken, {"number": 3}, *[broken] * 3)
    assert await count(asker_for(provider, model.url)) == 3
    with pytest.raises(ModelError, match="broke off"):
        await count(asker_for(provider, model.url))


@BOTH
async def test_a_whole_answer_is_kept_when_its_connection_ends_badly(provider, model):
    model.next("Count", Raw(THREE, resets=True), {"number": 4})
    assert await count(asker_for(provider, model.url)) == 3


@pytest.mark.parametrize("never_streams", [False, True])
async def test_an_answer_that_ends_properly_needs_no_finish_reason(model, never_streams):
    model.never_streams = never_streams
    model.next("Count", Raw(THREE, finish=None))
    assert await count(asker_for("openai", model.url)) == 3


async def test_a_broken_answer_is_charged_by_its_length(model):
    overloaded = {"type": "overloaded_error", "message": "Overloaded"}
    # A quarter of each arrives.
    model.on("Count", "", Raw("x" * 16_000, error=overloaded))
    with pytest.raises(ModelError) as caught:
        await count(asker_for("anthropic", model.url))
    assert caught.value.output_tokens == pytest.approx(3000, abs=50)


@pytest.mark.parametrize(
    ("provider", "message"),
    [
        ("openai", "upstream error: response_format not supported"),
        ("anthropic", "The compiled grammar is too large, which would cause performance issues."),
    ],
)
async def test_a_refused_schema_becomes_a_tool_and_is_still_streamed(model, provider, message):
    model.next("Count", Failure(400, message), {"number": 3})
    assert await count(asker_for(provider, model.url)) == 3
    assert (model.asks[1].mode, model.asks[1].body.get("stream")) == ("tool", True)


@pytest.mark.parametrize(
    ("status", "metadata", "message"),
    [
        (403, {"reasons": ["violence"], "flagged_input": "Smash the context window"}, "declined"),
        (400, {"raw": '{"error": {"message": "prompt is too long"}}'}, "text is too long"),
        (400, {"raw": "max_tokens must be at least 1, got -186."}, "text is too long"),
        (400, {"raw": "{Over the maximum context"}, "text is too long"),
    ],
)
async def test_a_gateways_error_is_read_without_the_text_it_echoes(
    model, status, metadata, message
):
    model.next("Count", Failure(status, "Provider returned error", more={"metadata": metadata}))
    with pytest.raises(ModelError, match=message):
        await count(asker_for("openai", model.url))


@BOTH
async def test_a_forbidden_request_shows_the_servers_reason(provider, model):
    model.next("Count", Failure(403, f"Blocked by a guardrail of {API_KEY}"))
    with pytest.raises(ModelError, match=r"Blocked by a guardrail of \[secret\]"):
        await count(asker_for(provider, model.url))


async def test_the_limit_of_the_answer_makes_room_for_one_long_prompt(model):
    too_much = Failure(400, "input length and `max_tokens` exceed context limit")
    model.next("Count", too_much, {"number": 3}, *[too_much] * 5)
    asker = asker_for("anthropic", model.url)
    assert await count(asker) == 3
    with pytest.raises(PromptTooLongError):
        await count(asker)
    limits = [ask.body["max_tokens"] for ask in model.asks]
    assert limits == [64_000, 32_000, 64_000, 32_000, 16_000, 8000, 4000]


@pytest.mark.slow
async def test_a_stall_that_is_kept_alive_is_named_with_its_real_time(model):
    model.next("Count", Raw(THREE, stalls=True, keeps_alive=True))
    with pytest.raises(ModelError, match="within 5 s"):
        await count(asker_for("openai", model.url, timeout=0.5))
