"""One card cannot stop the server."""

from tests.live import served

HOOK = "from fable_gallery.tooling.server import site\nsite._DRAWING_SECONDS = 1\n"
DATABASE = """\
import sqlite3
database = sqlite3.connect(":memory:")
def to_props(note):
    return {"text": database.execute("select ?", [note.text]).fetchone()[0]}
"""


def test_an_endless_or_exiting_card_shows_its_mistake_and_is_mended_by_a_save(project):
    project.write("hook.py", HOOK)
    project.configure("hooks: [hook.py]\n")
    project.add(renderer="to_props=to_props")
    project.edit("gallery/note/component.py", "card = ", "def to_props(n): return vars(n)\ncard = ")
    project.add("other", renderer="to_props=to_props")
    project.edit("gallery/other/component.py", "card = ", f"{DATABASE}card = ")
    with served(project) as site:
        for broken, said in [
            ("\n    while True: pass", "does not end in time"),
            ("raise SystemExit", "SystemExit"),
        ]:
            with site.one_rebuild():
                project.edit("gallery/note/component.py", "return vars(n)", broken)
            assert said in site.get("components/note/")
            assert "Hello" in site.preview("other")
            with site.one_rebuild():
                project.edit("gallery/note/component.py", broken, "return vars(n)")
            assert "Hello" in site.preview()
