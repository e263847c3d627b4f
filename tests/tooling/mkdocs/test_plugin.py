import json
import re
import socket
import subprocess
import sys
import time
from contextlib import suppress
from html import unescape
from urllib.request import urlopen

import pytest

from tests.support import REPOSITORY, as_sse


def text_of(html):
    article = html[html.index("<article") : html.index("</article>")]
    return " ".join(unescape(re.sub(r"<[^>]+>", " ", article)).split())


def test_it_writes_nothing_into_the_project(project):
    project.add()
    before = set(project.root.rglob("*"))
    assert project.run("mkdocs", "build", env={"PYTHONDONTWRITEBYTECODE": ""}).returncode == 0
    assert {
        path for path in project.root.rglob("*") if not path.is_relative_to(project.site)
    } == before


def test_without_a_home_page_the_index_is_the_home_page(project):
    project.add()
    (project.root / "docs/index.md").unlink()
    note = project.build()["note"]
    assert f'href="./{note["page"]}"' in project.page("")


def test_an_empty_gallery_builds_and_says_what_to_do(project):
    assert project.build() == {}
    assert "There are none yet" in project.page("components")


def test_it_never_replaces_a_page_of_the_users(project):
    project.add()
    project.write("docs/components.md", "# Mine")
    assert "would replace your components.md" in project.mistakes()
    project.configure("plugins: [{fable-gallery: {site_path: ui/cards}}]")
    assert project.build()["note"]["page"] == "ui/cards/note/"


def test_a_wrong_set_up_says_what_to_do(project):
    project.configure("plugins: [{fable-gallery: {gallery_dir: cards}}]")
    assert "cards: there is no such gallery folder" in project.mistakes()
    project.configure(theme="mkdocs")
    assert "theme: material" in project.mistakes()


def test_text_from_definitions_stays_text(project):
    project.add('"><x-y>', folder="odd", extra='group="<x-y>"')
    project.add()
    project.edit("gallery/odd/component.py", "Show a note.", '\\"><x-y> {{ 1 }}')
    project.configure(theme="{name: material, features: [navigation.footer, navigation.path]}")
    project.build()
    for path in (*project.site.rglob("*.html"), project.site / "search/search_index.json"):
        assert "<x-y" not in path.read_text(encoding="utf-8"), path


def test_a_readme_links_to_pages_and_files_but_loads_nothing_from_elsewhere(project):
    readme = "# Note\n\n## Use\n[b](../b/README.md) ![a](a.png) ![far](https://example.com/a.png)"
    project.add(files={"README.md": readme, "a.png": ""})
    project.add("b")
    page = project.page(project.build()["note"]["page"])
    assert "<h3>Use</h3>" in page
    assert '<a href="../../components/b/">b</a>' in page
    assert '<img src="../../assets/fable-gallery/gallery/note/a.png" alt="a"> far' in page


def test_each_page_keeps_its_own_values_in_the_shared_shell(project):
    for name in ("a", "b", "c", "d"):
        project.add(name, extra="group='Notes'")
    project.write("docs/last.md", "# The end")
    override = """{% extends "base.html" %}
        {% block announce %}[{{ page.title | upper }} at {{ page.url }}]{% endblock %}"""
    project.write("overrides/main.html", override)
    features = "[navigation.footer, navigation.path, navigation.indexes, navigation.prune]"
    project.configure(
        "site_url: https://example.com/ui/\nnav: [index.md, components/index.md, last.md]",
        theme=f"{{name: material, custom_dir: overrides, features: {features}}}",
    )
    project.build()
    for name, before, after in (
        ("a", "../routing/", "../b/"),
        ("c", "../b/", "../d/"),
        ("d", "../c/", "../../last/"),
    ):
        page = project.page(f"components/{name}")
        assert f"<title>{name} - Cards</title>" in page
        assert f"[{name} at components/{name}/]" in page
        assert f'rel="canonical" href="https://example.com/ui/components/{name}/"' in page
        assert re.findall(r'<link rel="(?:prev|next)" href="(.*)"', page) == [before, after]
        assert re.findall(r'href="(.*)" class="md-nav__link md-nav__link--active', page) == [
            f"../{name}/"
        ]
        assert re.search(r'md-path__link">\s*<span class="md-ellipsis">\s*Notes', page)
    assert 'aria-label="Next: The end"' in page
    for kind in ("manifest", "schema"):
        assert f"[b {kind} at components/b/{kind}/]" in project.page(f"components/b/{kind}")


