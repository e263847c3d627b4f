"""The app's own page around a preview, from the template that the `page` setting names."""

import os
import re
from html import escape
from html.parser import HTMLParser
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, unquote

from markupsafe import Markup

from fable_gallery.errors import GalleryError, Problem
from fable_gallery.folder.failures import explain_failure
from fable_gallery.folder.text import read_text
from fable_gallery.render.addresses import Address, rewrite_html
from fable_gallery.render.assets import project_address
from fable_gallery.render.public_files import CODE, is_web_file, suffix
from fable_gallery.tooling.gallery.app_files import AppFiles
from fable_gallery.tooling.gallery.static_files import FROM_A_PREVIEW
from fable_gallery.tooling.gallery.templates import PreviewEnvironment
from fable_gallery.tooling.time_limit import time_limit

CARD, HEAD = "<!--fable-card-->", "<!--fable-head-->"
_IN_A_HEAD = {"link", "meta", "noscript", "script", "style", "template", "title"}
_ELSEWHERE = re.compile(r"[a-zA-Z][\w+.-]*:|//")


class Page(NamedTuple):
    """A document's pieces. `CARD` is in the body, and `HEAD` is where the assets' tags go."""

    root_attributes: dict[str, str | None]
    head: str
    body_attributes: dict[str, str | None]
    body: str
    files: dict[str, Path]
    """The project's files that it names, by their address among the assets."""


def read_page(file: Path, app: AppFiles, templates: PreviewEnvironment, seconds: float) -> Page:
    """Draw the template once, for every preview. Raises `GalleryError` for a mistake in it."""
    templates.found[str(file)] = [file.parent, app.gallery]
    try:
        with time_limit(seconds):
            names = templates.names | {"card": Markup(CARD), "head": Markup(HEAD)}
            html = templates.get_template(str(file)).render(names)
    except (Exception, SystemExit) as error:
        raise GalleryError(*explain_failure(error, file, 1, "drawing the page")) from error
    parts = _Parts(html)
    if not parts.has_card or html.count(CARD) > 1:
        cause = "the page must have one place for the card"
        raise GalleryError(
            _problem(file, r"\{\{\W*card\b", cause, "Put `{{ card }}` in its body, once.")
        )
    files: dict[str, Path] = {}

    def publish(address: Address) -> str:
        """A relative address starts at the template's file."""
        name, rest = re.split(r"(?=[?#]|$)", address.text, maxsplit=1)
        if not name or _ELSEWHERE.match(name):
            return address.text
        path = Path(os.path.normpath(file.parent / unquote(name)))
        if name[0] == "/":
            is_found = app.static.among_assets(unquote(name)) in app.static.files
            fix = "Map its folder with `static`, or give its path from this file."
        else:
            is_found = is_web_file(path, app.gallery.parent)
            fix = "Build it first, or correct the path: it starts at this file."
            if is_found:
                files[at := project_address(path, app.gallery)] = path
                return f"{FROM_A_PREVIEW}/{quote(at)}{rest}"
        if not is_found and address.is_certain and suffix(name) in CODE:
            cause = f"the page loads `{name}`, and there is no such file"
            app.missing[path] = _problem(file, re.escape(Path(name).name), cause, fix)
        return address.text

    head, body = ("".join(pieces) for pieces in (parts.head, parts.body))
    head, body = (rewrite_html(text, publish) for text in (head, body))
    used = (app.static.in_html(text) for text in (head if HEAD in html else head + HEAD, body))
    (head, in_head), (body, in_body) = used
    files = app.with_dependencies(files) | in_head | in_body
    return Page(parts.attributes["html"], head, parts.attributes["body"], body, files)


def attributes_text(attributes: dict[str, str | None]) -> str:
    pairs = attributes.items()
    return "".join(
        f" {name}" if text is None else f' {name}="{escape(text)}"' for name, text in pairs
    )


def _problem(file: Path, pattern: str, cause: str, fix: str) -> Problem:
    """A mistake on the last line that has the pattern. It may come from another template."""
    lines = enumerate(read_text(file).splitlines(), 1)
    return Problem(cause, fix, file, max((n for n, t in lines if re.search(pattern, t)), default=1))


class _Parts(HTMLParser):
    """Splits a document into its head and body as a browser does, so their tags may be left out."""

    def __init__(self, html: str) -> None:
        super().__init__(convert_charrefs=False)
        self.attributes: dict[str, dict[str, str | None]] = {"html": {}, "body": {}}
        self.head: list[str] = []
        self.body: list[str] = []
        self.has_card = False
        self._html, self._into, self._copied, self._open = html, self.head, 0, ""
        self._line_starts = [0, *accumulate(len(line) + 1 for line in html.split("\n"))]
        self.feed(html)
        self._into.append(html[self._copied :])

    def handle_decl(self, decl: str) -> None:
        self._drop()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in ("noscript", "template"):
            self._open = tag
        elif not self._open and tag not in {*_IN_A_HEAD, "html", "head", "base"}:
            self._start_body()
        # A preview has an icon of its own, and its addresses start at its own folder.
        is_icon = tag == "link" and re.search("icon|manifest", dict(attrs).get("rel") or "")
        if tag in ("html", "head", "body", "base") or is_icon:
            self.attributes.setdefault(tag, {}).update(attrs)
            self._drop(len(self.get_starttag_text() or ""))

    def handle_startendtag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.handle_starttag(tag, attrs)

    def handle_endtag(self, tag: str) -> None:
        if tag == self._open:
            self._open = ""
        elif tag in ("html", "head", "body"):
            self._drop()

    def handle_comment(self, data: str) -> None:
        if f"<!--{data}-->" == CARD and not self._open:
            self.has_card = True
            self._start_body()

    def _start_body(self) -> None:
        self._copy()
        self._into = self.body

    def _copy(self) -> None:
        """Keep what lies before the present tag."""
        line, column = self.getpos()
        start = self._line_starts[line - 1] + column
        self._into.append(self._html[self._copied : start])
        self._copied = start

    def _drop(self, length: int = 0) -> None:
        self._copy()
        self._copied = self._copied + length if length else self._html.index(">", self._copied) + 1
