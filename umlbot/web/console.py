"""The admin console's routes. Every address in it is relative, so it works under any sub-path."""

import logging
from collections.abc import Awaitable, Callable, Mapping
from contextlib import AbstractAsyncContextManager
from functools import partial
from importlib.resources import files
from urllib.parse import parse_qsl

from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Route

from bot.settings import Settings, SettingsError
from bot.store.base import Store, StoreError
from diagram.notice import UserError
from pipeline.metrics import count_failure
from umlbot.masking import Mask
from umlbot.web.checkup import Checkup
from umlbot.web.html import render
from umlbot.web.pages import PAGES, Page, Visit
from umlbot.web.signing_in import SIGNED_IN_SECONDS, Door

log = logging.getLogger(__name__)

Form = Mapping[str, str]
Handler = Callable[[Request], Awaitable[Response]]
Action = Callable[[Request, Form], Awaitable[Response]]

_MAX_FORM_BYTES = 4096
_STATIC = {"console.css": "text/css", "console.js": "text/javascript", "icon.svg": "image/svg+xml"}
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; script-src 'self'; "
    "img-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; "
    "frame-ancestors 'none'",
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Console:
    def __init__(
        self,
        door: Door,
        settings: Callable[[], Settings],
        store: Callable[[Settings], AbstractAsyncContextManager[Store]],
        *,
        writable: bool,
    ) -> None:
        """Settings and store are fetched for each page, so either may be mended meanwhile."""
        self._door = door
        self._settings = settings
        self._store = store
        self._writable = writable
        self._checkup = Checkup(settings)

    def routes(self) -> list[Route]:
        gets: dict[str, Handler] = {
            "": _to_console,
            **{f"/{page.path}": partial(self._show, page) for page in PAGES},
            **{f"/{name}": partial(_static, name) for name in _STATIC},
        }
        posts: dict[str, Handler] = {
            "/sign-in": self._sign_in,
            "/sign-out": partial(self._act, self._sign_out),
            "/check": partial(self._act, self._check),
            "/retry": partial(self._act, partial(self._settle, "retried")),
            "/discard": partial(self._act, partial(self._settle, "discarded")),
        }
        return [
            Route(f"/admin{path}", _guarded(h), methods=[method], max_body_size=_MAX_FORM_BYTES)
            for method, handlers in (("GET", gets), ("POST", posts))
            for path, h in handlers.items()
        ]

    async def close(self) -> None:
        await self._checkup.stop()

    async def _show(self, page: Page, request: Request) -> Response:
        if not self._door.admits(self._cookie(request)):
            return self._sign_in_page(page.path)
        try:
            settings = self._settings()
        except SettingsError as error:
            return self._problem(request, 503, str(error), page)
        visit = Visit(settings, partial(self._store, settings), self._checkup, request.query_params)
        mask = Mask(settings)
        try:
            values = await page.values(visit)
        except (StoreError, UserError) as error:
            return self._problem(request, 503, mask(str(error)), page)
        return HTMLResponse(render(page.template, mask, **self._frame(request, page), **values))

    async def _sign_in(self, request: Request) -> Response:
        form = await _form(request)
        wanted = next((page.path for page in PAGES if page.path == form.get("page")), "")
        cookie = self._door.sign_in(form.get("token", ""))
        if cookie is None:
            count_failure("sign_in")
            log.warning("Refused a wrong token at the console.")
            return self._sign_in_page(wanted, refused=True)
        log.info("Someone signed in to the console.")
        response = RedirectResponse(f"./{wanted}", 303)
        # Behind a proxy, only the browser knows the scheme. With no path it takes the console's.
        secure = request.headers.get("Origin", str(request.url)).startswith("https:")
        response.set_cookie(
            self._door.cookie_name,
            cookie,
            SIGNED_IN_SECONDS,
            path=None,
            secure=secure,
            httponly=True,
            samesite="lax",
        )
        return response

    async def _act(self, action: Action, request: Request) -> Response:
        cookie, form = self._cookie(request), await _form(request)
        if not self._door.admits(cookie):
            return self._sign_in_page("")
        if not self._door.sent_form(cookie, form.get("form_key", "")):
            return self._problem(request, 403, "That form is out of date. Load its page again.")
        return await action(request, form)

    async def _sign_out(self, request: Request, _: Form) -> Response:
        self._door.sign_out(self._cookie(request))
        response = RedirectResponse("./", 303)
        response.set_cookie(self._door.cookie_name, "", 0, path=None)
        return response

    async def _check(self, _: Request, __: Form) -> Response:
        self._checkup.start()
        return RedirectResponse("./", 303)

    async def _settle(self, how: str, request: Request, form: Form) -> Response:
        if not self._writable:
            advice = "The console is read-only. Set UMLBOT_ADMIN_WRITE=true to change that."
            return self._problem(request, 403, advice)
        session, number = form.get("session", ""), form.get("number", "")
        if not (number.isdecimal() and len(number) < 19):
            return self._problem(request, 400, "That form names no message.")
        try:
            settings = self._settings()
        except SettingsError as error:
            return self._problem(request, 503, str(error))
        try:
            async with self._store(settings) as store:
                settle = store.retry if how == "retried" else store.discard
                found = await settle(session, int(number))
        except StoreError as error:
            return self._problem(request, 503, Mask(settings)(str(error)))
        if found:
            log.info("The console %s a message.", how, extra={"fields": {"session": session}})
        return RedirectResponse(f"./failed?done={how if found else 'gone'}", 303)

    def _cookie(self, request: Request) -> str:
        return request.cookies.get(self._door.cookie_name, "")

    def _frame(self, request: Request, page: Page | None) -> dict[str, object]:
        form_key = self._door.form_key(self._cookie(request))
        return {"pages": PAGES, "page": page, "form_key": form_key, "writable": self._writable}

    def _sign_in_page(self, wanted: str, *, refused: bool = False) -> Response:
        values = {"wanted": wanted, "refused": refused, "one_time": self._door.one_time}
        return HTMLResponse(render("sign-in", None, **values), 401)

    def _problem(
        self, request: Request, status: int, text: str, page: Page | None = None
    ) -> Response:
        return HTMLResponse(
            render("problem", None, **self._frame(request, page), problem=text), status
        )


def _guarded(handler: Handler) -> Handler:
    async def endpoint(request: Request) -> Response:
        foreign = request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site")
        if request.method == "POST" and foreign:
            response = Response("Another site sent this form.", 403, media_type="text/plain")
        else:
            response = await handler(request)
        response.headers.update(_HEADERS)
        return response

    return endpoint


async def _form(request: Request) -> Form:
    return dict(parse_qsl((await request.body()).decode(errors="replace")))


async def _to_console(_: Request) -> Response:
    return RedirectResponse("admin/")


async def _static(name: str, _: Request) -> Response:
    content = (files(__package__) / "static" / name).read_bytes()
    return Response(content, media_type=_STATIC[name])
