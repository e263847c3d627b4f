"""A gallery page as MkDocs sees it: already HTML, so it skips Markdown."""

import re
from html import escape

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.pages import Page
from mkdocs.structure.toc import TableOfContents

from fable_gallery.tooling.site.pages import SitePage

TEMPLATE = "fable-gallery.html"
_HEADING_ID = re.compile(r'<h[23] id="([^"]+)"')


class GalleryPage(Page):
    def __init__(self, source: SitePage, config: MkDocsConfig) -> None:
        src_uri = f"{source.folder}/index.md".lstrip("/")
        # Nothing reads the source, but other plugins expect every page to have one on disk.
        file = File.generated(
            config,
            src_uri,
            abs_src_path=config.config_file_path,
            inclusion=InclusionLevel.NOT_IN_NAV,
        )
        # Material writes titles into its pages as they are.
        super().__init__(escape(source.title), file, config)
        self.source = source

        file.is_modified = lambda: True  # type: ignore[method-assign]

    @property
    def is_index(self) -> bool:
        """Material would take a group's first component for the group's own page."""
        return self.source.kind == "index"

    def read_source(self, config: MkDocsConfig) -> None:
        self.markdown = ""
        self.meta = {
            "template": TEMPLATE,
            "hide": ["toc"],
            # Parsing every page for the index would be most of the build. See `search_entry`.
            "search": {"exclude": True},
        }

    def render(self, config: MkDocsConfig, files: Files) -> None:
        self.toc = TableOfContents([])
        self.show(self.source)

    def show(self, source: SitePage) -> None:
        self.source, self.content = source, source.html
        self.meta["description"] = source.meta_description
        # With None, links to a broken component's headings are not checked.
        anchors = None if source.is_broken else set(_HEADING_ID.findall(source.html))
        self.present_anchor_ids = anchors

    def search_entry(self) -> dict[str, object]:
        return {
            "location": self.url,
            "title": self.title,
            "text": self.source.search_text,
            "boost": 2 if self.source.kind == "component" else 1,
        }
