"""Writes the projects that are timed: of N distinct small cards, or of N real ones."""

import shutil
from itertools import cycle, islice
from pathlib import Path

from fable_gallery.folder.discovery import component_folders, written_name

CATALOGUE = Path(__file__).parent.parent / "gallery"
MKDOCS = """\
site_name: Benchmark
theme: material
plugins: [search, fable-gallery]
"""
SETTINGS = """\
themes: [light]
widths: [800]
stylesheets: [../card.css]
"""
COMPONENT = """\
from typing import Literal

from pydantic import BaseModel, Field

from fable_gallery import Component, Renderer, Tool


class {name}(BaseModel):
    state: Literal["ready", "loading", "empty", "error", "disabled"] = Field(
        "ready", description="The view to draw."
    )
    title: str = Field(description="The card's heading.")
    metric: int = Field(description="Its main figure.")
    rows: list[tuple[str, int]] = Field(description="A label and a value for each row.")


card = Component(
    name="{name}",
    schema={name},
    tool=Tool(description="Show summary card {i}."),
    renderer=Renderer(
        "view.html.jinja",
        loading_props={{"title": "Card {i}", "note": "Loading card {i}"}},
        empty_props={{"title": "Card {i}", "note": "No data for card {i}"}},
        error_props=lambda text: {{"title": "Card {i}", "note": "Could not load card {i}"}},
    ),
)
"""
TEMPLATE = """\
<section class="card {{ fable.view }}" style="border-top-color: hsl(HUE 60% 45%)">
  <h2>{{ title }}</h2>
  {% if note is defined %}
  <p class="note">{{ note }}</p>
  {% else %}
  <p class="metric">{{ metric }}</p>
  <table><tbody>
    {% for label, value in rows %}<tr><td>{{ label }}</td><td>{{ value }}</td></tr>{% endfor %}
  </tbody></table>
  {% endif %}
  <button{% if fable.view == "loading" %} disabled{% endif %}>Refresh NUMBER</button>
</section>
"""


def write_site(root: Path) -> None:
    (root / "docs").mkdir(parents=True)
    (root / "gallery").mkdir()
    (root / "docs/index.md").write_text("# Benchmark\n")
    (root / "mkdocs.yml").write_text(MKDOCS)


def write_copies(root: Path, count: int) -> None:
    write_site(root)
    shutil.copytree(CATALOGUE / "_shared", root / "gallery/_shared")
    cards = component_folders(CATALOGUE)
    for number, card in enumerate(islice(cycle(cards), count)):
        ending, name = f"_{number}" if number >= len(cards) else "", written_name(card)
        folder = shutil.copytree(card, root / "gallery" / f"{card.name}{ending}")
        for file, before in (("component.py", 'name="'), ("manifest.md", "tool: ")):
            text = (folder / file).read_text(encoding="utf-8")
            text = text.replace(before + name, before + name + ending)
            (folder / file).write_text(text, encoding="utf-8")


def write_project(root: Path, count: int, css: str) -> None:
    write_site(root)
    (root / "gallery/gallery.yml").write_text(SETTINGS)
    (root / "card.css").write_text(css)
    for i in range(count):
        folder = root / "gallery" / f"card{i:04d}"
        folder.mkdir()
        (folder / "component.py").write_text(COMPONENT.format(name=f"Card{i:04d}", i=i))
        template = TEMPLATE.replace("HUE", str(37 * i % 360)).replace("NUMBER", str(i))
        (folder / "view.html.jinja").write_text(template)
        rows = "".join(f"      - [Item {i}-{r}, {(i + 1) * r * 7 % 1000}]\n" for r in range(1, 6))
        head = f"ready:\n  input:\n    title: Card {i}\n    metric: {1000 + 37 * i}\n    rows:\n"
        (folder / "samples.yaml").write_text(head + rows)
