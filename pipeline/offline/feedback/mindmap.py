"""What the verbs of feedback mean in a mind map."""

import re
from collections.abc import Iterator

from diagram.edits import Edit
from diagram.mindmap.edits import AddTopic, PutUnder, SetForm
from diagram.mindmap.model import MindmapDiagram
from diagram.summary import element_names
from pipeline.offline.feedback.dialect import Dialect
from pipeline.text.matching import Passage, capitalised

_REPORTS = r"reports? to|works? (?:for|under)|(?:managed|led) by|berichte[nt] an|unterste(?:ht|hen)"
_LEADS = r"manages|leads|supervises|leitet|führt"
_UNDER = rf"{_REPORTS}|under|below|belongs? to|part of|unter|gehört zu"


def _lines(names: list[str], sentence: Passage) -> Iterator[PutUnder]:
    """As in "A and B report to C, who leads D"."""
    before, *rest = re.split(rf"\b({_UNDER}|{_LEADS})\b", sentence.text, flags=re.IGNORECASE)
    subjects = Passage(before).in_order(names)
    for verb, after in zip(rest[::2], rest[1::2], strict=True):
        named = Passage(after).in_order(names)
        if re.fullmatch(_LEADS, verb, re.IGNORECASE):
            yield from (PutUnder(target=name, parent=s) for s in subjects[-1:] for name in named)
        elif named:
            yield from (PutUnder(target=subject, parent=named[0]) for subject in subjects)
            subjects = named[1:] or (named if Passage(after).has("who|der|die") else subjects)


def _add(diagram: MindmapDiagram, name: str, said: Passage) -> Edit:
    roots = [topic.name for topic in diagram.topics if not topic.parent]
    parents = said.in_order(element_names(diagram)) or (roots if len(roots) == 1 else [""])
    return AddTopic(name=name, parent=parents[0])


def _connect(diagram: MindmapDiagram, source: str, words: str, target: str, said: Passage) -> Edit:
    return PutUnder(target=source, parent=target)


def _settled(diagram: MindmapDiagram, mentioned: list[str], said: Passage) -> list[Edit]:
    if said.has(r"org\w*[ -]chart|organigramm"):
        return [SetForm(form="organisation")]
    if said.has(r"(?:as|als) (?:an? )?(?:tree|baum|mind ?map)"):
        return [SetForm(form="tree" if said.has("tree|baum") else "mindmap")]
    return [] if said.has("add") else list(_lines(mentioned, said))


DIALECT = Dialect(lambda *_: ["add"], _add, _connect, capitalised, _settled)
