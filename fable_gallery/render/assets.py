"""The stylesheets, scripts and other files that cards need, each with its address.

Addresses mirror the project's folders, so relative links between files keep working.
"""

import os
import posixpath
import re
import shutil
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from html import escape
from pathlib import Path
from typing import Literal
from urllib.parse import quote

from jinja2 import nodes
from markupsafe import Markup

from fable_gallery.component import Component
from fable_gallery.errors import GalleryError, Problem, did_you_mean, short_path
from fable_gallery.folder.text import Folder
from fable_gallery.render.environment import CardEnvironment
from fable_gallery.render.mcp_app import McpApp
from fable_gallery.render.public_files import WEB, Roots, named_files, suffix, with_dependencies
from fable_gallery.render.template_names import TemplateNames

_MODULE_SYNTAX = re.compile(
    rb"""(?:^|[;}])\s*(?:import\s*(?:["'{*]|\w+\s*(?:,|from\b))"""
    rb"|export\s*(?:[{*]|(?:default|const|let|var|class|async|function)\b))|\bimport\.meta\b",
    re.MULTILINE,
)
_CLASSIC_SCRIPT = re.compile(r"<script\b(?![^>]*\btype=[^\s>]*(?:json|module))", re.IGNORECASE)


@dataclass(frozen=True)
class Script:
    address: str
    is_module: bool
    is_blocking: bool = False
    """Whether it must run before the page is parsed, since a card's inline script may use it."""


@dataclass(frozen=True)
class Assets:
    """What a page must load to show cards. Addresses are relative to one base of your choice.

    Attributes:
        stylesheets: The addresses of the stylesheets, in the order in which they apply.
        scripts: The scripts, each with its `address`, `is_module` and `is_blocking`.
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
            loading = ' type="module"' if script.is_module else " defer" * (not script.is_blocking)
            links.append(f'<script{loading} src="{url(script.address)}"></script>')
        return Markup("\n".join(links))

    def copy_to(self, folder: str | Path) -> None:
        """Copy every file into a folder that the app serves."""
        for address, source in self.files.items():
            target = Path(folder, address)
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, target)


def merge(groups: Iterable[Assets]) -> Assets:
    groups = list(groups)
    scripts: dict[str, Script] = {}
    files: dict[str, Path] = {}
    for group in groups:
        scripts |= {
            s.address: s for s in group.scripts if s.is_blocking or s.address not in scripts
        }
        for address, path in group.files.items():
            if files.setdefault(address, path) != path:
                cause = f"it would be served at the same address as {short_path(files[address])}"
                raise GalleryError(Problem(cause, "Rename one of their folders.", path))
    order = _in_order([script.address for script in group.scripts] for group in groups)
    stylesheets = _in_order(group.stylesheets for group in groups)
    return Assets(stylesheets, tuple(scripts[address] for address in order), files)


def _in_order(lists: Iterable[Sequence[str]]) -> tuple[str, ...]:
    """Each address once, and after all that any list has before it, unless two lists disagree."""
    earlier: dict[str, list[str]] = {}
    for addresses in lists:
        for index, address in enumerate(addresses):
            earlier.setdefault(address, []).extend(addresses[:index])

    def placed(address: str) -> Iterator[str]:
        if address in earlier:
            for other in earlier.pop(address):
                yield from placed(other)
            yield address

    return tuple(each for address in list(earlier) for each in placed(address))


def library_assets(name: Literal["fable", "chat"] = "fable") -> Assets:
    """Our own stylesheet and script: `fable` for cards, and `chat` for messages."""
    style, script = (f"_fable/{name}.{ending}" for ending in ("css", "js"))
    static = Path(__file__).parent / "static"
    files = {address: static / Path(address).name for address in (style, script)}
    return Assets((style,), (Script(script, False),), files)


def folder_address(folder: Path) -> str:
    return f"{folder.parent.name}/{folder.name}".lstrip("/")


def project_address(path: Path, gallery: Path) -> str:
    steps = Path(os.path.relpath(path, gallery.parent)).parts
    # An address cannot leave its root, and many hosts do not serve dot folders.
    return "/".join(re.sub(r"^\.\.?", "_", "..up" if s == ".." else s) for s in steps)


def project_files(
    files: Mapping[str, Path], gallery: Path, static: Sequence[Path] = ()
) -> dict[str, Path]:
    """Files that an author has named from anywhere, and those that they load."""
    folders = [path.parent for path in files.values() if not gallery.is_relative_to(path.parent)]
    return with_dependencies(files, Roots(folders, gallery.parent, static=static))


def is_module(script: Path) -> bool:
    """A classic script loses its globals as a module, and a module cannot run as a classic."""
    return script.suffix == ".mjs" or bool(_MODULE_SYNTAX.search(script.read_bytes()))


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
    if isinstance(app := component.renderer.template, McpApp):
        trees = {Path(key): tree for key, tree in environment.reached(files).items()}
        return merge([_app_assets(app, component), folder_assets(component.folder, trees)])
    templates = environment.syntax_trees(component, files)
    own = folder_assets(component.folder, templates)
    if not (component.renderer.stylesheets or component.renderer.scripts):
        return own
    sheets, scripts = (dict(_named(component, key)) for key in ("stylesheets", "scripts"))
    markup = (
        text.data for tree in templates.values() for text in tree.find_all(nodes.TemplateData)
    )
    blocks = callable(component.renderer.template) or any(map(_CLASSIC_SCRIPT.search, markup))
    kinds = {address: is_module(path) for address, path in scripts.items()}
    named = [Script(at, is_one, blocks and not is_one) for at, is_one in kinds.items()]
    loaded = project_files(sheets | scripts, component.folder.parent)
    return merge([Assets((*sheets, *own.stylesheets), (*named, *own.scripts), loaded), own])


def _app_assets(app: McpApp, component: Component) -> Assets:
    if not os.path.isfile(page := app.file(component)):  # noqa: PTH113
        fix = "Build the app as one HTML file, or correct the path that `McpApp` is given."
        raise GalleryError(Problem(f"the page of `{component.name}` is not there", fix, page))
    names = ("bridge.js", "mcp-app.js", "mcp-frame.html")
    files = {f"_fable/{name}": Path(__file__).parent / "static" / name for name in names}
    files[f"{folder_address(component.folder)}/{app.asset}"] = page
    return Assets((), tuple(Script(at, False) for at in files if at.endswith(".js")), files)


def _named(component: Component, key: str) -> Iterator[tuple[str, Path]]:
    """The address and the file of each of a renderer's `stylesheets` or `scripts`."""
    for name in getattr(component.renderer, key):
        path = Path(os.path.normpath(component.folder / name))
        if not os.path.isfile(path):  # noqa: PTH113 (`Path` raises for a name that is too long.)
            fix = "Save it in the project, and give its path from the component's folder."
            fix = did_you_mean(path.name, (near.name for near in path.parent.glob("*")), fix, 0.8)
            raise GalleryError(component.problem(f"{key}: there is no file `{name}`", fix))
        # Where a package is installed differs between machines, and a baseline must not.
        _, is_installed, inside = path.as_posix().rpartition("/site-packages/")
        yield (
            f"_packages/{inside}"
            if is_installed
            else project_address(path, component.folder.parent),
            path,
        )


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
