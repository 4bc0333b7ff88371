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

from bot.config.settings import Settings, SettingsError
from bot.store.base import Shared, Store, StoreError
from diagram.core.notice import UserError
from pipeline.metrics import count_failure
from umlbot.operations.masking import Mask
from umlbot.web.checkup import Checkup
from umlbot.web.html import render
from umlbot.web.pages import PAGES, Page, Visit
from umlbot.web.signing_in import ATTEMPT_SECONDS, SIGNED_IN_SECONDS, Door
from umlbot.web.single_sign_on import Provider, SignOnError

log = logging.getLogger(__name__)

Form = Mapping[str, str]
Handler = Callable[[Request], Awaitable[Response]]
Action = Callable[[Request, Form], Awaitable[Response]]
SignOnStep = Callable[[Request, Provider], Awaitable[Response]]

_MAX_FORM_BYTES = 4096
_ATTEMPT = "_attempt"
_STATIC = {"console.css": "text/css", "console.js": "text/javascript", "icon.svg": "image/svg+xml"}
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; script-src 'self'; "
    "img-src 'self' data:; connect-src 'self'; form-action 'self'; base-uri 'none'; "
    "frame-ancestors 'none'",
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Console:
    def __init__(
        self,
        address: str,
        settings: Callable[[], Settings],
        store: Callable[[Settings], AbstractAsyncContextManager[Store]],
        *,
        writable: bool,
        serving: Shared | None = None,
    ) -> None:
        """Settings and store are fetched for each page, so either may be mended meanwhile.

        Within `umlbot serve`, `serving` is what it shares with the other gateways.
        """
        self._door = Door(settings, store, f"{address}/admin/")
        self._door.announce()
        self._address = f"{address}/admin/"
        self._is_serving = serving is not None
        self._settings = settings
        self._store = store
        self._writable = writable
        self._checkup = Checkup(settings, serving)

    def routes(self) -> list[Route]:
        gets: dict[str, Handler] = {
            "": _to_console,
            **{f"/{page.path}": partial(self._show, page) for page in PAGES},
            "/sign-on": partial(self._with_provider, self._begin_sign_on),
            "/signed-on": partial(self._with_provider, self._finish_sign_on),
            **{f"/{name}": partial(_static, name) for name in _STATIC},
        }
        posts: dict[str, Handler] = {
            "/sign-in": self._sign_in,
            "/sign-out": partial(self._act, self._sign_out),
            "/check": partial(self._act, self._check),
            "/retry": partial(self._act, partial(self._settle, "retried")),
            "/discard": partial(self._act, partial(self._settle, "discarded")),
        }
        # A browser shows a form's address, and people load that again.
        gets |= dict.fromkeys(posts, _to_first_page)
        return [Route("/", _to_console)] + [
            Route(f"/admin{path}", self._guarded(h), methods=[verb], max_body_size=_MAX_FORM_BYTES)
            for verb, handlers in (("GET", gets), ("POST", posts))
            for path, h in handlers.items()
        ]

    async def close(self) -> None:
        await self._checkup.stop()

    async def _show(self, page: Page, request: Request) -> Response:
        if refusal := await self._refusal(request, page.path):
            return refusal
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
        cookie = await self._door.sign_in(form.get("token", ""))
        if cookie is None:
            count_failure("sign_in")
            log.warning("Refused a wrong token at the console.")
            used = ", or was used already" * self._door.one_time
            return self._sign_in_page(wanted, refusal=f"That token is wrong{used}.")
        log.info("Someone signed in to the console.")
        return self._sent_to(f"./{wanted}", request, "", cookie, SIGNED_IN_SECONDS)

    async def _with_provider(self, step: SignOnStep, request: Request) -> Response:
        if not self._door.has_provider:
            return RedirectResponse("./")
        try:
            return await step(request, Provider(self._settings(), f"{self._address}signed-on"))
        except SettingsError:
            return self._sign_in_page("", refusal="The settings are broken.")
        except SignOnError as error:
            count_failure("sign_in")
            log.warning("Refused a sign-in at the console: %s", error)
            return self._sign_in_page("", refusal=Mask(self._settings())(str(error)))

    async def _begin_sign_on(self, request: Request, provider: Provider) -> Response:
        url, attempt = await provider.begin()
        return self._sent_to(url, request, _ATTEMPT, self._door.sealed(attempt), ATTEMPT_SECONDS)

    async def _finish_sign_on(self, request: Request, provider: Provider) -> Response:
        name = self._door.cookie_name + _ATTEMPT
        attempt = self._door.unsealed(request.cookies.get(name, ""))
        subject = await provider.finish(request.query_params, attempt)
        log.info("Someone signed in to the console.", extra={"fields": {"subject": subject}})
        response = self._sent_to("./", request, "", await self._door.let_in(), SIGNED_IN_SECONDS)
        response.set_cookie(name, "", 0, path=None)
        return response

    def _sent_to(
        self, url: str, request: Request, sort: str, cookie: str, seconds: int
    ) -> Response:
        response = RedirectResponse(url, 303)
        # Behind a proxy, only the browser knows the scheme, and it tells only with a form.
        seen_at = request.headers.get("Origin") or (
            self._address if request.method == "GET" else str(request.url)
        )
        response.set_cookie(
            self._door.cookie_name + sort,
            cookie,
            seconds,
            # With no path it takes the console's.
            path=None,
            secure=seen_at.startswith("https:"),
            httponly=True,
            samesite="lax",
        )
        return response

    async def _act(self, action: Action, request: Request) -> Response:
        cookie, form = self._cookie(request), await _form(request)
        if refusal := await self._refusal(request, ""):
            return refusal
        if not self._door.sent_form(cookie, form.get("form_key", "")):
            return self._problem(request, 403, "That form is out of date. Load its page again.")
        return await action(request, form)

    async def _sign_out(self, request: Request, _: Form) -> Response:
        try:
            await self._door.sign_out(self._cookie(request))
        except (SettingsError, StoreError):
            return self._problem(request, 503, "The store failed, so you are still signed in.")
        response = RedirectResponse("./", 303)
        response.set_cookie(self._door.cookie_name, "", 0, path=None)
        return response

    async def _check(self, _: Request, __: Form) -> Response:
        await self._checkup.start()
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
                if found := await settle(session, int(number)):
                    log.info(
                        "The console %s a message.", how, extra={"fields": {"session": session}}
                    )
        except StoreError as error:
            return self._problem(request, 503, Mask(settings)(str(error)))
        return RedirectResponse(f"./failed?done={how if found else 'gone'}", 303)

    async def _refusal(self, request: Request, wanted: str) -> Response | None:
        try:
            is_in = await self._door.admits(self._cookie(request))
        except SettingsError as error:
            return self._sign_in_page(wanted, problem=str(error))
        except StoreError as error:
            return self._sign_in_page(wanted, problem=Mask(self._settings())(str(error)))
        return None if is_in else self._sign_in_page(wanted)

    def _guarded(self, handler: Handler) -> Handler:
        async def endpoint(request: Request) -> Response:
            self._door.follow_settings()
            foreign = request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site")
            if request.method == "POST" and foreign:
                response = Response("Another site sent this form.", 403, media_type="text/plain")
            else:
                response = await handler(request)
            response.headers.update(_HEADERS)
            return response

        return endpoint

    def _cookie(self, request: Request) -> str:
        return request.cookies.get(self._door.cookie_name, "")

    def _frame(self, request: Request, page: Page | None) -> dict[str, object]:
        form_key = self._door.form_key(self._cookie(request))
        modes = {"writable": self._writable, "is_serving": self._is_serving}
        return {"pages": PAGES, "page": page, "form_key": form_key, **modes}

    def _sign_in_page(self, wanted: str, *, refusal: str = "", problem: str = "") -> Response:
        values = {"wanted": wanted, "refusal": refusal, "door": self._door}
        return HTMLResponse(
            render("sign-in", None, **values, problem=problem), 503 if problem else 401
        )

    def _problem(
        self, request: Request, status: int, text: str, page: Page | None = None
    ) -> Response:
        return HTMLResponse(
            render("problem", None, **self._frame(request, page), problem=text), status
        )


async def _form(request: Request) -> Form:
    return dict(parse_qsl((await request.body()).decode(errors="replace")))


async def _to_console(_: Request) -> Response:
    return RedirectResponse("admin/")


async def _to_first_page(_: Request) -> Response:
    return RedirectResponse("./")


async def _static(name: str, _: Request) -> Response:
    content = (files(__package__) / "static" / name).read_bytes()
    return Response(content, media_type=_STATIC[name])
