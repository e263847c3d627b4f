"""The page that shows one preview alone, and the files that it loads."""

import json
from html import escape
from pathlib import Path

from fable_gallery.folder.responses import Responses
from fable_gallery.folder.settings import Settings
from fable_gallery.render.assets import Assets, folder_assets, library_assets, merge
from fable_gallery.tooling.gallery.app_files import AppFiles
from fable_gallery.tooling.gallery.app_page import CARD, HEAD, Page, attributes_text
from fable_gallery.tooling.gallery.entries import ANSWERING, Entry
from fable_gallery.tooling.gallery.previews import Preview
from fable_gallery.tooling.gallery.static_files import FROM_A_PREVIEW, Relocated

_STATIC = Path(__file__).parent / "static"
_DOCUMENT = (_STATIC / "preview.html").read_text(encoding="utf-8")
_BARE = Page({}, HEAD, {}, CARD, {})


class PreviewPages:
    def __init__(self, settings: Settings, app: AppFiles, page: Page | None) -> None:
        self.static, self._settings, self._page = app.static, settings, page or _BARE
        files = {f"_fable/{n}": _STATIC / n for n in ("preview.css", "preview.js", "icon.svg")}
        frame = Assets(("_fable/preview.css",), (), files | self._page.files)
        shared = [folder_assets(folder)] if (folder := app.gallery / "_shared").is_dir() else []
        answering = [ANSWERING] * bool(settings.responses)
        self.assets = merge([library_assets(), frame, app.assets, *shared, *answering])
        """What every preview loads. Later stylesheets win: ours, the app's, then the gallery's."""
        is_apps = bool(page or settings.stylesheets)
        root: dict[str, str | None] = {"lang": settings.language}
        root |= self._page.root_attributes if is_apps else {"class": "fable-canvas"}
        self._stage = "div" if is_apps else "main"  # An app may have a `main`, or rules for one.
        self._pieces = {
            "root": attributes_text(root),
            "options": attributes_text(_options(settings, page)),
            "body_attributes": attributes_text(self._page.body_attributes),
        }

    def of(self, entry: Entry, preview: Preview) -> Relocated:
        title = f"{entry.component.name}: {preview.label}"
        return self.page(title, entry.tags, preview.html, preview.sample.responses)

    def page(self, title: str, tags: str, card: str, responses: Responses) -> Relocated:
        """A page, and the static files that it names. Its responses come before the settings'."""
        card, used = self.static.in_html(card)
        answers = []
        for request, response in (*responses.items(), *self._settings.responses.items()):
            html, named = self.static.in_html(response.get("html", ""))
            answers.append((request, {**response, "html": html} if html else response))
            used |= named
        head, body = (text.replace(HEAD, tags) for text in (self._page.head, self._page.body))
        if answers or "_fable/mcp-app.js" in tags:
            data = escape(json.dumps(answers, ensure_ascii=False))
            script = f"{FROM_A_PREVIEW}/_fable/responses.js"
            head = f'<script src="{script}" data-responses="{data}"></script>\n{head}'
        stage = f'<{self._stage} class="fable-preview">\n{card}\n</{self._stage}>'
        body = body.replace(CARD, stage)
        text = _DOCUMENT.format(title=escape(title), head=head, body=body, **self._pieces)
        return Relocated(text, used)


def _options(settings: Settings, page: Page | None) -> dict[str, str | None]:
    """What preview.js is told, as the attributes of its tag."""
    marks = {"dark-mode": settings.dark_mode, "light-mode": settings.light_mode}
    has_theme = any(marks.values()) or (page and "data-theme" in page.root_attributes)
    flags = {
        "own-theme": has_theme and (page or settings.stylesheets),
        "own-page": page,
        "own-scripts": settings.scripts,
    }
    options: dict[str, str | None] = {f"data-{k}": v for k, v in marks.items() if v}
    return options | {f"data-{name}": None for name, is_set in flags.items() if is_set}
