import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests.fakes.model import FakeModel

# `make test-all` loads the profile "thorough".
settings.register_profile(
    "quick",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=15,
    suppress_health_check=list(HealthCheck),
)
settings.register_profile("thorough", settings.get_profile("quick"), max_examples=60)
settings.load_profile("quick")

PRODUCT_VARIABLES = ("UMLBOT_", "OPENAI_", "ANTHROPIC_", "SLACK_", "TELEGRAM_")
SHARED = os.environ.get("UMLBOT_SHARED")
SKIPS_FAIL = bool(os.environ.get("CI"))


@pytest.fixture(autouse=True)
def no_real_services(monkeypatch, request):
    """No test can reach a real model or messenger by accident."""
    if not request.node.get_closest_marker("downloads"):
        # It trusts no certificate, and spares each client the time to load them all.
        monkeypatch.delenv("SSL_CERT_FILE", raising=False)
        monkeypatch.setenv("SSL_CERT_DIR", str(Path(__file__).parent))
    for name in list(os.environ):
        if name.startswith(PRODUCT_VARIABLES) and name != "UMLBOT_SHARED":
            monkeypatch.delenv(name)


@pytest.fixture(scope="session")
def shared():
    """The folder with API descriptions, checkers and other people's files."""
    if not SHARED:
        pytest.skip("UMLBOT_SHARED does not name the folder of shared material")
    return Path(SHARED).resolve()


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "shared" in item.fixturenames:
            item.add_marker(pytest.mark.slow)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    report = yield
    if report.skipped and SKIPS_FAIL:
        report.outcome = "failed"
        report.longrepr = f"A skip fails in CI: {report.longrepr}"
    return report


@pytest.fixture
async def model():
    async with FakeModel() as scripted:
        yield scripted
