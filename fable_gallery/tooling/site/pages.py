"""Makes the index, and each component's preview, manifest and schema pages."""

import json
import posixpath
import re
from collections.abc import Iterable
from functools import cache
from html import escape
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote

from jinja2 import Environment, FileSystemLoader, Template
from markupsafe import Markup
from pydantic_core import to_json

from fable_gallery.component import Component
from fable_gallery.errors import Problem
from fable_gallery.folder.manifests import PROMPT_KEYS
from fable_gallery.render.addresses import Address
from fable_gallery.render.assets import folder_roots
from fable_gallery.render.environment import EscapingEnvironment
from fable_gallery.render.public_files import named_files
from fable_gallery.tooling.gallery.entries import Entry
from fable_gallery.tooling.gallery.loader import Gallery
from fable_gallery.tooling.gallery.slugs import tool_slug
from fable_gallery.tooling.phrases import counted
from fable_gallery.tooling.site import players, prose
from fable_gallery.tooling.site.layout import Layout, to_root
from fable_gallery.tooling.site.reference import Reference, Row
from fable_gallery.tooling.site.sources import loaded_code, sources

INDEX_TITLE = "Components"
_PAGE_OF_FILE = {".": "component", "readme.md": "component", "manifest.md": "manifest"}


class SitePage(NamedTuple):
    kind: str
    """One of index, routing, component, manifest and schema."""
    folder: str
    title: str
    description: str
    html: str
    search_text: str
    """Paragraphs of HTML."""
    slug: str | None = None
    is_broken: bool = False

    @property
    def meta_description(self) -> str:
        """The description, escaped, since hosts write it into their pages as it is."""
        return escape(" ".join(self.description.split()))


class IndexEntry(NamedTuple):
    """What the index, the navigation and `gallery.json` need to know of a component."""

    name: str
    slug: str
    component_dir: str
    """The name of the component's folder."""
    group: str
    description: str
    previews: list[dict[str, str]]
    standard: int
    """How many previews, from the first, are the views that every component has."""
    size: int
    """The characters that the definition and the manifest add to a request."""


def grouped(listings: list[IndexEntry]) -> dict[str, list[IndexEntry]]:
    """Components by group, both in alphabetical order. Those with none come last, under ""."""
    groups: dict[str, list[IndexEntry]] = {}
    for listing in sorted(listings, key=lambda item: (item.name.casefold(), item.name)):
        groups.setdefault(listing.group, []).append(listing)
    return dict(sorted(groups.items(), key=lambda item: (not item[0], item[0].casefold())))


def linked_media(entry: Entry) -> dict[str, Path]:
    """The images and other web files that the README and the manifest link to."""
    texts = (entry.readme, entry.manifest.body if entry.manifest else "")
    links = [Address(link, is_certain=False) for text in texts for link in prose.links(text)]
    folder = entry.component.folder
    return named_files(links, entry.folder_address, folder, folder_roots(folder)) if links else {}


def _pretty(value: Any) -> str:
    return to_json(value, indent=2).decode()


