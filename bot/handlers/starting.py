"""Starting a diagram: from a description, files, a form, a discussion, or the one before it."""

from typing import cast

from adapters.channel import RefusedError, TemporaryError
from adapters.messages import Person, Post, Remark, Span
from bot.commands.render_arguments import RenderRequest
from bot.config.preferences import Preset
from bot.handlers.edited import remember_remark
from bot.handlers.jobs import run_job
from bot.handlers.proposals import propose_update
from bot.handlers.render_job import render_job
from bot.locale.wording import lines, literal, paragraphs
from bot.session.model import Job, Session
from bot.store.records import OpenThread, Settle
from bot.turn.attachments import read_attachments
from bot.turn.code import keep_code
from bot.turn.requirements import (
    carry_over,
    current_requirements,
    keep_requirements,
    kept_requirements,
)
from bot.turn.turn import StoppedError, Turn
from bot.views.reviews import FAILURE
from diagram.core.base import FROM_CODE
from diagram.core.notice import Notice
from diagram.summary import element_names, outline
from diagram.types import DIAGRAM_TYPES, FURTHER_TYPES, SPECS, DiagramType
from diagram.types.classes.notation import PRESETS
from pipeline.intake.documents import as_requirements
from pipeline.intake.origins import Origin, Requirements, joined
from pipeline.intake.tables.reading import is_table
from pipeline.intake.text import check_length
from pipeline.request import WORDS_UNUSED, Request, clarified, read_request
from pipeline.text.secrets import mask, masked_in_message
from pipeline.text.source import are_only_to_draw, source_in

# Of the request, in the message that opens a Slack thread.
_QUOTED_CHARACTERS = 2000
# More code than this is a system of its own, and no addition to a draft.
_LONGEST_EXTENSION = 60_000


async def start(
    turn: Turn,
    type_: DiagramType | None,
    text: str,
    corrected: str = "",
    preset: Preset | None = None,
    part: int = 0,
    afresh: bool = False,
) -> None:
    """`part` tells apart several diagrams of one message. `afresh` leaves earlier texts out."""
    author = await turn.named(turn.incoming.author)
    _check_length(turn, text)
    if not await turn.admits("diagrams", part=part):
        return
    if turn.session is None and needs_thread(turn):
        turn.session = Session(requester=author, preset=preset)
        open_thread(turn, type_, text)
        return
    discussion = None
    if is_in_discussion(turn) and not _brings_source(turn, text):
        discussion = await _read_discussion(turn)
        if discussion is None:
            return
    request = await _read(turn, author, text, type_, discussion)
    if not request.start:
        turn.say("files_unused")
        return
    session = turn.session = turn.session or Session(requester=author, preset=preset)
    _mention_caveats(turn, type_, corrected)
    if code := await _code_for(turn, request, afresh=afresh):
        session.awaiting, words = None, request.words or request.requirements.text
        await run_job(turn, Job(kind="start", author=author, type=type_, words=words, code=code))
        return
    if request.start != "draft":
        await _follow(turn, author, request)
        return
    job, given = Job(kind="start", author=author, type=type_), request.requirements
    earlier = await _earlier_requirements(turn, job)
    if not (afresh or await is_table(given, job.type)):
        given = joined([earlier, given])
    _check_length(turn, given.text)
    if session.awaiting and session.awaiting.token:
        turn.changes.outbox.append(Settle(tag=FAILURE + session.awaiting.token))
    session.awaiting = None
    job.requirements = keep_requirements(turn, given)
    if given.text.strip():
        await run_job(turn, job)
    else:
        session.awaiting = job
        turn.post(turn.wording.text("ask_for_description"), asks_reply=True)


async def start_from_source(turn: Turn, type_: DiagramType, source: str, words: str) -> bool:
    """From a diagram of our own, which the words then change. Says whether it went ahead."""
    author = await turn.named(turn.incoming.author)
    _check_length(turn, words)
    if not await turn.admits("diagrams"):
        return False
    opens_thread = turn.session is None and needs_thread(turn)
    turn.session = turn.session or Session(requester=author)
    if opens_thread:
        open_thread(turn, type_, turn.incoming.text)
        return False
    await _follow(turn, author, Request("import", "edit" if words else None, words, source=source))
    return True


async def add_files(turn: Turn) -> bool:
    """Files under a diagram replace or extend it. False leaves the words still to be answered."""
    text, author = turn.incoming.text, await turn.named(turn.incoming.author)
    request = await _read(turn, author, text, has_diagram=True)
    if request.start == "code":
        await _add_code(turn, author, request)
    elif request.start:
        if await turn.admits("diagrams"):
            await _follow(turn, author, request)
    elif not request.then:
        turn.say("files_unused")
    elif not request.requirements.text:
        return False
    elif not await replaces_plan(turn, request.requirements.text):
        await _follow(turn, author, request)
    elif await turn.admits("diagrams"):
        key = keep_requirements(
            turn, joined([Requirements.of(text, Origin()), request.requirements])
        )
        await run_job(turn, Job(kind="start", author=author, requirements=key))
    return True


