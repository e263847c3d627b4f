"""Which files a registry serves, and which files a template can read."""

import pytest

from fable_gallery import GalleryError, Registry
from tests.support import part

FILES = (
    *("a.png", "b.png", "a b.png", "img/c.svg", "f.woff2", "more.css", "more.js", "frame.html"),
    *("terms.pdf", "orders.csv", "words.json", "i18n/nl.json", "i18n/notes.txt", ".env", "db.py"),
)
MEDIA = {"a.png", "b.png", "a b.png", "img/c.svg", "f.woff2"}


def served(project, template="", **files):
    written = {name.replace("_", "."): text for name, text in files.items()}
    project.add(template=template, files=dict.fromkeys(FILES, "") | written)
    project.write("gallery/server.pem", "")
    names = {name for name in project.registry().assets().files if not name.startswith("_fable/")}
    return {name.removeprefix("gallery/note/") for name in names} - {"style.css", "script.js"}


@pytest.mark.parametrize(
    ("template", "public"),
    [
        ("<p>terms.pdf a.png</p>", set()),
        ('{% include "frame.html" %}{% include "img/c.svg" %}', set()),
        ('{% include "frame.html" %}<a href="frame.html"></a><a href="view.html.jinja"></a>', set()),
        ('<a href="/export" download="orders.csv" title="a.png" data-name="words.json">', set()),
        ('{{ "orders.csv" }}{% set name = "orders.csv" %}', set()),
        ('{# {{ fable.asset("terms.pdf") }} #}<!-- <img src="a.png"> -->', set()),
        ('<a href="{{ text }}"></a><a href="{{ text }}.csv"></a>', set()),
        ('<a href=".env"></a><a href="db.py"></a>{{ fable.asset(".env") }}', set()),
        ("{{ 4 // 2 }} {{ fable.asset('terms.pdf') }}", {"terms.pdf"}),
        ("<p>/* {{ fable.asset(name='terms.pdf') }} */</p>", {"terms.pdf"}),
        ("{{ fable.asset('a.png' if text else 'terms.pdf') }}", {"a.png", "terms.pdf"}),
        ("{% for f in ['terms.pdf'] %}{{ fable.asset(f) }}{% endfor %}", MEDIA | {"terms.pdf"}),
        ("{{ fable.asset('i18n/' ~ text ~ '.json') }}", {"i18n/nl.json"}),
        ("{{ fable.asset(text ~ '.png') }}", {"a.png", "b.png", "a b.png"}),
        ('<img src="{{ text }}">', MEDIA),
        ("<IMG SRC=a%20b.png?v=1 srcset='a.png 1x,img/c.svg 2x'>", {"a b.png", "a.png", "img/c.svg"}),
        ('<img src="{% if text %}a.png{% else %}b.png{% endif %}">', {"a.png", "b.png"}),
        ('<img src="img/{% if text %}c{% else %}d{% endif %}.svg">', {"img/c.svg"}),
        ('<p style="background: url(&#39;a.png&#39;)"><style>@import "more.css";</style>', {"a.png", "more.css"}),
        ('<iframe src="frame.html"></iframe><a href="terms.pdf#page=2">', {"frame.html", "terms.pdf"}),
        ('<script>fetch("words.json"); save("orders.csv")</script>', {"words.json"}),
        ('<p class="' + "px-2 " * 60 + 'bg-black/50 {{ text }}"><a href="%00/{{ text }}">', set()),
        ('<![x]><![{{ text }}]><img src="a.png">', {"a.png"}),
        ('<a href="i18n/{{ text }}" hx-get="i18n/{{ text }}">', set()),
        ('{% set f = "orders.csv" %}<a href="/get/{{ f }}"><a href="/{% if f %}terms.pdf{% endif %}">', set()),
        ('<a href="i18n/{{ text }}.txt">', {"i18n/notes.txt"}),
        ("{{ fable.asset('i18n/' ~ text) }}", {"i18n/nl.json", "i18n/notes.txt"}),
        ('<img src="{{ fable.asset("img") }}/{{ text }}.svg">', {"img/c.svg"}),
        ('{{ fable.asset("img/") }}{{ text }}.svg', {"img/c.svg"}),
        ('{% macro m(f) %}{{ fable.asset(f) }}{% endmacro %}{{ m("terms.pdf") }}', MEDIA | {"terms.pdf"}),
        ('{% with f = "terms.pdf" %}{{ fable.asset(f) }}{% endwith %}', MEDIA | {"terms.pdf"}),
        ('{{ fable.asset(text or "terms.pdf") }}', MEDIA | {"terms.pdf"}),
        ('{{ fable.asset({"orders.csv": "terms.pdf"}[text]) }}', {"terms.pdf"}),
        ('{% set f = "a.png" if text == "orders.csv" else f %}{{ fable.asset(f) }}', MEDIA),
        ('{% for a, b in [("terms.pdf", "orders.csv")] %}{{ fable.asset(a) }}{% endfor %}', MEDIA | {"terms.pdf"}),
        ('{% for a in [{"f": "terms.pdf", "g": "orders.csv"}] %}{{ fable.asset(a.f) }}{% endfor %}', MEDIA | {"terms.pdf"}),
        ("{{ fable.asset('img/' ~ " + " ~ ".join(["('a' if text else 'b')"] * 40) + ") }}", {"img/c.svg"}),
    ],
)  # fmt: skip
def test_a_template_publishes_what_it_uses_as_an_address(project, template, public):
    assert served(project, template) == public


