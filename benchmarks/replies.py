"""How replies in a thread are understood, with the configured model.

    python benchmarks/replies.py

The set in replies.jsonl is model-labelled and held out: never tune rules or prompts on it. To keep
it so, this prints counts and no replies. Exits 1 if feedback is ever taken as an approval.
"""

import asyncio
import json
import sys
from collections import Counter
from contextlib import aclosing
from pathlib import Path

from bot.commands.parsing import parse_in_thread
from bot.config.models import Models
from bot.config.settings import load_settings
from diagram.core.linking import link
from diagram.types.classes.model import ClassDiagram
from pipeline.agents.listener import listen
from pipeline.llm.asking import Asker
from pipeline.text.replies import meaning_by_rule

CLASSES = {
    "clinic": "Patient Doctor Appointment Prescription Ward",
    "shop": "Customer Order OrderLine Product Invoice",
    "hotel": "Guest Room Booking Payment Receptionist",
}
LABELS = ("approval", "command", "edit", "question", "chatter")
# "praise" is the model's guess at an approval, on which the bot only asks for an "ok".
READINGS = ("approval", "praise", *LABELS[1:])


def by_rule(text, names):
    command = parse_in_thread(text)
    if command and command.name != "ok":
        return "command"
    return meaning_by_rule(text, names)


async def main():
    lines = Path(__file__).with_suffix(".jsonl").read_text(encoding="utf-8").splitlines()
    counts = Counter()
    async with aclosing(Models(load_settings())) as models:
        asker = Asker(models.for_roles())
        for reply in map(json.loads, lines):
            names = CLASSES[reply["diagram"]].split()
            reading, decider = by_rule(reply["text"], names), "rules"
            if reading is None:
                classes = [{"name": name} for name in names]
                diagram = link(ClassDiagram(classes=classes))
                reading, decider = await listen(asker, diagram, reply["text"]), "model"
            is_right = reading.replace("praise", "approval") == reply["label"]
            counts[reply["label"], reading] += 1
            for group in (decider, reply["language"], "all"):
                counts[group] += 1
                counts[group, "right"] += is_right
        print(f"Model: {asker.models['conversation'].name}")
    print("meant as / read as".ljust(20), *(reading.rjust(9) for reading in READINGS))
    for label in LABELS:
        print(label.ljust(20), *(f"{counts[label, reading]:9}" for reading in READINGS))
    for group in ("rules", "model", "en", "de", "all"):
        print(f"{group}: {counts[group, 'right']} of {counts[group]} right")
    return int(counts["edit", "approval"] > 0)


if __name__ == "__main__":
    sys.exit(asyncio.run(main()))
