"""The code, text and email cards."""

import re
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from tests.support import part

CODE = '\nif a < b:\r\n\tprint("</code>")\n'
EMAIL = {"to": ["a+b@shop.example"], "subject": "A & B\nBcc: x@y.example", "body": "one two\nthree"}
CARDS = [
    ("show_code_block", {"language": "python", "code": CODE}, CODE, "code.py"),
    (
        "show_text_editor",
        {"label": "My notes", "content": "\nHi </textarea>"},
        "\nHi </textarea>",
        "My-notes.txt",
    ),
    (
        "show_email_composer",
        EMAIL,
        "To: a+b@shop.example\nSubject: A & B Bcc: x@y.example\n\none two\nthree",
        "A-&-B-Bcc--x@y.example.txt",
    ),
]


def copied(page):
    page.get_by_label("Copy").press("Enter")
    expect(page.locator(".content-status")).to_have_text("Copied.")
    return page.evaluate("navigator.clipboard.readText()")


@pytest.mark.parametrize(
    ("name", "payload", "text", "file"), CARDS, ids=[card[0] for card in CARDS]
)
@pytest.mark.parametrize(
    "state", ["output-available", "input-streaming", "output-error", "disabled", "stopped"]
)
def test_copy_and_download_are_exact_in_every_view(
    catalogue, show, name, payload, text, file, state
):
    wire = {"disabled": "output-available", "stopped": "input-streaming"}.get(state, state)
    options = {"disabled": state == "disabled", "finished": state == "stopped"}
    page = show(catalogue, catalogue.render(part(name, wire, input=payload), **options))
    expect(page.get_by_text("Stopped")).to_have_count(int(state == "stopped"))
    assert copied(page) == text
    with page.expect_download() as download:
        page.get_by_label("Download").click()
    assert download.value.suggested_filename == file
    assert download.value.path().read_bytes().decode() == text
    if state != "output-available":
        expect(page.locator(":read-write, a[href]")).to_have_count(0)


@pytest.mark.parametrize("name", [card[0] for card in CARDS])
@pytest.mark.parametrize(
    "partial", [None, {}, [], "x", {"code": 1, "content": [], "to": [{}], "body": None}]
)
def test_a_stream_with_no_content_yet_shows_a_skeleton(catalogue, name, partial):
    card = catalogue.draw(part(name, "input-streaming", input=partial))
    assert (card.view, card.failure) == ("loading", None)
    assert "fable-skeleton" in card.html
    stopped = catalogue.render(part(name, "input-streaming", input=partial), finished=True)
    assert "Stopped" in stopped and "fable-skeleton" not in stopped


@pytest.mark.parametrize("name", [card[0] for card in CARDS])
@pytest.mark.parametrize("state", ["output-available", "input-streaming", "output-error"])
def test_a_payload_past_the_limit_is_not_echoed(catalogue, name, state):
    large = dict.fromkeys(("code", "content", "body"), "x" * 4_000_000)
    html = catalogue.render(part(name, state, input=large))
    assert "larger than 10 MB" in html and len(html) < 5000


@pytest.mark.parametrize(
    ("name", "payload", "file"),
    [
        ("show_code_block", {"filename": "../../.bashrc"}, "bashrc"),
        ("show_code_block", {"filename": "a\u202egpj.exe"}, "a-gpj.exe"),
        ("show_code_block", {"filename": "...", "language": "ts"}, "code.ts"),
        ("show_code_block", {"filename": "x" * 200 + ".py"}, "x" * 100 + ".py"),
        ("show_text_editor", {"filename": "run me.exe"}, "run me.exe.txt"),
        ("show_text_editor", {"filename": "a.TXT", "format": "markdown"}, "a.TXT"),
        *[
            (name, {"filename": file, "language": "docker"}, file)
            for name in ("show_code_block", "show_text_editor")
            for file in ("Dockerfile", "Makefile", "LICENSE", "README.md", "Q1 notes.csv")
        ],
        ("show_code_block", {"filename": "src/app/main.test.ts"}, "main.test.ts"),
        ("show_code_block", {"filename": "C:\\bin\\deploy", "language": "sh"}, "deploy"),
        ("show_code_block", {"language": "Dockerfile"}, "Dockerfile"),
        ("show_code_block", {"language": "bash"}, "code.sh"),
        ("show_code_block", {"language": "yml"}, "code.yml"),
        ("show_code_block", {"language": "Python 3"}, "code.py"),
        ("show_code_block", {"language": "C#"}, "code.cs"),
        ("show_code_block", {"language": "r"}, "code.R"),
        ("show_code_block", {"language": "plaintext"}, "code.txt"),
        ("show_text_editor", {"filename": "README", "format": "markdown"}, "README.md"),
        ("show_text_editor", {"filename": "Profile"}, "Profile.txt"),
        ("show_text_editor", {"label": "Q1/Q2 plan"}, "Q1-Q2-plan.txt"),
    ],
)
def test_a_download_has_a_safe_name(catalogue, name, payload, file):
    html = catalogue.render(
        part(name, input={"language": "?", "code": "x", "content": "x"} | payload)
    )
    assert re.search(r'data-filename="(.*?)"', html)[1] == file


def test_code_is_coloured_unless_that_could_be_slow(catalogue):
    def html(code, language="Python"):
        return catalogue.render(part("show_code_block", input={"language": language, "code": code}))

    assert '<span class="code-keyword">if</span>' in html("if x: 1")
    assert "code-keyword" not in html("if x: 1\n" * 5000)
    assert "code-keyword" not in html("int x;" + "\n" * 19_000 + "x", "c")
    assert "<code>if x: 1</code>" in html("if x: 1", "raw")


def test_a_failed_copy_says_so(catalogue, show):
    page = show(catalogue, catalogue.render(part(CARDS[0][0], input=CARDS[0][1])))
    page.evaluate("() => { navigator.clipboard.writeText = () => Promise.reject() }")
    page.get_by_label("Copy").click()
    expect(page.get_by_text("It could not be copied")).to_be_visible()


def test_a_draft_added_later_counts_and_copies_its_edits(catalogue, show):
    page = show(catalogue)
    html = catalogue.render(part("show_text_editor", input={"content": "", "maxLength": 2}))
    page.evaluate("html => document.body.insertAdjacentHTML('beforeend', html)", html)
    page.get_by_role("textbox").fill("a👩‍🔧b")
    expect(page.get_by_text("3 of 2 characters, 1 too many")).to_be_visible()
    assert copied(page) == "a👩‍🔧b"


def test_an_email_opens_with_its_edits_once_its_addresses_are_good(catalogue, show):
    page = show(catalogue, catalogue.render(part("show_email_composer", input=EMAIL)))
    mail, gmail = page.get_by_text("Mail app", exact=True), page.get_by_text("Gmail", exact=True)
    page.get_by_label("Subject").fill("A & B")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Body")).to_be_focused()
    expect(mail).to_have_attribute(
        "href", "mailto:a%2Bb@shop.example?subject=A%20%26%20B&body=one%20two%0D%0Athree"
    )

    page.get_by_label("To", exact=True).fill("a@b.example?bcc=x&y.example")
    assert parse_qs(urlsplit(gmail.get_attribute("href")).query)["to"] == [
        "a@b.example?bcc=x&y.example"
    ]
    page.get_by_label("Body").fill("x" * 1800)
    expect(page.locator("a[href]")).to_have_text(["Gmail", "Outlook"])
    page.get_by_label("To", exact=True).fill("a@b.example, nobody")
    expect(page.get_by_text("Not an email address: nobody")).to_be_visible()
    expect(page.locator("a[href]")).to_have_count(0)
