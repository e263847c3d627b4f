"""A chat as one page that holds its stylesheets and scripts, so that it can be sent around."""

from __future__ import annotations

import mimetypes
import posixpath
import re
from base64 import b64encode
from typing import Any
from urllib.parse import unquote

from fable_gallery.parts import get_tool_name
from fable_gallery.render.assets import merge
from fable_gallery.tooling.gallery.loader import Gallery
from fable_gallery.tooling.gallery.preview_pages import ANSWERING
from fable_gallery.tooling.gallery.static_files import FROM_A_PREVIEW

_REFERENCE = re.compile(r"""(?<=["'`(])[^"'`()<>:?#\s]{1,300}\.\w{1,8}(?=["'`)])""")
_ASSET = re.compile(r'(?:(?<=src=")|(?<=href="))\.\./\.\./([^"]+)(?=")')


def chat_page(gallery: Gallery, messages: list[dict[str, Any]], title: str) -> str:
    registry, context = gallery.registry, gallery.settings.context
    body = "\n".join(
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

    def data_url(address: str, *within: str) -> str:
        data = static.read(address, files[address])
        kind = mimetypes.MimeTypes().guess_type(address)[0]

        def embed(found: re.Match[str]) -> str:
            linked = posixpath.normpath(f"{address}/../{unquote(found[0])}")
            is_there = linked in files and linked not in (*within, address)
            return data_url(linked, *within, address) if is_there else found[0]

        if address.endswith((".css", ".js", ".mjs")):
            data = _REFERENCE.sub(embed, data.decode("utf-8-sig", errors="replace")).encode()
            kind = f"{kind};charset=utf-8"
        return f"data:{kind or 'application/octet-stream'};base64,{b64encode(data).decode()}"

    def embed(found: re.Match[str]) -> str:
        address = unquote(found[1])
        return data_url(address) if address in files else found[0]

    chat = f'<div class="fable-chat">\n{body}\n</div>'
    return _ASSET.sub(embed, pages.page(title, assets.tags(FROM_A_PREVIEW), chat, {}))
