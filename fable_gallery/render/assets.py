"""The stylesheets, scripts and other files that cards need, each with its address.

Addresses mirror the project's folders, so relative links between files keep working.
"""

import posixpath
import shutil
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from html import escape
from pathlib import Path
from typing import Literal
from urllib.parse import quote

from jinja2 import nodes
from markupsafe import Markup

from fable_gallery.component import Component
from fable_gallery.errors import GalleryError, Problem, short_path
from fable_gallery.folder.text import Folder
from fable_gallery.render.environment import CardEnvironment
from fable_gallery.render.public_files import WEB, Roots, named_files, suffix, with_dependencies
from fable_gallery.render.template_names import TemplateNames


@dataclass(frozen=True)
class Script:
    address: str
    is_module: bool


@dataclass(frozen=True)
class Assets:
    """What a page must load to show cards. Addresses are relative to one base of your choice.

    Attributes:
        stylesheets: The addresses of the stylesheets, in the order in which they apply.
        scripts: The scripts, each with its `address`, and `is_module`.
        files: Every file to serve, by address: the above, and their fonts, images and imports.
    """

    stylesheets: tuple[str, ...] = ()
    scripts: tuple[Script, ...] = ()
    files: Mapping[str, Path] = field(default_factory=dict)

    def tags(self, base: str) -> Markup:
        """The `<link>` and `<script>` tags, for a page whose app serves `files` under `base`."""

        def url(address: str) -> str:
            return escape(posixpath.join(base, quote(address)))

        links = [f'<link rel="stylesheet" href="{url(sheet)}">' for sheet in self.stylesheets]
        for script in self.scripts:
            loading = 'type="module"' if script.is_module else "defer"
            links.append(f'<script {loading} src="{url(script.address)}"></script>')
        return Markup("\n".join(links))

    def copy_to(self, folder: str | Path) -> None:
        """Copy every file into a folder that the app serves."""
        for address, source in self.files.items():
            target = Path(folder, address)
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, target)


def merge(groups: Iterable[Assets]) -> Assets:
    stylesheets: list[str] = []
    scripts: list[Script] = []
    files: dict[str, Path] = {}
    for group in groups:
        stylesheets += group.stylesheets
        scripts += group.scripts
        for address, path in group.files.items():
            if files.setdefault(address, path) != path:
                cause = f"it would be served at the same address as {short_path(files[address])}"
                raise GalleryError(Problem(cause, "Rename one of their folders.", path))
    return Assets(tuple(dict.fromkeys(stylesheets)), tuple(dict.fromkeys(scripts)), files)


def library_assets(name: Literal["fable", "chat"] = "fable") -> Assets:
    """Our own stylesheet and script: `fable` for cards, and `chat` for messages."""
    style, script = (f"_fable/{name}.{ending}" for ending in ("css", "js"))
    static = Path(__file__).parent / "static"
    files = {address: static / Path(address).name for address in (style, script)}
    return Assets((style,), (Script(script, False),), files)


def folder_address(folder: Path) -> str:
    return f"{folder.parent.name}/{folder.name}".lstrip("/")


def folder_roots(folder: Path) -> Roots:
    """A component that is defined in the middle of an app has its folder, and no gallery."""
    if folder.name != "_shared" and not Folder(folder).find("component.py"):
        return Roots([folder], folder.parent)
    gallery = folder.parent
    return Roots([folder, gallery, gallery / "_shared"], gallery.parent, gallery)


def component_assets(component: Component, environment: CardEnvironment) -> Assets:
    """The files that one card loads. A replaced built-in card can name them too."""
    views = (file for shared in environment.shared_folders for file in shared.glob("views/*.jinja"))
    replaced = (environment.path_of_view(file.name.partition(".")[0]) for file in views)
    files = filter(None, (environment.path_of(component), *replaced))
    return folder_assets(component.folder, environment.syntax_trees(component, files))


def folder_assets(folder: Path, templates: Mapping[Path, nodes.Template] = {}) -> Assets:
    """A folder's `style.css` and `script.js`, and the files that they and the templates load."""
    listed = Folder(folder)
    style, script = (listed.find(name) for name in ("style.css", "script.js"))
    addresses = list(TemplateNames(*templates.values()).addresses())
    if not (style or script or addresses):
        return Assets()
    base, roots = folder_address(folder), folder_roots(folder)
    own = {f"{base}/{f.name}": f for f in (style, script) if f}
    for file in (file for file in own.values() if not roots.allow(file)):
        fix = "Move the file here, or name it in the settings' `stylesheets` or `scripts`."
        raise GalleryError(Problem("this is a link to a file that is not public", fix, file))
    files = with_dependencies(own | named_files(addresses, base, folder, roots), roots)
    return Assets(
        (f"{base}/{style.name}",) if style else (),
        (Script(f"{base}/{script.name}", True),) if script else (),
        {at: file for at, file in files.items() if not _is_source(file, templates)},
    )


def _is_source(file: Path, templates: Mapping[Path, nodes.Template]) -> bool:
    """An image that a template includes is still only an image, unless it holds Jinja."""
    tree = next((tree for path, tree in templates.items() if path.samefile(file)), None)
    return tree is not None and (suffix(file.name) not in WEB or bool(tree.find(nodes.Name)))
