"""What all commands share: the choice of database, the settings, and slips of the finger."""

import json

import click
import pytest
from click.testing import CliRunner

from venuerec.app.cli import main
from venuerec.app.cli.model_options import options_from
from venuerec.app.cli.options import current_settings, dataset_option
from venuerec.app.database import describe_target
from venuerec.app.listing import VenueOptions
from venuerec.app.settings import load_settings


@pytest.mark.parametrize(
    "line", ["--dataset other db status", "db --dataset other status", "db status --dataset other"]
)
def test_the_dataset_may_be_named_anywhere(line):
    status = json.loads(CliRunner().invoke(main, f"{line} --json").stdout)
    assert "other" in status["folder"]


def test_a_named_dataset_wins_over_the_server_in_the_environment(monkeypatch):
    monkeypatch.setenv("NEO4J_URI", "bolt://127.0.0.1:1")
    target = click.command("target")(dataset_option(lambda: describe_target(current_settings())))
    assert target.main(["--dataset", "trial"], standalone_mode=False) == "the local dataset 'trial'"
    assert "127.0.0.1:1" in target.main([], standalone_mode=False)


@pytest.mark.parametrize(
    ("line", "status"),
    [
        *((line, 1) for line in ["stats", "recommend 7", "export venues", "backup saved", "db browser"]),
        *((line, 0) for line in ["reset --yes", "db stop", "db status"]),
    ],
)
def test_a_mistyped_dataset_is_not_created(line, status, tmp_path):
    (tmp_path / "datasets" / "berlin" / "neo4j").mkdir(parents=True)
    result = CliRunner().invoke(main, f"{line} --dataset berlni", env={"VENUEREC_HOME": str(tmp_path)})
    assert result.exit_code == status
    assert "no local dataset 'berlni'" in result.stderr
    assert "exist: berlin." in result.stderr
    assert [path.name for path in (tmp_path / "datasets").iterdir()] == ["berlin"]


def test_a_value_may_begin_with_a_minus_and_may_not_be_left_out():
    command = click.command("ask")(options_from(VenueOptions)(lambda options: options))
    options = command.main(["--near", "-33.9,151.2", "--bbox=-74,40,-73,41"], standalone_mode=False)
    assert (options.near, options.bbox) == ("-33.9,151.2", "-74,40,-73,41")
    assert "requires an argument" in CliRunner().invoke(command, "--category").stderr


def test_a_named_settings_file_must_exist(tmp_path):
    result = CliRunner().invoke(main, "db status", env={"VENUEREC_CONFIG": str(tmp_path / "confg.toml")})
    assert result.exit_code == 1
    assert "confg.toml, which is not a file" in result.stderr


def test_a_mistyped_command_gets_a_suggestion():
    assert "Did you mean 'recommend'?" in CliRunner().invoke(main, "recomend").stderr


@pytest.mark.parametrize(
    ("variable", "value", "advice"),
    [
        ("DATASET", "../x", "(dataset: use up to 64 letters"),
        ("TILE_URL", "tiles.example", "(tile_url: give an address such as"),
        ("BROWSER_URL", "http://me:secret@graph.example", "(browser_url: give an address such as"),
        ("NEIGHBOURS", "0", "(neighbours: Input should be greater than or equal to 1; neighbours: "),
    ],
)
def test_a_wrong_setting_is_explained_in_words(variable, value, advice):
    message = CliRunner().invoke(main, "db status", env={f"VENUEREC_{variable}": value}).stderr
    assert advice in message
    assert "secret" not in message


def test_a_settings_file_saved_by_notepad_is_read_and_variables_win(tmp_path, monkeypatch):
    (tmp_path / "config.toml").write_text(
        'workers = 3\r\nneo4j_uri = "bolt://file"\r\n', encoding="utf-8-sig"
    )
    monkeypatch.setenv("VENUEREC_CONFIG", str(tmp_path / "config.toml"))
    assert (load_settings().workers, load_settings().neo4j_uri) == (3, "bolt://file")
    monkeypatch.setenv("NEO4J_URI", "bolt://variable")
    assert load_settings().neo4j_uri == "bolt://variable"


def test_a_files_headings_cannot_drive_the_terminal():
    content = "venue,time,\x1b[2Jx\n" + "1,2012-04-13,3\n" * 20
    result = CliRunner().invoke(main, "load - --dry-run", content, color=True)
    assert "among venue, time, \ufffd[2Jx" in result.stderr
