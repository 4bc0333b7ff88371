"""Stretches of a long text that fit a model: all of it in parts, or what matters most."""

import heapq
import math
import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from pipeline.intake.documents import FILE_HEADING
from pipeline.llm.base import Abilities
from pipeline.text.matching import stem, words_of

Span = tuple[int, int]

# On the safe side for prose in any script, and about right for source code.
_BYTES_PER_TOKEN = 3
_PROMPT_TOKENS = 2000
_LEAST = 1000
_PASSAGE_CHARACTERS = 240
_BREAKS = (r"\n+", r"(?<=[.!?;]) +|(?<=。)", r"\s+")
# Before a file, and then after an empty line, by how far the next one is indented.
_CODE_BREAKS = (
    f"(?m)^(?={FILE_HEADING})",
    *(rf"(?<=\n\n)(?=(?: {{0,{spaces}}}|\t{{0,{spaces // 4}}})[^\s}})])" for spaces in (0, 4, 8)),
)
_GAP = "\n[…]\n"
# Words with which requirements, and programs, say what there is and what it does.
_CUES = re.compile(
    r"\b(?:shall|must|should|can|may|each|every|ha(?:s|ve)|consists?|contains?|belongs?|allows?"
    r"|able to|ability to|when|if|soll(?:en|te)?|m[uü]ss(?:en)?|kann|können|darf|dürfen|jede[rsmn]?"
    r"|hat|haben|besteht|enthält|gehört|wenn|class|interface|struct|enum|extends|create table)\b",
    re.IGNORECASE,
)
_LABELLED = re.compile(r"^(?P<label>[A-Z][\w .-]{0,20}): +(?P<value>.*)", re.MULTILINE)
# A label that recurs this often.
_FORM_FIELD = 3
# Such as "4711 Priority: 2" or "QA".
_REFERENCE = re.compile(r"(?:[A-Z\d][\w-]*+:? )*+(?:[A-Z-]*+\d++|[A-Z]{2,})")
_stem = lru_cache(maxsize=20_000)(stem)


def size(text: str) -> int:
    return len(text.encode(errors="replace"))