def _verbatim(text: str) -> Markup:
    """Text for an element, not an attribute. Escaped quotes would make code much longer."""
    return Markup(str(text).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;"))


def _searchable(*prose_html: str, texts: Iterable[str | None] = ()) -> str:
    blocks = [*prose.paragraphs("".join(prose_html)), *map(_verbatim, filter(None, texts))]
    return "".join(f"<p>{block}</p>" for block in dict.fromkeys(blocks))


def _searchable_field(row: Row) -> str:
    about = " ".join(prose.paragraphs(row.description))
    return f"<p><code>{_verbatim(row.name)}</code> {about}</p>"


@cache
def _templates() -> Environment:
    environment = EscapingEnvironment(
        FileSystemLoader(Path(__file__).parent / "templates"), trim_blocks=True, lstrip_blocks=True
    )
    environment.filters |= {"pretty": _pretty, "verbatim": _verbatim, "counted": counted}
    environment.filters |= {"prose": prose.description, "paragraphs": prose.paragraphs}
    return environment


@cache
def site_template(name: str) -> Template:
    return _templates().get_template(f"{name}.html.jinja")


class Pages:
    def __init__(self, gallery: Gallery, layout: Layout) -> None:
        self._gallery, self._layout = gallery, layout

    def index(self, listings: list[IndexEntry]) -> SitePage:
        about = "The cards that this product's tool calls are drawn as."
        folder = self._layout.index
        html = self._render("index", folder, groups=grouped(listings), about=about)
        return SitePage("index", folder, INDEX_TITLE, about, html, _searchable(texts=[about]))

    def routing(self, listings: list[IndexEntry]) -> SitePage:
        about = "What a model chooses from, and how much of its prompt each tool takes."
        is_taken = any(listing.slug == "routing" for listing in listings)
        folder = self._layout.folder("routing--overview" if is_taken else "routing")
        by_size = sorted(listings, key=lambda listing: (-listing.size, listing.name))
        html = self._render("routing", folder, listings=by_size, about=about)
        return SitePage("routing", folder, "Routing", about, html, _searchable(texts=[about]))

    def of(self, entry: Entry) -> list[SitePage]:
        references = {role: Reference(role, schema) for role, schema in entry.schemas.items()}
        parts: Any = site_template("parts").module
        input_table = parts.fields(references["input"].sections[0])  # Two pages show it.
        return [
            self._component(entry, input_table),
            self._manifest(entry),
            self._schema(entry, references, input_table),
        ]

    def broken(self, listing: IndexEntry, problems: Iterable[Problem]) -> list[SitePage]:
        """What stands in for a component's pages while it is being edited."""
        pages = []
        for kind in ("component", "manifest", "schema"):
            folder = self._layout.folder(listing.slug, kind)
            html = self._render("broken", folder, listing=listing, problems=problems)
            title = _title(listing.name, kind)
            pages.append(SitePage(kind, folder, title, "", html, "", listing.slug, is_broken=True))
        return pages

    def _component(self, entry: Entry, input_table: Markup) -> SitePage:
        component = entry.component
        words = re.sub(r"[-_]|(?<=[a-z])(?=[A-Z])", " ", component.name)
        readme = self._prose(entry, "component", entry.readme)
        handlers = ", ".join(component.renderer.handlers)
        samples = ", ".join(p.label for p in entry.previews if not (p.is_standard or p.is_edge))
        labels = [words, component.title, component.group]
        labels += [handlers and f"Handlers: {handlers}", samples and f"Samples: {samples}"]
        files = self._layout.preview(entry.folder_address)
        return self._page(
            entry,
            "component",
            _searchable(prose.description(component.tool.description), readme, texts=labels),
            readme=readme,
            sources=sources(entry, self._gallery.templates),
            loaded=loaded_code(entry),
            input_table=input_table,
            widths=sorted(set(self._gallery.settings.widths)),
            folder=entry.folder_address,
            replay=f"{files}/{players.REPLAYS}",
            edges=f"{files}/{players.EDGE_CASES}",
            literal=json.dumps,
        )

    def _manifest(self, entry: Entry) -> SitePage:
        manifest = entry.manifest
        guidance = self._prose(entry, "manifest", manifest.body if manifest else "")
        given = manifest.front_matter if manifest else {}
        prompts = [*manifest.should_choose, *manifest.should_not_choose] if manifest else []
        return self._page(
            entry,
            "manifest",
            _searchable(guidance, texts=prompts),
            guidance=guidance,
            definition=entry.definition,
            front_matter={key: value for key, value in given.items() if key not in PROMPT_KEYS},
        )

    def _schema(
        self, entry: Entry, references: dict[str, Reference], input_table: Markup
    ) -> SitePage:
        sections = (section for found in references.values() for section in found.sections)
        rows = (row for section in sections for row in section.rows)
        about = "".join(dict.fromkeys(map(_searchable_field, rows)))
        return self._page(
            entry,
            "schema",
            about,
            references=references,
            input_table=input_table,
            examples=_examples(entry),
        )

    def _page(self, entry: Entry, kind: str, search_text: str, **names: Any) -> SitePage:
        component = entry.component
        folder = self._layout.folder(entry.slug, kind)
        html = self._render(kind, folder, entry=entry, component=component, **names)
        title, about = _title(component.name, kind), component.tool.description
        return SitePage(kind, folder, title, about, html, search_text, entry.slug)

    def _render(self, kind: str, at: str, **names: Any) -> str:
        template = site_template(kind)
        return template.render(names, kind=kind, root=to_root(at), layout=self._layout)

    def _prose(self, entry: Entry, kind: str, text: str) -> Markup:
        root = to_root(self._layout.folder(entry.slug, kind))
        component_dir = entry.folder_address

        def locate(link: str) -> str | None:
            address = posixpath.normpath(f"{component_dir}/{unquote(link.partition('#')[0])}")
            if address in entry.assets.files or address in linked_media(entry):
                return root + self._layout.preview(address)
            folder, _, file = address.partition("/")[2].partition("/")
            other = self._gallery.found.get(self._gallery.folder / folder)
            if isinstance(other, Component) and (page := _PAGE_OF_FILE.get(file.lower() or ".")):
                return root + self._layout.page(tool_slug(other.name), page)
            return None

        return prose.document(text, locate, top_level=3)


def _title(name: str, kind: str) -> str:
    return name if kind == "component" else f"{name} {kind}"


def _examples(entry: Entry) -> dict[str, Any]:
    """A valid payload for each schema, from the first sample that has one."""
    examples: dict[str, Any] = {}
    component = entry.component
    for preview in entry.previews:
        part = preview.part
        if not preview.is_example:
            continue
        if "input" in part or component.kind != "result":
            examples.setdefault("input", part.get("input", part.get("output")))
        if component.kind == "result":
            examples.setdefault("output", part.get("output"))
        if component.read_answer(part) is not None:
            examples.setdefault("answer", part["output"])
    return examples
