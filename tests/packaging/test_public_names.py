"""The catalogue and the examples, which users copy, import only what docs/python.md lists."""

import ast
import re
from importlib import import_module

import pytest

from tests.support import REPOSITORY


def public_names():
    """The dotted names in the page's tables: the package's own, then those of each module."""
    page = (REPOSITORY / "docs/python.md").read_text(encoding="utf-8")
    rows = [line.split("|")[1:3] for line in page.splitlines() if line.startswith("| `")]
    rows = [[re.findall(r"`([\w.]+)`", cell) for cell in row] for row in rows]
    own = {f"fable_gallery.{name}" for name in import_module("fable_gallery").__all__}
    modules = [(first[0], names) for first, names in rows if first and "." in first[0]]
    return own | {f"{module}.{name}" for module, names in modules for name in names}


def private_imports(source):
    """A whole module counts as private, since its attributes cannot be told from here."""
    imported = set()
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            imported |= {prefix + alias.name for alias in node.names}
    return {name for name in imported if name.startswith("fable_gallery")} - public_names()


def test_each_listed_name_exists():
    for name in public_names():
        module, _, attribute = name.rpartition(".")
        assert hasattr(import_module(module), attribute), name


@pytest.mark.parametrize("folder", ["gallery", "examples"])
def test_only_public_names_are_imported(folder):
    files = list((REPOSITORY / folder).rglob("*.py"))
    found = {file: names for file in files if (names := private_imports(file.read_bytes()))}
    assert files and found == {}


@pytest.mark.parametrize(
    "source",
    [
        "from fable_gallery.limits import to_json",
        "from fable_gallery.resources.values import as_text, sort_key",
        "from fable_gallery import limits",
        "def props():\n    import fable_gallery.resources.values",
    ],
)
def test_a_private_import_is_found(source):
    assert len(private_imports(source)) == 1
