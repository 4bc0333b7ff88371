from pathlib import Path

import pytest

from bot.config.models import Models
from bot.config.settings import Settings, SettingsError, load_settings

ROOT = Path(__file__).parents[2]


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_environment_wins_over_dotenv_which_wins_over_yaml(monkeypatch):
    Path("umlbot.yaml").write_text(
        "port: 1\nhost: a\nmax_elements: 7\ntelegram_allow: [12, -34]\nopenai_api_key: from-yaml\n"
        "defaults: {protocol: off, colours: off}"
    )
    Path(".env").write_text("\ufeffUMLBOT_PORT=2\r\nUMLBOT_HOST=b\nSLACK_BOT_TOKEN=xoxb\nOTHER=1\n")
    monkeypatch.setenv("UMLBOT_PORT", "3")
    monkeypatch.setenv("UMLBOT_DEFAULTS__LANGUAGE", "de")
    settings = load_settings()
    assert (settings.port, settings.host, settings.max_elements) == (3, "b", 7)
    assert settings.telegram_allow == ["12", "-34"]
    assert sorted(settings.secrets()) == ["from-yaml", "xoxb"]
    defaults = settings.defaults
    assert (defaults.protocol, defaults.colours, defaults.language) == ("off", False, "de")


@pytest.mark.parametrize(
    ("yaml", "message"),
    [
        ("prot: 1", "do not exist: prot"),
        ("port: many", "UMLBOT_PORT: Input should be a valid integer"),
        ("roles: {painter: {}}", "'conversation', 'diagram' or 'validation'"),
        ("host: a\nopenai_api_key: 'sk-secret", "not valid YAML near line 2"),
        ("- a list", "`name: value` lines"),
    ],
)
def test_a_wrong_setting_is_named_and_not_quoted(yaml, message):
    Path("umlbot.yaml").write_text(yaml)
    with pytest.raises(SettingsError) as caught:
        load_settings()
    assert message in str(caught.value)
    assert "sk-secret" not in str(caught.value)


@pytest.mark.parametrize(
    ("variables", "chosen"),
    [
        ({"OPENAI_API_KEY": "", "ANTHROPIC_API_KEY": "k"}, "anthropic:claude-sonnet-5-6"),
        ({"OPENAI_API_KEY": "k", "ANTHROPIC_API_KEY": "k"}, "openai:gpt-5.5"),
        ({"OPENAI_BASE_URL": "u", "UMLBOT_MODEL": "openai:qwen3:8b"}, "openai:qwen3:8b"),
        ({"OPENAI_API_KEY": "k", "UMLBOT_MODEL": "local:/a/b"}, "local:/a/b"),
    ],
)
def test_which_model_is_chosen(monkeypatch, variables, chosen):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert Models(load_settings()).default == chosen


@pytest.mark.parametrize(
    ("name", "message"), [("gpt-5", "names no provider"), ("anthropic:x", "ANTHROPIC_API_KEY")]
)
def test_a_model_that_cannot_work_is_refused_at_the_start(name, message):
    with pytest.raises(SettingsError, match=message):
        Models(Settings(model=name))


def test_the_example_file_loads_and_the_docs_name_every_setting():
    Path(".env").write_text((ROOT / ".env.example").read_text())
    assert load_settings().model_dump() == Settings(_env_file=None).model_dump()
    docs = (ROOT / "docs/reference/settings.md").read_text()
    assert [name for name in Settings.model_fields if name.upper() not in docs] == []


@pytest.mark.parametrize("where", ["environment", ".env"])
@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("UMLBOT_SLACK_ALOW", "UMLBOT_SLACK_ALLOW"),
        ("umlbot_slack_allow_list", "UMLBOT_SLACK_ALLOW"),
        ("UMLBOT_SLACK_ALLOW__IDS", "UMLBOT_SLACK_ALLOW"),
        ("UMBLOT_SLACK_ALLOW", "UMLBOT_SLACK_ALLOW"),
        ("UML_BOT_SLACK_ALLOW", "UMLBOT_SLACK_ALLOW"),
        ("UMLBOT-SLACK-ALLOW", "UMLBOT_SLACK_ALLOW"),
        ("UMLBOTSLACK_ALLOW", "UMLBOT_SLACK_ALLOW"),
        ("SLACK_ALLOW", "UMLBOT_SLACK_ALLOW"),
        ("UMLBOT_SLACK_BOT_TOKEN", "SLACK_BOT_TOKEN"),
    ],
)
def test_a_misspelt_variable_is_refused_with_the_nearest_name(monkeypatch, where, typed, meant):
    if where == ".env":
        Path(".env").write_text(f"{typed}=T0SECRET\n")
    else:
        monkeypatch.setenv(typed, "T0SECRET")
    with pytest.raises(SettingsError, match=f"{typed}, in .*{where}.* mean {meant}\\?$") as caught:
        load_settings()
    assert "T0SECRET" not in str(caught.value)


@pytest.mark.parametrize(
    "line",
    [
        "UMLBOT_SLACK_ALLOW: T1",
        "UMLBOT_SLACK_ALLOW T1",
        "UMLBOT_TELEGRAM_ALLOW=1 UMLBOT_SLACK_ALLOW=T1",
        "UMLBOT_SLACK_ALLOW",
        'UMLBOT_SLACK_ALLOW="T1',
        'UMLBOT_SLACK_ALLOW="T1","T2"',
        'OTHER="x\nUMLBOT_SLACK_ALLOW=T1\nMORE=y"',
    ],
)
def test_a_line_that_would_be_skipped_is_refused(line):
    Path(".env").write_text(f"# UMLBOT_HOST is unset\n\n{line}\nUMLBOT_PORT=1\n")
    with pytest.raises(SettingsError, match=r"Line 3 of \.env"):
        load_settings()


def test_a_misspelt_part_of_a_variable_is_refused_with_the_nearest_name(monkeypatch):
    monkeypatch.setenv("UMLBOT_DEFAULTS__LANGAUGE", "de")
    monkeypatch.setenv("UMLBOT_ROLES__DIAGRAM__MODLE", "x")
    with pytest.raises(SettingsError, match=r"mean MODEL\?.*mean LANGUAGE\?"):
        load_settings()


def test_an_allow_list_from_an_unset_variable_is_refused():
    Path(".env").write_text("UMLBOT_SLACK_ALLOW=${OUR_TEAM}\n")
    with pytest.raises(SettingsError, match="not set"):
        load_settings()


def test_other_programs_variables_and_kubernetes_own_are_no_typos(monkeypatch):
    Path(".env").write_text("not for us\nSLACK_TOKEN=1\nMODEL=x\nBOT_PORT=1\n")
    for service in ("UMLBOT", "UMLBOT_REDIS", "UMLBOT_UMLBOT_KROKI"):
        for end in ("SERVICE_HOST", "SERVICE_PORT", "SERVICE_PORT_HTTP", "PORT_80_TCP_ADDR"):
            monkeypatch.setenv(f"{service}_{end}", "1")
        for end in ("PORT", "PORT_80_TCP"):
            monkeypatch.setenv(f"{service}_{end}", "tcp://10.0.0.1:80")
    monkeypatch.setenv("UMLBOT_SHARED", "somewhere")
    assert load_settings().port == 3000