def test_a_large_gallery_keeps_its_navigation_small(project):
    for number in range(120):
        project.add(f"card{number:03}")
    built = project.build()
    assert len(built) == 120
    page = project.page(built["card060"]["page"])
    assert set(re.findall(r'href="\.\./card(\d+)/" class="md-nav__link', page)) == {
        f"{number:03}" for number in (0, *range(50, 101))
    }
    assert project.page("components").count("<iframe") == 120


def test_the_schema_page_explains_nested_recursive_and_union_types(project):
    source = (
        REPOSITORY / "tests/tooling/site/look/project/gallery/refund/component.py"
    ).read_text()
    samples = (
        REPOSITORY / "tests/tooling/site/look/project/gallery/refund/samples.yaml"
    ).read_text()
    project.add("refund", "", files={"component.py": source, "samples.yaml": samples})
    html = project.page(project.build()["refund"]["schema"])
    for expected in (
        "orderId string required The order to refund. matches ^ORD-",
        "lines list of Line required What is sent back. 1 to 20 items",
        "quantity integer 1 ≥ 1 ≤ 99",
        "parts list of Line []",
        "method Method (one of 2) required",
        'When kind is One of 2 Description "card" Card Back to the card that paid.',
        "note string or null null at most 200 characters",
        "Output What the tool returns",
        'Example output Copy { "reference": "RF-7" }',
    ):
        assert expected in text_of(html)
    assert set(re.findall(r'<a href="#([^"]+)"', html)) <= set(re.findall(r' id="([^"]+)"', html))


def test_a_union_of_thirty_models_is_one_table_of_links(project):
    source = """\
        from typing import Union
        from pydantic import create_model
        from fable_gallery import Component, Renderer, Tool
        kinds = tuple(create_model(f"Kind{n}", **{f"f{n}": (int, ...)}) for n in range(30))
        Note = create_model("Note", text=(str, ...), blocks=(list[Union[kinds]], []))
        card = Component(
            name="note", schema=Note, tool=Tool("Show."), renderer=Renderer("view.html.jinja")
        )
    """
    project.add(files={"component.py": source})
    html = project.page(project.build()["note"]["schema"])
    assert "blocks list of blocks (one of 30)" in text_of(html)
    for number in range(30):
        assert html.count(f'href="#input-kind{number}"') == 1
        assert html.count(f'id="input-kind{number}"') == 1


def test_serving_shows_an_edit(project):
    project.add(renderer="to_props=lambda note: {'text': 'first'}")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = f"127.0.0.1:{probe.getsockname()[1]}"

    def wait_for(text):
        for _ in range(300):
            url = f"http://{address}/assets/fable-gallery/gallery/note/hello.preview.html"
            with suppress(OSError), urlopen(url) as response:
                if text in response.read().decode():
                    return
            time.sleep(0.1)
        pytest.fail(f"{text} was never served")

    command = [sys.executable, "-m", "mkdocs", "serve", "--quiet", "--dev-addr", address]
    with subprocess.Popen(command, cwd=project.root) as server:
        try:
            wait_for("first")
            project.edit("gallery/note/component.py", "first", "again")
            wait_for("again")
        finally:
            server.terminate()


