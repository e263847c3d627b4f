"""What is far down, held to the window, or drawn by a worker or a frame is in the picture."""

from io import BytesIO

import pytest
from PIL import Image

from tests.tooling.browser.test_swap import run_jobs, snapshots_of

LIME = (0, 255, 0)
MARK = "<div style='height: 20px; background: lime'></div>"
FAR = "<div style='height: 1500px'>x</div>"
HERO = "<div style='height: 100vh'>x</div><div style='height: 400px'></div>"
BOX = "<div id='box' style='height: 20px'>x</div>"
PAINT = "box.style.background = 'lime'"
HOVER = f"{BOX}<style>@media (hover: hover) {{ #box:hover {{ background: lime }} }}</style>"
IN_VIEW = f"""{BOX}<script>new IntersectionObserver(([seen]) =>
    seen.isIntersecting && setTimeout(() => {PAINT}, 300)).observe(box)</script>"""
LATER = "setTimeout(() => postMessage(1), 900)"
FILES = {
    "later.js": LATER,
    "module.js": "import './later.js'",
    "echo.js": "onmessage = () => setTimeout(() => { postMessage(1); close() }, 400)",
}


def worker(made, then=""):
    return f"{BOX}<script>const w = {made}; w.onmessage = () => {PAINT}; {then}</script>"


SEEN = {
    "hover far down": (FAR + HOVER, "hover: '#box'"),
    "hover below a hero": (HERO + HOVER, "hover: '#box'"),
    "in view": (FAR + IN_VIEW, ""),
    "in view below a hero": (HERO + IN_VIEW, ""),
    "in view after a step": (
        f"<details><summary>a</summary>{FAR}{IN_VIEW}</details>",
        "click: summary",
    ),
    "fixed": (f"<div style='position: fixed; top: 0; width: 99px'>{FAR}{MARK}</div>", ""),
    "fixed to the bottom": (
        f"<div style='position: fixed; bottom: 0; width: 99px'>{MARK}{FAR}</div>",
        "",
    ),
    "a drawer's body": (
        f"<div style='position: fixed; inset: 0'><div style='max-height: 60%; overflow: auto'>{FAR}{MARK}</div></div>",
        "",
    ),
    "an app's main": (
        f"<style>html, body, main {{ height: 100% }} main {{ overflow: auto }}</style>{FAR}{MARK}",
        "",
    ),
    "a worker": (worker("new Worker('later.js')"), ""),
    "a worker's module": (worker("new Worker('module.js', {type: 'module'})"), ""),
    "a worker of a blob": (worker(f"new Worker(URL.createObjectURL(new Blob(['{LATER}'])))"), ""),
    "a worker that is asked": (
        worker(
            "new Worker('echo.js')",
            "setTimeout(() => w.postMessage(1), 200); new Worker('later.js').terminate()",
        ),
        "",
    ),
    "a sandboxed frame": (
        f"""<iframe sandbox srcdoc="x"></iframe><iframe sandbox="allow-scripts"
            srcdoc="{BOX}<script>setTimeout(() => {PAINT}, 900)</script>"></iframe>""",
        "",
    ),
    "a view transition": (
        f"""{BOX}<script>box.onclick = async () => {{ const t = document.startViewTransition(() => box.append("y"));
            await t.ready; await t.finished; {PAINT} }}</script>""",
        "click: '#box'",
    ),
}


def shoot(project, cards):
    """A shot of each card, by its name. One camera takes them all, which saves opening tabs."""
    for number, (template, step) in enumerate(cards.values()):
        samples = f"hello: {{input: {{text: x}}, steps: [{step}]}}"
        project.add(f"card{number}", template, files=FILES | {"samples.yaml": samples})
    pages = {page.id: page for page in snapshots_of(project.gallery)}
    chosen = [pages[f"card{number}.hello"] for number in range(len(cards))]

    async def job(camera):
        return [await camera.shoot(page, page.cells[0]) for page in chosen]

    return dict(zip(cards, run_jobs([job])[0], strict=True))


def has_mark(shot):
    image = Image.open(BytesIO(shot.png)).convert("RGB")
    return LIME in (colour for _, colour in image.getcolors(100_000))


def test_the_mark_is_in_every_picture(project):
    shots = shoot(project, SEEN)
    missed = {name: shot.error for name, shot in shots.items() if shot.error or not has_mark(shot)}
    assert missed == {}


def test_a_box_that_is_meant_to_scroll_keeps_its_size(project):
    sizes = ("max-height: 200px", "max-height: 70vh", "height: 400px")
    cards = {s: (f"<div style='{s}; overflow: auto'>{FAR}{MARK}</div>", "") for s in sizes}
    sheet = "position: fixed; bottom: 0; width: 99px; translate: 0 calc(100% - 30px)"
    cards["a sheet that peeps"] = (f"<div style='{sheet}'>{FAR}{MARK}</div>", "")
    for name, shot in shoot(project, cards).items():
        assert (Image.open(BytesIO(shot.png)).size, has_mark(shot)) == ((320, 600), False), name


@pytest.mark.parametrize("command", ["test", "approve"])
def test_a_preview_of_too_many_pixels_is_refused(project, command):
    project.add(template="<p style='width: 6500px; height: 28000px'>x</p>")
    result = project.command(command, "note.hello")
    assert result.returncode == 1
    assert "more than 80 million pixels" in result.stdout
