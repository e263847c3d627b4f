from functools import partial
from typing import Any

from pydantic import Field

from fable_gallery import CardError, Component, Renderer, Tool
from fable_gallery.resources import Listing, Resources

from .._shared.formats import setting
from .._shared.table.payload import Intent
from .._shared.table.view import build
from .._shared.wire import Omittable

_HOSTS_OWN = {"columns", "rows", "filters", "sort_options", "entity_label"}


class Browsed(Intent):
    """The intent, with a page of rows if it named a resource."""

    listing: Omittable[Listing] = Field(None, description="Absent if there is no such resource.")


def resolve(intent: Intent, context: Any) -> Browsed:
    """Fetch a resource's first page. The host's context holds its `Resources` as `resources`."""
    is_static = intent.resource_id is None
    output = intent.model_dump(by_alias=True, exclude=None if is_static else _HOSTS_OWN)
    resources: Resources = setting(context, "resources") or Resources()
    if intent.resource_id in resources:
        request = {
            "resourceId": intent.resource_id,
            "search": intent.initial_search or "",
            "filters": intent.initial_filters or {},
            "sort": output.get("initialSort"),
            "columns": intent.visible_columns or (),
            "pageSize": intent.page_size or 8,
        }
        output["listing"] = resources.answer(request, context)
    return Browsed.model_validate(output)


def to_props(browsed: Browsed) -> dict[str, Any]:
    if browsed.resource_id and not browsed.listing:
        raise CardError(f"There is no data source named “{browsed.resource_id}”.")
    return {"table": partial(build, browsed, browsed.listing if browsed.resource_id else None)}


def is_empty(browsed: Browsed) -> bool:
    """A search that found nothing keeps its toolbar, so that it can be changed."""
    if not browsed.resource_id:
        return not browsed.rows
    listing = browsed.listing
    if listing is None or listing.notice:
        return False
    return not (listing.total or listing.request.search or listing.request.filters)


show_data_browser = Component(
    name="show_data_browser",
    title="Data browser",
    group="Data",
    schema=Intent,
    output_schema=Browsed,
    tool=Tool(
        description="Let the person search, filter and page through a registered data source, "
        "or through rows that you send.",
        execute=resolve,
    ),
    renderer=Renderer(
        "view.html.jinja",
        to_props=to_props,
        loading_props={},
        empty_props={},
        error_props=lambda text: {"error": text},
        is_empty=is_empty,
        handlers=["onQuery", "onRowAction"],
    ),
)
