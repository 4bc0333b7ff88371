"""A scripted model behind OpenAI's and Anthropic's APIs, on loopback.

It tells calls apart by the title of their schema, and answers from `tests.answers` unless a test
has queued something else with `next` or tied an answer to words of the request with `on`. An
answer can be a function of the `Ask`.

Unless it has a script of its own, the conductor answers what the listener, the refiner and the
tutor would, whose work it does.
"""

import asyncio
import base64
import contextlib
import json
import re
from collections import defaultdict
from dataclasses import dataclass, field, replace

from aiohttp import web

from pipeline.text.replies import is_general_question, meaning_by_rule
from tests.answers import INTENT_TITLE, SCRIPTS, TITLES, actions, command, edits
from tests.fakes.server import FakeServer

API_KEY = "sk-test-0123456789abcdef"
TUTOR_ANSWER = "A part of a composition cannot outlive its whole."
_OTHER_AGENTS = {INTENT_TITLE: "intent", "ReplyMeaning": "listener", "TutorAnswer": "tutor"}
_OPENAI_FIELDS = {"model", "messages", "stream", "temperature", "response_format", "tools"}
_OPENAI_FIELDS |= {"tool_choice", "max_tokens", "max_completion_tokens"}
_OPENAI_FIELDS |= {"stream_options", "reasoning_effort"}
_ANTHROPIC_UNIONS = 16
_ANTHROPIC_CACHE_MARKS = 4


@dataclass
class Raw:
    """An answer as it is, with OpenAI's name for why it ended."""

    text: str
    finish: str | None = "stop"
    refusal: bool = False
    # Seconds before each piece of the stream.
    pause: float = 0
    # After the first piece the stream falls silent, or brings this error.
    stalls: bool = False
    error: dict | None = None
    # While it stalls, it sends comments.
    keeps_alive: bool = False
    # The stream is closed after the last piece, without the events that end an answer.
    breaks_off: bool = False
    # The connection is cut after the last event.
    resets: bool = False


@dataclass
class Failure:
    status: int
    message: str = "failed"
    code: str = ""
    retry_after: int | None = None
    # More fields of the error.
    more: dict = field(default_factory=dict)


@dataclass
class Stall:
    """No answer until `release`; then the usual one."""

    reached: asyncio.Event = field(default_factory=asyncio.Event)
    released: asyncio.Event = field(default_factory=asyncio.Event)

    def release(self):
        self.released.set()


@dataclass
class Ask:
    agent: str
    type: str
    mode: str
    body: dict
    system: str
    messages: list[str]
    pictures: list[bytes] = field(default_factory=list)

    def part(self, tag):
        found = re.search(rf"<{tag}>\n(.*?)\n</{tag}>", "\n".join(self.messages), re.S)
        return found[1] if found else ""

    @property
    def said(self):
        """The message that the conductor decides on."""
        found = re.match(r'"(?:[^"\\]|\\.)*": (".*")', self.part("message"))
        return json.loads(found[1]) if found else ""


