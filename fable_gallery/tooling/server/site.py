"""A site that follows edits.

Any edit makes every component stale, since nothing records which file a card reads. A stale one
is published again before anything of it is served, so the page that is open is the first.
"""

import re
import shutil
from collections.abc import Callable, Collection, Iterator
from functools import partial
from pathlib import Path

from fable_gallery.component import Component
from fable_gallery.errors import GalleryError, Problem
from fable_gallery.folder.discovery import Discovered, component_folders
from fable_gallery.folder.failures import is_users
from fable_gallery.folder.imports import forget, package_name
from fable_gallery.render.assets import Assets, folder_address
from fable_gallery.tooling.files import write_atomically
from fable_gallery.tooling.gallery.loader import Gallery
from fable_gallery.tooling.server.app_modules import AppModules
from fable_gallery.tooling.server.mistakes import publish_broken, with_mistakes
from fable_gallery.tooling.server.names import Names
from fable_gallery.tooling.server.watcher import Watched
from fable_gallery.tooling.site.layout import FILES
from fable_gallery.tooling.site.pages import IndexEntry, SitePage
from fable_gallery.tooling.site.publisher import (
    SERVED_SCRIPTS,
    SERVED_STYLESHEETS,
    Destination,
    Published,
    Publisher,
)
from fable_gallery.tooling.time_limit import time_limit

PLAYGROUND_FILES = {
    address: Path(__file__).parent / "static" / Path(address).name
    for address in SERVED_STYLESHEETS + SERVED_SCRIPTS
}
# Every page waits while one card is endless, so a server gives it less time than a build.
_DRAWING_SECONDS = 5
_IMPORT_SECONDS = 60
# No Python reads these as it is imported.
_DRAWN_LATER = re.compile(r"samples\.\w+|.*\.(jinja|j2|html|css|m?js|svg|png|jpe?g|woff2?)", re.I)


