"""Previews are drawn in UTC, and the process that draws them keeps its own time zone."""

import json
import sys
import time
from datetime import UTC, datetime

import pytest

from fable_gallery.tooling.gallery.loader import Gallery
from fable_gallery.tooling.snapshots.baselines import Baselines
from fable_gallery.tooling.snapshots.isolation import snapshot_in_subprocess
from tests.support import forget_imports, part

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot change its zone.")
MOMENT = datetime(2027, 1, 15, 9, 30, tzinfo=UTC)
TEMPLATE = "<p>drawn {{ fable.now.astimezone().strftime('%z') }}, imported {{ imported }}</p>"
IN_UTC = "drawn +0000, imported +0000"


@pytest.fixture
def in_tokyo(project):
    project.add(template=TEMPLATE, renderer="to_props=lambda note: {'imported': ZONE}")
    zone = "import time\nZONE = time.strftime('%z')\nclass Note"
    project.edit("gallery/note/component.py", "class Note", zone)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", "JST-9")
        time.tzset()
        yield project
    time.tzset()
    forget_imports(project.root)


def test_the_build_and_commands_draw_in_utc_and_the_runtime_does_not(in_tokyo):
    in_tokyo.build()
    [page] = in_tokyo.site.rglob("hello.preview.html")
    assert IN_UTC in page.read_text()
    call = part("note", input={"text": "Hi"})
    in_tokyo.write("chat.json", json.dumps([{"role": "assistant", "parts": [call]}]))
    assert IN_UTC in in_tokyo.command("render", "chat.json").stdout
    assert "drawn +0900, imported +0900" in in_tokyo.registry().render(call)


def test_the_process_of_pytest_and_of_an_earlier_commit_draws_in_utc(in_tokyo, tmp_path):
    snapshot_in_subprocess(in_tokyo.gallery, tmp_path / "drawn")
    assert IN_UTC in Baselines(tmp_path / "drawn").read("note").snapshots[0].html


def test_a_zone_that_the_app_sets_is_kept_for_the_app_alone(in_tokyo, monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path.copy())
    as_django_does = "import os\nos.environ['TZ'] = 'EST5'\ntime.tzset()\nclass Note"
    in_tokyo.edit("gallery/note/component.py", "class Note", as_django_does)
    card = Gallery(in_tokyo.gallery).previewer.draw(part("note", input={"text": "Hi"}))
    assert IN_UTC in card.html
    assert MOMENT.astimezone().hour == 4
