"""Pictures and scanned pages, put into words once by a model that can see."""

import base64
from dataclasses import replace

from pydantic import BaseModel, Field

from diagram.core.notice import Notice, UserError
from pipeline.intake.documents import Document, Page, Progress
from pipeline.intake.opening import without_secrets
from pipeline.intake.report import page_list
from pipeline.llm.asking import Asker


class Transcript(BaseModel):
    text: str = Field(description="Empty if no picture reached you, or nothing in it is legible.")


class Eyes:
    def __init__(self, asker: Asker, limit: int, prompt: str = "transcriber") -> None:
        """`limit` is the number of pictures for the whole request."""
        self._asker = asker
        self._model = asker.models["diagram"]
        self._limit = limit
        self._prompt = prompt
        self._looked = 0
        self._failure: Notice | None = None

    async def read(self, document: Document, on_progress: Progress) -> Document:
        """A page that was read loses its picture; the notices name those that keep it."""
        pages = list(document.pages)
        unread: dict[Notice, list[int]] = {}
        for index, page in enumerate(pages):
            if page.picture is not None:
                text = await self._look(document.name, page, on_progress)
                if isinstance(text, Notice):
                    unread.setdefault(text, []).append(page.number)
                else:
                    pages[index] = Page(text, page.number)
        notices = [_unread(document, numbers, why) for why, numbers in unread.items()]
        if pages != list(document.pages):
            notices.append(
                Notice(
                    "{model} put the pictures in {name} into words, and may have misread some.",
                    model=self._model.name,
                    name=document.name,
                )
            )
        seen = replace(document, pages=tuple(pages), notices=(*document.notices, *notices))
        return seen if seen.pages == document.pages else without_secrets(seen)

    async def _look(self, name: str, page: Page, on_progress: Progress) -> str | Notice:
        if not self._model.abilities.sees:
            return Notice(
                "{model} cannot see pictures. Send the text, or choose a model that can.",
                model=self._model.name,
            )
        if self._failure:
            return self._failure
        if self._looked >= self._limit or not page.picture:
            return Notice("The limit is {limit} pictures in one request.", limit=self._limit)
        self._looked += 1
        on_progress(
            Notice("Looking at picture {number}, in {name}…", number=self._looked, name=name)
        )
        try:
            picture = base64.b64encode(page.picture).decode()
            answer = await self._asker.ask(
                self._prompt, {"file": name}, Transcript, picture=picture
            )
        except UserError as error:
            # The next page would wait as long for the same answer.
            self._failure = error.notices[0]
            return self._failure
        return answer.text.strip() or Notice(
            "{model} could make out nothing.", model=self._model.name
        )


def _unread(document: Document, numbers: list[int], why: Notice) -> Notice:
    name = document.name
    if len(document.pages) == 1:
        return Notice("{name} is an image, and was not read. {why}", name=name, why=why)
    if len(numbers) == 1:
        return Notice(
            "Page {page} of {name} is an image, and was not read. {why}",
            page=numbers[0],
            name=name,
            why=why,
        )
    return Notice(
        "Pages {pages} of {name} are images, and were not read. {why}",
        pages=page_list(numbers),
        name=name,
        why=why,
    )
