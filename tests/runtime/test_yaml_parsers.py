"""A file reads the same, and a mistake has the same line, with and without LibYAML."""

import pytest
import yaml

from fable_gallery import GalleryError, Registry
from fable_gallery.errors import Problems
from fable_gallery.folder.documents import read_document
from tests.support import REPOSITORY


@pytest.fixture
def without_libyaml(monkeypatch):
    return lambda: monkeypatch.delattr(yaml, "CBaseLoader", raising=False)


def test_the_catalogues_files_have_the_same_values_and_lines(without_libyaml):
    files = sorted(REPOSITORY.glob("gallery/*/samples.yaml"))
    documents = [read_document(file, Problems()) for file in files]
    without_libyaml()
    assert files and [read_document(file, Problems()) for file in files] == documents


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("a: 茶茶茶茶茶茶\nb: \x07\nc: 1\nd: 2\n", 2, "control character"),
        ("a: 茶茶茶茶茶茶茶茶\nb: 1\nc: \x7f\n", 3, "control character"),
        ('a: 1\nb: "C:\\Users"\n', 2, "a backslash twice"),
        ('a: 1\nb: "\\q"\n', 2, "a backslash twice"),
        ('a: 1\nb:\n  "\\ud83c\\udf75"\n', 3, "an emoji as itself"),
        ('a: 1\nb:\n  "\\UFFFFFFFF"\n', 3, "an emoji as itself"),
        ('a: 1\nb: "\\U00110000"\n', 2, "an emoji as itself"),
        ("a:\n\tb: 1\n", 2, "Indent with spaces"),
        ("a: [1,\nb: 2\n", 3, "from line 1"),
        ("a: 1\nb: c: d\n", 2, "quote text"),
        ("a: 1\nb: @ada\n", 2, "starts with a symbol"),
        ("a: 1\nb: !!binary x\n", 2, "not JSON data"),
        ("a: 1\nb: *c\n", 2, "names nothing"),
        ("a:\n  b:\xa0c\n", 2, "no-break space"),
        ("a: 1\nb: " + "[" * 50_000, 2, "nested deeper"),
    ],
    ids=lambda value: ascii(value)[:24],
)
def test_a_mistake_has_its_line_and_its_advice(tmp_path, without_libyaml, text, line, words):
    (tmp_path / "gallery.yml").write_bytes(text.encode())
    for _ in ("as installed", "without LibYAML"):
        with pytest.raises(GalleryError, match=f"gallery.yml:{line}: .*{words}"):
            Registry.from_folder(tmp_path)
        without_libyaml()
