"""A card that a function draws, here with htpy and with plain text."""

import json

import pytest

from fable_gallery import GalleryError
from tests.support import commit, part

DRAW = """\
from htpy import button, div, img, p

from .._shared.words import LATE

SECRET = "not for the site"


def draw(names):
    fable, text = names["fable"], names["text"]
    if text == "late":
        return p[LATE]
    return div[p[text], img(src=fable.asset("logo.svg"), alt=""), button(fable.on("save"))["Save"]]
"""
VIEW = "gallery/note/view.py"
LOGO = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>'
HELLO = part(input={"text": "<b>"})


@pytest.fixture
def project(project):
    files = {"view.py": DRAW, "logo.svg": LOGO, "scan.png": ""}
    project.add(template=None, files=files, renderer="handlers=['save']")
    project.edit("gallery/note/component.py", '"view.html.jinja"', "draw")
    project.edit("gallery/note/component.py", "class Note", "from .view import draw\nclass Note")
    project.write("gallery/_shared/words.py", "LATE = 'Late'\nEARLY = 'Early'\n")
    return project


def returning(project, expression):
    project.write(VIEW, f"def draw(names):\n    return {expression}\n")


def test_it_is_drawn_in_the_cards_frame_and_can_be_disabled(project):
    registry = project.registry()
    html = registry.render(HELLO)
    assert '<p>&lt;b&gt;</p><img src="/static/cards/gallery/note/logo.svg"' in html
    assert '<button data-fable-on="save" data-fable-payload="null">' in html
    assert '<button disabled aria-disabled="true">' in registry.render(HELLO, disabled=True)
    assert 'data-fable-view="loading"' in registry.render(part(state="input-streaming"))


def test_it_gets_the_hosts_names_or_their_stand_ins(project):
    returning(project, "names['user']")
    assert "Ada" in project.registry().render(HELLO, names={"user": "Ada"})
    project.write("gallery/_shared/previews.py", "names = {'user': 'Nobody'}")
    project.write("gallery/gallery.yml", "stand_ins: gallery._shared.previews:names")
    project.write("chat.json", json.dumps(HELLO))
    assert "Nobody" in project.command("render", "chat.json").stdout


@pytest.mark.parametrize(
    ("name", "public"),
    [
        ("'logo.svg'", {"logo.svg"}),
        ("f'{names['text']}.svg'", {"logo.svg"}),
        ("names['text']", {"logo.svg", "scan.png"}),
        ("'terms.html'", {"terms.html"}),
    ],
)
def test_only_what_it_gives_to_asset_is_public(project, name, public):
    returning(project, f"names['fable'].asset({name})")
    project.write("gallery/note/terms.html", "Terms")
    files = project.registry().assets().files
    assert {file.name for at, file in files.items() if at.startswith("gallery/")} == public


def test_the_site_shows_the_function_and_not_the_rest_of_its_file(project):
    project.build()
    shown = project.page("components/note")
    assert "def draw(names):" in shown
    assert "not for the site" not in shown
    assert list(project.site.rglob("logo.svg"))


@pytest.mark.parametrize(
    ("expression", "said"),
    [
        ("None", "the renderer's function returned None, and must return HTML"),
        ("names['txet']", "view.py:2: KeyError: 'txet'"),
        (
            "f'<p>{names['text']}</p>'",
            "view.py:2: the text of `input.text` reaches the page as markup",
        ),
        ("str(1 / len(names['text']))", "view.py:2: ZeroDivisionError"),
        ("f'{names['text'].upper}'", "view.py:1: this prints the function `upper`"),
        ("f'<a {names['fable'].on('sav')}>'", "view.py:2: the handler `sav` is used but not"),
        ("getattr(names['fable'], 'asset')('logo.svg')", "`logo.svg`, which is not a public file"),
    ],
)
def test_check_finds_its_mistakes(project, expression, said):
    returning(project, expression)
    assert said in project.command("check").stdout


def test_an_async_function_is_refused(project):
    project.edit(VIEW, "def draw", "async def draw")
    with pytest.raises(GalleryError, match="a function that is not async"):
        project.registry()


def test_its_undrawn_lines_are_listed_and_covered(project):
    def undrawn():
        result = project.command("check", "--json")
        assert result.returncode == 0, result.stdout
        return [(each["file"], each["line"]) for each in json.loads(result.stdout)["undrawn"]]

    assert undrawn() == [(VIEW, 11)]
    said = project.command("sample", "--cover").stdout
    assert "Every line that can be measured is drawn" in said and "yourself: note." in said
    assert undrawn() == []


def test_an_edit_that_no_preview_shows_is_unseen(project):
    def unseen(*arguments):
        run = project.test(*arguments)
        assert (run.found, run.code) == ({}, bool(run.json["unseen"]))
        return [(each["file"], each["line"]) for each in run.json["unseen"]]

    project.write("gallery/note/row.html", "{% if late %}\n<p>Late</p>\n{% endif %}\n")
    commit(project.root)
    project.approve()
    project.edit(VIEW, "p[LATE]", "(p[LATE])  # A comment.")
    project.edit(VIEW, "not for the site", "of the back end")
    project.edit("gallery/_shared/words.py", "Early", "Soon")
    project.edit("gallery/note/row.html", "<p>", "  {# A comment. #}<p>")
    assert unseen() == []
    project.edit(VIEW, "p[LATE]", "div[LATE]")
    project.edit("gallery/_shared/words.py", "Late", "Tardy")
    project.edit("gallery/note/row.html", "Late", "Tardy")
    edits = [("gallery/_shared/words.py", 1), ("gallery/note/row.html", 2), (VIEW, 11)]
    assert unseen() == unseen("--against", "HEAD") == edits


@pytest.mark.parametrize(
    ("name", "before", "comments", "edit"),
    [
        ("a.mako", "<%text>\n## One\n</%text>", "## Why.\n<%doc>\nHow.\n</%doc>\n", "Two"),
        ("a.hbs", "One", "{{! Why. }}{{!-- {{how}} --}}\n", "{# Text. #}One"),
    ],
)
def test_each_language_has_its_own_comments(project, name, before, comments, edit):
    project.write(f"gallery/note/{name}", before)
    project.approve("note:source")
    project.write(f"gallery/note/{name}", comments + before)
    assert project.test("note:source").code == 0
    project.edit(f"gallery/note/{name}", "One", edit)
    assert project.test("note:source").json["unseen"]
