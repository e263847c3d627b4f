"""A live message, which follows a stream's chunks and says which parts to draw again."""

from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Any, NotRequired, TypedDict, cast

from fable_gallery.parts import is_tool_part, text_at
from fable_gallery.registry import Registry
from fable_gallery.render.messages import draw_part, message_id, placed_parts, wrap_message
from fable_gallery.render.patches import patch
from fable_gallery.render.scope import Binding, element_id
from fable_gallery.stream import Reducer
from fable_gallery.stream.chunks import Chunk
lazy from fable_gallery.render.markdown import Draft

__all__ = ["LiveMessage", "Update"]

# A part is drawn again once its deltas have added this share, which keeps the total work linear.
_GROWTH = 0.02
# A part that is streaming is sent as a patch once its HTML is longer than this.
_SHORT = 1000
_STREAMING = ("streaming", "input-streaming")


class Update(TypedDict):
    """The argument of `fable.update`: an element's `id`, its `parent`'s id and its new `html`."""

    id: str
    parent: str | None
    html: str
    keep: NotRequired[list[list[int]]]
    """In a patch, the pieces of the old HTML that stay. `html` is what goes between them."""
    base: NotRequired[int]
    """In a patch, the length of the old HTML."""
    call: NotRequired[str]
    """From `LiveCards`, the id of the card's tool call."""


class LiveMessage:
    """A message in a page, and the updates that keep the page current as chunks arrive.

    Args:
        registry: The components that draw the message's tool calls.
        message: A message that the page already shows. A stream can continue an assistant's.
        handlers, context, names: The options of `Registry.render`, which every card gets.
    """

    def __init__(
        self,
        registry: Registry,
        message: Mapping[str, Any] | None = None,
        *,
        handlers: Mapping[str, Binding] | None = None,
        context: Any = None,
        names: Mapping[str, Any] | None = None,
    ) -> None:
        self._registry, self._reducer = registry, Reducer(message)
        self._fixed = dict(message) if message and message.get("role") != "assistant" else None
        self._options: dict[str, Any] = {"handlers": handlers, "context": context, "names": names}
        self._shown_as = message_id(message) if message else None
        self._shown: dict[str, str] = {}
        self._bases: dict[str, str] = {}
        self._patched: set[str] = set()
        self._drafts: dict[str, Draft] = {}
        self._touched: set[int] = set()
        self._received = self._undrawn = 0
        self._is_finished = message is not None
        self._places = _Places(self.message)
        self._draw(everything=True)

    @property
    def message(self) -> dict[str, Any]:
        """The wire dict to store."""
        return self._fixed or self._reducer.message

    def whole(self) -> Update:
        """The message as it stands, for a page that has just been opened."""
        self._bases.clear()  # That page has nothing to patch.
        message = self.message
        html = self._registry.render_message(message, finished=self._is_finished, **self._options)
        return Update(id=message_id(message), parent=None, html=html)

    def changed(self, part: Mapping[str, Any]) -> list[Update]:
        """The updates for a part of the message that you edited, or for a part's replacement."""
        self._touched.add(id(self._take(part)))
        return self._place_again() + self._draw(everything=False)

    def apply(self, chunk: Chunk) -> list[Update]:
        self._is_finished = False
        if part := self._reducer.apply(chunk):
            self._touched.add(id(part))
        if part and chunk["type"].endswith("-delta"):
            size = len(str(chunk.get("delta") or chunk.get("inputTextDelta", "")))
            self._received, self._undrawn = self._received + size, self._undrawn + size
            if self._undrawn < self._received * _GROWTH:
                return []
        self._undrawn = 0
        if chunk["type"] in ("start", "reset-step"):  # No other chunk takes parts away.
            return self._place_again() + self._draw(everything=False)
        self._places.catch_up()
        return self._draw(everything=False)

    def finish(self) -> list[Update]:
        """The updates that leave nothing spinning. They are needed however the stream ended."""
        self._is_finished = True
        return self._place_again() + self._draw(everything=True)

    def _take(self, part: Mapping[str, Any]) -> Mapping[str, Any]:
        """The message's own part. Any other part first replaces the last call that has its id."""
        parts, call = self.message["parts"], text_at(part, "toolCallId")
        if call is None or any(own is part for own in parts):
            return part
        for own in reversed(parts):
            if text_at(own, "toolCallId") == call:
                own.clear()  # The part is changed in place, since the reducer holds it too.
                own.update(part)
                return cast(dict[str, Any], own)
        raise ValueError(f"this message has no call `{call}`")

    def _place_again(self) -> list[Update]:
        """Find the places anew, and return the updates that remove the parts which are gone."""
        self._drafts.clear()
        self._bases.clear()
        self._places, parent = _Places(self.message), message_id(self.message)
        if parent != self._shown_as:
            return []
        kept = {element_id(place) for place, _ in self._places.all}
        gone = [element for element in self._shown if element not in kept]
        for element in gone:
            del self._shown[element]
        return [Update(id=element, parent=parent, html="") for element in gone]

    def _draw(self, *, everything: bool) -> list[Update]:
        message, updates = self.message, []
        parent = message_id(message)
        if self._places.all and parent != self._shown_as:
            self._shown_as, self._shown = parent, {}
            updates.append(Update(id=parent, parent=None, html=wrap_message(message, [])))
        for place, part in self._places.all if everything else self._places.of(self._touched):
            updates += self._draw_part(message, parent, place, part)
        self._touched.clear()
        return updates

    def _draw_part(self, message: object, parent: str, place: str, part: Any) -> list[Update]:
        element = element_id(place)
        is_streaming = not self._is_finished and text_at(part, "state") in _STREAMING
        if is_streaming and part["type"] in ("text", "reasoning") and not self._fixed:
            draft = self._drafts.get(element) or self._drafts.setdefault(element, Draft())
            html = draw_part(self._registry.templates, part, place, "assistant", draft)
        else:
            html = self._registry.render_part(
                message, part, place, finished=self._is_finished, **self._options
            )
        return self._send(Update(id=element, parent=parent, html=html), is_streaming)

    def _send(self, update: Update, is_streaming: bool) -> list[Update]:
        """A part is sent whole when it stops streaming, for any page that missed a patch."""
        element, html = update["id"], str(update["html"])
        if self._shown.get(element) == html and (is_streaming or element not in self._patched):
            return []
        self._shown[element], base = html, self._bases.pop(element, "")
        self._patched.discard(element)
        if is_streaming:
            self._bases[element] = html
            if len(base) > _SHORT:
                self._patched.add(element)
                update["html"], update["keep"] = patch(base, html)
                update["base"] = len(base)
        return [update]


