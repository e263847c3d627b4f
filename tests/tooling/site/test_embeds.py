"""Cards embedded in a page of the docs."""

import pytest
from playwright.sync_api import expect

from tests.support import serving


@pytest.mark.parametrize(("directories", "url"), [("true", "a/b/"), ("false", "a/b.html")])
def test_a_page_embeds_a_preview_states_and_a_schema(project, page, directories, url):
    samples = "hello:\n  input: {text: Hello}\nthe other:\n  input: {text: Bye}\n"
    project.add(files={"samples.yaml": samples})
    project.configure(f"use_directory_urls: {directories}\n")
    lines = [f"<!-- fable: note {what} -->" for what in ("the other", "states", "schema")]
    project.write("docs/a/b.md", "\n\n".join([*lines, "`<!-- fable: nothing -->`"]))
    project.build()
    with serving(project.root) as server:
        page.goto(f"{server.url}site/{url}")
        expect(page.locator("iframe")).to_have_count(6)
        expect(page.frame_locator("iframe >> nth=0").get_by_text("Bye")).to_be_visible()
        expect(page.get_by_role("cell", name="What it says.")).to_be_visible()
        page.locator("figcaption a").first.click()
        expect(page.get_by_label("Sample")).to_have_value("the-other")
        page.close()  # Its frames may still be loading when the server stops.


def test_a_misspelt_directive_fails_a_strict_build(project):
    project.add()
    project.write(
        "docs/a.md", "---\na: b\n---\n<!-- fable: noet -->\n\n<!-- fable: note lodaing -->\n"
    )
    result = project.mkdocs("build", "--strict")
    assert result.returncode == 1
    assert "a.md:4: no component is named `noet`. Did you mean `note`?" in result.stderr
    assert "a.md:6: `note` has no `lodaing` to show. Did you mean `loading`?" in result.stderr
