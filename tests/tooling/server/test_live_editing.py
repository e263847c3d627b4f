"""Edits under plain `mkdocs serve`."""

import json
import shutil
import time
from urllib.error import HTTPError

import pytest
from playwright.sync_api import expect

from tests.live import served

MODEL = """
from pydantic import BaseModel

class Note(BaseModel):
    text: str
    mark: str = "A"
"""


@pytest.fixture
def project(project):
    template = '{% from "ui.html" import tag %}{% include "frame.html" %}{{ tag(text) }} {{ mark }}'
    project.add(template=template)
    project.edit("gallery/note/component.py", "card = ", "from shop.models import Note\ncard = ")
    project.add("other")
    project.write("shop/models.py", MODEL)
    project.write(
        "shop/web.py",
        "import jinja2\nenv = jinja2.Environment(loader=jinja2.FileSystemLoader('shop/html'))",
    )
    project.write("shop/html/frame.html", "<i>frame</i>")
    project.write("shop/app.css", "p { color: red }")
    project.write("gallery/_shared/ui.html", "{% macro tag(text) %}<p>{{ text }}</p>{% endmacro %}")
    project.write(
        "gallery/gallery.yml", "stylesheets: [../shop/app.css]\nenvironment: shop.web:env\n"
    )
    project.write(
        "docs/index.md",
        "[States](components/note/index.md#states)\n\n<!-- fable: note schema -->\n",
    )
    project.configure(
        "site_url: https://example.org/ui/\nstrict: true\nvalidation: {anchors: warn}\n"
    )
    return project


def test_each_kind_of_edit_gives_one_rebuild(project):
    with served(project) as site:
        for file, old, new, shown in [
            ("gallery/note/view.html.jinja", "{{ mark }}", "[{{ mark }}]", "[A]"),
            ("gallery/_shared/ui.html", "<p>", "<p id=m>", "<p id=m>Hello"),
            ("gallery/note/samples.yaml", "Hello", "Howdy", "Howdy"),
            ("shop/html/frame.html", "frame<", "edged<", "edged"),
            # Edits of one size, soon after each other, are those that bytecode would hide.
            ("shop/models.py", '"A"', '"B"', "[B]"),
            ("shop/models.py", '"B"', '"C"', "[C]"),
        ]:
            with site.one_rebuild():
                project.edit(file, old, new)
            assert shown in site.preview()
        assert "&#34;C&#34;" in site.get(""), "the embedded schema follows the model"
        with site.one_rebuild():
            project.edit("shop/app.css", "red", "tan")
        assert "tan" in site.get("assets/fable-gallery/shop/app.css")
        with site.one_rebuild():
            project.edit("gallery/other/component.py", "Show a note.", "Pin a memo.")
        for path in ("components/", "components/other/", "llms.txt", "search/search_index.json"):
            assert "Pin a memo." in site.get(path)
        with site.one_rebuild():
            project.edit("docs/index.md", "States", "Moods")
        assert "Moods" in site.get("")
        assert "Howdy" in site.preview()
        with site.one_rebuild():
            project.add("third")
        assert 'href="../third/"' in site.get("components/note/")
        with site.one_rebuild():
            shutil.rmtree(project.gallery / "third")
        assert "third" not in site.get("components/note/")
        with pytest.raises(HTTPError, match="404"):
            site.preview("third")


def test_after_edits_it_serves_what_a_fresh_server_would(project):
    def pages(site):
        listed = json.loads(site.get("gallery.json"))["components"]
        paths = [c[kind] for c in listed for kind in ("page", "manifest", "schema")]
        paths += [preview["url"] for c in listed for preview in c["previews"]]
        paths += ["", "components/", "components/routing/", "gallery.json", "llms.txt"]
        texts = (site.get(path).replace(site.url, "") for path in paths)
        return dict(zip(paths, (t.partition("var livereload")[0] for t in texts), strict=True))

    with served(project) as site:
        for file, old, new in [
            ("gallery/other/samples.yaml", "hello:", "first:\n  input: {text: One}\nsecond:"),
            ("gallery/other/component.py", "What it says.", "Its words."),
            ("gallery/_shared/ui.html", "p>", "b>"),
        ]:
            with site.one_rebuild():
                project.edit(file, old, new)
        assert site.log.count("Building documentation") == 1, "none of them needed MkDocs"
        edited = pages(site)
    with served(project) as site:
        assert edited == pages(site)


