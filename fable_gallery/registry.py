"""A set of components, and the one path from a tool part to its card."""

import logging
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from html import escape
from pathlib import Path
from typing import Any, NamedTuple, Self, TypedDict, Unpack

from jinja2 import Environment, Template
from markupsafe import Markup

from fable_gallery.component import Component, Props
from fable_gallery.errors import CardError, GalleryError, Problems
from fable_gallery.folder.app import import_setting
from fable_gallery.folder.discovery import claim_name, discover
from fable_gallery.folder.settings import read_settings
from fable_gallery.limits import LimitError
from fable_gallery.parts import GENERIC_ERROR, get_tool_name, is_tool_part, text_at
from fable_gallery.render.assets import (
    Assets,
    component_assets,
    folder_assets,
    library_assets,
    merge,
)
from fable_gallery.render.controls import disable_controls
from fable_gallery.render.environment import CardEnvironment, Words, as_markup
from fable_gallery.render.functions import FunctionTemplate
from fable_gallery.render.messages import draw_part, placed_parts, wrap_message
from fable_gallery.render.props import built_in_props, own_props
from fable_gallery.render.scope import Binding, Call, Scope
from fable_gallery.render.views import View, ViewChoice, choose_view, fable_state, without_payloads

log = logging.getLogger("fable_gallery")
_ASSETS_URL = "/static/cards"


class Card(NamedTuple):
    """A tool part, drawn."""

    view: View
    html: Markup
    failure: BaseException | None = None
    """What the component's own code raised, if that is why this is the error view."""
    props: Sequence[str] = ()
    """The names that the component's template was given."""


class RenderOptions(TypedDict, total=False):
    """The keywords of `Registry.draw`, which documents them."""

    handlers: Mapping[str, Binding] | None
    context: Any
    disabled: bool
    finished: bool
    now: datetime | None
    names: Mapping[str, Any] | None


