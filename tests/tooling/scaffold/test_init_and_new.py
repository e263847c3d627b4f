"""`init` and `new`."""

import json
import re

import pytest

HEAD = "# Ours\nsite_name: !ENV [NAME, A]\ntheme: {name: material}\n"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (HEAD, HEAD + "plugins:\n  - search\n  - fable-gallery\n"),
        ("site_name: A", "site_name: A\nplugins:\n  - search\n  - fable-gallery\ntheme: material\n"),
        (HEAD + "plugins:\n", HEAD + "plugins: [search, fable-gallery]\n"),
        (HEAD + "plugins: []\n", HEAD + "plugins: [fable-gallery]\n"),
        (HEAD + "plugins: [search, ]  # Few\n", HEAD + "plugins: [search, fable-gallery, ]  # Few\n"),
        (HEAD + "plugins:\n    search: {}", HEAD + "plugins:\n    search: {}\n    fable-gallery: {}\n"),
        (
            f"\ufeff{HEAD}plugins:\n- search:\n    lang: en  # Café\n\n# Next\nstrict: true\n".replace("\n", "\r\n"),
            f"\ufeff{HEAD}plugins:\n- search:\n    lang: en  # Café\n- fable-gallery\n\n# Next\nstrict: true\n".replace("\n", "\r\n"),
        ),
    ],
)  # fmt: skip
def test_init_adds_the_plugin_and_loses_nothing(project, before, after):
    config = project.write("mkdocs.yml", before.encode())
    ignored = project.write(".gitignore", "site\n*.log")
    assert project.command("init").returncode == 0
    assert config.read_bytes().decode() == after
    assert ignored.read_text() == "site\n*.log\n/report/\n.fable-gallery/\n__pycache__/\n"
    assert (project.root / "docs/index.md").read_text() == "# Home\n"
    assert project.command("init").stdout.count("kept") == 3
    assert project.build() == {}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("site_name: A\ntheme: readthedocs\n", "mkdocs.yml:2: the gallery needs the Material"),
        ("INHERIT: base.yml\n", "cannot safely be added"),
        ("site_name: [\n", "not valid YAML"),
    ],
)
def test_init_writes_nothing_when_it_cannot_add_the_plugin(project, text, cause):
    config = project.write("mkdocs.yml", text)
    result = project.command("init")
    assert (result.returncode, cause in result.stderr) == (2, True)
    assert config.read_text() == text
    assert not (project.root / ".github").exists()


def test_the_workflow_and_the_next_step_name_the_sites_own_gallery_folder(project):
    project.configure("plugins:\n  - fable-gallery: {gallery_dir: ui/my cards}\n")
    said = project.command("init").stdout
    workflow = (project.root / ".github/workflows/fable-gallery.yml").read_text()
    assert re.findall(r"fable-gallery (\w+) --gallery 'ui/my cards'", workflow + said) == [
        *("check", "test", "review"),
        *("new", "add"),
    ]


MODELS = """\
from decimal import Decimal
from typing import Annotated, NotRequired

from pydantic import AfterValidator, BaseModel, Field
from typing_extensions import TypedDict


class Line(TypedDict):
    items: list[str]
    note: NotRequired[str]


class Order(BaseModel):
    order_id: str = Field(alias="orderId")
    total: Decimal
    lines: list[Line]
    parent: "Order | None" = None


class Coded(BaseModel):
    code: str = Field(pattern="^X[0-9]$")


class Tool(BaseModel):
    weight: int


class Faulty(BaseModel):
    code: Annotated[str, AfterValidator(lambda code: {}[code])]
"""
PAYLOAD = {
    "class": "A", "2nd": None, "schema": {"items": [1, 2.5]}, "a b": "no", "a_b": "010", "fable": True,
    '"; x = "': [], "größe": {}, "rows": [{"id": 1, "tool": {"x": "1e3"}}, {"id": "b"}], "mixed": [1, {"a": 1}, None],
    "gaps": [None, {"b": "kept"}],
}  # fmt: skip


def test_new_components_pass_check_and_show_their_payloads(project):
    project.write("shop/models.py", MODELS)
    # A model's API refuses such keys in an input, and `check` says so.
    project.write("payload.json", json.dumps({"type": "tool-odd", "input": {}, "output": PAYLOAD}))
    for arguments in (
        "plain",
        "showOrder --model shop.models:Order",
        "tool --model shop.models:Tool",
        "odd --payload payload.json",
    ):
        result = project.command("new", *arguments.split())
        assert result.returncode == 0, result.stderr
    assert project.command("check").stdout.startswith("No problems in 4 components")
    shown = project.page(project.build()["odd"]["previews"][0]["url"])
    assert all(
        f"<dd>{text}</dd>" in shown for text in ("A", "1.0, 2.5", "no", "010", "1e3", "b", "kept")
    )


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("note", "already there"),
        ("../up", "cannot be a tool's name"),
        ("aux", "Windows"),
        ("a --model shop.models:Ordr", "Did you mean `Order`?"),
        (
            "a --model shop.models:Coded",
            "`code` does not fit. Give such a field `examples`, or give a sample with `--payload",
        ),
        ("a --model shop.models:Coded --payload payload.json", "payload.json:1: code"),
        ("a --model shop.models:Faulty", "shop/models.py:29: KeyError"),
        ("a --payload missing.json", "cannot read it"),
    ],
)
def test_new_says_what_is_wrong_and_writes_nothing(project, arguments, cause):
    project.add(folder="memo")
    project.write("shop/models.py", MODELS)
    project.write("payload.json", '{"code": "Y"}')
    result = project.command("new", *arguments.split())
    assert (result.returncode, cause in result.stderr) == (2, True), result.stderr
    assert {path.name for path in project.gallery.iterdir()} == {"memo", "gallery.yml"}


@pytest.mark.parametrize("command", ["new memo", "add show_metric"])
@pytest.mark.parametrize("within", ["gallery", "gallery/note"])
def test_no_gallery_is_started_inside_one(project, command, within):
    project.add()
    project.root /= within
    result = project.command(*command.split())
    assert (result.returncode, "from the project's folder" in result.stderr) == (2, True)
    assert not (project.root / "gallery").exists()


def test_new_shows_unions_and_maps_field_by_field(project):
    models = """
        from pydantic import BaseModel
        class Card(BaseModel):
            last4: str
        class Cash(BaseModel):
            change: int
        class Bill(BaseModel):
            paid: Card | Cash
            extras: dict[str, int]
    """
    project.write("shop.py", models)
    project.write("bill.json", '{"paid": {"last4": "0042"}, "extras": {"wine": 1}}')
    project.command("new", "bill", "--model", "shop:Bill", "--payload", "bill.json")
    assert project.command("check").returncode == 0
    html = project.page(project.build()["bill"]["previews"][0]["url"])
    assert "<dd>0042</dd>" in html
    assert "<dt>wine</dt>" in html