def test_a_broken_component_shows_its_mistake_and_recovers(project):
    project.edit("gallery/note/component.py", "card = ", "card == ")
    with served(project) as site:
        assert "gallery/note/component.py:" in site.get("components/note/")
        with site.one_rebuild():
            project.edit("gallery/note/component.py", "card == ", "card = ")
        for file, old, new, said in [
            ("gallery/note/view.html.jinja", "{{ mark }}", "{{ marc }}", "view.html.jinja:1"),
            ("gallery/note/samples.yaml", "Hello", "[<b>]", "&lt;b&gt;"),
            ("shop/models.py", "mark: str", "mark: str:", "shop/models.py:6"),
        ]:
            with site.one_rebuild():
                project.edit(file, old, new)
            assert said in site.get("components/note/")
            assert said in site.preview()
            assert "Hello" in site.preview("other")
            with site.one_rebuild():
                project.edit(file, new, old)
            assert "Hello" in site.preview()
        assert "Mistake in shop/models.py:6" in site.log

        with site.one_rebuild():
            shutil.copytree(project.gallery / "other", project.gallery / "other_copy")
        copied = json.loads(site.get("gallery.json"))["components"][-1]
        assert "is repeated" in site.get(copied["page"])
        assert "fg-bench" in site.get("components/other/")
        with site.one_rebuild():
            project.edit("gallery/gallery.yml", "stylesheets", "stylesheet")
        assert "gallery.yml:1" in site.get("components/other/")


def test_a_watched_data_file_and_a_dot_file_of_the_docs_count_as_edits(project):
    project.write("mark.txt", "A")
    project.edit("shop/models.py", '"A"', 'open("mark.txt").read()')
    project.configure("watch: [mark.txt]\n")
    for name, target in (("self", "."), ("up", "..")):
        (project.gallery / "note" / name).symlink_to(target)
    with served(project) as site:
        with site.one_rebuild():
            project.write("mark.txt", "Z")
        assert "</p> Z" in site.preview()
        with site.one_rebuild():
            project.write("docs/.nav.yml", "nav: []")


def test_a_save_that_leaves_the_file_empty_for_a_moment_is_one_edit(project):
    with served(project) as site:
        with site.one_rebuild(), (project.gallery / "note/samples.yaml").open("w") as samples:
            time.sleep(0.12)
            samples.write("hello: {input: {text: Slow}}")
        assert "Slow" in site.preview()


def test_a_missing_template_of_the_app_is_waited_for(project):
    project.edit("gallery/note/view.html.jinja", "frame.html", "parts/new.html")
    with served(project) as site:
        assert "parts/new.html" in site.get("components/note/")
        with site.one_rebuild():
            project.write("shop/html/parts/new.html", "Arrived")
        assert "Arrived" in site.preview()


def test_the_page_of_a_renamed_or_deleted_component_leads_on(project):
    with served(project) as site:
        with site.one_rebuild():
            project.edit("gallery/other/component.py", "'other'", "'renamed'")
        assert 'class="fg-title">renamed<' in site.get("components/other/")
        with site.one_rebuild():
            shutil.rmtree(project.gallery / "other")
        assert 'class="fg-title">Components<' in site.get("components/renamed/schema/")


def test_an_edit_to_a_django_apps_filter_shows(project):
    project.add(template="{{ text | marked }}")
    project.write(
        "shop/filters.py",
        "import jinja2\ndef env(**given):\n    env = jinja2.Environment(**given)\n    env.filters['marked'] = '(A){}'.format\n    return env\n",
    )
    web = """
        import django
        from django.conf import settings
        from django.template import engines
        backend = {"BACKEND": "django.template.backends.jinja2.Jinja2", "OPTIONS": {"environment": "shop.filters.env"}}
        settings.configure(TEMPLATES=[backend], INSTALLED_APPS=["shop", "django_htmx"])
        django.setup()
        env = engines["jinja2"].env
    """
    project.write("shop/web.py", web)
    with served(project) as site:
        with site.one_rebuild():
            project.edit("shop/filters.py", "(A)", "(B)")
        assert "(B)Hello" in site.preview()


def test_the_browser_reloads_and_keeps_the_chosen_view(project, page):
    with served(project) as site:
        page.goto(f"{site.url}components/note/")
        page.get_by_role("button", name="Disabled").click()
        page.get_by_role("button", name="Dark", exact=True).click()
        project.edit("gallery/note/samples.yaml", "Hello", "Howdy")
        stage = page.frame_locator(".fg-stage iframe")
        expect(stage.locator("[data-fable-view=disabled]")).to_contain_text("Howdy")
        expect(stage.locator("html")).to_have_attribute("data-theme", "dark")
        page.close()
