"""GOV.UK Frontend, through the macros of govuk-frontend-jinja."""

import json
from html.parser import HTMLParser

from jinja2 import Environment, PackageLoader, PrefixLoader

from fable_gallery import Component, Registry, Renderer, Tool
from tests.libraries import harness
from tests.support import part

APP = """
from jinja2 import Environment, PackageLoader, PrefixLoader
env = Environment(loader=PrefixLoader({"govuk_frontend_jinja": PackageLoader("govuk_frontend_jinja")}))
"""
CARD = """\
{% from "govuk_frontend_jinja/components/button/macro.html" import govukButton %}
{% from "govuk_frontend_jinja/components/inset-text/macro.html" import govukInsetText %}
{{ govukInsetText({"text": text}) }}
{{ govukButton({"text": "Save", "attributes": fable.on("save", {"text": text})}) }}
"""


class Outline(HTMLParser):
    """Tags, attributes and words, without the spaces in which Jinja and Nunjucks differ."""

    def __init__(self, html):
        super().__init__()
        self.items = []
        self.feed(html)
        self.close()

    def handle_starttag(self, tag, attrs):
        self.items.append((tag, {name: (value or "").split() for name, value in attrs}))

    def handle_endtag(self, tag):
        self.items.append(f"</{tag}>")

    def handle_data(self, data):
        self.items += data.split()


def test_every_fixture_draws_as_govuk_says(node_modules, tmp_path):
    library = PrefixLoader({"govuk_frontend_jinja": PackageLoader("govuk_frontend_jinja")})
    components, fixtures = [], []
    for file in sorted(node_modules.glob("govuk-frontend/dist/govuk/components/*/fixtures.json")):
        name = file.parent.name
        macro = f"govuk{name.title().replace('-', '')}"
        (card := tmp_path / f"{name}.jinja").write_text(
            f'{{% from "govuk_frontend_jinja/components/{name}/macro.html" import {macro} %}}'
            f"{{{{ {macro}(params) }}}}"
        )
        renderer = Renderer(str(card), to_props=lambda params: {"params": params})
        components.append(Component(name=name, schema=dict, tool=Tool("Show."), renderer=renderer))
        fixtures += [(name, each) for each in json.loads(file.read_bytes())["fixtures"]]
    registry = Registry(components, environment=Environment(loader=library))
    different = []
    for name, fixture in fixtures:
        card = registry.draw(part(name, input=fixture["options"]))
        if card.failure or Outline(card.html).items[1:-1] != Outline(fixture["html"]).items:
            different.append((name, fixture["name"], card.failure))
    assert (len(fixtures), different) == (657, [])


def test_a_card(project, page, node_modules):
    harness.install(project, node_modules, "govuk-frontend/dist/govuk/assets/fonts")
    harness.install(project, node_modules, "govuk-frontend/dist/govuk/govuk-frontend.min.css")
    project.write("shop/web.py", APP)
    project.add(template=CARD, renderer="handlers=['save']")
    folder = "../node_modules/govuk-frontend/dist/govuk"
    harness.configure(
        project,
        f"environment: shop.web:env\nstylesheets: [{folder}/govuk-frontend.min.css]\n"
        f"static: {{/assets: {folder}/assets}}\n",
    )
    assert 'class="govuk-inset-text"' in harness.built(project)
    assert project.command("check").returncode == 0
    (project.root / "assets").symlink_to(project.gallery / folder / "assets")
    with harness.streamed(project, page, {"text": "<b>&amp;"}) as card:
        inset = card.locator(".govuk-inset-text")
        assert inset.inner_text() == "<b>&amp;"
        assert inset.evaluate("e => getComputedStyle(e).borderLeftWidth") == "10px"
        card.get_by_role("button").click()
        assert page.evaluate("fired") == [["save", {"text": "<b>&amp;"}]]
    warning = '"Save", "classes": "govuk-button--warning"'
    view = "gallery/note/view.html.jinja"
    assert "pixels" in harness.catches(project, lambda: project.edit(view, '"Save"', warning))
