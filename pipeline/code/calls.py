"""The functions that a call leads to, as far as the types in the code tell."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from pipeline.code.definitions import Definition, Variable
from pipeline.code.names import Meaning
from pipeline.code.programs import Program
from pipeline.code.type_names import held_by, tidy

_OWN = ("self", "cls", "this")
_INHERITED = ("super", "base")
_CONSTRUCTORS = ("__init__", "constructor")
_BRACKETS = re.compile(r"\([^()]*\)|<[^<>]*>|\[[^][]*\]")
_DEEPEST = 6
_MOST_OVERRIDES = 3


def functions_by_name(program: Program) -> dict[str, list[Definition]]:
    """As `send`, `Client.send` and `client.Client.send`."""
    found = defaultdict(list)
    for unit in program.units:
        for function in (each for each in unit.definitions if not each.is_type):
            steps = (*function.namespace[1:][-1:], *function.steps)
            if "overload" not in function.modifiers:
                for start in range(len(steps)):
                    found[".".join(steps[start:])].append(function)
    return found


class CallGraph:
    def __init__(self, program: Program) -> None:
        self._program, self._names = program, program.names

    def reached(self, starts: list[Definition]) -> Iterator[Definition]:
        """The nearest first."""
        seen, level = set(starts), starts
        for _ in range(_DEEPEST):
            yield from level
            called = dict.fromkeys(f for caller in level for f in self._called_by(caller))
            level = [function for function in called if function not in seen]
            seen.update(level)

    def _called_by(self, caller: Definition) -> Iterator[Definition]:
        scope = {
            name: next((each for each in given if each.type), given[-1])
            for name, given in caller.known.items()
        }
        for text in (text for mark in caller.mark.inside() for text in mark.all("call")):
            for meaning in self._meanings(text, caller, scope):
                if isinstance(meaning, Definition) and meaning.is_type:
                    named = (
                        meaning.members.get(name, ()) for name in (*_CONSTRUCTORS, meaning.name)
                    )
                    yield from (each for members in named for each in members if not each.is_type)
                    # An inner class that is made here is mostly handed on to be called back.
                    yield from meaning.methods() if meaning.outer else ()
                elif isinstance(meaning, Definition) and "overload" not in meaning.modifiers:
                    yield from (meaning, *self._overrides(meaning))

    def _meanings(self, text: str, caller: Definition, scope: dict[str, Variable]) -> list[Meaning]:
        while (bare := _BRACKETS.sub("", text)) != text:
            text = bare
        first, *rest = re.sub(r"^(?:new|await) |[\s?!]", "", text).split(".")
        owner, names = caller.outer, self._names
        while owner and not owner.is_type:
            owner = owner.outer
        found: list[Meaning]
        if owner and first in (*_OWN, *_INHERITED):
            found = [owner] if first in _OWN else [*names.parents(owner)[:1]]
        elif first in scope:
            found = self._held(scope[first], caller, {k: v for k, v in scope.items() if k != first})
        else:
            # Only some languages let a method call another by its bare name.
            is_implied = owner and caller.unit.language.is_like_java
            found = (self._step(owner, first) if owner and is_implied else []) or names.meanings(
                first, caller.unit, caller
            )
        for step in rest:
            found = [
                m
                for each in found[:_MOST_OVERRIDES]
                for up in self._result(each)
                for m in self._step(up, step)
            ]
        return found

    def _step(self, holder: Meaning, name: str) -> list[Meaning]:
        for owner in self._names.lineage(holder) if isinstance(holder, Definition) else ():
            if name in owner.fields:
                return self._held(owner.fields[name], owner, {})
        return self._names.inside(holder, name)

    def _held(
        self, variable: Variable, where: Definition, scope: dict[str, Variable]
    ) -> list[Meaning]:
        if held := self._program.held(variable, where):
            return [type_ for type_, _ in held]
        is_made = variable.made and not (variable.type or where.is_type)
        made = self._meanings(variable.made, where, scope) if is_made else []
        return [result for each in made for result in self._result(each)]

    def _result(self, meaning: Meaning) -> list[Meaning]:
        if not isinstance(meaning, Definition) or meaning.is_type:
            return [meaning]
        held = held_by(tidy(meaning.mark["returns"]))
        return [*filter(None, (self._names.type_named(h, meaning.unit, meaning) for h in held))]

    def _overrides(self, method: Definition) -> list[Definition]:
        """With many, we cannot tell which is meant."""
        children = self._children.get(method.outer, ()) if method.outer else ()
        found = [
            m for child in children for m in child.members.get(method.name, ()) if not m.is_type
        ]
        return found * (len(found) <= _MOST_OVERRIDES and method.name not in _CONSTRUCTORS)

    @cached_property
    def _children(self) -> dict[Definition, list[Definition]]:
        found = defaultdict(list)
        for type_ in self._program.types:
            for parent in self._program.parents(type_):
                found[parent].append(type_)
        return found


def body_of(function: Definition) -> str:
    source = function.unit.file.text.encode(errors="replace")
    start = source.rfind(b"\n", 0, function.mark.start) + 1
    return source[start : function.mark.end].decode(errors="replace")
