"""Loading a gallery leaves the app that loads it as it was."""

import pickle
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from fable_gallery import Registry
from tests.support import part

HELLO = part(input={"text": "Hello"})


@pytest.mark.parametrize("files", [["statistics.py"], ["statistics.py", "__init__.py"]])
def test_the_app_is_importable_by_name_and_hides_nothing(project, monkeypatch, files):
    monkeypatch.delitem(sys.modules, "statistics", raising=False)
    project.add()
    for name in files:
        project.write(f"shop/{name}", "")
    project.write("shop/prices.py", "")
    imports = "import prices" + ", shop.prices" * ("__init__.py" in files)
    project.edit("gallery/note/component.py", "card = ", f"{imports}\ncard = ")
    before = sys.path.copy()
    assert "note" in Registry.from_folder(project.gallery.rename(project.root / "shop/gallery"))
    import statistics

    assert statistics.mean([1, 3]) == 2
    assert sys.path[: len(before)] == before


def test_a_gallery_is_imported_once_however_many_threads_load_it(project):
    project.write("runs.py", "names = []")
    for number in range(12):
        project.add(f"card{number}", folder=f"v1.{number}")
        count = "import runs, time\ntime.sleep(0.001)\nruns.names.append(__name__)\ncard = "
        project.edit(f"gallery/v1.{number}/component.py", "card = ", count)
    with ThreadPoolExecutor(4) as pool:
        first, *others = pool.map(Registry.from_folder, [project.gallery] * 20)
    assert all(list(registry) == list(first) for registry in others)
    assert len(sys.modules["runs"].names) == len(first) == 12
    value = first["card0"].input.validate({"text": "Hello"})
    assert pickle.loads(pickle.dumps(value)) == value


def test_threads_take_turns_to_refresh_the_import_caches(project, monkeypatch):
    project.add()
    slow = SimpleNamespace(invalidate_caches=lambda: time.sleep(0.05))
    caches = {str(project.root / "slow"): slow, str(project.root / "gone.zip"): None}
    monkeypatch.setattr(sys, "path_importer_cache", caches)
    with ThreadPoolExecutor(4) as pool:
        assert all("note" in each for each in pool.map(Registry.from_folder, [project.gallery] * 4))


def test_a_card_that_exits_is_drawn_as_an_error(project, caplog):
    project.add(renderer="to_props=lambda note: exit(3), error_props=lambda text: exit(4)")
    assert 'data-fable-view="error"' in project.registry().render(HELLO)
    assert caplog.records[0].exc_info[0] is SystemExit


@pytest.mark.parametrize("words", [lambda text: {}[text], lambda text: None])
def test_words_that_cannot_be_translated_stay_english(project, words):
    project.add()
    registry = Registry.from_folder(project.gallery, words=words)
    assert "Nothing was run." in registry.render(part(state="output-denied"))
    assert "An error occurred." in registry.render(part(state="output-error"))
    file = {"type": "file", "url": "https://example.com/a"}
    assert "File" in registry.render_message({"role": "assistant", "parts": [file]})
