"""The page that shows one preview alone, and the files that it loads."""

from __future__ import annotations

import json
from html import escape
from pathlib import Path

from fable_gallery.folder.responses import Responses
from fable_gallery.render.assets import Assets, folder_assets, library_assets, merge
from fable_gallery.tooling.gallery.app_files import AppFiles
from fable_gallery.tooling.gallery.static_files import FROM_A_PREVIEW

_STATIC = Path(__file__).parent / "static"
_PAGE = (_STATIC / "preview.html").read_text(encoding="utf-8")


def _own_files(*names: str) -> dict[str, Path]:
    return {f"_fable/{name}": _STATIC / name for name in names}


ANSWERING = Assets(files=_own_files("responses.js"))
"""Only a preview with canned responses loads this."""


class PreviewPages:
    def __init__(self, app: AppFiles) -> None:
        settings, shared = app.settings, app.gallery / "_shared"
        files = _own_files("preview.css", "preview.js", "icon.svg")
        groups = [library_assets(), Assets(("_fable/preview.css",), (), files), app.assets()]
        self.assets = merge([*groups, folder_assets(shared)] if shared.is_dir() else groups)
        """What every preview loads. Later stylesheets win: ours, the app's, then the gallery's."""
        self.static = app.static()
        self.responses, self.language = settings.responses, settings.language
        marks = {"dark-mode": settings.dark_mode, "light-mode": settings.light_mode}
        self.marks = "".join(f' data-{k}="{escape(v)}"' for k, v in marks.items() if v)

    def page(
        self,
        title: str,
        tags: str,
        card: str,
        responses: Responses,
        used: dict[str, Path] | None = None,
    ) -> str:
        """The static files that it names are added to `used`."""
        return _PAGE.format(
            language=self.language,
            title=escape(title),
            marks=self.marks,
            tags=f"{self.answering(responses, used)}{tags}",
            card=self.static.in_html(card, used),
        )

    def answering(self, own: Responses, used: dict[str, Path] | None = None) -> str:
        """The tag that gives a page its canned responses, if it has any. Its own come first."""
        if not (own or self.responses):
            return ""
        answers = [
            (request, given | {"html": self.static.in_html(given["html"], used)})
            if "html" in given
            else (request, given)
            for request, given in [*own.items(), *self.responses.items()]
        ]
        data = escape(json.dumps(answers, ensure_ascii=False))
        script = f"{FROM_A_PREVIEW}/_fable/responses.js"
        return f'<script src="{script}" data-responses="{data}"></script>\n'