@pytest.mark.parametrize(
    ("file", "source", "public"),
    [
        ("style_css", 'p::after { content: "orders.csv" "a.png" } /* url(b.png) */', set()),
        ("style_css", "@layer a { p { b { background: URL( a\\ b.png ) } } }", {"a b.png"}),
        ("style_css", "p { background: image-set('a.png' 1x, url('b.png') 2x) }", {"a.png", "b.png"}),
        ("style_css", "@font-face { src: url(f.woff2?#iefix) format('woff2') }", {"f.woff2"}),
        ("script_js", 'const key = "../server.pem"; link.download = "orders.csv";', set()),
        ("script_js", '// fetch("words.json")\n/* import "./more.js" */', set()),
        ("script_js", 'fetch("https://a.example//x"); fetch("words.json")', {"words.json"}),
        ("script_js", 's.replace(/["/]/g, ""); import("./more.js")', {"more.js"}),
        ("script_js", "fetch(`./i18n/${l}.json`); fetch(`${name}.csv`)", {"i18n/nl.json"}),
        ("script_js", 'new URL("terms.pdf", import.meta.url)', {"terms.pdf"}),
        ("script_js", '`<a href="${new URL("terms.pdf", import.meta.url)}">`', {"terms.pdf"}),
        ("script_js", 'new URL("./i18n/" + lower(l) + ".json", import.meta.url)', {"i18n/nl.json"}),
        ("script_js", 'import("./mo" + name + ".js")', {"more.js"}),
        ("script_js", 'new URL("img/", import.meta.url)', {"img/c.svg"}),
        ("script_js", "fetch(\n" + " " * 40 + '"words.json")', {"words.json"}),
        ("script_js", 'fetch(`i18n/${id}`); fetch("i18n/" + id); `${"M0 " * 99}/${b}`', set()),
        ("script_js", "new URL(name, import.meta.url)", MEDIA),
        ("script_js", "image.src = [name, 'png'].join('.')", MEDIA),
        ("script_js", 'el.innerHTML = "<img src=\'a.png\'>"; show("img/" + name)', {"a.png", "img/c.svg"}),
    ],
)  # fmt: skip
def test_a_stylesheet_or_script_publishes_what_it_loads(project, file, source, public):
    assert served(project, **{file: source}) == public


@pytest.mark.parametrize("name", ["a#1.png", "50%25.png", "a?.png"])
def test_the_name_of_an_asset_is_no_address(project, name):
    project.write(f"gallery/note/{name}", "")
    assert served(project, f'<img src="{{{{ fable.asset("{name}") }}}}">') == {name}


def test_a_template_with_a_computed_name_is_private_and_names_files(project):
    project.write("gallery/note/parts/a.html", "{{ fable.asset('terms.pdf') }}")
    template = '{% include "parts/" ~ text ~ ".html" %}<a href="parts/{{ text }}.html">'
    assert served(project, template) == {"terms.pdf"}


