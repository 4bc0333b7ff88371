"""A model that gives prepared answers, and keeps what it was asked."""

import json

from diagram.summary import summarise_elements, summarise_relations
from pipeline.llm.asking import Asker
from pipeline.llm.base import SMALL, Abilities, Completion


class ScriptedModel:
    name = "scripted"

    def __init__(self, *answers, small=False):
        self.abilities = SMALL if small else Abilities()
        self.answers = list(answers)
        self.calls = []

    async def complete(self, messages, schema):
        self.calls.append((messages, schema))
        answer = self.answers.pop(0)
        return Completion(answer if isinstance(answer, str) else json.dumps(answer))

    async def close(self):
        pass

    def asker(self, **options):
        return Asker(dict.fromkeys(("conversation", "diagram", "validation"), self), **options)

    @property
    def last_words(self):
        return self.calls[-1][0][-1].content

    @property
    def last_schema(self):
        return self.calls[-1][1]


def texts(notices):
    return [str(notice) for notice in notices]


def elements(diagram):
    return texts(summarise_elements(diagram))


def relations(diagram):
    return texts(summarise_relations(diagram))
