"""A card that never ends, or that ends the process, is a mistake with a line."""

import inspect
import json
import signal

import pytest

from fable_gallery.tooling.gallery import previews
from fable_gallery.tooling.gallery.loader import Gallery

FIELDS = "amount: int = 5\n    decimals: int = 2"
SAMPLES = {"samples.yaml": "hello:\n  input: {text: Hello, amount: 5, decimals: 2}\n"}
LOOP = """\
def to_props(note):
    while note.decimals < 1:
        try:
            note.decimals *= 10
        except Exception:
            pass
    return vars(note)
"""


@pytest.fixture(autouse=True)
def short_limits(monkeypatch):
    monkeypatch.setattr(previews, "EDGE_CASE_SECONDS", 0.3)
    monkeypatch.setattr(previews, "_BRIEF_SECONDS", 0.1)
    monkeypatch.setitem(inspect.unwrap(Gallery.__init__).__kwdefaults__, "seconds", 1)


def problems(project):
    return json.loads(project.command("check", "--json").stdout)["problems"]


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="only a signal stops a power")
def test_a_power_of_a_huge_number_ends_the_build_and_is_named(project):
    project.add(template="<p>\n{{ amount / 10 ** decimals }}\n</p>", fields=FIELDS, files=SAMPLES)
    project.build()
    edges = project.page("assets/fable-gallery/gallery/note/fable-edges.json")
    assert "view.html.jinja:2: Overrun: this does not end in time" in edges
    (problem,) = (p for p in problems(project) if "does not end" in p["message"])
    assert (problem["file"], problem["line"]) == ("gallery/note/view.html.jinja", 2)
    assert "decimals: 987654321098765" in problem["message"]


@pytest.mark.parametrize("has_signals", [True, False])
def test_a_loop_that_an_edge_case_makes_endless_is_named(project, monkeypatch, has_signals):
    if not has_signals:  # As on Windows.
        monkeypatch.delattr(signal, "setitimer", raising=False)
    project.add(fields=FIELDS, renderer="to_props=to_props", files=SAMPLES)
    project.edit("gallery/note/component.py", "card = ", f"{LOOP}card = ")
    problem = problems(project)[0]
    assert problem["file"] == "gallery/note/component.py"
    assert "does not end in time" in problem["message"]


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ({"renderer": "to_props=lambda note: [0 for _ in iter(int, 1) if False]"}, "not end"),
        ({"renderer": "to_props=lambda note: exit(0)"}, "SystemExit"),
        ({"fields": "def model_post_init(self, _): exit(0)"}, "SystemExit"),
    ],
)
def test_a_preview_that_hangs_or_exits_fails_the_build(project, code, said):
    project.add(**code)
    mistakes = project.mistakes()
    assert "gallery/note/component.py:" in mistakes
    assert said in mistakes


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="there is no timer to share")
def test_a_timer_that_the_host_has_set_keeps_running(project):
    project.add(renderer="to_props=lambda note: [0 for _ in iter(int, 1) if False]")
    signal.setitimer(signal.ITIMER_REAL, 1000)
    try:
        assert "not end" in project.mistakes()
    finally:
        left, _ = signal.setitimer(signal.ITIMER_REAL, 0)
    assert left > 0