class LiveSite:
    def __init__(
        self, folder: Path, destination: Destination, on_mistake: Callable[[Problem], None]
    ) -> None:
        self.folder, self.destination, self._on_mistake = folder, destination, on_mistake
        self._modules, self._names = AppModules(), Names()
        self._shown: dict[Path, Published] = {}
        self._last_good: dict[Path, IndexEntry] = {}
        self._dirs_by_slug: dict[str, Path] = {}
        """Each component's folder by its slug, and by any slug that it once had."""
        self._told: set[Problem] = set()
        self._blamed: set[Path] = set()
        self._files: dict[str, Path] = {}
        self._load(None)
        component_dirs = list(self.gallery.found)
        for component_dir, result in zip(
            component_dirs, self._publisher.components(component_dirs), strict=True
        ):
            self._record(component_dir, result)
        self._publisher.copy(self._files)

    def _load(self, found: Discovered | None) -> None:
        if found is None:
            forget({package_name(self.folder.resolve())})
        load = partial(Gallery, self.folder, seconds=_DRAWING_SECONDS, is_measured=False)
        with time_limit(_IMPORT_SECONDS):
            gallery = load(found=found)
            settled = self._names.settle(gallery.found)
            self.gallery = load(found=settled) if settled else gallery
        self._publisher = Publisher(self.gallery, self.destination)
        self._files |= self._publisher.files([Assets(files=PLAYGROUND_FILES)])
        self._told.clear()
        self.mark_stale()

    def mark_stale(self) -> None:
        self.stale = dict.fromkeys(self.gallery.found)

    def reload(self, edited: Collection[Path]) -> None:
        """The folders that were edited are published now, as they may rename a page."""
        imported = self._modules.files()
        code = [
            path for path in edited if path in imported or not _DRAWN_LATER.fullmatch(path.name)
        ]
        if any(path in imported or not self._is_inside(path) for path in code):
            self._modules.reload_on_next_import()
        earlier = self.gallery.found
        is_kept = not code and list(earlier) == component_folders(self.gallery.folder)
        self._load(earlier if is_kept else None)
        for component_dir in self._shown.keys() - self.stale.keys():
            del self._shown[component_dir]
            shutil.rmtree(self._previews_of(component_dir), ignore_errors=True)
        touched = {folder for path in edited for folder in path.parents}
        for component_dir, found in self.gallery.found.items():
            if component_dir in touched or _outline(found) != _outline(earlier.get(component_dir)):
                self.refresh(component_dir)

    def refresh(self, component_dir: Path) -> list[SitePage]:
        """Publish one component, and give its pages."""
        shutil.rmtree(self._previews_of(component_dir), ignore_errors=True)
        try:
            (result,) = self._publisher.components([component_dir])
        except OSError as error:  # It is being moved or deleted, and another edit will follow.
            result = GalleryError(Problem(str(error), "Save it again.", component_dir))
        self._record(component_dir, result)
        self.stale.pop(component_dir, None)
        return self._shown[component_dir].pages

    def whole(self) -> tuple[list[SitePage], list[IndexEntry]]:
        """The site's pages, from what each component gave when it was last published."""
        return self._publisher.site(
            [self._shown[component_dir] for component_dir in self.gallery.found]
        )

    def component_dir_of(self, path: str) -> Path | None:
        """The component that a page or a file of the site belongs to."""
        files, pages = f"{FILES}/{self.gallery.folder.name}/", f"{self.destination.layout.base}/"
        if path.startswith(files):
            component_dir = self.gallery.folder / path.removeprefix(files).partition("/")[0]
            return component_dir if component_dir in self._shown else None
        slug = path.removeprefix(pages).partition("/")[0]
        return self._dirs_by_slug.get(slug) if path.startswith(pages) else None

    def moved_to(self, path: str) -> str | None:
        """Where to send a browser that shows a component which was renamed or deleted."""
        layout = self.destination.layout
        slug = path.removeprefix(f"{layout.base}/").partition("/")[0]
        if path.startswith(FILES) or not (component_dir := self.component_dir_of(path)):
            return None
        if component_dir not in self._shown:
            return layout.url(layout.index)
        now = self._shown[component_dir].listing.slug
        return layout.page(now) if now != slug else None

    def bring_up_to_date(self, path: str) -> None:
        """Copy a stylesheet, script or image that is about to be served."""
        address = path.removeprefix(f"{FILES}/")
        if address != path and (source := self._files.get(address)):
            target = self.destination.folder / path
            try:
                write_atomically(target, self.gallery.pages.static.read(address, source))
            except FileNotFoundError:
                target.unlink(missing_ok=True)

    def watched(self) -> Iterator[Watched]:
        gallery = self.gallery
        yield from map(Watched, [gallery.folder, *gallery.app_files.named])
        # Their neighbours too, since the cure for a missing template or module is a new file.
        templates = map(Path, gallery.templates.files_to_watch())
        for file in {*templates, *self._modules.files(), *self._blamed.copy()}:
            if not self._is_inside(file) and is_users(str(file)):
                yield Watched(file.parent, file.suffix)
        loaded = [gallery.pages.assets, *(shown.assets for shown in self._shown.copy().values())]
        for address, file in {item for assets in loaded for item in assets.files.items()}:
            if not self._is_inside(file) and not address.startswith("_fable/"):
                yield Watched(file)

    def _is_inside(self, path: Path) -> bool:
        return str(path).startswith(str(self.gallery.folder / "_")[:-1])

    def _previews_of(self, component_dir: Path) -> Path:
        return self.destination.folder / FILES / folder_address(component_dir)

    def _record(self, component_dir: Path, result: Published | GalleryError) -> None:
        if self.gallery.problems:  # A card's own mistakes would only be echoes of these.
            result = GalleryError(*self.gallery.problems)
        if isinstance(result, Published):
            self._last_good[component_dir] = result.listing
            self._files |= result.assets.files
            if repeats := self._names.repeats.get(result.listing.name):
                result = with_mistakes(result, repeats)
        else:
            self._tell(result.problems)
            taken = {c.name for c in self.gallery.registry if c.folder != component_dir}
            taken |= {each.listing.name for at, each in self._shown.items() if at != component_dir}
            earlier = self._last_good.get(component_dir)
            result = publish_broken(self._publisher, component_dir, result.problems, earlier, taken)
        self._shown[component_dir], self._dirs_by_slug[result.listing.slug] = result, component_dir

    def _tell(self, problems: Collection[Problem]) -> None:
        self._blamed.update(problem.file for problem in problems if problem.file)
        for problem in (problem for problem in problems if problem not in self._told):
            self._told.add(problem)
            self._on_mistake(problem)


def _outline(found: Component | GalleryError | None) -> object:
    """What the navigation goes by."""
    return (found.name, found.group) if isinstance(found, Component) else found is None