class FakeModel(FakeServer):
    METHODS = {}

    def __init__(self):
        super().__init__()
        self.asks: list[Ask] = []
        # Of json_schema, tool and json_object.
        self.refused_modes = set()
        # Fields of a request, with the message of the 400 that each gets.
        self.refused_fields = {}
        # As a gateway does that ignores `stream`.
        self.never_streams = False
        # The tokens that it reports for a prompt, from the request's body.
        self.counts = lambda body: 120
        self._queued = defaultdict(list)
        self._tied = defaultdict(dict)

    def env(self):
        return {
            "UMLBOT_MODEL": "openai:scripted",
            "OPENAI_BASE_URL": f"{self.url}/v1",
            "OPENAI_API_KEY": API_KEY,
        }

    def next(self, agent, *answers):
        self._queued[agent] += answers

    def on(self, agent, words, answer):
        self._tied[agent][words] = answer

    def stall(self, agent):
        self.next(agent, stall := Stall())
        return stall

    def asked(self, agent):
        return [ask for ask in self.asks if ask.agent == agent]

    def transcript(self):
        return ", ".join(ask.agent for ask in self.asks)

    def _routes(self):
        return [
            web.post("/v1/chat/completions", self._openai),
            web.post("/v1/audio/transcriptions", self._transcription),
            web.post("/v1/messages", self._anthropic),
        ]

    async def _openai(self, request):
        body = await request.json()
        self.violations += [f"unknown field {name}" for name in body.keys() - _OPENAI_FIELDS]
        mode, schema = body.get("response_format", {}).get("type", "plain"), None
        if mode == "json_schema":
            schema = body["response_format"]["json_schema"]["schema"]
            self._check_strict(schema)
        if "tools" in body:
            mode, schema = "tool", body["tools"][0]["function"]["parameters"]
        system, *turns = (self._text(message["content"]) for message in body["messages"])
        if mode == "json_object" and "json" not in system.lower():
            self.violations.append("JSON mode needs the word JSON in a message")
        key = _bearer(request)
        answer = await self._answer(key, body, mode, schema, system, turns)
        if isinstance(answer, Failure):
            error = {"message": answer.message, "code": answer.code, "type": "error"}
            return _failure(answer, {"error": error | answer.more})
        message = {"role": "assistant", "content": answer.text}
        if answer.refusal:
            message |= {"content": None, "refusal": answer.text}
        elif mode == "tool":
            function = {"name": body["tools"][0]["function"]["name"], "arguments": answer.text}
            call = {"id": "call_1", "type": "function", "function": function}
            message |= {"content": None, "tool_calls": [call]}
        choice = {"index": 0, "message": message, "finish_reason": answer.finish}
        usage = {"prompt_tokens": self.counts(body), "completion_tokens": 30}
        completion = {"id": "c1", "object": "chat.completion", "created": 1, "model": body["model"]}
        if self.never_streams or not body.get("stream"):
            return web.json_response(completion | {"choices": [choice], "usage": usage})
        chunks = [{"choices": [{"index": 0, "delta": delta}]} for delta in _deltas(message)]
        chunks.append({"choices": [{"index": 0, "delta": {}, "finish_reason": answer.finish}]})
        if body.get("stream_options", {}).get("include_usage"):
            chunks.append({"choices": [], "usage": usage})
        events = [completion | {"object": "chat.completion.chunk"} | chunk for chunk in chunks]
        events = events[: len(_deltas(message))] if answer.breaks_off else [*events, "[DONE]"]
        return await _stream(request, answer, events, first=1)

    async def _transcription(self, request):
        """A recording's bytes are its words."""
        form = await request.post()
        if not form["file"].filename.endswith((".ogg", ".m4a", ".mp4", ".webm")):
            self.violations.append(f"{form['file'].filename} has no known audio format")
        with form["file"].file as audio:
            heard = audio.read().decode()
        if self._queued["speech"]:
            return _failure(self._queued["speech"].pop(0), {"error": {"message": API_KEY}})
        return web.json_response({"text": heard})

    async def _anthropic(self, request):
        body = await request.json()
        mode, schema = "plain", None
        if "format" in body.get("output_config", ()):
            mode, schema = "json_schema", body["output_config"]["format"]["schema"]
            self._check_strict(schema)
            if json.dumps(schema).count('"anyOf"') > _ANTHROPIC_UNIONS:
                self.violations.append("too many unions")
        if "tools" in body:
            mode, schema = "tool", body["tools"][0]["input_schema"]
        if body.get("tool_choice", {}).get("type") in ("tool", "any"):
            self.violations.append("a model that thinks takes no forced tool")
        if not body.get("stream"):
            self.violations.append("a long answer has to be streamed")
        if "max_tokens" not in body:
            self.violations.append("max_tokens is required")
        system = self._text(body["system"])
        turns = [self._text(message["content"]) for message in body["messages"]]
        if json.dumps(body).count('"cache_control"') > _ANTHROPIC_CACHE_MARKS:
            self.violations.append("too many cache marks")
        key = request.headers.get("x-api-key") or _bearer(request)
        answer = await self._answer(key, body, mode, schema, system, turns)
        if isinstance(answer, Failure):
            error = {"type": "api_error", "message": answer.message}
            return _failure(answer, {"type": "error", "error": error})
        block, kind, name = {"type": "text", "text": ""}, "text_delta", "text"
        if mode == "tool":
            block = {"type": "tool_use", "id": "t1", "name": body["tools"][0]["name"], "input": {}}
            kind, name = "input_json_delta", "partial_json"
        stops = {"length": "max_tokens", "stop": "end_turn"}
        stop = "refusal" if answer.refusal else stops.get(answer.finish, answer.finish)
        message = {"id": "m1", "type": "message", "role": "assistant", "model": body["model"]}
        message |= {"content": [], "usage": {"input_tokens": self.counts(body), "output_tokens": 1}}
        thought = {"type": "thinking_delta", "thinking": 'Perhaps {"number": 1234567}?'}
        deltas = [{"type": kind, name: piece} for piece in _pieces(answer.text)]
        events = [
            {"type": "message_start", "message": message},
            {"type": "content_block_start", "index": 0, "content_block": {"type": "thinking"}},
            {"type": "content_block_delta", "index": 0, "delta": thought},
            {"type": "content_block_start", "index": 1, "content_block": block},
            *({"type": "content_block_delta", "index": 1, "delta": delta} for delta in deltas),
            {
                "type": "message_delta",
                "delta": {"stop_reason": stop},
                "usage": {"output_tokens": 30},
            },
            {"type": "message_stop"},
        ]
        return await _stream(request, answer, events[: -2 if answer.breaks_off else None], first=5)

    async def _answer(self, key, body, mode, schema, system, turns):
        if key not in (API_KEY, "none"):
            return Failure(401, f"Incorrect API key provided: {key}")
        if refused := next((name for name in self.refused_fields if name in body), None):
            self.asks.append(Ask("refused", "", mode, body, system, turns))
            return Failure(400, self.refused_fields[refused])
        if mode in self.refused_modes:
            self.asks.append(Ask("refused", "", mode, body, system, turns))
            return Failure(400, f"{mode} is not supported")
        title = (schema or json.loads(system.rpartition("\n")[2]))["title"]
        type_, agent = TITLES.get(title) or ("", _OTHER_AGENTS.get(title, title))
        if title.endswith("Actions"):
            type_, agent = title.removesuffix("Actions").lower(), "conductor"
        self.asks.append(ask := Ask(agent, type_, mode, body, system, turns, _pictures(body)))
        self._changed()
        answer = await self._scripted(ask)
        return Raw(json.dumps(answer)) if isinstance(answer, dict) else answer

    async def _scripted(self, ask):
        answer = self._queued[ask.agent].pop(0) if self._queued[ask.agent] else None
        if isinstance(answer, Stall):
            answer.reached.set()
            await answer.released.wait()
            answer = None
        answer = self._usual(ask) if answer is None else answer
        if answer is None:
            return await self._as_conductor(ask)
        return answer(ask) if callable(answer) else answer

    async def _as_conductor(self, ask):
        if ask.type == "first":
            meaning = "question" if is_general_question(ask.said) else "draw"
        else:
            meaning = meaning_by_rule(ask.said) or await self._scripted(
                replace(ask, agent="listener")
            )
        if isinstance(meaning, Raw | Failure):
            return meaning
        meaning = meaning["meaning"] if isinstance(meaning, dict) else meaning
        if meaning == "question":
            said = await self._scripted(replace(ask, agent="tutor"))
            return (
                actions({"do": "say", "text": said["answer"]}) if isinstance(said, dict) else said
            )
        if (
            meaning == "edit"
            and ask.type in SCRIPTS
            and not re.search(r"\[(file|diagram)", ask.said)
        ):
            made = await self._scripted(replace(ask, agent="refiner"))
            return actions({"do": "change", **made}) if isinstance(made, dict) else made
        done = {"draw": {"do": "draw"}, "edit": {"do": "change"}, "approval": command("ok")}
        return actions(*[done[meaning]] if meaning in done else [])

    def _text(self, content):
        if isinstance(content, str):
            return content
        texts = [block["text"] for block in content if block["type"] == "text"]
        self.violations += ["a text block is blank" for text in texts if not text.strip()]
        return "".join(texts)

    def _usual(self, ask):
        said = ask.part("feedback") or ask.part("reply") or ask.said or ask.messages[0]
        for words, answer in self._tied[ask.agent].items():
            if words in said:
                return answer
        if ask.agent in ("analyst", "architect"):
            return getattr(SCRIPTS[ask.type], ask.agent)
        if ask.agent == "refiner" and SCRIPTS[ask.type].feedback in said:
            return SCRIPTS[ask.type].refiner
        return {
            "intent": {"type": "class"},
            "listener": {"meaning": "edit"},
            "tutor": {"answer": TUTOR_ANSWER},
            "conductor": None,
            "Ping": {"ok": True},
        }.get(ask.agent, edits())

    def _check_strict(self, schema):
        if schema.get("type") != "object":
            self.violations.append("the root of a strict schema must be an object")
        for part in _subschemas(schema):
            faults = {
                "has a default, oneOf or const": {"default", "oneOf", "const"} & part.keys(),
                "has words beside $ref": "$ref" in part and len(part) > 1,
                "allows other fields": part.get("type") == "object"
                and part.get("additionalProperties") is not False,
                "has optional fields": set(part.get("properties", ()))
                != set(part.get("required", ())),
            }
            self.violations += [f"{part} {fault}" for fault, found in faults.items() if found]


