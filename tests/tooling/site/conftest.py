"""One small gallery with awkward cards, built once for each host."""

import subprocess
import sys

import pytest

from tests.support import Project, serving

THEME = """
  name: material
  font: false
  features: [navigation.instant, navigation.expand]
  palette:
    - {scheme: default, toggle: {icon: material/brightness-7, name: Go dark}}
    - {scheme: slate, toggle: {icon: material/brightness-4, name: Go light}}"""
MANIFEST = """\
---
should_choose: [Where has my parcel got to?]
---
Use it for **one** order, as in [the guide](https://example.com).

- Put the column that names a row first, and send `initialSort` (never "descending").
- Totals & tax come last.
"""
MODELS = """\
from typing import Annotated

from pydantic import BaseModel, Field, field_validator

from .._shared.kinds import Code

CUSTOMERS = {"ann": "SECRET"}


class Unused(BaseModel):
    secret: str = "SECRET"


class Order(BaseModel):
    text: str
    code: Code | None = None
    tags: list[Annotated[str, Field(description="A short label.", max_length=9)]] = []
    at: tuple[
        Annotated[float, Field(description="Latitude.", le=90)],
        Annotated[float, Field(description="Longitude.")],
    ] = (0, 0)
    size: Annotated[int, Field(ge=1, le=5)] | Annotated[str, Field(max_length=3)] = 1
    stock: dict[str, Annotated[int, Field(description="How many are left.")] | None] = {}

    @field_validator("text")
    @classmethod
    def known(cls, text):
        return CUSTOMERS.get(text, text)
"""
KINDS = """\
from typing import Annotated

from pydantic import Field

Code = Annotated[str, Field(description="The depot's code.", examples=["LHR"], min_length=3)]
TOKEN = "SECRET"
"""
COMPONENT = """\
from fable_gallery import Component, Renderer, Tool

from . import models

card = Component(
    name="lookupOrder",
    schema=models.Order,
    tool=Tool("Find an order by its `orderId`."),
    renderer=Renderer("view.html.jinja", handlers=["onTrackParcel"]),
    group="Desk",
)
"""
PANELS = {
    "fixed": "<aside style='position: fixed; inset: 0 0 0 auto; width: 200px'>{{ text }}</aside>",
    "sheet": "<dialog open style='height: 100vh'>{{ text }}</dialog>",
}


def write_gallery(project):
    files = {
        "component.py": COMPONENT,
        "models.py": MODELS,
        "manifest.md": MANIFEST,
        "samples.yaml": "hello: {input: {text: Hello}}\nlate: {input: {text: Late}}\n",
        "notes.txt": "{# SECRET #}",
        "style.css": '@import "../_shared/rows.css";',
    }
    template = """{% import "rows.html.jinja" as rows %}{% include "notes.txt" %}
        {{ rows.row(text) }}<input aria-label="Reason"> <a href="orders/1">Open</a>"""
    project.add(folder="parcels", template=template, files=files)
    project.write("gallery/_shared/kinds.py", KINDS)
    project.write("gallery/_shared/rows.css", "b { font-weight: 600 }")
    macro = '{% macro row(text) %}<b>{{ text }}</b>{% include "cell.html.jinja" %}{% endmacro %}'
    project.write("gallery/_shared/rows.html.jinja", macro)
    project.write("gallery/_shared/cell.html.jinja", "<hr>")
    for name, template in PANELS.items():
        project.add(name, template, extra='group="Panels"')
    project.write("gallery/gallery.yml", "widths: [360, 720]\n")
    for title in ("Themes", "Names", "First steps", "Rows and columns", "Put it away"):
        project.write(f"docs/{title.split()[0].lower()}.md", f"# {title}\n\nA page.")


@pytest.fixture(scope="session")
def hosts(tmp_path_factory):
    """Gives the address of the site that a host builds, which is under a sub-path."""
    root = tmp_path_factory.mktemp("hosts")
    with serving(root, is_fixed=True) as server:

        def built_by(host):
            url = f"{server.url}{host}/site/"
            if (root / host).exists():
                return url
            project = Project(root / host)
            write_gallery(project)
            if host == "zensical":
                assert project.command("export", "docs").returncode == 0
                project.configure(f"site_url: {url}\nplugins: [search, awesome-nav]", THEME)
                command = [sys.executable, "-m", "zensical", "build", "--strict"]
                subprocess.run(command, cwd=project.root, check=True)
            else:
                project.configure(f"site_url: {url}" * (host == "instant"), THEME)
                project.build()
            return url

        yield built_by


@pytest.fixture
def order(hosts):
    """The address of a component's page."""
    return f"{hosts('mkdocs')}components/lookup-order/"


@pytest.fixture(params=["instant", "zensical"])
def order_anywhere(hosts, request):
    return f"{hosts(request.param)}components/lookup-order/"
