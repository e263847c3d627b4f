"""The `fable` name in a template, and the call that it describes."""

import posixpath
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property, lru_cache
from hashlib import blake2s
from html import escape
from typing import Any
from urllib.parse import quote

from jinja2 import Undefined
from markupsafe import Markup
from pydantic_core import to_jsonable_python

from fable_gallery.component import Component
from fable_gallery.limits import to_json
from fable_gallery.parts import WirePart, text_at
from fable_gallery.render.assets import folder_address
from fable_gallery.render.views import View

_ATTRIBUTE_NAME = re.compile(r"""[^\s"'<>/=\x00-\x1f]+""")
_HTML_CHARACTER = re.compile(r"[&<>']")


@dataclass(frozen=True)
class Call:
    """The tool call that is being drawn. A handler's binding receives it.

    Attributes:
        id: The part's `toolCallId`. It comes from the model, so quote it in an address.
        name: The tool's name.
        part: The wire part.
        context: What the host gave to `render`.
        place: Where the call is in a chat, when it is drawn as part of a message.
    """

    id: str
    name: str
    part: WirePart
    context: Any
    place: str = ""

    @property
    def state(self) -> str | None:
        return text_at(self.part, "state")

    @property
    def element_id(self) -> str:
        """The DOM id of the card's root, the same in every state of the call."""
        return element_id(self.place or self.id or self.name)


@lru_cache(maxsize=64)
def element_id(key: str) -> str:
    return f"fable-{blake2s(key.encode(errors='surrogatepass'), digest_size=6).hexdigest()}"


type Binding = Callable[[Call, Any], Mapping[str, object]]


@dataclass
class Scope:
    view: View
    is_disabled: bool
    now: datetime
    call: Call
    _component: Component | None = field(repr=False)
    _bindings: Mapping[str, Binding] = field(repr=False)
    _assets_url: str = field(repr=False)

    @property
    def context(self) -> Any:
        return self.call.context

    @cached_property
    def input(self) -> Any:
        """The validated input, or None while it is missing, incomplete or invalid."""
        try:
            return self._component and self._component.input.validate(self.call.part.get("input"))
        except ValueError:
            return None

    @cached_property
    def answer(self) -> Any:
        try:
            return self._component and self._component.read_answer(self.call.part)
        except ValueError:
            return None

    @property
    def is_answered(self) -> bool:
        """True even for an answer that breaks its schema, which must not arm the card again."""
        if self._component is None or self.input is None:
            return False
        return self._component.is_answered(self.call.part)

    def id(self, name: object) -> str:
        return f"{self.call.element_id}-{quote(str(name), safe='', errors='replace')}"

    def asset(self, name: str) -> str:
        """The address of a file in the component's folder."""
        folder = folder_address(self._component.folder) if self._component else ""
        return posixpath.join(self._assets_url, quote(f"{folder}/{name}"))

    def on(self, name: str, payload: Any = None) -> Attributes:
        """The attributes that make an element fire a handler."""
        if self.is_disabled:
            return Attributes({"aria-disabled": "true"}, 'aria-disabled="true"')
        data = to_jsonable_python(payload, by_alias=True, inf_nan_mode="null", fallback=_refuse)
        if binding := self._bindings.get(name):
            return attributes(binding(self.call, data))
        name, json = str(name), to_json(data).decode()
        html = f'data-fable-on="{escape(name)}" data-fable-payload="{escape(json)}"'
        # Some libraries quote a dict's values without escaping them.
        json = _HTML_CHARACTER.sub(_as_json_escape, json)
        return Attributes({"data-fable-on": name, "data-fable-payload": json}, html)


class Attributes(dict[str, str]):
    """A dict for a macro that takes one. Printed or joined to text, it is the attributes' HTML."""

    __slots__ = ("_html",)

    def __init__(self, values: Mapping[str, str], html: str) -> None:
        super().__init__(values)
        self._html = html

    def __html__(self) -> str:
        return self._html

    def __str__(self) -> Markup:
        return Markup(self._html)

    def __add__(self, text: str) -> Markup:
        return Markup(self._html) + text

    def __radd__(self, text: str) -> Markup:
        return text + Markup(self._html)


def attributes(values: Mapping[str, object]) -> Attributes:
    """HTML attributes: True is a bare name, and False and None are left out."""
    texts, written = {}, []
    for name, value in values.items():
        if not _ATTRIBUTE_NAME.fullmatch(name):
            raise ValueError(f"{name!r} is not an attribute name")
        if value is not None and value is not False:
            # Markup is safe as an element's content, but its quotes would end the attribute.
            texts[name] = "" if value is True else str(value)
            written.append(name if value is True else f'{name}="{escape(texts[name])}"')
    return Attributes(texts, " ".join(written))


def _as_json_escape(character: re.Match[str]) -> str:
    return f"\\u{ord(character[0]):04x}"


def _refuse(value: object) -> None:
    if isinstance(value, Undefined):
        value._fail_with_undefined_error()
    raise TypeError(f"a handler's payload must be JSON data, not {type(value).__name__}")
