#!/usr/bin/env python3
"""Runs venuerec from a clone, on a machine that has only Python 3.11 or later.

    python3 run.py demo                 or any other venuerec command
    python3 run.py test [pytest's arguments]

The first run installs what is needed into .venv; later ones do so only when the dependencies change.
"""

# To refresh the pins, for every supported Python and platform:
#   uv pip compile pyproject.toml --extra dev --universal --python-version 3.11 --upgrade \
#       --no-header --no-annotate -o constraints.txt

from __future__ import annotations

import hashlib
import os
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PROGRAMS = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = PROGRAMS / ("python.exe" if os.name == "nt" else "python")
OLDEST_PYTHON = (3, 11)
PACKAGES = ("app", "cypher", "domain", "loaders")
CHROMIUM_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")


def note(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def succeeds(*command: str | Path) -> bool:
    """Set-up writes to standard error only, which leaves standard output to venuerec."""
    return subprocess.run(command, cwd=ROOT, stdin=subprocess.DEVNULL, stdout=sys.stderr).returncode == 0


def link_packages() -> None:
    """Shows mypy and editors the tree as it is installed. Python itself needs no links."""
    for name in PACKAGES:
        with suppress(OSError):  # it exists, or Windows does not allow it
            (ROOT / "venuerec" / name).symlink_to(Path("..", name), target_is_directory=True)


def install(extras: str) -> None:
    link_packages()
    dependencies = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    # An environment holds its own path, so a clone that was moved needs a new installation.
    digest = hashlib.sha256(dependencies + bytes(ROOT)).hexdigest()
    receipt = VENV / "installed.txt"
    if PYTHON.exists() and receipt.exists() and receipt.read_text().startswith(digest + extras):
        return
    note("Installing venuerec into .venv. This takes a minute or two, once.")
    receipt.unlink(missing_ok=True)
    create_environment()
    pip = (PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check")
    if not succeeds(*pip, "--constraint", "constraints.txt", "--editable", f".{extras}"):
        sys.exit("The installation failed. See pip's message above, then run this command again.")
    receipt.write_text(digest + extras)


def create_environment() -> None:
    if PYTHON.exists() and shutil.which("pip", path=str(PROGRAMS)):
        return
    # An upgrade of Python leaves links that lead nowhere, and venv does not replace them by itself.
    clear = ["--clear"] if PYTHON.is_symlink() and not PYTHON.exists() else []
    if not succeeds(sys.executable, "-m", "venv", *clear, VENV):
        sys.exit("Python could not create .venv. On Debian and Ubuntu, install the package python3-venv.")


def installed_chromium() -> str | None:
    """The browser named in CHROMIUM, or one on PATH. Without either, the tests use Playwright's own."""
    return os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, CHROMIUM_NAMES)), None)


def provide_chromium() -> None:
    if installed_chromium():
        return
    can_use_apt = shutil.which("apt-get") and os.geteuid() == 0
    if succeeds(PYTHON, "-m", "playwright", "install", "--only-shell", "chromium"):
        if can_use_apt:
            succeeds(PYTHON, "-m", "playwright", "install-deps", "chromium")
        return
    if can_use_apt and succeeds("apt-get", "update", "-qq"):
        note("Installing the distribution's Chromium instead.")
        succeeds("env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "install", "-qqy", "chromium")
    if not installed_chromium():
        sys.exit("The tests need Chromium or Chrome. Put one on PATH, or its path in the variable CHROMIUM.")


def hand_over(*command: str) -> None:
    """Becomes the command, so that signals reach it and its exit status is ours."""
    if os.name == "nt":  # which has no real exec; Ctrl-C reaches the child by itself
        signal.signal(signal.SIGINT, lambda *_: None)
        sys.exit(subprocess.call(command))
    os.execv(command[0], command)


def main(arguments: list[str]) -> None:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit(f"venuerec needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    if arguments[:1] == ["test"]:
        install("[dev]")
        provide_chromium()
        os.chdir(ROOT)
        hand_over(str(PYTHON), "-m", "pytest", *arguments[1:])
    else:
        install("")
        hand_over(str(PROGRAMS / "venuerec"), *arguments)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
