"""Cards on Tailwind with daisyUI, Bootstrap, Plotly, htmx and Alpine, and ours beside their resets."""

import subprocess

import pytest
from playwright.sync_api import expect

from fable_gallery.tooling.gallery.loader import Gallery
from tests.libraries.harness import built, catches, configure, install, streamed
from tests.support import REPOSITORY, part, serving

HELLO = {"text": "Hello"}
DAISY = """<div class="card card-border w-88 bg-base-100 dark:shadow-lg"><div class="card-body">
  <h2 class="card-title">{{ text }}</h2><input class="input" aria-label="Name">
  <button class="btn btn-primary" {{ fable.on("buy") }}>Buy</button>
</div></div>"""
UTILITIES = """<section class="fable-card max-w-80 gap-1"><p class="mt-6">{{ text }}</p>
  <button class="fable-button hidden">A</button><button class="fable-button w-40 md:flex">B</button>
</section>"""
BOOTSTRAP = """<div class="card" style="width: 18rem"><div class="card-body">
  <h5 class="card-title">{{ text }}</h5><input class="form-control" aria-label="Name">
  <button class="btn btn-primary" data-bs-toggle="collapse" data-bs-target="#more">More</button>
  <p class="collapse" id="more">Details</p>
</div></div>"""
PLOT = """<div style="height: 200px" data-title="{{ text }}"></div>
<script>
  const box = document.currentScript.previousElementSibling;
  Plotly.newPlot(box, [{type: "bar", y: [1, 3, 2]}], {margin: {t: 40}, title: {text: box.dataset.title}});
</script>"""
PLOTLY = "plotly.js-basic-dist-min/plotly-basic.min.js"
# Unlike `getComputedStyle`, this leaves `auto` as it is, so the window's width does not count.
STYLES = """card => [card, ...card.querySelectorAll("*")].map((element) =>
    Object.fromEntries([...element.computedStyleMap()].map(([name, value]) => [name, `${value}`])))"""


@pytest.fixture(scope="module")
def tailwind(node_modules, tmp_path_factory):
    """What Tailwind compiles for the cards above."""
    folder = tmp_path_factory.mktemp("tailwind")
    (folder / "node_modules").symlink_to(node_modules.resolve())
    (folder / "cards.html").write_text(DAISY + UTILITIES)
    source = '@import "tailwindcss" source(none); @source "cards.html"; @plugin "daisyui";'
    (folder / "app.css").write_text(source + "@theme { --font-sans: serif; }")
    command = [node_modules / ".bin/tailwindcss", "--input", "app.css"]
    return subprocess.run(command, cwd=folder, capture_output=True, check=True).stdout


@pytest.fixture(scope="module")
def bootstrap(node_modules):
    return (node_modules / "bootstrap/dist/css/bootstrap.min.css").read_bytes()


def open_bare(page, project, head, body, root=""):
    project.write("bare.html", f'<!doctype html><html lang="en" {root}>{head}{body}'.encode())
    page.goto((project.root / "bare.html").as_uri())


@pytest.mark.parametrize(
    ("library", "card", "setting", "dark"),
    [
        ("tailwind", DAISY, "", ""),
        ("bootstrap", BOOTSTRAP, "dark_mode: html[data-bs-theme=dark]", "data-bs-theme=dark"),
    ],
    ids=["tailwind", "bootstrap"],
)
def test_a_preview_has_a_bare_pages_styles(project, page, request, library, card, setting, dark):
    project.add(template=card, renderer="handlers=['buy']")
    project.write("app.css", request.getfixturevalue(library))
    configure(project, f"stylesheets: [../app.css]\n{setting}")
    preview = project.site / project.build()["note"]["previews"][0]["url"]
    html, seen = project.registry().render(part(input=HELLO)), []

    def styles():
        found = page.locator(".fable").evaluate(STYLES)
        return [{k: v for k, v in each.items() if "--fable-" not in k} for each in found]

    for theme, root in [("light", ""), ("dark", dark)]:
        page.emulate_media(color_scheme=theme)
        open_bare(page, project, '<link rel="stylesheet" href="app.css">', html, root)
        seen.append(styles())
        page.goto(preview.as_uri())
        assert styles() == seen[-1]
    assert seen[0] != seen[1]


@pytest.mark.parametrize("is_ours_first", [True, False])
def test_tailwinds_utilities_work_on_our_blocks(project, page, tailwind, is_ours_first):
    project.add(template=UTILITIES)
    project.write("app.css", tailwind + b"@layer base { :root { --fable-radius-card: 3px } }")
    registry = project.registry()
    registry.assets().copy_to(project.root)
    tags = [str(registry.assets().tags(".")), '<link rel="stylesheet" href="app.css">']
    head = "".join(tags if is_ours_first else reversed(tags))
    open_bare(page, project, head, registry.render(part(input=HELLO)))
    expect(page.get_by_text("A", exact=True)).to_be_hidden()
    for selector, name, value in [
        (".w-40", "width", "160px"),
        (".w-40", "padding-left", "14px"),
        ("p", "margin-top", "24px"),
        ("section", "width", "320px"),
        ("section", "row-gap", "4px"),
        ("section", "border-radius", "3px"),
    ]:
        expect(page.locator(selector)).to_have_css(name, value)


