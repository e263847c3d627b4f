"""A chat as one page that holds its stylesheets and scripts, so that it can be sent around."""

from __future__ import annotations

import mimetypes
import posixpath
import re
from base64 import b64encode
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from fable_gallery.loading.gallery import Gallery
from fable_gallery.parts import get_tool_name
from fable_gallery.rendering.assets import Assets, merge

_PAGE = Path(__file__).with_name("page.html")
_REFERENCE = re.compile(r"""(?<=["'`(])[^"'`()<>:?#\s]{1,300}\.\w{1,8}(?=["'`)])""")
_ASSET = re.compile(r'(?:(?<=src=")|(?<=href="))\.\./\.\./([^"]+)(?=")')


def chat_page(gallery: Gallery, messages: list[dict[str, Any]], title: str) -> str:
    registry, context = gallery.registry, gallery.settings.context
    body = "\n".join(
        # Ids in a saved file may be missing or repeated.
        registry.render_message(message | {"id": str(number)}, context=context, finished=True)
        for number, message in enumerate(messages)
    )
    used = {get_tool_name(part) for message in messages for part in message["parts"]}
    assets = merge([gallery.common_assets, registry.assets(only=used)])

    def embed(found: re.Match[str]) -> str:
        address = unquote(found[1])
        return _data_url(assets, address, ()) if address in assets.files else found[0]

    page = _PAGE.read_text(encoding="utf-8")
    return _ASSET.sub(embed, page.format(title=escape(title), tags=assets.tags("../.."), body=body))


def _data_url(assets: Assets, address: str, within: tuple[str, ...]) -> str:
    data, kind = assets.files[address].read_bytes(), mimetypes.MimeTypes().guess_type(address)[0]

    def embed(found: re.Match[str]) -> str:
        linked = posixpath.normpath(posixpath.join(posixpath.dirname(address), unquote(found[0])))
        is_there = linked in assets.files and linked not in (*within, address)
        return _data_url(assets, linked, (*within, address)) if is_there else found[0]

    if address.endswith((".css", ".js", ".mjs")):
        data = _REFERENCE.sub(embed, data.decode("utf-8-sig", errors="replace")).encode()
        kind = f"{kind};charset=utf-8"
    return f"data:{kind or 'application/octet-stream'};base64,{b64encode(data).decode()}"