def room(abilities: Abilities, beside: str = "") -> int:
    """The bytes of text for one call. Half of the context is left for answers and corrections."""
    fits = (abilities.context_tokens // 2 - _PROMPT_TOKENS) * _BYTES_PER_TOKEN - size(beside)
    return max(_LEAST, min(fits, abilities.most_bytes))


def split(text: str, most: int) -> list[str]:
    is_code = f"\n{FILE_HEADING}" in f"\n{text}"
    return _split_code(text, most) if is_code else split_prose(text, most)


def split_prose(text: str, most: int) -> list[str]:
    """All of the text, in parts of similar size that end with a line or a sentence."""
    left = size(text)
    aim = left / max(1, math.ceil(left / most))
    cuts, filled = [0], 0
    for start, end in _passages(text):
        length = size(text[start:end])
        is_due = filled >= aim * (0.8 if text.startswith("#", start) else 1)
        if filled and filled + left > most and (is_due or filled + length > most):
            cuts.append(start)
            filled = 0
        filled, left = filled + length, left - length
    return [text[start:end] for start, end in pairwise([*cuts, len(text)])]


def _split_code(text: str, most: int) -> list[str]:
    """Between whole definitions. A part that goes on with a file names it again."""
    parts, heading = [""], ""
    for piece in _definitions(text, max(most - 300, most // 2)):
        if parts[-1] and size(parts[-1]) + size(piece) > most:
            parts.append("" if piece.startswith(FILE_HEADING) else heading)
        parts[-1] += piece
        heading = [heading, *re.findall(f"(?m)^{FILE_HEADING}.{{0,250}}\n", piece)][-1]
    return parts


def _definitions(text: str, most: int, level: int = 0) -> Iterator[str]:
    if size(text) <= most:
        yield text
    elif level == len(_CODE_BREAKS):
        yield from (text[start:end] for start, end in _passages(text))
    else:
        for piece in re.split(_CODE_BREAKS[level], text):
            yield from _definitions(piece, most, level + 1)


def relevant(text: str, about: str, abilities: Abilities) -> str:
    """The text if it fits beside `about`; otherwise the passages that share most words with it."""
    left = room(abilities, about)
    if size(text) <= left:
        return text
    passages = [text[start:end] for start, end in _passages(text)]
    wanted = _stems(about)
    shared = [_stems(passage) & wanted for passage in passages]
    counts = Counter(word for words in shared for word in words)
    weight = {word: math.log(1 + len(passages) / count) for word, count in counts.items()}
    waiting = [(-math.inf, index) for index in range(len(passages))]
    chosen = []
    while waiting and left > 0:
        _, index = heapq.heappop(waiting)
        entry = (-math.fsum(weight[word] for word in shared[index]), index)
        if waiting and entry > waiting[0]:
            heapq.heappush(waiting, entry)
        elif (left := left - size(passages[index] + _GAP)) >= 0:
            chosen.append(index)
            # So that a word which no chosen passage has yet gets its turn.
            weight |= {word: weight[word] / 2 for word in shared[index]}
    pairs = pairwise([-1, *sorted(chosen)])
    return "".join((_GAP if now > before + 1 else "") + passages[now] for before, now in pairs)


def richest(text: str, most: int, about: str = "") -> Span:
    """The unbroken stretch of up to `most` bytes that states the most, above all on `about`."""
    spans = list(_passages(text))
    wanted = {word for word in _stems(about) if len(word) > 3}
    worths, seen = [], set[str]()
    for start, end in spans:
        passage = text[start:end]
        hits = len(_stems(passage) & wanted) if wanted else 0
        worths.append(0 if passage in seen else min(worth(passage), 2) + 2 * hits)
        seen.add(passage)
    sizes = [size(text[start:end]) for start, end in spans]
    best, found = (-1, 0), spans[0]
    first = filled = total = 0
    for last in range(len(spans)):
        filled, total = filled + sizes[last], total + worths[last]
        while filled > most and first < last:
            filled, total, first = filled - sizes[first], total - worths[first], first + 1
        if (rank := (total, -first)) >= best and not text.startswith("#", spans[last][0]):
            best, found = rank, (spans[first][0], spans[last][1])
    return found


def without_labels(text: str) -> str:
    """A small model takes a specification's numbering and form fields for its subject."""

    def label(line: re.Match[str]) -> str:
        return re.sub(r"[\d.]+", "0", line["label"])

    counts = Counter(map(label, _LABELLED.finditer(text)))

    def bare(line: re.Match[str]) -> str:
        if counts[label(line)] < _FORM_FIELD:
            return line[0]
        return "" if _REFERENCE.fullmatch(line["value"]) else line["value"]

    return _LABELLED.sub(bare, text)


def worth(text: str) -> int:
    return len(_CUES.findall(text))


def _passages(text: str, start: int = 0, end: int | None = None, level: int = 0) -> Iterator[Span]:
    """Lines, or the sentences of a long one, without gaps."""
    end = len(text) if end is None else end
    if level and end - start <= _PASSAGE_CHARACTERS:
        yield start, end
    elif level == len(_BREAKS):
        yield from pairwise([*range(start, end, _PASSAGE_CHARACTERS), end])
    else:
        cuts = [match.end() for match in re.compile(_BREAKS[level]).finditer(text, start, end)]
        if level == len(_BREAKS) - 1:
            cuts = list({(cut - start) // _PASSAGE_CHARACTERS: cut for cut in cuts}.values())
        for first, last in pairwise([start, *cuts, end]):
            if first < last:
                yield from _passages(text, first, last, level + 1)


def _stems(text: str) -> set[str]:
    return set(map(_stem, words_of(text)))