def test_no_reset_changes_our_cards(project, page, catalogue, tailwind, bootstrap):
    def first_of_each_view(entry):
        return [str(preview.html) for preview in entry.previews if preview.is_standard]

    gallery = Gallery(REPOSITORY / "gallery")
    cards = "".join(html for at in gallery.found for html in first_of_each_view(gallery.entry(at)))
    catalogue.assets().copy_to(project.root)
    look = """() => [...document.querySelectorAll(".fable-card, .fable-card :is(h3, p, li, dt, th, .fable-button, label)")]
        .filter((element) => element.checkVisibility())
        .map((element) => {
            const { font, color, borderRadius } = getComputedStyle(element);
            return [element.className, element.offsetWidth, element.offsetHeight, font, color, borderRadius];
        })"""
    looks = []
    with serving(project.root) as server:
        for number, css in enumerate([b"", tailwind, bootstrap]):
            project.write(f"{number}.css", css)
            head = f'{catalogue.assets().tags("/")}<link rel="stylesheet" href="{number}.css">'
            start = '<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,">'
            project.write("cards.html", f"{start}{head}{cards}".encode())
            page.goto(f"{server.url}cards.html")
            looks.append(page.evaluate(look))
    assert len(looks[0]) > 100
    assert looks[1] == looks[0]
    assert looks[2] == looks[0]


def test_tailwind_with_daisyui(project, page, tailwind):
    project.add(template=DAISY, renderer="handlers=['buy']")
    project.write("app.css", tailwind)
    configure(project, "stylesheets: [../app.css]")
    assert "card-title" in built(project)
    font = ("app.css", "--font-sans: serif", "--font-sans: sans-serif")
    assert "pixels" in catches(project, lambda: project.edit(*font))
    with streamed(project, page, HELLO) as card:
        expect(card.locator(".card")).to_have_css("width", "352px")
        expect(card.locator(".card")).to_have_css("font", "16px / 24px sans-serif")
        card.get_by_role("button").click()
        assert page.evaluate("fired") == [["buy", None]]


def test_bootstrap(project, page, node_modules, bootstrap):
    script = "bootstrap/dist/js/bootstrap.bundle.min.js"
    install(project, node_modules, script)
    project.add(template=BOOTSTRAP)
    project.write("app.css", bootstrap)
    configure(project, f"stylesheets: [../app.css]\nscripts: [../node_modules/{script}]")
    assert "card-title" in built(project)
    change = ("gallery/note/view.html.jinja", '"collapse" data', '"dropdown" data')
    assert catches(project, lambda: project.edit(*change)) == {"behaviour"}
    project.edit(change[0], change[2], change[1])
    with streamed(project, page, HELLO) as card:
        card.get_by_role("button").click()
        expect(card.get_by_text("Details")).to_be_visible()


def test_plotly_as_one_cards_own_script(project, page, node_modules):
    install(project, node_modules, PLOTLY)
    project.add(template=PLOT, renderer=f"scripts=['../../node_modules/{PLOTLY}']")
    project.add("plain")
    assert "plotly-basic" in built(project)
    assert "plotly-basic" not in project.page(
        "assets/fable-gallery/gallery/plain/hello.preview.html"
    )
    change = ("gallery/note/view.html.jinja", "[1, 3, 2]", "[1, 3, 2, 4]")
    assert "pixels" in catches(project, lambda: project.edit(*change))
    with streamed(project, page, HELLO) as card:
        expect(card.locator(".bars .point")).to_have_count(4)


def test_an_inline_script_can_use_the_plotly_of_the_settings(project, page, node_modules):
    install(project, node_modules, PLOTLY)
    project.add(template=PLOT)
    configure(project, f"scripts: [../node_modules/{PLOTLY}]")
    page.goto((project.site / project.build()["note"]["previews"][0]["url"]).as_uri())
    expect(page.locator(".bars .point")).to_have_count(3)


def test_htmx(project, page, node_modules):
    install(project, node_modules, "htmx.org/dist/htmx.min.js")
    samples = "hello:\n  input: {text: Hello}\n  steps: [click: button]\n"
    template = '<button hx-get="/stock.html" hx-target="next p">{{ text }}</button><p></p>'
    project.add(template=template, files={"samples.yaml": samples})
    scripts = "scripts: [../node_modules/htmx.org/dist/htmx.min.js]\n"
    configure(project, scripts + "responses: {/stock.html: {html: 40 left}}")
    assert "hx-get" in built(project)
    change = ("gallery/note/view.html.jinja", "next p", "this")
    assert catches(project, lambda: project.edit(*change)) >= {"pixels", "behaviour"}
    project.write("stock.html", "7 left")
    with streamed(project, page, HELLO) as card:
        card.get_by_role("button").click()
        expect(card.get_by_role("button")).to_have_text("7 left")


def test_alpine(project, page, node_modules):
    install(project, node_modules, "alpinejs/dist/cdn.min.js")
    template = """<button x-data="counter" @click="count++" x-text="count"></button>
    <script>addEventListener("alpine:init", () => Alpine.data("counter", () => ({count: 1})))</script>"""
    project.add(template=template)
    configure(project, "scripts: [../node_modules/alpinejs/dist/cdn.min.js]")
    assert "x-data" in built(project)
    change = ("gallery/note/view.html.jinja", "count: 1", "count: 5")
    assert "pixels" in catches(project, lambda: project.edit(*change))
    with streamed(project, page, HELLO) as card:
        card.get_by_role("button").click()
        expect(card.get_by_role("button")).to_have_text("6")
