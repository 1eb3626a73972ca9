"""Variables and keys that are no settings."""

import re

import pytest

from tests.support import ROOT
from venuerec.app.settings import load_settings
from venuerec.domain.errors import InputError

PLATFORM = {
    "PORT": "tcp://10.0.0.7:80",
    "SERVICE_HOST": "10.0.0.7",
    "SERVICE_PORT": "80",
    "SERVICE_PORT_HTTP": "80",
    "PORT_80_TCP": "tcp://10.0.0.7:80",
    "PORT_80_TCP_ADDR": "10.0.0.7",
    "NEO4J_PORT": "tcp://10.0.0.8:7687",
    "NEO4J_SERVICE_HOST": "10.0.0.8",
    "API_PORT_53_UDP_PROTO": "udp",
    "NAME": "/web/venuerec",
    "ENV_LANG": "C",
}


@pytest.fixture
def file(tmp_path, monkeypatch):
    (path := tmp_path / "config.toml").touch()
    monkeypatch.setenv("VENUEREC_CONFIG", str(path))
    return path


@pytest.mark.parametrize(
    ("typo", "meant"),
    [("EXCLUDE_CATEGORY", "EXCLUDE_CATEGORIES"), ("APIKEY", "API_KEY"), ("API_PORT", "PORT")],
)
def test_an_unknown_variable_is_refused_and_its_value_not_shown(monkeypatch, typo, meant):
    monkeypatch.setenv(f"VENUEREC_{typo}", "secret")
    with pytest.raises(
        InputError, match=rf"{typo} is not a setting; the nearest is VENUEREC_{meant}\."
    ) as error:
        load_settings()
    assert "secret" not in str(error.value)


def test_an_unknown_key_is_refused(file):
    file.write_text('exclude_category = ["Bar"]')
    with pytest.raises(InputError, match="the nearest is exclude_categories"):
        load_settings()


def test_a_platform_s_variables_are_no_settings(file, monkeypatch):
    for name, value in PLATFORM.items():
        monkeypatch.setenv(f"VENUEREC_{name}", value)
    assert load_settings().port == 8000
    file.write_text('port = 9000\nneo4j_database = "filed"')
    assert (load_settings().port, load_settings().neo4j_database) == (9000, "filed")
    monkeypatch.setenv("VENUEREC_PORT", "9001")
    monkeypatch.setenv("NEO4J_DATABASE", "set")
    assert (load_settings().port, load_settings().neo4j_database) == (9001, "set")
    assert load_settings(port=9002).port == 9002


def test_our_own_scripts_name_only_settings(monkeypatch):
    scripts = [ROOT / name for name in ("docker-compose.yml", "Dockerfile", "run.py", ".ci/run")]
    scripts += [*ROOT.glob("docker/*.sh"), *ROOT.glob("benchmarks/*.py")]
    names = {name for path in scripts for name in re.findall(r"\bVENUEREC_\w+", path.read_text("utf-8"))}
    assert "VENUEREC_API_KEY" in names
    for name in names:
        with monkeypatch.context() as patch:
            patch.setenv(name, "?")
            try:
                load_settings()
            except InputError as error:
                assert "is not a setting" not in str(error)  # noqa: PT017
