"""Writes what `init` adds: a site with a gallery, ignore rules and a CI workflow."""

from pathlib import Path

from fable_gallery.folder.text import read_text
from fable_gallery.tooling.files import write_atomically
from fable_gallery.tooling.scaffold.mkdocs_yml import gallery_dir, read_nodes, text_of, with_plugin
from fable_gallery.tooling.scaffold.workflow import Workflow

_FILES = Path(__file__).parent / "files"
_CONFIGS = ("properdocs.yml", "properdocs.yaml", "mkdocs.yml", "mkdocs.yaml")


def start_project(folder: Path, workflow: Workflow) -> tuple[dict[Path, str], Path]:
    """Returns whether each file was added, edited or kept, and the gallery's path from `folder`."""
    config = next((folder / n for n in _CONFIGS if (folder / n).exists()), folder / "mkdocs.yml")
    first = read_text(_FILES / "mkdocs.yml")
    text = with_plugin(_as_saved(config), config) if config.exists() else first
    settings = read_nodes(text, config)
    docs, gallery = folder / text_of(settings, "docs_dir", "docs"), Path(gallery_dir(settings))
    site = text_of(settings, "site_dir", "site").removeprefix("./").strip("/")

    wanted = {config: text, folder / ".gitignore": _ignoring(folder / ".gitignore", site)}
    wanted[workflow.file] = _as_saved(workflow.file) or workflow.text(config.stem, gallery)
    for file in (docs / "index.md", folder / gallery / "gallery.yml"):
        if not file.parent.exists():
            wanted[file] = read_text(_FILES / file.name)

    done = {}
    for file, content in wanted.items():
        if _as_saved(file) == content:
            done[file] = "kept"
        else:
            done[file] = "edited" if file.exists() else "added"
            write_atomically(file.resolve(), content.encode())  # A link stays a link.
    return done, gallery


def _as_saved(file: Path) -> str:
    """A file's text with its own line ends and byte-order mark."""
    if not file.exists():
        return ""
    read_text(file)  # This call reports a file that is not UTF-8.
    return file.read_bytes().decode()


def _ignoring(file: Path, site: str) -> str:
    text = _as_saved(file)
    present = {line.strip("\ufeff /") for line in text.splitlines()}
    rules = [f"/{site}/", "/report/", ".fable-gallery/", "__pycache__/"]
    missing = [rule for rule in rules if rule.strip("/") not in present]
    newline = "\r\n" if "\r\n" in text else "\n"
    opening = newline if missing and text and not text.endswith("\n") else ""
    return text + opening + "".join(rule + newline for rule in missing)
