"""What other cores draw is what one core would have."""

import json
import os
import shutil
import sys
import zipfile

import pytest

from tests.support import Project

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2, reason="needs two cores on Linux"
)
DEAF = "import os, signal\nsignal.signal(signal.SIGTERM, lambda *given: None)\n"


@pytest.fixture
def project(project):
    project.uses_processes = True
    project.uses_processes = True
    for number in range(12):
        project.add(f"card{number:02}", f"<p>{number}: {{{{ text }}}}</p>")
    return project


def on_last_import(project, code):
    project.edit("gallery/card11/component.py", "card = ", f"{code}\ncard = ")


def every_card(project, template):
    for number in range(12):
        project.write(f"gallery/card{number:02}/view.html.jinja", template)


def ready_pages(project):
    return [project.page(card["previews"][0]["url"]) for card in project.build().values()]


def files_of(site):
    return {path: path.read_bytes() for path in site.rglob("*") if path.is_file()}


def test_the_site_is_the_same_on_one_core(project):
    project.build()
    on_many = files_of(project.site)
    shutil.rmtree(project.site)
    project.write("hook.py", "import os\nos.sched_setaffinity(0, [min(os.sched_getaffinity(0))])")
    project.configure("hooks: [hook.py]\n")
    project.build()
    assert files_of(project.site) == on_many


def test_a_gallery_is_drawn_in_forks(project):
    for number in range(12):
        project.add(f"card{number:02}", renderer="to_props=lambda note: {'text': os.getpid()}")
        project.edit(f"gallery/card{number:02}/component.py", "card = ", "import os\ncard = ")
    assert len({page.partition("<p>")[2] for page in ready_pages(project)}) > 1


@pytest.mark.parametrize(
    ("opening", "reading"),
    [
        ("archive = zipfile.ZipFile('data.zip')", "archive.read('words.txt').decode()[:5]"),
        ("db = sqlite3.connect('a.db'); db.execute('create table t(a)')", "db.execute('select 1')"),
        ("pool = ThreadPoolExecutor(); pool.submit(int)", "pool.submit(int).result(5)"),
    ],
    ids=["file", "database", "thread"],
)
def test_cards_that_share_something_open_are_drawn_in_one_process(project, opening, reading):
    with zipfile.ZipFile(project.root / "data.zip", "w") as archive:
        archive.writestr("words.txt", "words " * 10_000)
    project.write(
        "shop.py",
        f"""\
        import os, sqlite3, zipfile
        from concurrent.futures import ThreadPoolExecutor
        {opening}
        def to_props(note):
            {reading}
            return {{"text": os.getpid()}}
        """,
    )
    for number in range(12):
        project.add(f"card{number:02}", renderer="to_props=shop.to_props")
        project.edit(f"gallery/card{number:02}/component.py", "card = ", "import shop\ncard = ")
    assert len({page.partition("<p>")[2] for page in ready_pages(project)}) == 1


def test_a_template_that_changes_during_the_imports_is_compiled_again(project):
    rewrite = "for file in Path('gallery').glob('*/*.jinja'):\n    file.write_text('Rewritten')"
    on_last_import(project, f"from pathlib import Path\n{rewrite}")
    assert all("Rewritten" in page for page in ready_pages(project))


def test_a_filter_that_an_import_replaces_is_the_one_used(project):
    every_card(project, "{{ 'Constant' | upper }}")
    on_last_import(project, "from jinja2.filters import FILTERS\nFILTERS['upper'] = str.lower")
    assert all("constant" in page for page in ready_pages(project))


def test_a_card_sees_what_any_other_registers_with_the_app(project):
    project.write("shop.py", "import jinja2\nenv = jinja2.Environment()\n")
    project.write("gallery/gallery.yml", "environment: shop:env\n")
    every_card(project, "{{ text | loud }}")
    on_last_import(project, "import shop\nshop.env.filters['loud'] = str.upper")
    assert all("HELLO" in page for page in ready_pages(project))


def test_a_mistake_in_a_template_keeps_its_file_and_line(project):
    project.write("gallery/card08/view.html.jinja", "<p>\n{{ text </p>")
    project.write("gallery/card09/view.html.jinja", "<p>\n\n{{ txet }}</p>")
    said = project.mistakes()
    assert "gallery/card08/view.html.jinja:2: " in said
    assert "gallery/card09/view.html.jinja:3: " in said


def test_every_edge_case_is_written_before_other_plugins_read_the_site(project):
    pause = "to_props=lambda note: time.sleep(0.05 * ('🫖' in note.text)) or vars(note)"
    for number in range(12):
        project.add(f"card{number:02}", renderer=pause)
        project.edit(f"gallery/card{number:02}/component.py", "card = ", "import time\ncard = ")
    project.write(
        "hook.py",
        """\
        import json
        from pathlib import Path

        def on_post_build(config):
            files = Path(config.site_dir).rglob("fable-edges.json")
            print(sum("emoji" in str(json.loads(file.read_bytes())) for file in files))
        """,
    )
    project.configure("hooks: [hook.py]\n")
    assert project.run("mkdocs", "build").stdout == "12\n"


@pytest.mark.parametrize("text", ["Hello", "🫖"], ids=["in a preview", "in an edge case"])
def test_a_worker_that_dies_fails_the_build(project, text):
    dying = f"to_props=lambda note: os._exit(1) if {text!r} in note.text else vars(note)"
    project.add("card08", renderer=dying)
    project.edit("gallery/card08/component.py", "card = ", f"{DEAF}card = ")
    assert project.mistakes().count("a process that was drawing cards died") == 1


@pytest.mark.parametrize(
    ("stop", "code"),
    [("os.killpg(0, signal.SIGINT)", 130), ("os.kill(os.getpgid(0), signal.SIGKILL)", -9)],
    ids=["Ctrl-C", "killed"],
)
def test_workers_end_with_the_command_and_say_nothing(project, stop, code):
    project.add("card08", renderer=f"to_props=lambda note: {stop} or time.sleep(5)")
    project.edit("gallery/card08/component.py", "card = ", "import os, signal, time\ncard = ")
    run = project.start("check")
    # The output ends once every process that holds it has.
    assert (run.communicate(timeout=30)[0], run.returncode) == ("", code)


def test_a_build_in_a_fork_of_the_users_writes_every_file(project):
    script = """\
        from multiprocessing import get_context
        from mkdocs.commands.build import build
        from mkdocs.config import load_config

        get_context("fork").Process(target=build, args=(load_config(),)).start()
        """
    project.write("building.py", script)
    project.run("building")
    assert len(list(project.site.rglob("fable-edges.json"))) == 12


@pytest.mark.parametrize("count", [1, 2, 9, 220])
def test_every_card_is_drawn_once_and_in_order_however_it_is_batched(tmp_path, count):
    project = Project(tmp_path)
    project.uses_processes = True
    project.uses_processes = True
    names = [f"card{number:03}" for number in range(count)]
    for name in names:
        project.add(name, f"<p>I am {name}.</p>")
    built = project.build()
    assert [c["name"] for c in json.loads(project.page("gallery.json"))["components"]] == names
    assert all(f"I am {name}." in project.page(built[name]["previews"][0]["url"]) for name in names)
