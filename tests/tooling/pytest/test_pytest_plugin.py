from xml.etree import ElementTree

import pytest


@pytest.fixture
def project(project):
    project.add()
    project.add("other")
    project.approve()
    project.write("pytest.ini", "[pytest]\ntestpaths = tests\nfable_gallery = gallery\n")
    project.write("tests/test_mine.py", "def test_mine(): assert 1 + 1 == 2")
    return project


def outcomes(project, *arguments):
    project.run("pytest", "--junit-xml", "junit.xml", *arguments)
    cases = ElementTree.parse(project.root / "junit.xml").iter("testcase")
    return {case.get("name"): "".join(case.itertext()) for case in cases}


@pytest.mark.parametrize("workers", ["0", "2"])
def test_each_preview_and_contract_is_a_test(project, workers):
    project.edit("gallery/note/view.html.jinja", "<p>", "<p>!")
    project.edit("gallery/other/component.py", "Show a", "Draw a")
    project.write("gallery/other/style.css", ".never { color: red }")
    project.write("gallery/note/test_beside.py", "def test_beside(): assert 1 + 1 == 2")
    found = outcomes(project, "-n", workers)
    assert len(found) == 2 + 2 * 7
    assert {name for name, failure in found.items() if failure} == {
        "note.hello",
        "note.disabled",
        "other:contract",
        "other:source",
    }
    assert 'says "!Hello", was "Hello"' in found["note.hello"]
    assert "gallery/other/style.css:1" in found["other:source"]
    assert "fable-gallery approve note.hello" in found["note.hello"]
    assert len(list(project.root.glob(".fable-gallery/gallery/*.diff.png"))) == 2


def test_selection(project):
    assert outcomes(project, "-k", "other and loading") == {"other.loading": ""}
    assert outcomes(project, "tests") == {"test_mine": ""}
    assert len(outcomes(project, "gallery")) == 14
    project.write("pytest.ini", "[pytest]\nfable_gallery = gallery\n")
    assert "15 passed" in project.run("pytest").stdout
    project.write("pytest.ini", "[pytest]\n")
    assert outcomes(project) == {"test_mine": ""}


def test_a_gallery_that_does_not_load_is_an_error_with_its_line(project):
    project.write("gallery/note/view.html.jinja", "{{ txet }}")
    result = project.run("pytest")
    assert result.returncode == 2
    assert "gallery/note/view.html.jinja:1: 'txet' is undefined" in result.stdout
