"""The gallery on ProperDocs, and exported to Zensical."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.live import served
from tests.support import serving

MANIFEST = 'Use it like this:\n\n```json\n\t{{ text }}\n```\n\n--8<-- "secret"\n'
PALETTE = """
  name: material
  font: false
  features: [navigation.instant]
  palette: [{scheme: slate}]"""


@pytest.fixture
def project(project):
    template = (
        '<img src="/static/a dot.svg" alt="Dot"><button {{ fable.on("pick") }}>{{ text }}</button>'
    )
    files = {"manifest.md": MANIFEST}
    project.add(template=template, files=files, renderer="handlers=['pick']", extra="group='Desk'")
    project.add("other")
    project.write(
        "static/a dot.svg", '<svg xmlns="http://www.w3.org/2000/svg" width="7" height="7"/>'
    )
    project.write("gallery/gallery.yml", "static: {/static: ../static}\n")
    return project


def browse(page, url):
    page.goto(url)
    expect(page.frame_locator(".fg-tile iframe[title=note]").get_by_text("Hello")).to_be_visible()
    page.locator(".fg-tile").get_by_role("link", name="note").click()
    stage = page.frame_locator(".fg-stage iframe")
    expect(stage.get_by_alt_text("Dot")).to_have_js_property("naturalWidth", 7)
    expect(stage.locator("html")).to_have_attribute("data-theme", "dark")
    stage.get_by_role("button").click()
    expect(page.locator(".fg-log li")).to_have_count(1)
    page.get_by_role("button", name="Loading").click()
    expect(stage.locator("[data-fable-view=loading]")).to_be_visible()
    page.get_by_role("button", name="Show the edge cases").click()
    edge = page.locator("[data-fg-edges] iframe").first
    edge.scroll_into_view_if_needed()
    expect(edge.content_frame.get_by_alt_text("Dot")).to_have_js_property("naturalWidth", 7)
    page.locator(".fg-pages").get_by_role("link", name="Manifest").click()
    expect(page.locator("pre[data-language=text]")).to_have_js_property(
        "textContent", MANIFEST.strip()
    )
    page.wait_for_load_state("networkidle")


def test_properdocs_builds_it(project, page):
    project.configure("site_dir: out/ui\n", theme=PALETTE)
    (project.root / "mkdocs.yml").rename(project.root / "properdocs.yml")
    assert project.command("init").returncode == 0
    assert not (project.root / "mkdocs.yml").exists()
    assert project.run("properdocs", "build", "--strict").returncode == 0
    with serving(project.root / "out") as server:
        browse(page, f"{server.url}ui/components/")


def test_properdocs_serves_it_live(project, page):
    with served(project, "properdocs") as site:
        with site.one_rebuild():
            project.edit("gallery/note/samples.yaml", "Hello", "Howdy")
        page.goto(f"{site.url}components/note/")
        expect(page.get_by_label("input text")).to_have_value("Howdy")
        page.close()


@pytest.mark.parametrize(("folder", "directory_urls"), [("docs", True), ("docs/cards", False)])
def test_zensical_builds_the_export(project, page, folder, directory_urls):
    assert project.command("export", folder).returncode == 0
    with serving(project.root / "out") as server:
        settings = f"""
            site_url: {server.url}ui/
            site_dir: out/ui
            use_directory_urls: {directory_urls}
            plugins: [search, awesome-nav]
        """
        project.configure(settings, theme=PALETTE)
        command = [sys.executable, "-m", "zensical", "build", "--strict"]
        subprocess.run(command, cwd=project.root, check=True)
        root = "ui/" if folder == "docs" else "ui/cards/"
        browse(page, server.url + root + ("components/" if folder == "docs" else ""))
        assert "Desk" in page.locator(".md-nav--primary").text_content()
    site = project.root / "out" / root
    for component in json.loads((site / "gallery.json").read_text())["components"]:
        urls = [component["page"], component["schema"], *(p["url"] for p in component["previews"])]
        assert all((site / url).is_file() for url in urls)


def test_a_second_export_removes_its_own_stale_files_and_nothing_else(project):
    out = project.root / "out"
    project.command("export", "out")
    assert "Nothing had to be written" in project.command("export", "out").stdout
    mine = ["out/components/other/mine.md", "out/components/other/schema/index.md", "out/index.md"]
    for name in mine:
        project.write(name, "Mine")
    crlf = out / "components/other/index.md"
    crlf.write_bytes(crlf.read_bytes().replace(b"\n", b"\r\n"))
    (project.gallery / "other").rename(project.root / "gone")
    assert project.command("export", "out").returncode == 0
    left = {p.relative_to(project.root).as_posix() for p in out.rglob("*") if p.is_file()}
    assert {name for name in left if "other" in name} == set(mine[:2])
    assert [(project.root / name).read_text() for name in mine] == ["Mine"] * 3
    assert "out/components/index.md" in left


def test_a_folder_of_ours_can_become_a_file(project):
    project.write("static/docs/a.txt", "A")
    project.command("export", "out")
    (project.root / "static/docs").rename(project.root / "gone")
    project.write("static/docs", "B")
    assert project.command("export", "out").returncode == 0
    assert (project.root / "out/assets/fable-gallery/static/docs").read_text() == "B"


@pytest.mark.parametrize("name", ["out/components/note/index.md", "out/components"])
def test_an_export_replaces_no_file_of_the_users_and_fails_whole(project, name):
    mine = project.write(name, "Mine")
    result = project.command("export", "out")
    assert (result.returncode, name in result.stderr) == (2, True)
    assert list(filter(Path.is_file, (project.root / "out").rglob("*"))) == [mine]