def _pictures(body):
    contents = [m["content"] for m in body["messages"] if isinstance(m["content"], list)]
    encoded = [
        block["source"]["data"]
        if "source" in block
        else block["image_url"]["url"].removeprefix("data:image/jpeg;base64,")
        for content in contents
        for block in content
        if block["type"] != "text"
    ]
    return [base64.b64decode(text, validate=True) for text in encoded]


def _bearer(request):
    return request.headers.get("Authorization", "").removeprefix("Bearer ")


def _subschemas(schema):
    yield schema
    inner = [*schema.get("properties", {}).values(), *schema.get("$defs", {}).values()]
    for part in [*inner, *schema.get("anyOf", ()), *filter(None, [schema.get("items")])]:
        yield from _subschemas(part)


def _failure(failure, body):
    # Keeps retries quick.
    wait = (
        {"retry-after": str(failure.retry_after)}
        if failure.retry_after
        else {"retry-after-ms": "1"}
    )
    return web.json_response(body, status=failure.status, headers=wait)


def _pieces(text):
    step = len(text) // 4 + 1
    return [text[start : start + step] for start in range(0, len(text), step)]


def _deltas(message):
    if calls := message.get("tool_calls"):
        pieces = _pieces(calls[0]["function"]["arguments"])
        return [{"tool_calls": [{"index": 0, "function": {"arguments": p}}]} for p in pieces]
    name = "refusal" if "refusal" in message else "content"
    return [{name: piece} for piece in _pieces(message[name])]


