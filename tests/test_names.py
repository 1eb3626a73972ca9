"""A name stands for one thing."""

import ast
from collections import Counter

from run import PACKAGES
from tests.support import ROOT


def test_no_two_public_classes_share_a_name():
    files = [path for package in PACKAGES for path in (ROOT / package).rglob("*.py")]
    nodes = (node for path in files for node in ast.parse(path.read_text(encoding="utf-8")).body)
    names = Counter(node.name for node in nodes if isinstance(node, ast.ClassDef) and node.name[0] != "_")
    assert "Index" in names
    assert not [name for name, count in names.items() if count > 1]
