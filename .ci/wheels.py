"""Asks pip whether every pinned dependency has a wheel for each supported system and Python."""

import subprocess
import sys
from importlib.metadata import distributions
from itertools import product, starmap
from pathlib import Path

from packaging.requirements import Requirement

PYTHONS = ("3.11", "3.12", "3.13")
# pip takes each name for that version of the system and all before it, except among these versions of glibc.
GLIBC = ("2014", *(f"_2_{minor}" for minor in range(17, 29)))
SYSTEMS = {
    "Linux x86-64": ("linux", [f"manylinux{glibc}_x86_64" for glibc in GLIBC]),
    "Linux ARM": ("linux", [f"manylinux{glibc}_aarch64" for glibc in GLIBC]),
    "macOS ARM": ("darwin", ["macosx_14_0_arm64"]),
    "Windows": ("win32", ["win_amd64"]),
}
# Older pips compare a package's Requires-Python with their own Python, not with the one asked for.
DRY_RUN = "install --dry-run --no-deps --only-binary=:all: --target=unused --ignore-requires-python --quiet"


def is_pure(pin: Requirement) -> bool:
    """Whether the wheel that is installed here serves every system."""
    return any(
        found.version in pin.specifier and "-none-any" in (found.read_text("WHEEL") or "")
        for found in distributions(name=pin.name)
    )


ALL_PINS = map(Requirement, (Path(__file__).parents[1] / "constraints.txt").read_text().splitlines())
PINS = [pin for pin in ALL_PINS if not is_pure(pin)]


def complaint(system: str, python: str) -> str:
    name, platforms = SYSTEMS[system]
    # pip would judge the markers by this machine.
    there = {"sys_platform": name, "python_version": python, "python_full_version": f"{python}.0"}
    pins = [f"{pin.name}{pin.specifier}" for pin in PINS if not pin.marker or pin.marker.evaluate(there)]
    target = [f"--python-version={python}", *(f"--platform={platform}" for platform in platforms)]
    command = [sys.executable, "-m", "pip", "--disable-pip-version-check", *DRY_RUN.split(), *target, *pins]
    done = subprocess.run(command, capture_output=True, text=True)
    return f"{system}, Python {python}: {done.stderr.strip().splitlines()[-1]}\n" if done.returncode else ""


sys.exit("".join(starmap(complaint, product(SYSTEMS, PYTHONS))) or 0)