class LiveCards(LiveMessage):
    """A live message that draws only its tool calls, for a page that draws the rest itself."""

    def cards(self) -> list[Update]:
        """Each card as it stands, for a page that has just been opened."""
        self._bases.clear()
        parent = message_id(self.message)
        placed = ((element_id(place), part) for place, part in self._places.all)
        return [
            Update(id=element, parent=parent, html=self._shown[element], call=_call_id(part))
            for element, part in placed
            if is_tool_part(part)
        ]

    def _draw_part(self, message: object, parent: str, place: str, part: Any) -> list[Update]:
        if not is_tool_part(part):
            return []
        updates = super()._draw_part(message, parent, place, part)
        return [{**update, "call": _call_id(part)} for update in updates]


def _call_id(part: object) -> str:
    return text_at(part, "toolCallId") or ""


class _Places:
    """The places of a message's parts, which stay right as long as parts are only appended."""

    def __init__(self, message: dict[str, Any]) -> None:
        self._message, self._walk = message, placed_parts(message)
        self._parts_read = 0
        self._positions: dict[int, list[int]] = {}
        self.all: list[tuple[str, Any]] = []
        self.catch_up()

    def catch_up(self) -> None:
        parts = self._message.get("parts")
        count = len(parts) if isinstance(parts, list) else 0
        # The walk is asked for no more than there is: once it has ended, it cannot go on.
        for place, part in islice(self._walk, count - self._parts_read):
            if place:
                self._positions.setdefault(id(part), []).append(len(self.all))
                self.all.append((place, part))
        self._parts_read = count

    def of(self, ids: Iterable[int]) -> list[tuple[str, Any]]:
        """The places and parts that have these `id`s, in the message's order."""
        positions = (at for each in ids for at in self._positions.get(each, ()))
        return [self.all[at] for at in sorted(positions)]
