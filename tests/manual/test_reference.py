"""The reference pages name all that is public, and nothing that is not there."""

import re
from dataclasses import fields
from importlib import import_module
from typing import get_args

import pytest

from fable_gallery.adapters.definitions import Format
from fable_gallery.folder.settings import Settings
from fable_gallery.tooling.cli.commands import commands
from fable_gallery.tooling.mkdocs.plugin import GalleryOptions
from tests.support import REPOSITORY


def rows(page):
    lines = (REPOSITORY / f"docs/{page}.md").read_text(encoding="utf-8").splitlines()
    cells = (line.split("|")[1:-1] for line in lines if line.startswith("| `"))
    return [[re.findall(r"`([\w.-]+)", cell) for cell in row] for row in cells]


def test_each_command_is_listed_with_its_options():
    listed = {}
    for row in (row for row in rows("commands") if len(row) == 3):
        listed.setdefault(row[0][0], set()).update(row[2])
    assert listed == {
        name: {p.opts[0] for p in command.params if p.opts[0].startswith("--")} - {"--gallery"}
        for name, command in commands.commands.items()
    }


def test_the_command_offers_every_format_of_tool_definitions():
    (option,) = (p for p in commands.commands["tools"].params if "--format" in p.opts)
    assert set(option.type.choices) == set(get_args(Format))


def test_each_setting_is_listed():
    listed = {key for row in rows("settings") for key in row[0]}
    assert listed == {field.name for field in fields(Settings)} | set(GalleryOptions())


@pytest.mark.parametrize("module", ["stream", "chat", "adapters", "resources"])
def test_each_name_of_a_module_is_listed(module):
    (listed,) = (row[1] for row in rows("python") if row[0] == [f"fable_gallery.{module}"])
    assert set(listed) == set(import_module(f"fable_gallery.{module}").__all__)


def test_each_name_of_the_package_is_listed():
    listed = {name for row in rows("python") for name in row[0]}
    assert listed >= set(import_module("fable_gallery").__all__)