async def _code_for(turn: Turn, request: Request, *, afresh: bool) -> str:
    """The key of the code that came with it. Mere words go on from that of the diagram in focus."""
    session = turn.open_session
    if request.code:
        return await keep_code(turn, request.code)
    goes_on = request.start == "draft" and session.versions and not (afresh or session.awaiting)
    return session.current.code if goes_on and not turn.incoming.attachments else ""


async def _add_code(turn: Turn, author: Person, request: Request) -> None:
    """Code that is not the diagram's own extends a draft, or is drawn beside it."""
    if not await turn.admits("diagrams") or await propose_update(turn, author, request.code):
        return
    diagram = await turn.diagram_of(turn.open_session.current)
    texts = joined(as_requirements(f.path, f.text) for f in request.code if not f.is_aside)
    if FROM_CODE in diagram.opaque or len(texts.text) > _LONGEST_EXTENSION:
        code = await keep_code(turn, request.code)
        await run_job(turn, Job(kind="start", author=author, words=request.words, code=code))
    else:
        await _follow(turn, author, Request(None, "edit", request.words, texts))


async def replaces_plan(turn: Turn, text: str) -> bool:
    """Under a plan, a table is its next version. Under a UML diagram it is more requirements."""
    return turn.open_session.current.type in FURTHER_TYPES and await is_table(
        Requirements(text), None
    )


async def choose_area(turn: Turn, number: str) -> None:
    offer = turn.open_session.areas
    assert offer is not None
    author = await turn.named(turn.incoming.author)
    job = Job(kind="start", author=author, type=offer.type, requirements=offer.requirements)
    job.area, job.code = int(number), offer.code
    if await turn.admits("diagrams"):
        await run_job(turn, job)


async def start_new(turn: Turn, text: str) -> None:
    if turn.session and turn.session.versions:
        turn.say("new_needs_own_thread")
    else:
        await start(turn, None, text)


async def start_from_form(turn: Turn) -> None:
    fields = turn.incoming.fields
    type_ = next((name for name in DIAGRAM_TYPES if name == fields.get("type")), None)
    preset = fields.get("preset")
    is_own_choice = preset in PRESETS and preset != turn.chat.preferences.preset
    chosen = cast(Preset, preset) if is_own_choice else None
    await start(turn, type_, fields.get("text", ""), preset=chosen)


async def switch_type(turn: Turn, type_: str) -> None:
    """The same request once more, as another type. Names from the wrong guess do not carry over."""
    author = await turn.named(turn.incoming.author)
    requirements = turn.open_session.current.requirements
    chosen = cast(DiagramType, type_)
    if await turn.admits("diagrams"):
        await run_job(
            turn,
            Job(kind="start", author=author, type=chosen, requirements=requirements, replaces=True),
        )


def _brings_source(turn: Turn, text: str) -> bool:
    names = [file.name for file in turn.incoming.attachments]
    return bool(source_in(text)) or are_only_to_draw(names, text)


def is_in_discussion(turn: Turn) -> bool:
    """Whether the bot is called into a thread that people have already filled."""
    incoming = turn.incoming
    is_in_thread = incoming.place.traits.has_threads and bool(incoming.refers_to)
    return incoming.kind == "thread" or (turn.session is None and is_in_thread)


def needs_thread(turn: Turn) -> bool:
    place = turn.conversation.place
    return place.traits.has_threads and not place.thread


def open_thread(turn: Turn, type_: DiagramType | None, text: str) -> None:
    """A slash command leaves no message behind, so the bot posts one and then goes on."""
    wording = turn.wording
    name = wording.name(turn.open_session.requester)
    what = SPECS[type_].in_a_sentence if type_ else Notice("a diagram")
    head = wording.text("root", name=name, what=what)
    shown = text if len(text) <= _QUOTED_CHARACTERS else text[:_QUOTED_CHARACTERS] + "…"
    root = Post(spans=lines(head, (Span(text=shown),) if shown else ()))
    # The typed command is gone by now, and this is the only copy of it.
    copy = lines(wording.text("your_text"), (Span(text=text, style="block"),)) if text else ()
    invite = Post(spans=paragraphs(copy, wording.text("invite_me")))
    turn.changes.outbox.append(OpenThread(post=turn.channel.split(root)[0], if_refused=invite))
    turn.comes_again = True