def test_a_shared_macro_names_the_files_of_the_card_that_calls_it(project):
    macro = "{% macro terms(fable) %}{{ fable.asset('terms.pdf') }}{% endmacro %}"
    project.write("gallery/_shared/links.jinja", macro)
    project.write("gallery/_shared/unused.png", "")
    project.write("gallery/_shared/views/empty.html.jinja", "{{ fable.asset('a.png') }}")
    assert served(project, '{% import "links.jinja" as links %}') == {"terms.pdf", "a.png"}


@pytest.mark.parametrize("target", ["../../.env", "../../secret.png", ".env", "db.py"])
def test_a_link_cannot_publish_a_private_file(project, target):
    project.write(".env", "")
    project.write("secret.png", "")
    (project.gallery / "note").mkdir()
    (project.gallery / "note/logo.png").symlink_to(target)
    (project.gallery / "note/up").symlink_to("../..")
    assert served(project, '<img src="logo.png"><img src="up/secret.png">') == set()


def test_beyond_the_gallery_only_the_projects_web_files_can_be_named(project):
    for name in ("brand/logo.svg", "brand/key.pem", "../outside.png"):
        project.write(name, "")
    css = "a { b: url(../../brand/logo.svg) url(../../brand/key.pem) url(../../../outside.png) }"
    project.write("next.config.js", "")
    script = 'log("../../next.config.js")'
    assert served(project, style_css=css, script_js=script) == {"brand/logo.svg"}


def test_a_stylesheet_that_links_out_of_the_gallery_is_a_mistake(project):
    project.add()
    (project.gallery / "note/style.css").symlink_to(project.write(".env", "SECRET"))
    with pytest.raises(GalleryError, match=r"style\.css: this is a link to a file that is not"):
        project.registry().assets()


@pytest.mark.parametrize(
    ("before", "name"),
    [
        ("icons/", "../../../private.txt"),
        ("icons/", "../orders.csv"),
        ("icons/", "linked.svg"),
        ("icons/", "..\\orders.csv"),
        ("icons/", "x" * 5000),
        ("fable/", "../" * 30 + "ROOT/private.txt"),
        ("", "../../private.txt"),
        ("", "ROOT/private.txt"),
        ("", ".env"),
        ("", "db.py"),
        ("", "orders.csv"),
        ("./", "../note/orders.csv"),
    ],
    ids=range(12),
)
def test_a_payload_cannot_choose_a_file_outside_the_templates(project, before, name):
    private = dict.fromkeys(("orders.csv", ".env", "db.py"), "SECRET")
    template = f'{{% include "{before}" ~ text ignore missing %}}drawn'
    project.add(template=template, files={"icons/tick.svg": "<svg>", **private})
    (project.gallery / "note/icons/linked.svg").symlink_to(project.write("private.txt", "SECRET"))
    html = project.registry().render(part(input={"text": name.replace("ROOT", str(project.root))}))
    assert "drawn" in html
    assert "SECRET" not in html


def test_a_template_may_include_from_anywhere_in_its_gallery(project):
    template = (
        '{% include "icons/./" ~ text %}{% include "../other/a.txt" %}{% include "other/b.csv" %}'
    )
    project.add(template=template, files={"icons/tick.svg": "<svg>"})
    project.add("other", files={"a.txt": "A", "b.csv": "B"})
    assert "<svg>AB" in project.registry().render(part(input={"text": "tick.svg"}))


def test_a_component_that_is_defined_in_an_app_includes_only_from_beside_its_template(project):
    project.add()
    (project.gallery / "note").rename(project.root / "shop")
    (project.root / "shop/component.py").rename(project.root / "shop/cards.py")
    project.write("shop/view.html.jinja", "{% include text ignore missing %}<img src='{{ text }}'>")
    project.write("shop/uploads/passport.png", "")
    project.write("shop/near.txt", "NEAR")
    project.write("private.txt", "SECRET")
    names = {}
    exec(compile((project.root / "shop/cards.py").read_text(), project.root / "shop/cards.py", "exec"), names)  # fmt: skip
    registry = Registry([names["card"]])
    assert not any("passport" in address for address in registry.assets().files)
    assert "NEAR" in registry.render(part(input={"text": "near.txt"}))
    for name in ("private.txt", "../private.txt"):
        assert "SECRET" not in registry.render(part(input={"text": name}))
