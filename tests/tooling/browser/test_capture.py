"""What a screenshot holds still, waits for, and must not miss."""

from io import BytesIO

import pytest
from PIL import Image

from tests.support import CHANGED, OWN, serving


def picture(colour, *more):
    buffer = BytesIO()
    first, *rest = (Image.new("RGB", (40, 40), each) for each in (colour, *more))
    first.save(buffer, "GIF", save_all=True, append_images=rest, duration=20, loop=0)
    return buffer.getvalue()


def after_images(project):
    """Every preview is new, so `test` leaves a picture of each."""
    run = project.test()
    assert set(run.statuses.values()) == {"new"}, run.reasons
    folder = project.root / ".fable-gallery/gallery"
    return {
        p.name.removesuffix(".after.png"): Image.open(p).convert("RGB")
        for p in folder.glob("*.png")
    }


RESTLESS = """\
<style>
  @keyframes turn { to { rotate: 1turn } }
  .spin, .before::before { display: block; width: 30px; content: "*"; animation: turn .3s infinite }
</style>
<p class="spin">|</p><p class="before"></p><p id="slide">slide</p><p id="host"></p>
<svg height="20"><circle r="9"><animate attributeName="cx" to="99" dur=".4s" repeatCount="indefinite"/></circle></svg>
<img src="blink.gif"><img src="moving.svg"><progress></progress><marquee>news</marquee>
<input autofocus value="x"><canvas height="20"></canvas><p id="facts"></p><p id="count"></p>
{% if fable.is_disabled %}<p style="height: 900px"></p>{% endif %}
<script>
  slide.animate({ translate: "90px" }, { duration: 300, iterations: Infinity });
  host.attachShadow({ mode: "closed" }).appendChild(document.createElement("p")).append("in");
  const facts = [Date.now(), new Date(), performance.now(), Math.random(), crypto.randomUUID()];
  document.querySelector("#facts").append(facts, new Intl.DateTimeFormat("en", { timeStyle: "full" }).format());
  setInterval(() => count.textContent++, 7);
  const pen = document.querySelector("canvas").getContext("2d");
  requestAnimationFrame(function draw(time) { pen.fillRect(time / 9, 0, 1, 9); requestAnimationFrame(draw) });
</script>
"""
MOVING = """<svg xmlns="http://www.w3.org/2000/svg" width="90" height="20">
<style>@keyframes go { to { translate: 70px } } rect { animation: go .3s infinite linear }</style>
<rect width="9" height="9"/>
<circle r="5" cy="15"><animate attributeName="cx" to="90" dur=".4s" repeatCount="indefinite"/></circle>
</svg>"""


def test_twenty_runs_agree_whatever_moves_by_itself(project):
    files = {"blink.gif": picture("red", "green", "blue"), "moving.svg": MOVING}
    project.add(template=RESTLESS, files=files)
    project.approve(*OWN)
    for _ in range(20):
        run = project.test("--all", *OWN)
        assert (run.code, run.found) == (0, {})
        assert run.json["shots"] >= 4


def test_the_clock_zone_theme_mouse_and_storage_are_the_same_for_every_shot(project):
    script = """\
        const check = (ok, what) => { if (!ok) throw new Error(what) };
        check(Date.now() === Date.UTC(2027, 0, 15, 9, 30) && new Date().getHours() === 9, "clock");
        const dark = matchMedia("(prefers-color-scheme: dark)").matches;
        check(document.documentElement.dataset.theme === (dark ? "dark" : "light"), "theme");
        const mouse = "(hover: hover) and (any-hover: hover) and (pointer: fine) and (any-pointer: fine)";
        check(matchMedia(mouse).matches, "mouse");
        check(!localStorage.length && !sessionStorage.length && !document.cookie, "storage");
        localStorage.seen = sessionStorage.seen = document.cookie = "seen=1";
        check(!(await indexedDB.databases()).length, "database");
        indexedDB.open("seen");
    """
    project.add(files={"script.js": script})
    project.write("gallery/gallery.yml", "widths: [320]")
    assert project.command("approve", *OWN, env={"TZ": "Asia/Tokyo"}).returncode == 0


@pytest.mark.parametrize(
    "template",
    [
        "<style>[data-theme=dark] p { height: 40px; background: url(a.gif) }</style><p></p>",
        "<div style='height: 9000px'></div><img loading='lazy' src='a.gif'>",
        "<img id='i'><script>setTimeout(() => (i.src = `${'a'}.gif`), 900)</script>",
        """<img id='i'><script>fetch("a.gif").then(response => response.blob()).then(blob =>
             setTimeout(() => (i.src = URL.createObjectURL(blob)), 900))</script>""",
    ],
    ids=["in the dark", "lazily", "by a timer", "by a fetch"],
)
def test_a_file_that_loads_late_is_stored_and_seen(project, template):
    project.write("gallery/gallery.yml", "widths: [320]")
    project.add(template=template, files={"a.gif": picture("red")})
    project.approve(*OWN)
    project.write("gallery/note/a.gif", picture("blue"))
    assert project.test(*OWN).found == CHANGED


