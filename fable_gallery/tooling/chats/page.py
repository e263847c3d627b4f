"""A chat as one page that holds its stylesheets and scripts, so that it can be sent around."""

import mimetypes
import posixpath
from base64 import b64encode
from functools import partial
from typing import Any
from urllib.parse import unquote

from fable_gallery.parts import get_tool_name
from fable_gallery.render.addresses import REWRITERS, Address, rewrite_html
from fable_gallery.render.assets import merge
from fable_gallery.render.public_files import CODE, suffix
from fable_gallery.tooling.gallery.entries import ANSWERING
from fable_gallery.tooling.gallery.loader import Gallery
from fable_gallery.tooling.gallery.static_files import FROM_A_PREVIEW
from fable_gallery.tooling.gallery.time_zone import in_utc

_CHAT = "<!-- chat -->"


@in_utc
def chat_page(gallery: Gallery, messages: list[dict[str, Any]], title: str) -> str:
    registry, context = gallery.registry, gallery.settings.context
    cards = (
        # Ids in a saved file may be missing or repeated.
        registry.render_message(
            message | {"id": str(number)}, context=context, finished=True, names=gallery.names
        )
        for number, message in enumerate(messages)
    )
    used = {get_tool_name(part) for message in messages for part in message["parts"]}
    pages, static = gallery.pages, gallery.pages.static
    assets = merge([pages.assets, registry.assets(only=used), ANSWERING])
    files = static.files | dict(assets.files)

    def embed(address: Address, base: str, within: tuple[str, ...]) -> str:
        """The file as a `data:` address. `within` has the files that are being embedded."""
        path, _, fragment = address.text.partition("#")
        linked = posixpath.normpath(posixpath.join(base, unquote(path.partition("?")[0])))
        if linked not in files or linked in within:
            return address.text
        data, kind = static.read(linked, files[linked]), mimetypes.MimeTypes().guess_type(linked)[0]
        if suffix(linked) in CODE:
            inner = partial(embed, base=posixpath.dirname(linked), within=(*within, linked))
            text = REWRITERS[suffix(linked)](data.decode("utf-8-sig", errors="replace"), inner)
            data, kind = text.encode(), f"{kind};charset=utf-8"
        encoded = b64encode(data).decode()
        return f"data:{kind or 'application/octet-stream'};base64,{encoded}#{fragment}".rstrip("#")

    def embed_in(html: str) -> str:
        return rewrite_html(html, partial(embed, base="gallery/card", within=()))

    # Parsing a long chat would take most of the time, so only messages with a file are parsed.
    drawn = (static.in_html(html).text for html in cards)
    chat = "\n".join(embed_in(html) if f"{FROM_A_PREVIEW}/" in html else html for html in drawn)
    page = pages.page(title, assets.tags(FROM_A_PREVIEW), _CHAT, {}).text
    head, _, tail = embed_in(page).rpartition(_CHAT)
    return f'{head}<div class="fable-chat">\n{chat}\n</div>{tail}'