async def _read_discussion(turn: Turn) -> list[Remark] | None:
    try:
        discussion = await turn.stoppable(turn.channel.read_discussion(turn.incoming.place))
    except (RefusedError, TemporaryError) as error:
        is_outside = isinstance(error, RefusedError) and error.cause == "not_member"
        turn.whisper("invite_me" if is_outside else "discussion_unread", reason=str(error))
        return None
    remarks, secrets = [], list[str]()
    for remark in discussion.remarks:
        masked = mask(remark.text)
        if masked.text not in ("", turn.incoming.text) or remark.attachments:
            remarks.append(remark.model_copy(update={"text": masked.text}))
            remember_remark(turn, remarks[-1])
            secrets += masked.found
    turn.session = turn.session or Session(requester=await turn.named(turn.incoming.author))
    turn.say("discussion_read" if discussion.complete else "discussion_cut", count=len(remarks))
    if secrets:
        turn.post(literal(turn.wording.notice(masked_in_message(secrets))))
    return remarks


def _as_requirements(turn: Turn, discussion: list[Remark] | None) -> Requirements:
    said = ((turn.wording.name(remark.author), remark.text) for remark in discussion or ())
    return joined(
        (
            Requirements.of(f"{name}: {text}", Origin(author=name, message=number))
            for number, (name, text) in enumerate(said, 1)
            if text.strip() not in ("", turn.incoming.text)
        ),
        "\n",
    )


async def _read(
    turn: Turn,
    author: Person,
    text: str,
    type_: DiagramType | None = None,
    discussion: list[Remark] | None = None,
    *,
    has_diagram: bool = False,
) -> Request:
    earlier = [file for remark in discussion or () for file in remark.attachments]
    reading = read_request(
        text,
        await read_attachments(turn, earlier),
        turn.services.drawer,
        type_=type_,
        author=turn.wording.name(author),
        has_files=turn.incoming.has_attachments,
        discussion=_as_requirements(turn, discussion),
        has_diagram=has_diagram,
    )
    request = await turn.stoppable(reading)
    if request.notices:
        turn.post(literal(" ".join(map(turn.wording.notice, request.notices))))
    return request


async def _follow(turn: Turn, author: Person, request: Request) -> None:
    """Imports or renders with no model. Then further files or words may want a change."""
    if request.start and not await _take_source(turn, author, request):
        return
    then = await _clarified(turn, request.words) if request.then == "unclear" else request.then
    job = Job(kind="question" if then == "ask" else "feedback", author=author, words=request.words)
    if added := request.requirements.text:
        _check_length(turn, (await current_requirements(turn)).text + added)
        job.added = keep_requirements(turn, request.requirements)
    if then:
        await run_job(turn, job)


async def _clarified(turn: Turn, words: str) -> str | None:
    diagram, then = await turn.diagram_of(turn.open_session.current), None
    try:
        then = await turn.stoppable(clarified(words, turn.asker(), diagram))
    except StoppedError as stop:
        # The import stays.
        turn.changes.consumed.append(stop.cancel.number)
    if not then:
        turn.post(literal(turn.wording.notice(WORDS_UNUSED)))
    return then


async def _take_source(turn: Turn, author: Person, request: Request) -> bool:
    """Says whether a version came of it."""
    session = turn.open_session
    session.awaiting, count = None, len(session.versions)
    if request.start == "import":
        job = Job(kind="start", author=author, requirements=turn.keep(request.source))
    else:
        job = render_job(turn, author, RenderRequest(text=request.source, files=[*request.files]))
    if not await run_job(turn, job) or len(session.versions) == count:
        return False
    if request.start == "import":
        await carry_over(turn)
    return True


async def _earlier_requirements(turn: Turn, job: Job) -> Requirements:
    session = turn.open_session
    if (asked := session.awaiting) and asked.kind != "render":
        job.type, job.known_names = job.type or asked.type, asked.known_names
        return await kept_requirements(turn, asked.requirements)
    if session.versions:
        diagram = await turn.diagram_of(session.current)
        job.known_names = element_names(diagram)
        job.words = "" if turn.incoming.kind == "button" else turn.incoming.text
        earlier = await current_requirements(turn)
        return earlier if earlier.text else Requirements(outline(diagram))
    if session.unfinished:
        # The new text replaces the request that failed, which may have been too long.
        job.type = job.type or session.unfinished[-1].type
    return Requirements()


def _mention_caveats(turn: Turn, type_: DiagramType | None, corrected: str) -> None:
    if corrected:
        turn.say("corrected", word=corrected, command=str(type_))
    if turn.incoming.may_continue:
        turn.say("paste_may_be_cut")


def _check_length(turn: Turn, text: str) -> None:
    check_length(text, turn.services.settings.max_text_characters)
