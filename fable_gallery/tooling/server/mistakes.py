"""Shows mistakes in a served site, so that the page that is open stays open."""

from collections.abc import Container, Sequence
from pathlib import Path
from urllib.parse import unquote

from fable_gallery.errors import Problem
from fable_gallery.folder.discovery import written_name
from fable_gallery.render.assets import Assets, folder_address
from fable_gallery.tooling.gallery.slugs import tool_slug
from fable_gallery.tooling.gallery.static_files import FROM_A_PREVIEW
from fable_gallery.tooling.site.pages import IndexEntry, site_template
from fable_gallery.tooling.site.publisher import Published, Publisher

_ABOUT = "It has a mistake."
_TAGS = Assets(("_fable/fable.css", "_fable/preview.css")).tags(FROM_A_PREVIEW)


def with_mistakes(published: Published, problems: Sequence[Problem]) -> Published:
    """A component that works, with the mistakes of its namesakes above each of its pages."""
    note = site_template("broken").render(problems=problems, listing=None)
    return published._replace(pages=[p._replace(html=note + p.html) for p in published.pages])


def publish_broken(
    publisher: Publisher,
    component_dir: Path,
    problems: Sequence[Problem],
    earlier: IndexEntry | None,
    taken: Container[str],
) -> Published:
    """`earlier` is the component as it last worked, and `taken` has the others' names."""
    name = earlier.name if earlier else written_name(component_dir)
    name = f"{component_dir.name}/" if name in taken else name
    if earlier is None:
        url = publisher.to.layout.preview(f"{folder_address(component_dir)}/fable-mistake.html")
        previews = [{"id": f"{tool_slug(name)}.error", "view": "error", "sample": "", "url": url}]
        earlier = IndexEntry(name, "", component_dir.name, "", "", previews, 0, 1)
    listing = earlier._replace(name=name, slug=tool_slug(name), description=_ABOUT)

    card = site_template("broken_card").render(listing=listing, problems=problems)
    page = publisher.gallery.pages.page(name, _TAGS, card, {}).text.encode()
    for preview in listing.previews:
        file = publisher.to.folder / unquote(preview["url"])
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(page)
    return Published(listing, publisher.pages.broken(listing, problems), Assets())
