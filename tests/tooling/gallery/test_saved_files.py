"""Files and names as people save and type them."""

import json
import re

import pytest

from fable_gallery import GalleryError
from fable_gallery.errors import Problems
from fable_gallery.folder.documents import read_document
from fable_gallery.folder.manifests import read_manifest
from fable_gallery.folder.text import Folder
from fable_gallery.tooling.chats.saved import read_chat
from tests.support import Project, as_sse

VALUE = {"tea": {"name": "Thé", "day": "2027-01-02", "hot": True, "milk": False, "cups": [1, None]}}
YAML = (
    "tea:\n  name: Thé\n  day: 2027-01-02\n  hot: true\n  milk: false\n  cups:\n  - 1\n  - null\n"
)
MESSAGE = {
    "id": "m",
    "role": "assistant",
    "parts": [{"type": "text", "text": "Thé", "state": "done"}],
}
CHUNKS = [
    {"type": "start", "messageId": "m"},
    {"type": "text-start", "id": "t"},
    {"type": "text-delta", "id": "t", "delta": "Thé"},
    {"type": "text-end", "id": "t"},
]
SSE = as_sse(CHUNKS).decode().replace("\\u00e9", "é") + "data: [DONE]\n\n"
FILES = {
    "samples.yaml": (YAML, VALUE),
    "samples.json": (json.dumps(VALUE, indent=2, ensure_ascii=False), VALUE),
    "manifest.md": (f"---\n{YAML}---\nUse it.\n", VALUE),
    "chat.json": (json.dumps([MESSAGE], indent=2, ensure_ascii=False), [MESSAGE]),
    "chat.jsonl": (f"{json.dumps(MESSAGE, ensure_ascii=False)}\n" * 2, [MESSAGE] * 2),
    "chat.sse": (SSE, [MESSAGE]),
}
HABITS = {
    "windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "old mac": lambda text: text.replace("\n", "\r"),
    "empty rows": lambda text: "\n" + text.replace("\n", "\n  \n"),
    "trailing spaces": lambda text: text.replace("\n", " \n"),
    "no last line end": str.rstrip,
}
NOT_ON_WINDOWS = re.compile(
    r'[<>:"|?*\\\0-\x1f]|[. ]$|^(con|prn|aux|nul|com\d|lpt\d) *(\.|$)', re.IGNORECASE
)


def read(file, content):
    file.write_bytes(content if isinstance(content, bytes) else content.encode())
    problems = Problems()
    if file.stem == "chat":
        value = read_chat(file, problems)
    elif file.stem == "manifest":
        value = read_manifest(Folder(file.parent), problems).front_matter
    else:
        value = read_document(file, problems).value
    problems.raise_any()
    return value


@pytest.mark.parametrize("habit", HABITS)
@pytest.mark.parametrize("name", FILES)
def test_an_editors_habits_change_nothing(tmp_path, name, habit):
    text, expected = FILES[name]
    assert read(tmp_path / name, HABITS[habit](text)) == expected


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.yaml", "[True, FALSE, Null, 'True', Truer]", [True, False, None, "True", "Truer"]),
        ("a.yaml", "True: False", {"True": False}),
        ("a.yaml", "[Prix\xa0: 5\xa0€, '-\xa05']", [{"Prix\xa0": "5\xa0€"}, "-\xa05"]),
        ("a.yaml", "{<<: [{a: 1}, {a: 2, b: 2, c: 2}], c: 3}", {"a": 1, "b": 2, "c": 3}),
        ("a.json", "\n", None),
        ("chat.jsonl", json.dumps(MESSAGE, indent=2) * 2, [MESSAGE] * 2),
        ("chat.txt", SSE.replace("data:", "    data:"), [MESSAGE]),
    ],
    ids=["capitals", "keys", "french", "merges", "empty", "formatted lines", "indented events"],
)
def test_what_was_meant_is_read(tmp_path, name, text, expected):
    assert read(tmp_path / name, text) == expected


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
@pytest.mark.parametrize("name", FILES)
def test_another_encoding_is_refused(tmp_path, name, encoding):
    text = FILES[name][0]
    line = 1 if encoding == "utf-16" else text.count("\n", 0, text.index("é")) + 1
    with pytest.raises(GalleryError, match=f"{name}:{line}: the file is not UTF-8. Save it as"):
        read(tmp_path / name, text.encode(encoding))


@pytest.mark.parametrize(
    ("name", "text", "line", "advice"),
    [
        ("manifest.md", "---\nshould_choose:\n  -\xa0Tea?\n---\n", 3, "no-break space"),
        ("a.yaml", "context:\n  plan:\xa0pro\n", 2, "no-break space"),
        ("a.yaml", "context:\n\xa0\xa0plan: pro\n", 2, "no-break space"),
        ("a.json", '{\n\xa0"a": 1}', 2, "no-break space"),
        ("a.yaml", 'a: 1\nb: "C:\\Users"', 2, "a backslash twice"),
        ("a.yaml", "a: " + json.dumps("🍵"), 1, "an emoji as itself"),
        ("a.yaml", "a: @ada", 1, "starts with a symbol"),
        ("a.json", "```json\n{}\n```", 1, "Remove the Markdown fence"),
        ("chat.json", "\n```json\n{}\n```", 2, "Remove the Markdown fence"),
        ("chat.json", '\n[\n{"type": "text",\n}]', 3, "no comma after the last"),
        ("chat.json", '[\n{"type": "te\n\n', 2, "stops short"),
        ("chat.sse", SSE.replace("\n\n", "\n"), 1, "a blank line after each event"),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_what_is_unclear_is_named_with_its_fix(tmp_path, name, text, line, advice):
    with pytest.raises(GalleryError, match=f"{name}:{line}: .*{advice}"):
        read(tmp_path / name, text)


def test_any_path_works_and_all_that_is_written_is_legal_on_windows(tmp_path):
    project, gallery = Project(tmp_path / "Mes cartés #1"), "ma galérie"

    def run(*arguments, code=0):
        result = project.command(*arguments, "--gallery", gallery)
        assert result.returncode == code, result.stdout + result.stderr
        return result.stdout + result.stderr

    assert project.command("init", "un début").returncode == 0
    names = ["été ☀", 'a<b>:"c|?*\\', "nul", "NUL", "aux.txt", "end.", "Empty"]
    samples = json.dumps({name: {"input": {"text": name}} for name in names})
    files = {"samples.yaml": samples, "style.css": "[data-fable-tool=con] p { color: red }"}
    project.add("con", folder="ma noté 100%", files=files)
    project.add("Con", folder="Memo")
    project.gallery.rename(project.root / gallery)
    project.configure(f"plugins: [fable-gallery: {{gallery_dir: {gallery}}}]")

    assert "already there" in run("new", "memo", code=2)
    run("new", "com1")
    run("add", "show_metric")
    run("check")
    assert len(project.build()) == 4
    run("approve", "con", "Con")
    project.edit(f"{gallery}/ma noté 100%/style.css", "red", "blue")
    assert "10 changed, 1 same" in run("test", "con", "--report", "mon rappört", code=1)
    project.write("ma réponse.sse", SSE)
    run("render", "ma réponse.sse", "-o", "ma pagé.html")
    assert "Thé" in (project.root / "ma pagé.html").read_text(encoding="utf-8")

    paths = list(project.root.rglob("*"))
    assert {"site", "_approved", ".fable-gallery", "mon rappört"} <= {p.name for p in paths}
    assert [path for path in paths if NOT_ON_WINDOWS.search(path.name)] == []
    assert len({str(path).casefold() for path in paths}) == len(paths)
