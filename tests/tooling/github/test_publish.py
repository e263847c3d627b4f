"""`publish`, given the folders that a workflow's first job would have made."""

import shutil

import pytest
from markdown_it import MarkdownIt

from tests.support import commit, git
from tests.tooling.github.stand_in import BRANCH, WRITER


@pytest.fixture
def publish(github, project, monkeypatch):
    project.write("site/index.html", "The site")
    project.write("report/index.html", "The report")
    project.write("report/summary.md", "First")
    push(project, github, "main")

    def run(event, *arguments, permissions=WRITER, code=0, **variables):
        variables = (
            github.variables(event) | {"GITHUB_TOKEN": github.token(permissions)} | variables
        )
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        result = project.command("publish", *arguments)
        assert result.returncode == code, result.stderr
        assert "token-" not in result.stdout + result.stderr
        return result.stdout + result.stderr

    return run


def push(project, github, branch):
    project.write("version", str(next(github.ids)))
    commit(project.root)
    git(project.root, "push", "--quiet", github.remote, f"main:{branch}")
    return github.tip(branch)[:7]


def test_one_comment_is_kept_up_to_date_and_only_the_latest_pages_are_kept(
    publish, github, project
):
    for _ in range(120):
        github.comment(7, "<!-- fable-gallery -->\n\nMine", "User")
    push(project, github, "work")
    publish(earlier := github.pull_event(7, "work"))
    latest = push(project, github, "work")
    project.write("report/summary.md", "Second")
    publish(github.pull_event(7, "work"))
    assert "moved on" in publish(earlier)
    (ours,) = (comment for comment in github.comments if not comment["body"].endswith("Mine"))
    assert ours["body"].endswith("Second")
    assert f"{github.url}/pages/_reviews/7/{latest}/report/" in ours["body"]
    pages = {f"_reviews/7/{latest}/{name}/index.html" for name in ("report", "gallery")}
    assert github.files() == {".nojekyll", f"_reviews/7/{latest}/report/summary.md", *pages}
    assert git(github.remote, "rev-list", "--count", BRANCH) == "1\n"


def test_the_main_site_replaces_itself_and_the_reviews_that_are_over(publish, github, project):
    extras = [project.write(f"site/{name}", "") for name in ("gone.html", "CNAME")]
    publish(earlier := github.push_event())
    publish(earlier, "--name", "shop")
    for number in (7, 8):
        publish(github.pull_event(number, "main"))
    github.pulls[7]["state"] = "closed"
    for file in extras:
        file.unlink()
    (project.site / "link.html").symlink_to(project.root / "version")
    push(project, github, "main")
    assert "newer commit" in publish(earlier)
    assert f"{github.url}/pages/" in publish(github.push_event())
    tops = {"/".join(file.split("/")[:2]) for file in github.files()}
    assert tops == {".nojekyll", "CNAME", "index.html", "_reviews/8", "_sites/shop"}
    assert ["Open the report" in comment["body"] for comment in github.comments] == [False, True]
    assert github.comments[0]["body"].endswith("closed.\n\nFirst")


def test_a_run_that_pushes_meanwhile_loses_nothing(publish, github):
    publish(github.pull_event(8, "main"))
    theirs = github.tip(BRANCH)
    git(github.remote, "branch", "--quiet", "-D", BRANCH)
    github.before_push = lambda: git(github.remote, "branch", BRANCH, theirs)
    publish(github.pull_event(7, "main"))
    assert {file[:10] for file in github.files()} == {".nojekyll", "_reviews/7", "_reviews/8"}


def test_a_fork_is_not_published_even_with_a_token_that_can_write(publish, github, project):
    assert "fork" in publish(github.pull_event(7, "main", "stranger/cards"))
    assert "Only" in publish(github.push_event(), GITHUB_EVENT_NAME="workflow_run")
    push(project, github, "work")
    assert "Only" in publish(github.push_event("work"))
    assert (github.comments, github.tip(BRANCH)) == ([], "")


@pytest.mark.parametrize("branch", [None, "gh-pages"])
def test_the_comment_says_how_to_switch_pages_on(publish, github, branch):
    github.pages_branch = branch
    publish(github.pull_event(7, "main"))
    (comment,) = github.comments
    assert "Settings → Pages" in comment["body"]
    assert "Open the" not in comment["body"]


def test_a_failure_is_in_the_comment_in_place_of_the_earlier_result(publish, github, project):
    event = github.pull_event(7, "main")
    publish(event)
    said = publish(event, permissions=WRITER | {"contents": "read"}, code=2)
    assert "`contents: write`" in said
    assert "could not be published" in github.comments[0]["body"]
    shutil.rmtree(project.root / "report")
    publish(event)
    assert "were not compared" in github.comments[0]["body"]
    assert "Open the report" not in github.comments[0]["body"]
    assert "GITHUB_TOKEN" in publish(event, GITHUB_TOKEN="", code=2)


def test_a_payloads_text_stays_text_in_a_comment_of_any_length(publish, github, project):
    project.add()
    commit(project.root)
    text = r"`` <img src=x> [a](http://b.example) @team \\| \n\n# c"
    project.write("gallery/note/samples.yaml", f'hello:\n  input: {{text: "{text}"}}\n')
    project.test("note.hello", "--against", "main", "--report", "out")
    summary = (project.root / "out/summary.md").read_text(encoding="utf-8")
    project.write("report/summary.md", summary * 400)
    publish(github.pull_event(7, "main"))
    body = github.comments[0]["body"].split("\n\n", 2)[2]
    pieces = [
        t for block in MarkdownIt().enable("table").parse(body) for t in block.children or [block]
    ]
    assert {piece.type for piece in pieces if "@team" in piece.content} == {"code_inline"}
    assert not {piece.type for piece in pieces} & {"html_inline", "html_block", "link_open"}
    assert body.endswith("The report lists more.\n")