def test_the_apps_files_are_stored_even_behind_local(project):
    css = "@import 'more.css'; @font-face { font-family: A; src: local(Arial), url(f/a.woff2) }"
    project.write("app/app.css", css)
    project.write("app/more.css", "p { color: red }")
    project.write("app/f/a.woff2", b"\0font")
    project.write("app/classic.js", "var word = 'classic';")
    project.write("app/main.js", "import { x } from './x.js'; document.body.append(word, x);")
    project.write("app/x.js", "export const x = 1;")
    settings = "stylesheets: [../app/app.css]\nscripts: [../app/classic.js, ../app/main.js]\n"
    project.write("gallery/gallery.yml", settings + "themes: [light]\nwidths: [320]")
    project.add()
    project.approve("note.hello")
    assert b"\0font" in project.stored().values()
    project.edit("app/more.css", "red", "blue")
    assert project.test("note.hello").statuses["note.hello"] == "changed"


@pytest.mark.parametrize(
    "template",
    [
        "<p style='height: 2000px; border-bottom: 1px solid COLOUR'></p>",
        "<p style='width: 900px; border-right: 1px solid COLOUR'>x</p>",
        "<p style='box-shadow: 0 0 0 9px COLOUR'>x</p>",
        "<dialog id='d' style='color: COLOUR'>x</dialog><script>d.showModal()</script>",
        "<style>@keyframes in { to { color: COLOUR } }</style><p style='animation: in 9s both'>x</p>",
        "<style>html, body { height: 100%; overflow-x: hidden }</style><p style='padding-top: 900px; color: COLOUR'>x",
        "<dialog id='d'><p style='padding-top: 900px; color: COLOUR'>x</dialog><script>d.showModal()</script>",
    ],
    ids=["below", "beside", "shadow", "dialog", "animation's end", "scrolling body", "tall dialog"],
)
def test_nothing_is_cut_off(project, template):
    project.add(template=template.replace("COLOUR", "red"))
    project.approve(*OWN)
    project.edit("gallery/note/view.html.jinja", "red", "blue")
    assert project.test(*OWN).found == CHANGED


def test_every_preview_has_its_own_focus(project):
    project.uses_processes = True  # So that several tabs are open at once.
    samples = "\n".join(f"s{n}: {{input: {{text: x}}}}" for n in range(8))
    template = "<input autofocus><style>:focus { outline: 99px solid #0f0 }</style>"
    project.add(template=template, files={"samples.yaml": samples})
    images = after_images(project)
    assert {images[f"note.s{n}.light-320"].getpixel((2, 2)) for n in range(8)} == {(0, 255, 0)}


def test_steps_are_part_of_the_baseline_and_each_side_replays_its_own(project):
    template = "<details><summary>More</summary><input></details>"
    project.add(template=template)
    project.approve(*OWN)
    steps = "hello:\n  input: {text: x}\n  steps: [click: summary, fill: {input: A}, press: End]"
    project.write("gallery/note/samples.yaml", steps)
    assert project.test(*OWN).found == {"note.hello": "changed"}
    project.approve(*OWN)
    assert project.test("--all", *OWN).code == 0
    project.edit("gallery/note/samples.yaml", "input: A", "input: B")
    assert project.test(*OWN).found == {"note.hello": "changed"}
    project.edit("gallery/note/samples.yaml", "click: summary", "hover: .gone")
    assert project.test(*OWN).reasons["note.hello"].startswith("step 1 (hover: .gone) failed")


@pytest.mark.parametrize(
    ("template", "status", "reason"),
    [
        ("<img src='gone.png'>", "failed", "missing file: gallery/note/gone.png"),
        ("<script>setTimeout(() => nothing(), 500)</script>", "failed", "script error: nothing"),
        ("<script>Promise.reject(new Error('late'))</script>", "failed", "script error: late"),
        (
            "<style>@font-face { font-family: A; src: url(a.woff2) }</style><p style='font-family: A'>x",
            "failed",
            "broken font: gallery/note/a.woff2",
        ),
        ("<p style='height: 30001px'></p>", "failed", "taller than 30,000 px"),
        ("{{ range(10 ** 12) | random }}", "unstable", "its HTML differs"),
        (
            "<script>document.write(performance.timeOrigin)</script>",
            "unstable",
            "its pixels differ",
        ),
    ],
    ids=["file", "timer", "promise", "font", "height", "html", "pixels"],
)
def test_an_unsound_preview_is_never_approved(project, template, status, reason):
    project.add(template=template, files={"a.woff2": b"\0not a font"})
    assert project.command("approve", *OWN).returncode == 1
    run = project.test(*OWN)
    assert run.found == dict.fromkeys(OWN, status)
    assert reason in run.reasons["note.hello"]


