"""The edits with which `scripts/mutate.py` measures what `test` catches."""

import runpy
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_regressions_are_seeded_and_each_changes_one_line():
    script = runpy.run_path(str(ROOT / "scripts/mutations.py"))
    sources = script["read_sources"](ROOT / "gallery")
    first, again, other = (
        [edits[0] for edits in script["regressions"](sources, seed, 200)] for seed in (1, 1, 2)
    )
    assert first == again != other
    assert len({(edit.file, edit.line) for edit in first}) == 200
    places = {(edit.file.startswith("_shared/"), Path(edit.file).suffix) for edit in first}
    assert len(places) == 6
    for edit in first:
        [(file, text)] = edit.texts.items()
        lines = enumerate(zip(sources[file].split("\n"), text.split("\n"), strict=True), 1)
        changed = [(file, number, old, new) for number, (old, new) in lines if old != new]
        assert changed == [(edit.file, edit.line, edit.before, edit.after)]
