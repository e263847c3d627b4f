"""Libraries that find their own files under a static folder."""

import json
import shutil
from collections import Counter
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.libraries.harness import streamed
from tests.support import commit, serving

SETTINGS = "themes: [light]\nwidths: [360]\nstatic: {/static/: ../app/public}\n"
AUTOLOADER = "scripts: [../app/public/shoelace/shoelace-autoloader.js]\n"
SET_BASE_PATH = """import { setBasePath } from "/static/shoelace/utilities/base-path.js";
    setBasePath("/static/shoelace");"""
TILE = '<svg xmlns="http://www.w3.org/2000/svg" width="256" height="256"><rect width="250" height="250" fill="{}"/></svg>'


def copy_shoelace(project, node_modules):
    """Most of its 2,000 icons are left out, to save time."""
    unused = shutil.ignore_patterns("*.d.ts", "react", "translations", "*-*.svg")
    source = node_modules / "@shoelace-style/shoelace/cdn"
    return shutil.copytree(source, project.root / "app/public/shoelace", ignore=unused)


def stored_addresses(project):
    (preview,) = json.loads(project.stored()["note.baseline.json"])["previews"]
    return {address.removeprefix("app/public/") for address in preview["files"]}


def test_leaflet_finds_its_marker_and_its_tiles_have_a_stand_in(project, node_modules, page):
    public = project.root / "app/public"
    shutil.copytree(node_modules / "leaflet/dist", public / "leaflet")
    script = """fable.wake(".map", (box) => {
        const map = L.map(box).setView([52, 4], 9);
        L.tileLayer("https://{s}.tiles.example/{z}/{x}/{y}.png").addTo(map);
        L.marker([52, 4]).addTo(map);
    });"""
    project.add(
        template='<div class="map" style="height: 200px"></div>', files={"script.js": script}
    )
    project.write("tile.svg", TILE.format("wheat"))
    loaded = "stylesheets: [../app/public/leaflet/leaflet.css]\nscripts: [../app/public/leaflet/leaflet.js]\n"
    tiles = "remote_images: {'https://*.tiles.example/*': ../tile.svg}\n"
    project.write("gallery/gallery.yml", SETTINGS + loaded + tiles)
    project.approve("note.hello")
    assert "leaflet/images/marker-shadow.png" in stored_addresses(project)
    unchanged = project.test("note.hello")
    assert (unchanged.code, unchanged.json["shots"]) == (0, 0)

    project.write("tile.svg", TILE.format("teal"))
    (changed,) = project.test("note.hello").json["previews"]
    assert (changed["status"], changed.get("blocked", [])) == ("changed", [])
    project.write("tile.svg", TILE.format("wheat"))
    shutil.copy(public / "leaflet/images/layers.png", public / "leaflet/images/marker-shadow.png")
    assert project.test("note.hello").found == {"note.hello": "changed"}

    project.edit("gallery/note/script.js", "https://{s}.tiles.example/{z}/{x}/{y}.png", "/tile.svg")
    with streamed(project, page, {"text": "Hello"}) as card:
        expect(card.locator(".leaflet-marker-icon")).to_have_js_property("naturalWidth", 25)


def test_shoelace_loads_itself_and_only_what_it_asked_for_is_stored(project, node_modules):
    folder = copy_shoelace(project, node_modules)
    project.add(template='<sl-icon name="gear"></sl-icon>', files={"script.js": SET_BASE_PATH})
    project.write("gallery/gallery.yml", SETTINGS + AUTOLOADER)
    project.approve("note.hello")
    stored = stored_addresses(project)
    assert {name for name in stored if "/icons/" in name} == {"shoelace/assets/icons/gear.svg"}
    assert len(stored) < 50

    shutil.copy(folder / "assets/icons/star.svg", folder / "assets/icons/heart.svg")
    assert project.test("note.hello").json["shots"] == 0
    shutil.copy(folder / "assets/icons/star.svg", folder / "assets/icons/gear.svg")
    assert project.test("note.hello").found == {"note.hello": "changed"}


@pytest.mark.parametrize("script", [None, SET_BASE_PATH], ids=["by its tag", "as told"])
def test_shoelace_finds_its_folder_in_a_site_under_a_sub_path(project, node_modules, page, script):
    copy_shoelace(project, node_modules)
    project.add(template='<sl-icon name="gear"></sl-icon>', files={"script.js": script})
    project.write("gallery/gallery.yml", SETTINGS + AUTOLOADER)
    url = project.build()["note"]["previews"][0]["url"]
    with serving(project.root) as server:
        page.goto(f"{server.url}site/{url}")
        page.locator("sl-icon svg.bi-gear").wait_for()
    if not script:
        head = '<script type="module" src="/app/public/shoelace/shoelace-autoloader.js"></script>'
        with streamed(project, page, {"text": "Hello"}, head=head) as card:
            card.locator("sl-icon svg.bi-gear").wait_for()


def test_an_address_that_a_script_computes_is_compared_with_a_commit_and_under_pytest(project):
    script = (
        'document.querySelector("img").src = location.origin + ["", "static", "a.svg"].join("/");'
    )
    project.add(template="<img alt=''>Logo", files={"script.js": script})
    project.write("gallery/gallery.yml", SETTINGS)
    project.write("app/public/a.svg", TILE.format("wheat"))
    project.approve("note.hello")
    commit(project.root)
    assert project.test("note.hello", "--against", "HEAD").json["shots"] == 0
    project.write("app/public/a.svg", TILE.format("teal"))
    assert project.test("note.hello", "--against", "HEAD").found == {"note.hello": "changed"}
    project.write("pytest.ini", "[pytest]\nfable_gallery = gallery\n")
    assert "changed: light-360" in project.run("pytest", "-k", "hello").stdout


def test_a_build_reads_each_module_of_a_chain_a_few_times(project, monkeypatch):
    for number in range(30):
        project.write(f"app/public/{number}.js", f'import "./{number + 1}.js";')
    project.write("gallery/gallery.yml", SETTINGS)
    project.add(template='{{ text }}<script type="module" src="/static/0.js"></script>')
    opened, plain = Counter(), Path.open
    monkeypatch.setattr(
        Path, "open", lambda path, *a, **k: opened.update([path.name]) or plain(path, *a, **k)
    )
    project.build()
    assert 0 < opened["29.js"] < 8
