"""A set of components, and the one path from a tool part to its card."""

from __future__ import annotations

import logging
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from html import escape
from pathlib import Path
from typing import Any, NamedTuple

from jinja2 import Environment, Template
from markupsafe import Markup

from fable_gallery.component import Component, Props
from fable_gallery.errors import CardError, GalleryError, Problems
from fable_gallery.folder.app import import_setting
from fable_gallery.folder.discovery import claim_name, discover
from fable_gallery.folder.settings import read_settings
from fable_gallery.limits import LimitError
from fable_gallery.parts import GENERIC_ERROR, get_tool_name, is_tool_part, text_at
from fable_gallery.render.assets import Assets, folder_assets, library_assets, merge
from fable_gallery.render.controls import disable_controls
from fable_gallery.render.environment import CardEnvironment, Words
from fable_gallery.render.markup import as_markup
from fable_gallery.render.messages import draw_part, placed_parts, wrap_message
from fable_gallery.render.props import built_in_props, own_props
from fable_gallery.render.scope import Binding, Call, Scope
from fable_gallery.render.views import View, ViewChoice, choose_view, fable_state

log = logging.getLogger("fable_gallery")
_ASSETS_URL = "/static/cards"


class Card(NamedTuple):
    view: View
    html: Markup
    failure: Exception | None = None
    """What the component's own code raised, if that is why this is the error view."""
    props: Sequence[str] = ()
    """The names that the component's template was given."""


class Registry:
    """Draws tool parts with the components that it holds."""

    def __init__(
        self,
        components: Iterable[Component[Any, Any]],
        *,
        assets_url: str = _ASSETS_URL,
        environment: Environment | None = None,
        words: Words | None = None,
    ) -> None:
        """
        Args:
            assets_url: Where the app serves `assets()`, for templates that use `fable.asset`.
            environment: The app's, whose templates, filters and globals cards may use.
            words: Translations for the built-in cards, or a function such as `gettext`.
        """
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
    ) -> Registry:
        """Load a gallery folder. Raises `GalleryError` with every mistake in its definitions."""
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
        own = (component.folder for component in self if only is None or component.name in only)
        folders = dict.fromkeys([*self.templates.shared_folders, *own])
        return merge([library_assets(), library_assets("chat"), *map(folder_assets, folders)])

    def render(
        self,
        part: object,
        *,
        handlers: Mapping[str, Binding] | None = None,
        context: Any = None,
        disabled: bool = False,
        finished: bool = False,
        now: datetime | None = None,
        names: Mapping[str, Any] | None = None,
    ) -> Markup:
        """Draw a wire part. Never raises: a component's exception is logged and is an error view.

        Args:
            handlers: For a handler's name, a function of the call and the payload that gives
                the host's own attributes in place of the `fable:NAME` event.
            context: What templates see as `fable.context`.
            disabled: Switch off every handler and form control.
            finished: The turn is over, so whatever still waits is drawn as stopped.
            now: What templates see as `fable.now`; the present by default.
            names: What the app's templates expect of a request, such as `request` itself.
        """
        card = self.draw(
            part,
            handlers=handlers,
            context=context,
            disabled=disabled,
            finished=finished,
            now=now,
            names=names,
        )
        return _logged(card, part)

    def render_message(
        self,
        message: object,
        *,
        handlers: Mapping[str, Binding] | None = None,
        context: Any = None,
        disabled: bool = False,
        finished: bool = False,
        now: datetime | None = None,
        names: Mapping[str, Any] | None = None,
    ) -> Markup:
        """Draw a whole message, with the options of `render`. A system message is left empty."""
        options = {"handlers": handlers, "context": context, "disabled": disabled, "now": now}
        parts = [
            self.render_part(message, part, place, finished=finished, names=names, **options)
            for place, part in placed_parts(message)
            if place
        ]
        return wrap_message(message, parts)

    def render_part(self, message: object, part: object, place: str, **options: Any) -> Markup:
        """One of a message's `placed_parts`."""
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
        """Like `render`, but returns the view and any exception beside the HTML."""
        wire = part if is_tool_part(part) else {}
        call = Call(
            text_at(wire, "toolCallId") or "", get_tool_name(wire) or "", wire, context, place
        )
        component = self._components.get(call.name)
        disabled = disabled or fable_state(wire) == "disabled"
        moment = now or datetime.now(UTC)

        supplied: list[str] = []

        def paint(outcome: ViewChoice, template: Template | None = None) -> Markup:
            props, word = None, self.templates.word
            if outcome.view == "error":
                outcome = outcome._replace(error_text=word(outcome.error_text))
            if component and not template:
                props = own_props(component.renderer, wire, outcome)
            if component and props is not None:
                template = self.templates.of_component(component)
                supplied.extend(props)
            else:
                template = template or self.templates.of_view(outcome.view)
                props = built_in_props(component, wire, outcome, finished, word("Unknown part"))
            scope = Scope(
                outcome.view, disabled, moment, call, component, handlers or {}, self.assets_url
            )
            return _fill(template, {**names, **props} if names else props, scope)

        failure = None
        try:
            outcome = choose_view(wire, component, disabled=disabled, finished=finished)
            return Card(outcome.view, paint(outcome), None, supplied)
        except (CardError, LimitError) as refusal:
            outcome = ViewChoice("error", error_text=str(refusal) or GENERIC_ERROR)
        except Exception as error:
            outcome, failure = ViewChoice("error"), error
        try:
            return Card("error", paint(outcome), failure, supplied)
        except Exception as error:
            # The gallery's own error view is broken too.
            return Card("error", paint(outcome, self.templates.packaged("error")), failure or error)


def _logged(card: Card, part: object) -> Markup:
    if card.failure:
        log.error("Could not draw a part of %r", get_tool_name(part), exc_info=card.failure)
    return card.html


def _fill(template: Template, props: Props, scope: Scope) -> Markup:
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
