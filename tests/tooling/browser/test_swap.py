"""Putting a card in a page that is open must give the pixels that loading its own page gives."""

from functools import partial

from PIL import ImageFont

from fable_gallery.tooling.browser.camera import swap_key
from fable_gallery.tooling.browser.images import are_alike
from fable_gallery.tooling.browser.pool import BrowserPool
from fable_gallery.tooling.browser.tab import Tab
from fable_gallery.tooling.gallery.loader import Gallery
from fable_gallery.tooling.snapshots.components import component_snapshots
from tests.in_process import shared_browser
from tests.tooling.browser.test_capture import picture

CARDS = {
    "picture": '<img src="a.gif"><p style="background: url(a.gif); height: 30px">{{ text }}</p>',
    "tall": '<p style="height: 900px; border: 1px solid">{{ text }}</p><input value="x">',
    "wide": '<p style="width: 900px; border: 1px solid">{{ text }}</p>',
    "moving": '<p class="spin">{{ text }}</p><progress></progress><details open><summary>a</summary>b</details>',
    "unclosed": "<table><tr><td><b>{{ text }}</div></main><p>after",
    "drawing": '<svg height="20"><linearGradient id="g"><stop stop-color="red"/></linearGradient><rect id="r" width="20" height="20" fill="url(#g)"/><use href="#r" x="30"/></svg>',
}


def snapshots_of(gallery):
    return [s for component in component_snapshots(Gallery(gallery)) for s in component.snapshots]


def run_jobs(jobs):
    with shared_browser.lent():
        return BrowserPool().complete(lambda pool: pool.run(jobs))


def record_swaps(monkeypatch):
    """A list that gets, for each shot, whether its card was swapped in."""
    photograph, swapped = Tab.photograph, []

    def recorded(tab, snapshot, cell, *, swaps):
        swapped.append(swaps)
        return photograph(tab, snapshot, cell, swaps=swaps)

    monkeypatch.setattr(Tab, "photograph", recorded)
    return swapped


def differing_shots(snapshots):
    shots = [(snapshot, cell) for snapshot in snapshots for cell in snapshot.cells]

    async def shoot_all(afresh, camera):
        return [await camera.shoot(snapshot, cell, afresh=afresh) for snapshot, cell in shots]

    swapped, loaded = run_jobs([partial(shoot_all, False), partial(shoot_all, True)])
    assert {shot.error for shot in swapped + loaded} == {None}
    pairs = zip(shots, swapped, loaded, strict=True)
    return [(snapshot.id, cell) for (snapshot, cell), a, b in pairs if not are_alike(a.png, b.png)]


def test_awkward_cards_look_the_same_either_way(project, monkeypatch):
    for name, template in CARDS.items():
        project.add(name, template, files={"a.gif": picture("red") if name == "picture" else None})
    css = """@keyframes turn { to { rotate: 1turn } } .spin { animation: turn 1s infinite }
        * { transition: all 5s } .night { background: #345; color: tan }"""
    project.write("gallery/_shared/style.css", css)
    project.write("gallery/gallery.yml", "widths: [320, 500]\ndark_mode: body.night\n")
    swaps = record_swaps(monkeypatch)
    assert differing_shots(filter(swap_key, snapshots_of(project.gallery))) == []
    assert sum(swaps) > 80


def test_a_card_that_runs_code_or_takes_the_focus_is_always_loaded(project):
    project.add("inline", "<p onclick = 'go()'></p>")
    project.add("focused", "<input AUTOFOCUS>")
    project.add("scripted", files={"script.js": ""})
    project.add("stepped", files={"samples.yaml": "hello: {input: {text: a}, steps: [hover: p]}"})
    firsts = [subject.snapshots[0] for subject in component_snapshots(Gallery(project.gallery))]
    assert list(map(swap_key, firsts)) == [None] * 4


def test_the_small_image_of_a_srcset_is_seen(project):
    template = '<img style="width: 100%" srcset="small.gif 360w, big.gif 720w" sizes="100vw">'
    project.add(template=template, files={"small.gif": picture("red"), "big.gif": picture("red")})
    project.write("gallery/gallery.yml", "themes: [light]\n")
    project.approve("note.hello")
    project.write("gallery/note/small.gif", picture("blue"))
    assert project.test("note.hello").statuses["note.hello"] == "changed"


def test_one_cards_dark_image_is_not_missed_by_the_next(project):
    template = '<picture><source media="(prefers-color-scheme: dark)" srcset="d.gif"><img src="l.gif"></picture>'
    for number in range(5):
        project.add(
            f"card{number}", template, files={"d.gif": picture("red"), "l.gif": picture("tan")}
        )
    project.write("gallery/gallery.yml", "widths: [320]\n")
    project.approve(*(f"card{n}.{key}" for n in range(5) for key in ("hello", "disabled")))


def test_an_optional_font_is_in_the_picture(project):
    font = ImageFont.load_default(14).font_bytes
    css = "@font-face { font-family: O; src: url(o.ttf); font-display: optional } p { font-family: O, serif }"
    project.add(files={"style.css": css, "o.ttf": font, "script.js": ""})
    project.approve("note.hello")
    project.edit("gallery/note/style.css", "O, serif", "serif")
    assert project.test("note.hello").statuses["note.hello"] == "changed"
