"""A site that follows edits.

Any edit makes every component stale, since nothing records which file a card reads. A stale one
is published again before anything of it is served, so the page that is open is the first.
"""

from __future__ import annotations

import shutil
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote

from fable_gallery.errors import GalleryError, Problem
from fable_gallery.live.app_modules import AppModules
from fable_gallery.live.watching import Watched
from fable_gallery.loading.gallery import Attempt, Gallery
from fable_gallery.loading.relocating import FROM_A_PREVIEW
from fable_gallery.loading.slugs import tool_slug
from fable_gallery.reading.discovery import repeated_names, written_name
from fable_gallery.reading.failures import is_users
from fable_gallery.rendering.assets import Assets, folder_address
from fable_gallery.site.addresses import FILES
from fable_gallery.site.pages import Listing, SitePage, site_template
from fable_gallery.site.publishing import Destination, Published, Publisher
from fable_gallery.writing import write_atomically

PLAYGROUND_FILES = {
    f"_site/{name}": Path(__file__).parent / "static" / name
    for name in ("playground.css", "controls.js", "playground.js")
}


class LiveSite:
    def __init__(
        self, folder: Path, destination: Destination, on_mistake: Callable[[Problem], None]
    ) -> None:
        self.folder, self.destination, self._on_mistake = folder, destination, on_mistake
        self._modules = AppModules()
        self._attempts: dict[Path, Attempt[Published]] = {}
        self._last_good: dict[Path, Listing] = {}
        self._slugs: dict[Path, str] = {}
        self._homes_by_slug: dict[str, Path] = {}
        """Also by the slugs that they once had."""
        self._told: set[Problem] = set()
        self._blamed: set[Path] = set()
        self._files: dict[str, Path] = {}
        self._load()
        if not self.gallery.problems:
            self._attempts = self.gallery.attempts(self._publisher.component, self.gallery.homes)
        for home in self.gallery.homes:
            self._record(home, self._attempts.get(home) or self._attempt(home))
        self._publisher.copy(self._files)

    def _load(self) -> None:
        self.gallery = Gallery(self.folder)
        self._publisher = Publisher(self.gallery, self.destination)
        self._files |= self._publisher.files([Assets(files=PLAYGROUND_FILES)])
        self._told.clear()
        self.mark_stale()

    def mark_stale(self) -> None:
        self.stale = dict.fromkeys(self.gallery.homes)

    def reload(self, edited: Collection[Path]) -> None:
        """The folders that were edited are published now, as they may rename a page."""
        imported = self._modules.files()
        if any(p in imported or (p.suffix == ".py" and not self._is_inside(p)) for p in edited):
            self._modules.reload_on_next_import()
        self._load()
        for home in self._attempts.keys() - self.stale.keys():
            del self._attempts[home]
            shutil.rmtree(self._previews_of(home), ignore_errors=True)
        touched = {folder for path in edited for folder in path.parents}
        for home in self.gallery.homes:
            if home in touched or home not in self._attempts:
                self.refresh(home)

    def refresh(self, home: Path) -> list[SitePage]:
        """Publish one component, and give its pages."""
        shutil.rmtree(self._previews_of(home), ignore_errors=True)
        self._record(home, self._attempt(home))
        self.stale.pop(home, None)
        return self.pages_of(home)

    def pages_of(self, home: Path) -> list[SitePage]:
        return self._shown(home, self._repeats()).pages

    def whole(self) -> tuple[list[SitePage], list[Listing]]:
        """As `Publisher.everything`, from what each component gave when it was last published."""
        repeats = self._repeats()
        shown = {home: self._shown(home, repeats) for home in self.gallery.homes}
        self._slugs = {home: each.listing.slug for home, each in shown.items()}
        self._homes_by_slug |= {slug: home for home, slug in self._slugs.items()}
        return self._publisher.site(list(shown.values()))

    def home_of(self, path: str) -> Path | None:
        """The component that a page or a file of the site belongs to."""
        files, pages = f"{FILES}/{self.gallery.folder.name}/", f"{self.destination.addresses.base}/"
        if path.startswith(files):
            home = self.gallery.folder / path.removeprefix(files).partition("/")[0]
            return home if home in self._attempts else None
        slug = path.removeprefix(pages).partition("/")[0]
        return self._homes_by_slug.get(slug) if path.startswith(pages) else None

    def moved_to(self, path: str) -> str | None:
        """Where to send a browser that shows a component which was renamed or deleted."""
        addresses = self.destination.addresses
        slug = path.removeprefix(f"{addresses.base}/").partition("/")[0]
        if path.startswith(FILES) or not (home := self.home_of(path)):
            return None
        if home not in self._slugs:
            return addresses.url(addresses.index)
        return addresses.page(self._slugs[home]) if self._slugs[home] != slug else None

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
        named = gallery.app_files.named()
        yield from map(Watched, [gallery.folder, *named])
        # Their neighbours too, since the cure for a missing template or module is a new file.
        templates = map(Path, gallery.templates.found_files())
        for file in {*templates, *self._modules.files(), *self._blamed.copy()}:
            if not self._is_inside(file) and is_users(str(file)):
                yield Watched(file.parent, file.suffix)
        for address, file in gallery.pages.assets.files.items():
            if not self._is_inside(file) and not address.startswith("_fable/"):
                yield Watched(file)

    def _is_inside(self, path: Path) -> bool:
        return str(path).startswith(str(self.gallery.folder / "_")[:-1])

    def _previews_of(self, home: Path) -> Path:
        return self.destination.folder / FILES / folder_address(home)

    def _attempt(self, home: Path) -> Attempt[Published]:
        if self.gallery.problems:  # Each card's own mistakes would only be echoes of these.
            return Attempt(None, GalleryError(*self.gallery.problems))
        try:
            return self.gallery.attempt(self._publisher.component, home)
        except OSError as error:  # It is being moved or deleted, and another edit will follow.
            return Attempt(None, GalleryError(Problem(str(error), "Save it again.", home)))

    def _record(self, home: Path, attempt: Attempt[Published]) -> None:
        if not attempt.definition and home in self._attempts:  # It keeps its name while broken.
            attempt = replace(attempt, definition=self._attempts[home].definition)
        self._attempts[home] = attempt
        if isinstance(attempt.result, Published):
            self._last_good[home] = attempt.result.listing
            self._files |= attempt.result.assets.files
        else:
            self._tell(attempt.result.problems)

    def _tell(self, problems: Collection[Problem]) -> None:
        self._blamed.update(problem.file for problem in problems if problem.file)
        for problem in (problem for problem in problems if problem not in self._told):
            self._told.add(problem)
            self._on_mistake(problem)

    def _repeats(self) -> dict[Path, Problem]:
        return repeated_names({h: a.definition for h, a in self._attempts.items() if a.definition})

    def _shown(self, home: Path, repeats: dict[Path, Problem]) -> Published:
        result = self._attempts[home].result
        if isinstance(result, Published) and home not in repeats:
            return result
        problems = [repeats[home]] if home in repeats else []
        problems += result.problems if isinstance(result, GalleryError) else ()
        self._tell(problems)
        listing = self._broken_listing(home, home in repeats)
        self._write_broken_previews(home, listing, problems)
        return Published(listing, self._publisher.pages.broken(listing, problems), Assets())

    def _broken_listing(self, home: Path, is_repeat: bool) -> Listing:
        """It keeps its place in the site, so the page that is open stays open."""
        definition = self._attempts[home].definition
        name = definition.name if definition else written_name(home)
        slug, about = tool_slug(name), "It has a mistake."
        known = (attempt.definition for attempt in self._attempts.values())
        if is_repeat or (not definition and any(each and each.name == name for each in known)):
            name, slug = home.name, tool_slug(f"{home.name} folder")
        if earlier := self._last_good.get(home):
            return replace(earlier, name=name, slug=slug, description=about)
        url = self.destination.addresses.preview(f"{folder_address(home)}/fable-mistake.html")
        previews = [{"id": f"{slug}.error", "view": "error", "sample": "", "url": url}]
        return Listing(name, slug, home.name, "", about, previews, 0, 1)

    def _write_broken_previews(self, home: Path, listing: Listing, problems: list[Problem]) -> None:
        card = site_template("broken_card").render(listing=listing, problems=problems)
        tags = Assets(("_fable/fable.css", "_fable/preview.css")).tags(FROM_A_PREVIEW)
        page = self.gallery.pages.page(listing.name, tags, card, {})
        self._previews_of(home).mkdir(parents=True, exist_ok=True)
        for preview in listing.previews:
            (self.destination.folder / unquote(preview["url"])).write_bytes(page.encode())
