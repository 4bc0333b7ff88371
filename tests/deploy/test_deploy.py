"""The Compose file and the chart, as their own programs read them."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import kubernetes_validate
import pytest
import yaml
from typer.main import get_command

import umlbot
from bot.config.settings import Settings, load_settings
from bot.store.opening import open_store
from tests.console import program
from tests.redis_server import PASSWORD, RedisServer
from umlbot.cli.commands import app

pytestmark = pytest.mark.slow

DEPLOY = Path(__file__).parents[2] / "deploy"
CHART = DEPLOY / "helm" / "umlbot"
INSTALL = "micromamba create -p .tools/deploy -c conda-forge kubernetes-helm docker-compose"
LEAST = {"image": {"repository": "registry.invalid/umlbot"}}
ALL = LEAST | {
    "publicUrl": "https://bot.invalid/tools/uml/",
    "ingress": {"enabled": True, "className": "nginx", "tlsSecretName": "tls", "console": True},
    "kroki": {"enabled": True},
    "redis": {"storageClassName": "fast"},
    "settings": {"UMLBOT_MAX_TEXT_CHARACTERS": 2_000_000, "UMLBOT_ADMIN_WRITE": True},
}
OWN_REDIS = LEAST | {"redis": {"enabled": False}, "gateway": {"replicas": 1}}


def run(name, *arguments, stdin=""):
    command = [program(name, INSTALL), *arguments]
    return subprocess.run(command, input=stdin, capture_output=True, text=True)


@pytest.fixture
def compose(tmp_path):
    def read(*options, env=f"REDIS_PASSWORD={PASSWORD}\nUMLBOT_HOST=127.0.0.1"):
        (tmp_path / ".env").write_text(env)
        file = shutil.copy(DEPLOY / "compose.yaml", tmp_path)
        done = run("docker-compose", "--file", file, *options, "config", "--format", "json")
        return done.stderr or json.loads(done.stdout)

    return read


def resources(values):
    arguments = ("template", "uml", CHART, "--values", "-")
    done = run("helm", *arguments, stdin=json.dumps(values))
    assert not done.stderr
    return {(r["kind"], r["metadata"]["name"]): r for r in yaml.safe_load_all(done.stdout) if r}


def container(resource):
    (only,) = resource["spec"]["template"]["spec"]["containers"]
    return only


def started(arguments, variables, monkeypatch):
    """The role and the settings that umlbot makes of a container's command and variables."""
    for name, value in variables.items():
        if name.startswith("UMLBOT_"):
            assert name.removeprefix("UMLBOT_").lower() in Settings.model_fields
            monkeypatch.setenv(name, value)
    command = get_command(app).commands[arguments[0]]
    return command.make_context(arguments[0], arguments[1:]).params["role"], load_settings()


def test_compose_runs_each_role_and_publishes_only_the_gateway(compose, monkeypatch):
    services = compose()["services"]
    assert set(services) == {"gateway", "worker", "redis"}
    for name in ("gateway", "worker"):
        role, settings = started(
            services[name]["command"], services[name]["environment"], monkeypatch
        )
        assert (role, settings.host) == (name, "0.0.0.0")
        assert settings.redis_url.get_secret_value() == f"redis://:{PASSWORD}@redis:6379/0"
    published = [(n, port["host_ip"]) for n, s in services.items() for port in s.get("ports", ())]
    assert published == [("gateway", "127.0.0.1")]


def test_compose_asks_for_a_redis_password(compose):
    assert "REDIS_PASSWORD" in compose(env="")


def test_kroki_is_recent_and_reaches_only_umlbot(compose):
    project = compose("--profile", "kroki")
    krokis = [s for s in project["services"].values() if "kroki" in s.get("image", "")]
    assert len(krokis) == 4
    for service in krokis:
        assert not service["networks"].keys() & project["services"]["redis"]["networks"].keys()
        assert all(project["networks"][name]["internal"] for name in service["networks"])
    for service in (*krokis, container(resources(ALL)["Deployment", "uml-kroki"])):
        assert tuple(map(int, service["image"].partition(":")[2].split("."))) >= (0, 32, 1)


async def test_both_start_a_redis_that_loses_nothing(compose, tmp_path):
    in_chart = container(resources(LEAST)["StatefulSet", "uml-redis"])["args"]
    in_chart = [PASSWORD if word == "$(REDISCLI_AUTH)" else word for word in in_chart]
    assert compose()["services"]["redis"]["command"] == ["redis-server", *in_chart]
    lossy = ("--appendonly", "no", "--maxmemory-policy", "allkeys-lru")
    async with (
        RedisServer(tmp_path, *lossy, *in_chart) as redis,
        open_store(Settings(_env_file=None, redis_url=redis.url)) as store,
    ):
        assert await store.warnings() == []


@pytest.mark.parametrize("values", [LEAST, ALL, OWN_REDIS], ids=["least", "all", "own-redis"])
def test_the_chart_passes_the_linter_and_kubernetes_schemas(values):
    lint = run("helm", "lint", "--strict", CHART, "--values", "-", stdin=json.dumps(values))
    assert lint.returncode == 0, lint.stdout
    found = resources(values)
    assert (("StatefulSet", "uml-redis") in found) == (values is not OWN_REDIS)
    pods = [r["spec"]["template"] for r in found.values() if "template" in r["spec"]]
    for (kind, _), resource in found.items():
        kubernetes_validate.validate(resource, "1.30", strict=True)
        if kind == "Service":
            selected = [p for p in pods if p["metadata"]["labels"] == resource["spec"]["selector"]]
            assert len(selected) == 1


def test_the_charts_pods_start_with_the_settings_given(monkeypatch):
    found = resources(ALL)
    for name in ("gateway", "worker"):
        own = container(found["Deployment", f"uml-{name}"])
        variables = {entry["name"]: entry["value"] for entry in own["env"] if "value" in entry}
        role, settings = started(own["args"], variables, monkeypatch)
        assert role == name and own["image"].endswith(f":{umlbot.__version__}")
        assert settings.admin_write and settings.max_text_characters == 2_000_000
        assert settings.public_url == "https://bot.invalid/tools/uml"
        hosts = re.findall(r"(uml-\w+):\d", " ".join(variables.values()))
        assert len(hosts) == 2 and all(("Service", host) in found for host in hosts)


def test_the_ingress_lets_the_console_through_only_when_asked():
    for console, last in ((False, []), (True, ["/tools/uml/admin"])):
        values = ALL | {"ingress": {"enabled": True, "console": console}}
        (rule,) = resources(values)["Ingress", "uml-gateway"]["spec"]["rules"]
        paths = [entry["path"] for entry in rule["http"]["paths"]]
        assert rule["host"] == "bot.invalid"
        assert paths == ["/tools/uml/slack", "/tools/uml/telegram", *last]


@pytest.mark.parametrize(
    ("values", "missing"),
    [({}, "image.repository"), (LEAST | {"ingress": {"enabled": True}}, "publicUrl")],
)
def test_the_chart_names_what_it_lacks(values, missing):
    done = run("helm", "template", "uml", CHART, "--values", "-", stdin=json.dumps(values))
    assert done.returncode == 1 and missing in done.stderr