def test_nav_can_place_and_title_the_gallery_and_its_pages(project):
    project.add("a")
    project.add("b")
    project.configure(
        "nav: [index.md, Tool cards: components/index.md, Best: components/b/index.md]"
    )
    project.build()
    labels = re.findall(r'<span class="md-ellipsis">\s*(.*?)\s*<', project.page("components/a"))
    assert labels[2:] == ["Home", "Tool cards", "Overview", "Routing", "a", "Best"]


def test_it_says_so_when_another_plugin_removes_its_pages(project):
    project.add()
    project.write("hook.py", "def on_files(files, config):\n    return type(files)([])")
    project.configure("hooks: [hook.py]")
    assert "removed the gallery's pages" in project.mistakes()


def test_a_recording_becomes_a_replay_of_bounded_length(project):
    call = {"toolCallId": "c", "toolName": "note"}
    text = json.dumps({"text": "x" * 3000})
    chunks = [
        {
            "type": "tool-input-available",
            "toolCallId": "d",
            "toolName": "other",
            "input": "private",
        },
        {"type": "tool-input-start", **call},
        *({"type": "tool-input-delta", "inputTextDelta": letter, **call} for letter in text),
        {"type": "tool-input-available", "input": json.loads(text), **call},
    ]
    project.add(files={"real.sse": as_sse(chunks)})
    project.build()
    published = project.page("assets/fable-gallery/gallery/note/fable-replay.json")
    data = json.loads(published)
    frames = [data["frames"][number] for number in dict(data["replays"])["real.sse"]]
    assert 10 < len(frames) <= 48
    assert [frames[0]["view"], frames[-1]["view"]] == ["loading", "ready"]
    assert "private" not in published
    project.write("gallery/note/real.sse", as_sse(chunks[2:]))
    assert "gallery/note/real.sse:1: the input `c` goes on" in project.mistakes()


def test_a_hook_can_change_a_gallery_page(project):
    project.add()
    hook = "def on_page_context(context, page, **given):\n    page.content += f'<p>{len(page.content) > 999}!</p>'"
    project.write("hook.py", hook)
    project.configure("hooks: [hook.py]\n")
    assert "<p>True!</p>" in project.page(project.build()["note"]["page"])


def test_a_second_gallery_in_one_site_is_refused(project):
    project.configure("plugins: [fable-gallery, {fable-gallery: {site_path: more}}]\n")
    assert "A site has one gallery" in project.mistakes()


def test_the_theme_gives_the_files_that_it_gives_without_the_plugin(project):
    for name in ("extra/a.css", "extra/.hidden/b.css", ".icons/c.svg", "assets/images/favicon.png"):
        project.write(f"overrides/{name}", name)
    theme = "{name: material, custom_dir: overrides}"
    project.configure("plugins: [search]\n", theme)
    assert project.mkdocs("build", "--site-dir", "plain").returncode == 0
    project.configure("", theme)
    project.build()
    plain, ours = (
        {path.relative_to(site).as_posix() for path in site.rglob("*.*")}
        for site in (project.root / "plain", project.site)
    )
    assert "extra/a.css" in plain
    added = ("assets/fable-gallery/", "components/", "gallery.json", "llms.txt")
    assert {name for name in ours if not name.startswith(added)} == plain
    assert project.page("assets/images/favicon.png") == "assets/images/favicon.png"


def test_later_plugins_get_the_theme_as_it_was(project):
    hook = """\
        import pickle

        def on_post_build(config):
            theme = pickle.loads(pickle.dumps(config.theme))
            print(".icons/material/menu.svg" in theme.get_env().list_templates())
        """
    project.write("hook.py", hook)
    project.configure("hooks: [hook.py]\n")
    assert project.mkdocs("build").stdout == "True\n"


def test_a_file_that_cannot_be_written_is_named(project):
    project.add()
    project.write("site/assets/fable-gallery", "In the way")
    result = project.mkdocs("build", "--dirty")
    assert result.returncode == 1
    assert re.search(r"could not be built: .*fable-gallery", result.stderr)
