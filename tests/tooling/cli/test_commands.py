"""What holds for every command."""

import shutil

import pytest

from tests.support import REPOSITORY, commit

CP1252 = {"PYTHONIOENCODING": "cp1252"}


@pytest.mark.parametrize(
    ("arguments", "stream", "code"),
    [
        (["tools", "--prompt"], "stdout", 0),
        (["export", "a → b"], "stdout", 0),
        (["init", "a → b"], "stdout", 0),
        (["test", "a → b"], "stderr", 2),
        (["a → b"], "stderr", 2),
    ],
)
def test_redirected_output_is_the_text_in_any_locale(project, arguments, stream, code):
    project.add(files={"manifest.md": "Turns a → b."})
    result = project.command(*arguments, env=CP1252)
    assert result.returncode == code
    assert "a → b" in getattr(result, stream)


def test_a_component_may_print_any_text_on_both_sides_of_a_comparison(project):
    project.add(renderer="to_props=lambda note: print('a → b') or {'text': note.text}")
    commit(project.root)
    result = project.command("test", "--against", "main", env=CP1252)
    assert result.returncode == 0, result.stderr
    assert "a → b" in result.stderr


def test_help_imports_nothing_heavy(project):
    result = project.command("--help", env={"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "click" in imported
    assert imported.isdisjoint({"asyncio", "jinja2", "PIL", "playwright", "pydantic", "rich"})


@pytest.mark.parametrize("command", ["test", "approve"])
def test_the_gallery_is_drawn_before_the_baselines_are_locked(project, command):
    probe = """
from pathlib import Path
from fable_gallery.tooling.files import lock

def probe(note):
    with lock(Path("gallery/_approved")).acquire(blocking=False):
        print("The lock is free.")
    return {"text": note.text}
"""
    project.add(renderer="to_props=probe")
    project.edit("gallery/note/component.py", "class Note", f"{probe}\nclass Note")
    result = project.command(command, "note:contract")
    assert result.returncode == 0, result.stderr
    assert "The lock is free." in result.stderr


def test_a_commit_whose_own_copy_of_the_package_is_too_old_is_explained(project):
    project.add()
    project.write("fable_gallery/__init__.py", "")
    commit(project.root)
    shutil.copytree(
        REPOSITORY / "fable_gallery", project.root / "fable_gallery", dirs_exist_ok=True
    )
    result = project.command("test", "--against", "main", env={"PYTHONPATH": str(project.root)})
    assert result.returncode == 2
    assert "at main: the repository's own copy of fable-gallery is too old" in result.stderr
