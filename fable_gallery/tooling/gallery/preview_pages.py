"""The page that shows one preview alone, and the files that it loads."""

import json
from html import escape
from pathlib import Path

from fable_gallery.folder.responses import Responses
from fable_gallery.folder.settings import Settings
from fable_gallery.render.assets import Assets, folder_assets, library_assets, merge
from fable_gallery.tooling.gallery.app_files import AppFiles
from fable_gallery.tooling.gallery.entries import ANSWERING, Entry
from fable_gallery.tooling.gallery.previews import Preview
from fable_gallery.tooling.gallery.static_files import FROM_A_PREVIEW, Relocated

_STATIC = Path(__file__).parent / "static"
_PAGE = (_STATIC / "preview.html").read_text(encoding="utf-8")


class PreviewPages:
    def __init__(self, gallery: Path, settings: Settings, app: AppFiles) -> None:
        files = {f"_fable/{n}": _STATIC / n for n in ("preview.css", "preview.js", "icon.svg")}
        groups = [library_assets(), Assets(("_fable/preview.css",), (), files), app.assets]
        shared = [folder_assets(gallery / "_shared")] if (gallery / "_shared").is_dir() else []
        self.assets = merge(groups + shared + [ANSWERING] * bool(settings.responses))
        """What every preview loads. Later stylesheets win: ours, the app's, then the gallery's."""
        self.static, self._settings = app.static, settings
        marks = {"dark-mode": settings.dark_mode, "light-mode": settings.light_mode}
        self._marks = "".join(f' data-{k}="{escape(v)}"' for k, v in marks.items() if v)

    def of(self, entry: Entry, preview: Preview) -> Relocated:
        title = f"{entry.component.name}: {preview.label}"
        return self.page(title, entry.tags, preview.html, preview.sample.responses)

    def page(self, title: str, tags: str, card: str, responses: Responses) -> Relocated:
        """A page, and the static files that it names. Its responses come before the settings'."""
        body, used = self.static.in_html(card)
        answers = []
        for request, response in (*responses.items(), *self._settings.responses.items()):
            html, named = self.static.in_html(response.get("html", ""))
            answers.append((request, {**response, "html": html} if html else response))
            used |= named
        if answers:
            data = escape(json.dumps(answers, ensure_ascii=False))
            script = f"{FROM_A_PREVIEW}/_fable/responses.js"
            tags = f'<script src="{script}" data-responses="{data}"></script>\n{tags}'
        head = {"language": self._settings.language, "marks": self._marks, "tags": tags}
        head["canvas"] = "" if self._settings.stylesheets else ' class="fable-canvas"'
        return Relocated(_PAGE.format(title=escape(title), card=body, **head), used)
