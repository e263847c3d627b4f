"""Kills, crashes, endless scripts and runs side by side."""

import json
import os
import shutil
import signal
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from fable_gallery.tooling.browser import camera, steps
from tests.support import OWN, Project

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="it finds processes through /proc")

RESTYLED = ("a.hello", "a.disabled", "b.hello", "b.disabled")
# Dies, with no chance to tidy up, just before it would put the Nth file in place.
KILLER = """\
import os, pathlib
left, replace = [{number}], pathlib.Path.replace
def replace_or_die(self, target):
    left[0] -= 1
    return replace(self, target) if left[0] else os._exit(9)
pathlib.Path.replace = replace_or_die
"""


@pytest.fixture
def mark():
    """A folder for a run's browser profile, whose name is then in that browser's arguments."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        yield folder


def browsers(mark):
    """Each browser that has the mark in its arguments, with the rest of its process group."""
    running = []
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            pid = int(process.name)
            running.append((pid, os.getpgid(pid), (process / "cmdline").read_bytes()))
    groups = {group for _, group, command in running if mark.encode() in command}
    return [(pid, command) for pid, group, command in running if group in groups and command]


def wait_for(condition):
    for _ in range(600):
        if result := condition():
            return result
        time.sleep(0.05)
    pytest.fail("it never happened")


def start_slow_run(project, mark):
    samples = "\n".join(f"s{n}: {{input: {{text: t{n}}}}}" for n in range(40))
    project.add(files={"samples.yaml": samples})
    run = project.start("test", "--json", env={"TMPDIR": mark})
    wait_for(lambda: any(project.root.glob(".fable-gallery/gallery/*.png")))
    return run


@pytest.fixture(scope="module")
def restyled(tmp_path_factory):
    """A gallery whose two components have changed since they were approved."""
    project = Project(tmp_path_factory.mktemp("restyled"))
    for name in ("a", "b"):
        project.add(name, files={"style.css": f"p {{ color: red }} /* {name} */"})
    project.approve(*RESTYLED)
    for name in ("a", "b"):
        project.edit(f"gallery/{name}/style.css", "red", "blue")
    return project.gallery


@pytest.mark.parametrize("number", [1, 2, 3, 4, 5])
def test_a_killed_approve_leaves_each_baseline_old_or_new(project, restyled, tmp_path, number):
    shutil.copytree(restyled, project.gallery, dirs_exist_ok=True)
    (tmp_path / "sitecustomize.py").write_text(KILLER.format(number=number))
    assert project.command("approve", *RESTYLED, env={"PYTHONPATH": str(tmp_path)}).returncode == 9
    run = project.test(*RESTYLED)
    for name in ("a", "b"):
        assert (
            run.statuses[f"{name}.hello"] == run.statuses[f"{name}.disabled"] in ("same", "changed")
        )
    project.approve(*RESTYLED)
    assert project.test(*RESTYLED).code == 0
    assert {"a.png", "b.png"} <= project.stored().keys()
    assert not any("draft" in name for name in project.stored())


@on_linux
@pytest.mark.parametrize("victim", [b"--remote-debugging-pipe", b"--type=renderer"])
def test_a_crashed_browser_is_restarted(project, mark, victim):
    run = start_slow_run(project, mark)
    victims = [pid for pid, command in browsers(mark) if victim in command]
    assert victims
    for pid in victims:
        with suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)
    output, _ = run.communicate(timeout=120)
    assert {preview["status"] for preview in json.loads(output)["previews"]} == {"new"}


@on_linux
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL], ids=["Ctrl-C", "killed"])
def test_no_browser_outlives_the_command(project, mark, stop):
    run = start_slow_run(project, mark)
    assert browsers(mark)
    (os.killpg if stop == signal.SIGINT else os.kill)(run.pid, stop)
    output, _ = run.communicate(timeout=30)
    wait_for(lambda: not browsers(mark))
    if stop == signal.SIGINT:
        assert (run.returncode, output) == (130, "")


def test_a_script_that_never_ends_fails_its_own_preview_only(project, monkeypatch):
    monkeypatch.setattr(camera, "_SHOT_SECONDS", 4)
    project.add(template="{% if not fable.is_disabled %}<script>for (;;);</script>{% endif %}x")
    run = project.test(*OWN)
    assert run.statuses.pop("note.hello") == "failed"
    assert "still busy" in run.reasons["note.hello"]
    assert set(run.statuses.values()) == {"new"}


def test_damaged_images_from_an_earlier_run_cannot_make_a_change_pass(project):
    project.add()
    project.approve(*OWN)
    project.edit("gallery/note/view.html.jinja", "<p>", "<p>!")
    first = project.test(*OWN)
    for path in project.root.glob(".fable-gallery/gallery/*.png"):
        path.write_bytes(b"")
    assert project.test(*OWN).found == first.found != {}


def test_runs_at_once_do_not_corrupt_each_other(project):
    project.add(template="<p id='x'>x</p>", files={"style.css": "#x { color: red }"})
    project.approve(*OWN)
    project.edit("gallery/note/style.css", "red", "blue")
    commands = [
        ("approve", "note.hello"),
        ("approve", "note.disabled", "--refresh"),
        ("test", "--json", *OWN),
    ]
    runs = [project.start(*command) for command in commands]
    outputs = [run.communicate(timeout=120)[0] for run in runs]
    assert [run.returncode for run in runs[:2]] == [0, 0], outputs
    assert {preview["status"] for preview in json.loads(outputs[2])["previews"]} <= {
        "same",
        "changed",
    }
    assert project.test(*OWN).code == 0


def test_a_run_leaves_no_folder_of_the_browsers_behind(project, tmp_path_factory):
    scratch = tmp_path_factory.mktemp("t")
    project.add()
    assert project.test("note.hello", env={"TMPDIR": str(scratch)}).json["shots"] > 0
    assert list(scratch.glob("playwright*")) == []


@pytest.mark.parametrize(("stalls", "code"), [(1, 0), (2, 1)])
def test_a_step_that_times_out_gets_one_more_try(project, monkeypatch, stalls, code):
    perform, left = steps._perform, iter(range(stalls))

    async def stalling(page, action, target):
        if next(left, None) is not None:
            await page.click("#late", timeout=1)
        return await perform(page, action, target)

    monkeypatch.setattr(steps, "_perform", stalling)
    samples = "hello:\n  input: {text: Hello}\n  steps: [{click: p}]\n"
    project.add(files={"samples.yaml": samples})
    result = project.command("approve", "note.hello")
    assert result.returncode == code
    assert ("nothing usable matches it" in result.stdout + result.stderr) == bool(code)