class Registry:
    """Draws tool parts with the components that it holds.

    Args:
        components: The components, each with a name of its own.
        assets_url: Where the app serves `assets()`, for templates that use `fable.asset`.
        environment: The app's Jinja environment, whose templates, filters and globals cards use.
        words: Translations for the built-in cards, or a function such as `gettext`.
    """

    def __init__(
        self,
        components: Iterable[Component[Any, Any]],
        *,
        assets_url: str = _ASSETS_URL,
        environment: Environment | None = None,
        words: Words | None = None,
    ) -> None:
        self.assets_url = assets_url
        self._components: dict[str, Component[Any, Any]] = {}
        problems = Problems()
        for component in components:
            with problems.collect():
                claim_name(component, self._components)
        problems.raise_any()
        self.templates = CardEnvironment(environment, words)
        for gallery in dict.fromkeys(component.folder.parent for component in self):
            self.templates.share(gallery)

    @classmethod
    def from_folder(
        cls,
        path: str | Path,
        *,
        assets_url: str = _ASSETS_URL,
        environment: Environment | None = None,
        words: Words | None = None,
    ) -> Self:
        """Load a gallery folder. Its Python is imported once, however often this is called.

        Raises `GalleryError` with every mistake in its settings and definitions.
        """
        folder, problems = Path(path).resolve(), Problems()
        settings, written = read_settings(folder, problems)
        environment = environment or import_setting("environment", Environment, written, problems)
        found = discover(folder).values()
        problems.add(*(p for e in found if isinstance(e, GalleryError) for p in e.problems))
        problems.raise_any()
        registry = cls(
            [component for component in found if isinstance(component, Component)],
            assets_url=assets_url,
            environment=environment,
            words=settings.words if words is None else words,
        )
        registry.templates.share(folder)
        return registry

    def __iter__(self) -> Iterator[Component[Any, Any]]:
        return iter(self._components.values())

    def __len__(self) -> int:
        return len(self._components)

    def __contains__(self, name: object) -> bool:
        return name in self._components

    def __getitem__(self, name: str) -> Component[Any, Any]:
        return self._components[name]

    def assets(self, only: Container[object] | None = None) -> Assets:
        """The stylesheets and scripts that a page must load, for these cards or the named ones."""
        chosen = (component for component in self if only is None or component.name in only)
        shared = map(folder_assets, self.templates.shared_folders)
        own = (component_assets(component, self.templates) for component in chosen)
        return merge([library_assets(), library_assets("chat"), *shared, *own])

    def render(self, part: object, **options: Unpack[RenderOptions]) -> Markup:
        """Draw a wire part, with the options of `draw`. A component's exception is logged."""
        return _logged(self.draw(part, **options), part)

    def render_message(self, message: object, **options: Unpack[RenderOptions]) -> Markup:
        """Draw a whole message, with the options of `draw`. A system message is left empty."""
        placed = ((place, part) for place, part in placed_parts(message) if place)
        parts = [self.render_part(message, part, place, **options) for place, part in placed]
        return wrap_message(message, parts)

    def render_part(
        self, message: object, part: object, place: str, **options: Unpack[RenderOptions]
    ) -> Markup:
        """Draw one of a message's `placed_parts`."""
        if is_tool_part(part):
            return _logged(self.draw(part, place=place, **options), part)
        return draw_part(self.templates, part, place, text_at(message, "role"))

    def draw(
        self,
        part: object,
        *,
        handlers: Mapping[str, Binding] | None = None,
        context: Any = None,
        disabled: bool = False,
        finished: bool = False,
        now: datetime | None = None,
        names: Mapping[str, Any] | None = None,
        place: str = "",
    ) -> Card:
        """Draw a wire part. This never raises: a component's exception gives the error view.

        Args:
            handlers: For a handler's name, a function of the call and the payload that gives
                the host's own attributes in place of the `fable:NAME` event.
            context: What templates see as `fable.context`.
            disabled: Switch off every handler and form control.
            finished: The turn is over, so whatever still waits is drawn as stopped.
            now: What templates see as `fable.now`; the present by default.
            names: What the app's templates expect of a request, such as `request` itself.
            place: Where the part is in a chat, when it is drawn as part of a message.
        """
        wire = part if is_tool_part(part) else {}
        call = Call(
            text_at(wire, "toolCallId") or "", get_tool_name(wire) or "", wire, context, place
        )
        component = self._components.get(call.name)
        disabled = disabled or fable_state(wire) == "disabled"
        moment = now or datetime.now(UTC)

        def paint(choice: ViewChoice, template: Template | FunctionTemplate | None = None) -> Card:
            props, word = None, self.templates.word
            if choice.view == "error":
                choice = choice._replace(error_text=word(choice.error_text))
            if component and not template:
                props = own_props(component, wire, choice)
            supplied = list(props or ())
            if component and props is not None:
                template = self.templates.of_component(component)
            else:
                template = template or self.templates.of_view(choice.view)
                props = built_in_props(component, wire, choice, finished, word)
            scope = Scope(
                choice.view, disabled, moment, call, component, handlers or {}, self.assets_url
            )
            html = _fill(template, {**names, **props} if names else props, scope)
            return Card(choice.view, html, None, supplied)

        failure = None
        try:
            return paint(choose_view(wire, component, disabled=disabled, finished=finished))
        except (CardError, LimitError) as refusal:
            choice = ViewChoice("error", error_text=str(refusal) or GENERIC_ERROR)
            if isinstance(refusal, LimitError):  # A template must not echo what was refused.
                call = replace(call, part=without_payloads(wire))
        except (Exception, SystemExit) as error:
            choice, failure = ViewChoice("error"), error
        try:
            return paint(choice)._replace(failure=failure)
        except (Exception, SystemExit) as error:  # The gallery's own error view is broken too.
            plain = self.templates.built_in("views/error.html.jinja")
            return paint(choice, plain)._replace(failure=failure or error)


def _logged(card: Card, part: object) -> Markup:
    if card.failure:
        log.error("Could not draw a part of %r", get_tool_name(part), exc_info=card.failure)
    return card.html


def _fill(template: Template | FunctionTemplate, props: Props, scope: Scope) -> Markup:
    body = template.render({**props, "fable": scope}).strip()
    call = scope.call
    marks = " data-fable-disabled" if scope.is_disabled else ""
    marks += ' aria-busy="true"' if scope.view == "loading" else ""
    html = (
        f'<div class="fable" id="{call.element_id}" data-fable-view="{scope.view}"'
        f' data-fable-tool="{escape(call.name)}" data-fable-call="{escape(call.id)}"{marks}>\n'
        f"{disable_controls(body) if scope.is_disabled else body}\n</div>"
    )
    return as_markup(html)
