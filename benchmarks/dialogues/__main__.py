"""Whether a team's talk in a Slack thread ends as it should, with the configured model.

    python -m benchmarks.dialogues OUT [--half tuning] [--only REGEX]

The cases are model-labelled, by a model that saw no code and no prompt. Tune on those called
"tuning" only. OUT gets each thread as text, and its pictures. Exits with 1 below the target.
"""

import argparse
import asyncio
import json
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path
from types import SimpleNamespace

import pytest

from benchmarks.dialogues.judging import APPROVED_UNASKED, CHANGED_UNASKED, Outcome, faults_of
from bot.session.model import read_session
from bot.store.base import Changes
from diagram.io.files import load_diagram
from tests.fakes.messenger import BOT
from tests.fakes.modes import open_messenger
from tests.scenarios.team import Team

_TARGET = 0.9


class Dialogue:
    def __init__(self, team, case):
        self.case, self.messenger, self.store = case, team.messenger, team.bot.services.store

    async def play(self, out):
        case = self.case
        thread = await self.messenger.command("lead", case["source"], chat=case["id"])
        await thread.wait_for(lambda post: post.buttons, timeout=600)
        await self._give_the_task()
        if case["saved"]:
            await thread.say("lead", "ok")
        await self._quiet()
        first = len(thread.posts)
        for message in case["messages"]:
            last, file = len(thread.posts), message.get("file")
            to = {"bot": BOT}.get(message.get("to"), message.get("to"))
            text = f"{self.messenger.at(to)} {message['text']}" if to else message["text"]
            files = {file["name"]: file["content"].encode()} if file else None
            await thread.say(message["by"], text, files=files)
            await self._quiet()
        _write(thread, out / case["id"])
        conversation, session = await self._stored()

        async def diagram_of(version):
            blob = await self.store.blob(conversation.id, version.diagram)
            return load_diagram(blob.decode()).diagram

        diagrams = [await diagram_of(head) for head in session.heads]
        return Outcome(
            start=await diagram_of(session.versions[0]),
            diagrams=diagrams,
            is_saved=session.heads[0].stage == "saved",
            excerpts=[
                [e.name for e in diagrams[part.of - 1].elements() if e.id in part.ids]
                for part in session.excerpts
            ],
            posts=[post for post in thread.posts[first:] if not post.deleted],
            last_posts=[post for post in thread.posts[last:] if not post.deleted],
        )

    async def _stored(self):
        chat = f"slack/{self.messenger.team}/{self.messenger.chat_id(self.case['id'])}"
        (conversation,) = await self.store.in_chat(chat, 1)
        return conversation, read_session(conversation.session)

    async def _give_the_task(self):
        """As if the diagram had been drafted from it. A real draft would differ from run to run."""
        await self._quiet()
        conversation, session = await self._stored()
        session.versions[0].requirements = "task"
        blobs = {"task": self.case["task"].encode()}
        await self.store.commit(conversation, Changes(session.model_dump_json(), blobs=blobs))

    async def _quiet(self):
        conversation, _ = await self._stored()
        while conversation.id in await self.store.unfinished():
            await asyncio.sleep(0.3)


def _write(thread, stem):
    shown = [message for message in thread.messages if not message.deleted]
    stem.with_suffix(".txt").write_text(
        "\n\n".join(
            f"{m.author}: {m.text} {m.file_name} {list(m.buttons_ever) or ''}" for m in shown
        )
    )
    for number, post in enumerate(p for p in thread.files if p.file_name.endswith(".png")):
        stem.with_name(f"{stem.name}-{number}.png").write_bytes(post.content)


async def run(cases, out, folder, monkeypatch):
    limits = ("max_diagrams_per_hour", "max_questions_per_hour")
    async with open_messenger("slack-socket") as messenger:
        team = Team(messenger, SimpleNamespace(env=dict), folder, monkeypatch)
        await team.restart(**dict.fromkeys(limits, 1000))
        outcomes = await asyncio.gather(*(Dialogue(team, case).play(out) for case in cases))
        await team.stop()
    found = [faults_of(case, outcome) for case, outcome in zip(cases, outcomes, strict=True)]
    for case, faults in zip(cases, found, strict=True):
        print(f"{'WRONG' if faults else 'right'} {case['id']:45}{'; '.join(faults)}")
    right, kinds = sum(not faults for faults in found), Counter(f for own in found for f in own)
    grave = {fault: kinds[fault] for fault in (APPROVED_UNASKED, CHANGED_UNASKED)}
    print(f"{right} of {len(cases)} end as expected; {grave}")
    return right >= _TARGET * len(cases) and not any(grave.values())


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("out", type=Path)
    parser.add_argument("--half", choices=("tuning", "held-out"), default="held-out")
    parser.add_argument("--only", default="", help="of the cases' ids")
    options = parser.parse_args()
    lines = Path(__file__).with_name("cases.jsonl").read_text("utf-8").splitlines()
    cases = [case for case in map(json.loads, lines) if case["half"] == options.half]
    cases = [case for case in cases if re.search(options.only, case["id"])]
    options.out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as monkeypatch:
        sys.exit(not asyncio.run(run(cases, options.out, Path(folder), monkeypatch)))


if __name__ == "__main__":
    main()
