"""What a request means: text and files in, and what to do out.

The chat, the command line and MCP all read their requests here.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from diagram.core.naming import mentions_any
from diagram.core.notice import Notice, UserError
from diagram.summary import element_names, outline
from diagram.types import Diagram, DiagramType
from pipeline.agents.listener import listen
from pipeline.code.files import SourceFile
from pipeline.drawer import Drawer
from pipeline.intake.documents import Document, Page, requirements_in
from pipeline.intake.origins import Origin, Requirements, joined
from pipeline.llm.asking import Asker
from pipeline.text.actions import action_of
from pipeline.text.captions import is_caption, only_hands_over, points_at_a_file
from pipeline.text.replies import meaning_by_rule
from pipeline.text.source import are_only_to_draw, is_foreign_file, source_in
from render.engines.catalogue import type_of_file
from render.engines.finding import detect

# Around pasted source, more words than this are its author's explanation.
_LONGEST_WISH = 15
WORDS_UNUSED = Notice(
    "I took the diagram as it is, and did not use the words beside it. If they ask for a change, "
    "send them on their own."
)


@dataclass(frozen=True)
class Request:
    # Where the diagram comes from. With None it is there already, or there is nothing to go by.
    start: Literal["draft", "import", "render", "code"] | None
    # What the words, and for an edit the requirements, then do with it. See `clarified`.
    then: Literal["edit", "ask", "unclear"] | None = None
    words: str = ""
    # To draft from, or to extend the diagram with.
    requirements: Requirements = field(default_factory=Requirements)
    source: str = ""
    # Names and texts of further source to render.
    files: tuple[tuple[str, str], ...] = ()
    notices: tuple[Notice, ...] = ()
    # A code base, which the words choose from. Under a diagram it may be that diagram's new state.
    code: tuple[SourceFile, ...] = ()


async def read_request(
    text: str,
    documents: Sequence[Document],
    drawer: Drawer,
    *,
    type_: DiagramType | None = None,
    author: str = "",
    has_files: bool = False,
    discussion: Requirements | None = None,
    has_diagram: bool = False,
    as_uml: bool = False,
) -> Request:
    """Asks no model.

    `has_files` also counts those that could not be read. With `has_diagram` the request stands
    under one, which its files then extend. `as_uml` imports whatever can be.
    """
    pasted, file_names = source_in(text), [document.name for document in documents]
    if pasted and not pasted.importable and (type_ or not all(map(is_foreign_file, file_names))):
        # Source that we cannot import describes, if a type is asked for or documents come with it.
        pasted = None
    if pasted and not pasted.importable:
        request = Request("render", source=text, files=source_files(documents))
        return _with_words(request, pasted.words, is_pasted=True)
    if not (type_ or pasted) and are_only_to_draw(file_names, text):
        return _with_words(Request("render", files=source_files(documents)), text)
    if documents and all(document.sources for document in documents) and not pasted:
        code = tuple({f.path: f for document in documents for f in document.sources}.values())
        return Request(
            "code", words=joined([discussion or Requirements(), Requirements(text)]).text, code=code
        )
    source = pasted.importable[0] if pasted else ""
    source, described, notices = await _sorted_out(documents, drawer, type_, source)
    said = discussion or Requirements()
    if has_files and not (source or described.text or said.text) and is_caption(text):
        return Request(None, notices=notices)
    if not source and has_diagram:
        return Request(None, "edit", text, described, notices=notices)
    if not source:
        given = joined([said, Requirements.of(text, Origin(author=author)), described])
        return Request("draft", requirements=given, notices=notices)
    described = joined([said, described])
    if pasted and pasted.importable[1:]:
        notices += (Notice("That holds a further diagram. Send it on its own."),)
    words = pasted.words if pasted else text
    if not await drawer.sources.can_import(source, bool(as_uml or type_ or described.text)):
        if described.text:
            notices += (Notice("I can only draw this source, so I did not use the other files."),)
        request = Request("render", source=source, notices=notices)
        return _with_words(request, words, is_pasted=bool(pasted))
    request = Request("import", requirements=described, source=source, notices=notices)
    names = await _names_in(source, drawer) if words else []
    return _with_words(request, words, names, is_pasted=bool(pasted))


async def clarified(words: str, asker: Asker, diagram: Diagram) -> Literal["edit", "ask"] | None:
    """For words that the rules could not place. With None, say `WORDS_UNUSED`."""
    try:
        meaning = await listen(asker, diagram, words)
    except UserError:
        # The diagram is there, and worth more than the error.
        return None
    return "edit" if meaning == "edit" else "ask" if meaning == "question" else None


def further_diagrams(count: int) -> Notice:
    return Notice(
        "The source holds {count} diagrams. This is the first; send each of the others on its own.",
        count=count,
    )


def source_files(documents: Sequence[Document]) -> tuple[tuple[str, str], ...]:
    """As they are written, for an engine."""
    return tuple(
        (d.name, (d.source if d.kind != "prose" or type_of_file(d.name) else "") or d.text)
        for d in documents
        if d.kind in ("prose", "code", "diagram") and (d.source or d.text)
    )


async def _names_in(source: str, drawer: Drawer) -> list[str]:
    try:
        return element_names((await drawer.parse(source))[0].diagram)
    except UserError:
        # Importing it will name the faults.
        return []


def _with_words(
    request: Request, words: str, names: Sequence[str] = (), *, is_pasted: bool = False
) -> Request:
    """Words beside a diagram are acted on, or said to be unused, unless they surely ask nothing."""
    action, meaning = action_of(words), meaning_by_rule(words, names)
    # "Add this to the wiki:" may only introduce what is pasted below it.
    introduces = is_pasted and words.endswith(":")
    if request.requirements.text:
        return replace(request, then="edit", words=words)
    if action == "analyse" or meaning == "question":
        return replace(request, then="ask", words=words)
    if action != "create" or meaning == "edit":
        return replace(request, then="unclear" if introduces else "edit", words=words)
    if meaning or only_hands_over(words):
        return request
    explains = introduces or (is_pasted and len(words.split()) > _LONGEST_WISH)
    is_remark = points_at_a_file(words) and not mentions_any(words, names)
    if explains or is_remark or len(words.split()) == 1:
        return replace(request, notices=(*request.notices, WORDS_UNUSED))
    return replace(request, then="unclear", words=words)


async def _sorted_out(
    documents: Sequence[Document], drawer: Drawer, wanted: DiagramType | None, source: str
) -> tuple[str, Requirements, tuple[Notice, ...]]:
    """The diagram to go on from, and what describes one.

    A diagram of another type than is `wanted`, or one among a folder's files, describes too.
    """
    describing, notices = [], []
    only_diagrams = all(document.kind == "diagram" for document in documents)
    for document in documents:
        if document.kind != "diagram":
            describing.append(document)
            continue
        pasted = source_in(document.text)
        own = pasted.importable[0] if pasted and pasted.importable else document.text
        try:
            diagrams = [parsed.diagram for parsed in await drawer.parse(own)]
        except UserError as error:
            # A chart that we do not import, or source to be mended, is for the engines.
            if len(documents) == 1 and not source and detect(own) in ("mermaid", "plantuml"):
                return own, Requirements(), ()
            notices += [Notice("{name} cannot be used.", name=document.name), *error.notices]
            continue
        if wanted not in (None, diagrams[0].type) or (document.is_inside and not only_diagrams):
            in_words = Page("\n\n".join(map(outline, diagrams)))
            describing.append(replace(document, pages=(in_words,)))
        elif source:
            notices.append(
                Notice("{name} is a further diagram. Send it on its own.", name=document.name)
            )
        else:
            source = own
    return source, requirements_in(describing), tuple(notices)
