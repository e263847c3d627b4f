"""The one file that a host loads for a card, with every stylesheet, script and image in it."""

import json
import mimetypes
import posixpath
import re
from base64 import b64encode
from collections.abc import Mapping
from functools import partial
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

import tinycss2

from fable_gallery.adapters.mcp.modules import as_classic
from fable_gallery.errors import GalleryError, Problem
from fable_gallery.render import assets as library
from fable_gallery.render.addresses import Address, find, rewrite_css, rewrite_html, rewrite_script
from fable_gallery.render.assets import Assets, is_module
from fable_gallery.render.public_files import MEDIA, suffix

_STATIC = Path(__file__).with_name("static")
_BRIDGE = Path(library.__file__).with_name("static") / "bridge.js"
_LOADING_TAG = re.compile(
    r"""<script\b[^<>]*?\ssrc=["']?(?P<script>[^"'\s<>]+)[^<>]*>\s*</script>
    |<link\b[^<>]*?\shref=["']?(?P<sheet>[^"'\s<>]+\.css)\b[^<>]*>""",
    re.IGNORECASE | re.VERBOSE,
)


class Page:
    """Inlines one card's assets, which its templates name under `assets_url`.

    `static` has the files of the app's static folders, by their whole path in the app.
    """

    def __init__(self, assets: Assets, assets_url: str, static: Mapping[str, Path]) -> None:
        self._assets, self._base = assets, posixpath.join(assets_url, "")
        self._files, self._has_static = {**static, **assets.files}, bool(static)

    def html(self, title: str, settings: Mapping[str, Any]) -> str:
        """The whole page. `static/view.js` reads the settings."""
        sheets = [_read(_STATIC / "view.css"), *map(self._css, self._assets.stylesheets)]
        classic = {script.address for script in self._assets.scripts if not script.is_module}
        entries = [quote(script.address) for script in self._assets.scripts if script.is_module]
        scripts = [
            *map(_read, (_BRIDGE, _STATIC / "modules.js")),
            *(self._script(each.address) for each in self._assets.scripts if not each.is_module),
            *map(self._module, self._modules(classic)),
            f"fableModules.start(...{json.dumps(entries)});",
            *map(_read, (_STATIC / "sandbox.js", _STATIC / "view.js")),
        ]
        return (
            '<!doctype html>\n<html>\n<head>\n<meta charset="utf-8">\n'
            '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
            f"<title>{escape(title)}</title>\n{''.join(map(_style_tag, sheets))}</head>\n"
            f'<body data-settings="{escape(json.dumps(settings))}">\n<main></main>\n'
            '<p id="fable-notice" class="fable-problem" role="alert"></p>\n'
            f"{''.join(map(_script_tag, scripts))}</body>\n</html>\n"
        )

    def inlined(self, card: str) -> str:
        """A drawn card, with the files that it names in place of their addresses."""
        if not self._has_static and self._base not in card:
            return str(card)
        return rewrite_html(_LOADING_TAG.sub(self._tag, card), partial(self._embedded, None))

    def _modules(self, classic: set[str]) -> list[str]:
        """Each script that runs as a module, and each that another could import."""
        scripts = [at for at in self._assets.files if suffix(at) in (".js", ".mjs")]
        wanted = {script.address for script in self._assets.scripts if script.is_module}
        for at in (at for at in scripts if at not in classic):
            wanted |= {at} if is_module(self._files[at]) else set()
            named = find(rewrite_script, _read(self._files[at]))
            wanted |= {self._find(at, each.text) or "" for each in named if each.starts_at_file}
        return [at for at in scripts if at in wanted]

    def _tag(self, tag: re.Match[str]) -> str:
        if not (address := self._find(None, tag["script"] or tag["sheet"])):
            return tag[0]
        if tag["sheet"]:
            return _style_tag(self._css(address))
        if address in self._assets.files and is_module(self._files[address]):
            return _script_tag(f"fableModules.start({json.dumps(quote(address))});")
        return _script_tag(self._script(address))

    def _find(self, holder: str | None, written: str) -> str | None:
        """The asset that an address means, in the file `holder` or in a card."""
        path = re.split("[?#]", written)[0]
        if path.startswith(self._base):
            path = unquote(path.removeprefix(self._base))
        elif path.startswith("/") or (holder and path):
            path = posixpath.join(posixpath.dirname(holder or ""), unquote(path))
        else:
            return None
        return path if (path := posixpath.normpath(path)) in self._files else None

    def _is_asset(self, holder: str, written: str) -> bool:
        return not written.startswith("/") and bool(self._find(holder, written))

    def _embedded(self, holder: str | None, address: Address) -> str:
        found = self._find(holder if address.starts_at_file else None, address.text)
        if not found or suffix(found) not in MEDIA:
            return address.text
        kind = mimetypes.guess_file_type(found)[0] or "application/octet-stream"
        data = b64encode(self._files[found].read_bytes()).decode()
        return f"data:{kind};base64,{data}{''.join(address.text.partition('#')[1:])}"

    def _script(self, address: str) -> str:
        return rewrite_script(_read(self._files[address]), partial(self._embedded, address))

    def _module(self, address: str) -> str:
        try:
            source = self._script(address)
            return as_classic(quote(address), source, partial(self._is_asset, address))
        except LookupError as missing:
            cause = f"it imports `{missing.args[0]}`, which an MCP host's page cannot load"
            fix = "Save that file in the project, and import it by a relative path."
            raise GalleryError(Problem(cause, fix, self._files[address])) from None

    def _css(self, address: str, importers: tuple[str, ...] = ()) -> str:
        css, pieces = _read(self._files[address]), []
        for rule in tinycss2.parse_stylesheet(css) if "@import" in css.lower() else ():
            if rule.type == "error":
                continue
            text = rule.serialize()
            if rule.type != "at-rule" or rule.lower_at_keyword != "import":
                pieces.append(rewrite_css(text, partial(self._embedded, address)))
                continue
            found = next((self._find(address, each.text) for each in find(rewrite_css, text)), None)
            if found and found not in (*importers, address):
                pieces.append(_conditional(self._css(found, (*importers, address)), rule.prelude))
        return "".join(pieces) if pieces else rewrite_css(css, partial(self._embedded, address))


def _conditional(css: str, prelude: list[Any]) -> str:
    """An imported stylesheet, inside the layer and the conditions that its `@import` gives."""
    _, *tokens = (token for token in prelude if token.type not in ("whitespace", "comment"))
    rules = []
    while tokens and (name := re.match(r"(layer|supports)\b", tokens[0].serialize().lower())):
        inside = tinycss2.serialize(getattr(tokens.pop(0), "arguments", ()))
        rules.append(f"@layer {inside}" if name[0] == "layer" else f"@supports ({inside})")
    if tokens:
        rules.append(f"@media {' '.join(token.serialize() for token in tokens)}")
    return "".join(f"{rule} {{\n" for rule in reversed(rules)) + css + "\n}" * len(rules)


def _read(file: Path) -> str:
    return file.read_text("utf-8-sig", "replace")


def _style_tag(css: str) -> str:
    return f"<style>{re.sub(r'(?i)</(?=style)', r'<\\/', css)}</style>\n"


def _script_tag(script: str) -> str:
    return f"<script>{re.sub(r'(?i)<(?=/script|!--)', r'\\x3C', script)}</script>\n"