def test_other_hosts_are_blocked_and_named(project):
    with serving(project.root) as elsewhere:
        socket = elsewhere.url.replace("http", "ws")
        template = f"""x<img src="{elsewhere.url}a.png"><iframe src="{elsewhere.url}"></iframe>
            <script>new WebSocket("{socket}"); fetch("{elsewhere.url}").catch(() => {{}})</script>"""
        project.add(template=template)
        result = project.command("approve", *OWN)
    assert (result.returncode, elsewhere.requests) == (0, [])
    assert "Requests to other hosts were blocked: 127.0.0.1." in result.stdout


@pytest.mark.parametrize(
    "template",
    [
        "<a href='https://example.invalid/'>WORD</a>",
        """<a onclick="navigator.clipboard.writeText('x').then(() => {
             this.textContent = 'WORD'; setTimeout(() => (this.textContent = 'Copy'), 1200) })">Copy</a>""",
    ],
    ids=["link", "brief feedback"],
)
def test_what_a_click_leaves_on_the_card_is_photographed(project, template):
    samples = "hello: {input: {text: x}, steps: [click: a]}"
    project.add(template=template, files={"samples.yaml": samples})
    project.approve("note.hello")
    project.edit("gallery/note/view.html.jinja", "WORD", "Other")
    assert project.test("note.hello").statuses["note.hello"] == "changed"


@pytest.mark.parametrize(
    ("expected", "reason"),
    [
        ("{handler: go, payload: {n: 1}}", None),
        ("{handler: go}", None),
        (
            "{handler: go, payload: {n: true}}",
            'what fired was [{"handler": "go", "payload": {"n": 1}}]',
        ),
        ("{handler: stop}", "what fired was"),
    ],
)
def test_a_step_can_expect_a_handler(project, expected, reason):
    samples = f"hello: {{input: {{text: x}}, steps: [click: button, expect: {expected}]}}"
    project.add(
        template="<button {{ fable.on('go', {'n': 1}) }}>Go</button>",
        files={"samples.yaml": samples},
    )
    run = project.test("note.hello")
    assert run.statuses == {"note.hello": "failed" if reason else "new"}
    assert reason is None or reason in run.reasons["note.hello"]


def test_a11y_fails_with_rule_and_element_even_when_nothing_changed(project):
    cards = {
        "good": "<p style='background: linear-gradient(#888, #999)'>x</p>",
        "nameless": "<button class='go'></button>",
        "dim": "<p style='color: #222'>Dark grey</p>",
        "wide": "<div style='overflow: auto' tabindex='0'><p style='width: 900px'>x</p></div><hr width='900'>",
        "blank": "<p hidden>x</p>",
    }
    for name, template in cards.items():
        project.add(name, template)
    project.write("gallery/gallery.yml", "widths: [320]")
    ids = [f"{name}.hello" for name in cards]
    project.approve(*ids[:-1])
    run = project.test("--a11y", *ids)
    found = {
        p["component"]: [(f["rule"], f["certain"]) for f in p["a11y"]] for p in run.json["previews"]
    }
    assert found == {
        "good": [("color-contrast", False)],
        "nameless": [("button-name", True)],
        "dim": [("color-contrast", True)],
        "wide": [("sideways-overflow", True)],
        "blank": [("blank", True)],
    }
    assert run.found == dict.fromkeys(ids[1:], "failed")
    assert 'button-name at <button class="go">' in run.reasons["nameless.hello"]
    assert '<hr width="900">' in run.reasons["wide.hello"]


def test_baselines_approved_with_other_fonts_pass(project):
    def fonts(family):
        rule = (
            f'<match><edit name="family" binding="strong"><string>{family}</string></edit></match>'
        )
        config = f"<fontconfig>{rule}<include>/etc/fonts/fonts.conf</include></fontconfig>"
        return {"FONTCONFIG_FILE": str(project.write(f"{family}.conf", config))}

    project.add(template="<p style='font-family: sans-serif'>{{ text }}</p>")
    assert project.command("approve", *OWN, env=fonts("monospace")).returncode == 0
    approved = project.stored()
    assert project.test("--all", *OWN, env=fonts("serif")).code == 0
    project.command("approve", *OWN, "--refresh", env=fonts("serif"))
    if project.stored()["note.png"] == approved["note.png"]:
        pytest.skip("this machine cannot switch between a monospace and a serif font")
    assert project.stored()["note.baseline.json"] == approved["note.baseline.json"]
