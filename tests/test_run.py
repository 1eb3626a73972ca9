import subprocess
import sys

import pytest

import run


@pytest.mark.skipif(sys.platform == "win32", reason="an environment there holds copies, not links")
def test_an_environment_whose_python_is_gone_is_made_again(tmp_path, monkeypatch):
    programs = tmp_path / "bin"
    programs.mkdir()
    (programs / "python").symlink_to(tmp_path / "removed")
    for name, path in {"VENV": tmp_path, "PROGRAMS": programs, "PYTHON": programs / "python"}.items():
        monkeypatch.setattr(run, name, path)
    run.create_environment()
    assert subprocess.check_output([programs / "python", "-m", "pip", "--version"]).startswith(b"pip")
