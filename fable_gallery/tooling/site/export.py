"""`export`: the gallery as Markdown pages and static files, for a host that runs no plugins."""

import json
import re
from html import escape
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml

from fable_gallery.tooling.gallery.loader import Gallery
from fable_gallery.tooling.mirror import Mirror
from fable_gallery.tooling.site.layout import FILES, Layout, to_root
from fable_gallery.tooling.site.pages import INDEX_TITLE, IndexEntry, SitePage, grouped
from fable_gallery.tooling.site.publisher import SCRIPT, STYLESHEET, Destination, Publisher

_BASE = "components"
# Markdown, its extensions and macro plugins each see syntax in some of these, even inside HTML.
_SYNTAX = re.compile(r"[\n\r\t{`]")
# A host indexes these pages itself, and payloads and controls would fill its excerpts.
_UNSEARCHED = re.compile(r'<\w+ class="fg-(?:bench|pages|fold|tiles)"')


def export(gallery: Gallery, folder: Path) -> tuple[int, int]:
    """Write the export, and say how many files were written and how many removed."""
    mirror = Mirror(folder, ".fable-gallery-export", "Move it, or export to another folder.")
    mirror.refuse_taken()
    has_home = any(map(mirror.is_taken, ("index.md", "README.md", "index.html")))
    # Hosts serve an `index.html` whether or not their addresses name folders.
    layout = Layout(_BASE, _BASE if has_home else "", directory_urls=False)
    with TemporaryDirectory() as scratch:
        draft = Path(scratch)
        publisher = Publisher(gallery, Destination(draft, layout, INDEX_TITLE))
        pages, listings = publisher.everything()
        for page in pages:
            (draft / page.folder).mkdir(parents=True, exist_ok=True)
            (draft / page.folder / "index.md").write_bytes(_as_markdown(page).encode())
        (draft / _BASE / ".nav.yml").write_bytes(_navigation(pages[:2], listings).encode())
        if mirror.is_taken("llms.txt"):
            (draft / "llms.txt").unlink()
        return mirror.fill_from(draft)


def _as_markdown(page: SitePage) -> str:
    files = f"{to_root(page.folder)}{FILES}"
    sheet = f'<link rel="stylesheet" href="{files}/{STYLESHEET}">'
    script = f'<script defer src="{files}/{SCRIPT}"></script>'
    html = _UNSEARCHED.sub(r"\g<0> data-search-exclude", page.html.strip())
    html = _SYNTAX.sub(lambda found: f"&#{ord(found[0])};", html)
    about = {
        "title": escape(page.title) if page.folder else "Overview",
        "description": page.meta_description,
        "hide": ["toc"],
    }
    front_matter = "".join(
        f"{key}: {json.dumps(value, ensure_ascii=False)}\n" for key, value in about.items()
    )
    note = "# Written by `fable-gallery export`. Edit the gallery, not this file."
    return f"---\n{note}\n{front_matter}---\n\n<div>{sheet}{html}{script}</div>\n"


def _navigation(overviews: list[SitePage], listings: list[IndexEntry]) -> str:
    """The navigation in the format of awesome-nav, which Zensical has built in."""
    items: list[object] = [
        {title: f"{page.folder}/index.md".removeprefix(f"{_BASE}/")}
        for title, page in zip(("Overview", "Routing"), overviews, strict=True)
        if page.folder
    ]
    for group, members in grouped(listings).items():
        links = [{escape(each.name): f"{each.slug}/index.md"} for each in members]
        items += [{escape(group): links}] if group else links
    return yaml.safe_dump({"title": INDEX_TITLE, "nav": items}, allow_unicode=True, sort_keys=False)
