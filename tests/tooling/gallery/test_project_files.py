"""What the tooling imports and publishes of a project."""

import sys


def test_a_command_sees_a_quick_edit_and_leaves_no_bytecode(project, monkeypatch):
    monkeypatch.setattr("sys.dont_write_bytecode", False)
    project.add("aaaa", folder="v1.2")
    assert "aaaa" in project.build()
    project.edit("gallery/v1.2/component.py", "aaaa", "bbbb")
    assert "bbbb" in project.build()
    assert not list(project.gallery.rglob("__pycache__"))


def test_a_command_is_not_misled_by_a_module_named_like_pythons_own(project, monkeypatch):
    monkeypatch.delitem(sys.modules, "statistics", raising=False)
    project.write("statistics.py", "raise ImportError")
    project.add(renderer="to_props=lambda note: {'text': mean([1, 3])}")
    project.edit("gallery/note/component.py", "card = ", "from statistics import mean\ncard = ")
    assert "<p>2</p>" in project.page(project.build()["note"]["previews"][0]["url"])


def test_no_private_file_reaches_the_site_or_a_baseline(project):
    template = '{% include "part.html" %}<a href="/x" download="orders.csv">{{ text }}</a>'
    files = {
        "part.html": "{# SECRET #}",
        "orders.csv": "SECRET",
        "scan.png": "SECRET",
        "script.js": 'const key = "../server.pem";',
        "README.md": "![A sketch](sketch.svg)",
        "sketch.svg": "<svg/>",
    }
    project.add(template=template, files=files)
    project.write("static/app.js", 'const key = "../server.pem"; const at = "/static/";')
    for name in (".env", "server.pem", "gallery/server.pem"):
        project.write(name, "SECRET")
    for link in ("gallery/note/logo.png", "static/logo.png"):
        (project.root / link).symlink_to(project.root / ".env")
    project.write(
        "gallery/gallery.yml",
        "themes: [light]\nwidths: [320]\nscripts: [../static/app.js]\nstatic: {/static: ../static}\n",
    )
    assert "gallery/note/sketch.svg" in project.page(project.build()["note"]["page"])
    assert project.page("assets/fable-gallery/gallery/note/sketch.svg") == "<svg/>"
    assert "gallery/note/sketch.svg" not in project.registry().assets().files
    project.approve("note.hello")
    published = [path.read_bytes() for path in project.site.rglob("*") if path.is_file()]
    assert not any(b"SECRET" in data for data in [*published, *project.stored().values()])
