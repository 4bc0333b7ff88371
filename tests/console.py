"""An operator at the console: by plain HTTP, in Chromium, and through nginx."""

import asyncio
import contextlib
import html
import io
import json
import logging
import os
import re
import shutil
import socket
import subprocess
from pathlib import Path

import httpx
import pytest
from selenium import webdriver
from selenium.common import WebDriverException
from selenium.webdriver.common.by import By
from selenium.webdriver.support.expected_conditions import staleness_of
from selenium.webdriver.support.wait import WebDriverWait

from umlbot.operations import logs

TOKEN = "a-token-of-the-operator"
PATIENCE = 90
_QUIET_CHROMIUM = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --no-proxy-server --window-size=1280,900"
)


def program(name, install):
    path = shutil.which(name) or shutil.which(name, path="/usr/sbin")
    return path or pytest.skip(f"needs: {install}")


def peers():
    """The folder in which Node.js finds other people's programs that we are tested against."""
    folder = Path(__file__).parents[1] / ".tools/peers"
    is_there = shutil.which("node") and (folder / "node_modules").is_dir()
    return folder if is_there else pytest.skip("needs Node.js and .tools/peers; see .ci/run")


def printed_token(output):
    return re.findall(r"^One-time token: (\S+)$", output, re.M)[-1]


def words(page):
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", page.text)).split())


async def eventually(look):
    async with asyncio.timeout(PATIENCE):
        while not (found := await look()):
            await asyncio.sleep(0.1)
    return found


@contextlib.contextmanager
def command_line_logging(settings):
    """Gives what would go to stderr, and leaves logging as it was for the next test."""
    loggers = [logging.root, *map(logging.getLogger, logs._OUR_PACKAGES)]
    levels, handlers = [logger.level for logger in loggers], logging.root.handlers
    logging.root.handlers = []
    logs.set_up_logging(settings)
    logging.root.handlers[0].setStream(stream := io.StringIO())
    logging.root.handlers += handlers
    # A faulty log call is to show.
    logging.raiseExceptions = True
    try:
        yield stream
    finally:
        logging.captureWarnings(False)
        logging.root.handlers = handlers
        for logger, level in zip(loggers, levels, strict=True):
            logger.setLevel(level)


class Operator(httpx.AsyncClient):
    def __init__(self, root):
        super().__init__(
            base_url=f"{root}/admin/", follow_redirects=True, trust_env=False, timeout=PATIENCE
        )

    async def sign_in(self, token=TOKEN, page="settings"):
        return await self.post("sign-in", data={"token": token, "page": page})

    async def reads(self, page, wanted=""):
        """The page's words, as soon as they hold `wanted`."""

        async def look():
            text = words((await self.get(page)).raise_for_status())
            return wanted in text and text

        return await eventually(look)

    async def form(self, page):
        fields = r'<input type="hidden" name="(\w+)" value="([^"]*)">'
        return dict(re.findall(fields, (await self.get(page)).text)[::-1])


@contextlib.contextmanager
def chromium(folder):
    """Its calls block, so make them from a thread if the server shares the test's event loop."""
    install = "apt install chromium chromium-driver"
    options = webdriver.ChromeOptions()
    options.binary_location = program("chromium", install)
    as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    for flag in (*_QUIET_CHROMIUM.split(), *as_root, f"--user-data-dir={folder}/chromium"):
        options.add_argument(flag)
    options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    service = webdriver.ChromeService(program("chromedriver", install))
    with webdriver.Chrome(options, service) as driver:
        yield Browser(driver)


class Browser:
    def __init__(self, driver):
        self.driver = driver

    def until(self, condition):
        wait = WebDriverWait(self.driver, PATIENCE, 0.1, ignored_exceptions=[WebDriverException])
        return wait.until(condition)

    def sees(self, text):
        return self.until(lambda _: text in (all_ := self.run("document.body.innerText")) and all_)

    def run(self, expression):
        return self.driver.execute_script(f"return {expression}")

    def type(self, field, text):
        self.driver.find_element(By.NAME, field).send_keys(text)

    def press(self, label):
        path = f"//*[self::a or self::button][normalize-space() = '{label}']"
        self.driver.find_element(By.XPATH, path).click()

    def follow(self, label):
        """Presses something that leads to another page."""
        page = self.driver.find_element(By.TAG_NAME, "html")
        self.press(label)
        self.until(staleness_of(page))

    def requests(self):
        """The addresses asked for since the last call."""
        events = (json.loads(e["message"])["message"] for e in self.driver.get_log("performance"))
        sent = (e["params"] for e in events if e["method"] == "Network.requestWillBeSent")
        return [
            url
            for each in sent
            if not (url := each["request"]["url"]).startswith(("data:", "chrome"))
        ]

    def complaints(self):
        """Script errors, files that are missing, and whatever the CSP blocked."""
        entries = self.driver.get_log("browser")
        return [entry["message"] for entry in entries if "status of 401" not in entry["message"]]


@contextlib.asynccontextmanager
async def nginx(folder, port, locations):
    binary = program("nginx", "apt install nginx")
    temporary = "".join(
        f"{kind}_temp_path {folder};"
        for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/nginx.pid; events {{}}"
        f"http {{ access_log off; {temporary} server {{ listen 127.0.0.1:{port}; {locations} }} }}"
    )

    async def listens():
        assert process.poll() is None, "nginx has ended"
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with subprocess.Popen([binary, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as process:
        try:
            await eventually(listens)
            yield
        finally:
            process.terminate()