async def _stream(request, answer, events, first):
    """`first` is the number of events up to the first piece of the answer."""
    response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
    if answer.error:
        events = [*events[:first], {"type": "error", "error": answer.error}]
    # The caller may have given up.
    with contextlib.suppress(ConnectionError):
        await response.prepare(request)
        await response.write(b": a comment, to keep the connection open\n\n")
        for event in events[: first if answer.stalls else None]:
            await asyncio.sleep(answer.pause)
            data = event if isinstance(event, str) else json.dumps(event, ensure_ascii=False)
            await response.write(f"data: {data}\r\n\r\n".encode(errors="backslashreplace"))
        while answer.keeps_alive:
            await response.write(b": still working\n\n")
            await asyncio.sleep(0.02)
    if answer.resets:
        await asyncio.sleep(0.05)
        request.transport.abort()
    if answer.stalls:
        await asyncio.Event().wait()
    return response


def as_ollama(context, kept=None):
    """For `counts`. In silence it drops whole earlier messages, then all but `kept` tokens."""

    def count(body):
        sizes = [len(json.dumps(message["content"])) // 4 for message in body["messages"]]
        while sum(sizes) > context and len(sizes) > 2:
            del sizes[1]
        return sum(sizes) if sum(sizes) <= context else kept or context

    return count
