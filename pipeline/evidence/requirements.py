"""Which of a text's sentences are requirements, and the ids that a document gives them."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from pipeline.evidence.sentences import Sentence, Sentences
from pipeline.intake.origins import Origin

# "Req ID: 5057", or a code such as "FR-12" or "NF 2.1", at the start of a line or a table's row.
_ID = re.compile(
    r"[#|*\[\s]*+(?:(?i:(?:req(?:uirement)?|anforderungs?)[ .-]?(?:id|no|nr|#)?|id)[.:]?\**+ "
    r"(?P<named>[A-Za-z-]{0,8}\d[\w.-]*\w|\d)"
    r"|(?P<code>[A-Z]{1,6}(?:[-_‑][A-Z]{1,6}){0,2}[-_‑ ]?\d{1,6}(?:[.-]\d{1,4})*+[a-z]?)"
    r"(?=\**+\s*+(?:[:|\])–—]|\.?$|[.-] )|\**+\s+[A-ZÄÖÜ]))[\s*:|\]).–—-]*+"
)
_FIELD = re.compile(r"([A-Z][\w .-]{0,20}): *(.*)", re.S)
_CONTENTS = re.compile(r"\.{4}|(?:\. ){4}|…{2}|^\d[\d.]*\s.{3,80}\t\d+$")
_PAGE_NUMBER = re.compile(r"\b(?:page|seite) (?:\d+|[ivx]+)(?: (?:of|von) \d+)?$", re.I)
_FEWEST_IDS = 3
# With less of a document under ids, they only label a few things in it.
_SHARE_UNDER_IDS = 1 / 3
# Beside files, a longer request describes something itself.
_LONGEST_REQUEST = 300


@dataclass(frozen=True)
class Requirement:
    # The document's own, if it has any.
    id: str
    text: str
    sentences: tuple[Sentence, ...]
    details: str = ""

    @property
    def origin(self) -> Origin:
        return self.sentences[0].origin

    @property
    def with_id(self) -> str:
        return f"{self.id}: {self.text}" if self.id else self.text


def requirements_of(source: Sentences) -> list[Requirement]:
    """Without headings, running heads, tables of contents, feedback, and a request beside files."""
    sentences = [sentence for sentence in source.sentences if not sentence.is_feedback]
    request = [s for s in sentences if not (s.origin.file or s.origin.message)]
    if len(request) < len(sentences) and sum(len(s.text) for s in request) <= _LONGEST_REQUEST:
        sentences = [s for s in sentences if s.origin.file or s.origin.message]
    found: list[Requirement] = []
    for _, group in groupby(sentences, lambda sentence: sentence.origin.file):
        body = _without_margins([*group])
        found += _by_ids(body) or _by_sentences(body)
    return found


def statements(source: Sentences) -> list[Sentence]:
    """The sentences of the requirements that say something by themselves."""
    return [
        s
        for each in requirements_of(source)
        for s in each.sentences
        if _states(s.text) and (s.text == each.text or _is_prose(s.text))
    ]


def _states(text: str) -> bool:
    is_label = text.startswith("#") or text.endswith(":")
    return not is_label and (len(text.split()) > 2 or text.endswith("。"))


def _is_prose(text: str) -> bool:
    """Unlike "Priority: 3" or "Source: ITS"."""
    return any(word[:1].islower() for word in text.split()) or not text.isascii()


def _without_margins(sentences: list[Sentence]) -> list[Sentence]:
    """A running head stands first or last on several pages, with another number each time."""
    pages: dict[str, set[int]] = defaultdict(set)
    for page, group in groupby(sentences, lambda sentence: sentence.origin.page):
        first, *rest = group
        for sentence in (first, *rest[-1:]):
            pages[re.sub(r"\d+", "", sentence.text)].add(page)

    def is_margin(text: str) -> bool:
        is_running = len(pages.get(re.sub(r"\d+", "", text), ())) > 1 and text[-1] not in ".!?"
        is_numbered = _PAGE_NUMBER.search(text[-40:]) or _CONTENTS.search(text)
        return bool(is_numbered or (is_running and not (_ID.match(text) or _FIELD.match(text))))

    return [sentence for sentence in sentences if not is_margin(sentence.text)]


def _by_sentences(sentences: list[Sentence]) -> list[Requirement]:
    """What says nothing alone, such as a list of single words, counts with what leads into it."""
    groups: list[list[Sentence]] = []
    is_in_list = False
    for sentence in sentences:
        is_lead_in = sentence.text.endswith(":")
        if is_lead_in or _states(sentence.text) or sentence.text.startswith("#"):
            groups.append([sentence])
            is_in_list = is_lead_in
        elif is_in_list or (groups and _FIELD.match(sentence.text)):
            groups[-1].append(sentence)
    return [
        Requirement("", f"{first.text} {', '.join(s.text for s in rest)}".strip(), (first, *rest))
        for first, *rest in groups
        if rest or _states(first.text)
    ]


def _by_ids(sentences: list[Sentence]) -> list[Requirement]:
    blocks = _blocks(sentences)
    covered = sum(len(sentence.text) for _, own in blocks for sentence in own)
    whole = sum(len(sentence.text) for sentence in sentences)
    if len(blocks) < _FEWEST_IDS or covered < _SHARE_UNDER_IDS * whole:
        return []
    labels = Counter(field[1] for _, own in blocks for s in own if (field := _FIELD.match(s.text)))
    fields = {label for label, count in labels.items() if count >= _FEWEST_IDS}
    found = []
    for (id_, own), (following, _) in zip(blocks, [*blocks[1:], ("", [])], strict=True):
        bare = [_bare(s.text, fields, is_first=s is own[0]) for s in own]
        text = " ".join(filter(None, bare))
        details = "; ".join(s.text for s, kept in zip(own[1:], bare[1:], strict=True) if not kept)
        # "F 1.2: Interfaces" only stands above "F 1.2.1".
        if text and not (
            following.startswith(f"{id_}.") and len(own) == 1 and text[-1] not in ".!"
        ):
            found.append(Requirement(id_, text, tuple(own), details))
    return found


def _blocks(sentences: Sequence[Sentence]) -> list[tuple[str, list[Sentence]]]:
    """From each id to the next, or to a heading."""
    own: list[Sentence] = []
    found = []
    for sentence in sentences:
        if sentence.begins_line and (opening := _ID.match(sentence.text)):
            found.append((opening["named"] or opening["code"], own := [sentence]))
        elif sentence.text.startswith("#") or (
            sentence.text.endswith(":")
            and sentence.begins_line
            and not (_FIELD.match(sentence.text) or _is_prose(sentence.text))
        ):
            own = []
        else:
            own.append(sentence)
    return found


def _bare(text: str, fields: set[str], *, is_first: bool) -> str:
    """Without its id, and without the labels and the codes of a form."""
    if is_first and (opening := _ID.match(text)):
        text = text[opening.end() :]
    if (field := _FIELD.match(text)) and (field[1] in fields or not _is_prose(text)):
        value = field[2].strip()
        text = (value if value[-1:] in ".!?" else f"{value}:") if _is_prose(value) else ""
    return " ".join(text.strip(" |").split())
