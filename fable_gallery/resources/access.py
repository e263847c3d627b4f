"""The one way in to a host's resources, which checks all that a model or a person asks."""

import json
import logging
from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import date, datetime
from typing import Any

from fable_gallery.limits import to_json
from fable_gallery.resources.conditions import read_filters
from fable_gallery.resources.formats import Formats
from fable_gallery.resources.protocol import Query, Resource
from fable_gallery.resources.reader import Reader
from fable_gallery.resources.shapes import (
    ActionCall,
    ActionField,
    ActionResult,
    Column,
    Filter,
    Listing,
    Request,
)
from fable_gallery.resources.values import as_json, as_number, as_text

log = logging.getLogger("fable_gallery")
_LONGEST_SEARCH = 200
_DESCRIBED = {"key", "label", "type", "description"}


class Resources:
    """The host's resources, behind the checks that every request must pass.

    Args:
        resources: The first resources to register.
    """

    def __init__(self, resources: Iterable[Resource] = ()) -> None:
        self._resources: dict[str, Resource] = {}
        for resource in resources:
            self.register(resource)

    def register(self, resource: Resource) -> None:
        """Add a resource, or replace the one that has its id."""
        shown = [column.key for column in _visible(resource)]
        if not shown:
            raise ValueError(f"{resource.id!r} has no column that is not hidden")
        if resource.actions and any(c.hidden and c.key == resource.key for c in resource.columns):
            raise ValueError(
                f"{resource.id!r} has actions, so each row is sent with its {resource.key!r}. "
                "Use a key that is no secret, and leave it out of `columns` to keep it unseen."
            )
        for action in resource.actions:
            if len({field.name for field in action.fields}) < len(action.fields):
                raise ValueError(f"two fields of {action.id!r} share a name, so one would be lost")
        self._resources[resource.id] = resource

    def __contains__(self, resource_id: object) -> bool:
        return resource_id in self._resources

    def describe(self) -> list[dict[str, Any]]:
        """The resources as JSON data for the model's prompt, without their hidden columns."""
        return [
            {
                "id": resource.id,
                "label": resource.label,
                "description": resource.description,
                "columns": [column.model_dump(include=_DESCRIBED) for column in _visible(resource)],
                "filters": [offer.model_dump(mode="json") for offer in _filters(resource)],
                "actions": [action.label for action in resource.actions],
            }
            for resource in self._resources.values()
        ]

    def answer(self, payload: Mapping[str, Any], context: Any) -> dict[str, Any]:
        """Answer the data browser's `onQuery` or `onRowAction`, with its output's next `listing`.

        A payload that the card could not have sent raises `ValueError`.
        """
        # A database refuses half a surrogate pair, and may take NUL for the end of a text.
        encoded = to_json(payload).replace(b"\\\\", b"\\u005c").replace(b"\\u0000", b"?")
        payload = json.loads(encoded)
        request = Request.model_validate({k: v for k, v in payload.items() if k != "action"})
        notice = None
        if "action" in payload:
            call = ActionCall.model_validate(payload["action"])
            notice = self.act(request.resource_id, call, context)
        listing = self.list(request, context).model_copy(update={"notice": notice})
        return listing.model_dump(mode="json", by_alias=True, exclude_defaults=True)

    def list(self, request: Request, context: Any) -> Listing:
        resource = self._find(request.resource_id)
        allowed = {column.key: column for column in _visible(resource)}
        named = [allowed[key] for key in dict.fromkeys(request.columns) if key in allowed]
        columns = named or [*allowed.values()]
        formats = Formats.of(context)
        today = datetime.now(formats.zone).date()
        filtering = read_filters(
            request.filters, _filters(resource), [*allowed.values()], today, formats
        )
        # A hidden key is treated just as an unknown one, so that asking reveals nothing.
        ignored = [key for key in request.columns if key not in allowed] + filtering.ignored
        sort = request.sort
        if sort and not (sort.key in allowed and allowed[sort.key].sortable):
            ignored, sort = [*ignored, sort.key], None

        search = request.search.strip()[:_LONGEST_SEARCH]
        keys = [column.key for column in columns]
        query = Query(
            keys=[*dict.fromkeys([*keys, resource.key])],
            search=search.lower(),
            search_keys=[column.key for column in columns if column.type != "boolean"],
            conditions=filtering.conditions,
            sort=sort or resource.sort,
            offset=(request.page - 1) * request.page_size,
            limit=request.page_size,
            readers={column.key: Reader(column, formats) for column in resource.columns},
        )
        page, number = resource.list(query, context), request.page
        # Rows may have gone away since the last page was drawn.
        if query.offset >= page.total and number > 1:
            number = max(-(-page.total // request.page_size), 1)
            page = resource.list(replace(query, offset=(number - 1) * request.page_size), context)

        applied = {"search": search, "filters": filtering.values, "sort": sort, "page": number}
        return Listing(
            request=request.model_copy(update=applied | {"columns": keys if named else ()}),
            entity_label=resource.label,
            columns=columns,
            filters=filtering.filters,
            actions=resource.actions,
            rows=[{key: as_json(row.get(key)) for key in keys} for row in page.rows],
            row_ids=[as_text(row[resource.key]) for row in page.rows] if resource.actions else (),
            total=page.total,
            ignored=[*dict.fromkeys(ignored)] or (),
        )

    def get(self, resource_id: str, row_id: str, context: Any) -> dict[str, Any] | None:
        resource = self._find(resource_id)
        row = resource.get(row_id, context)
        return None if row is None else {c.key: as_json(row.get(c.key)) for c in _visible(resource)}

    def act(self, resource_id: str, call: ActionCall, context: Any) -> ActionResult:
        """Run an action on a row that this context can see. Its exception is logged, not shown."""
        resource = self._find(resource_id)
        action = next((action for action in resource.actions if action.id == call.action_id), None)
        if action is None:
            raise ValueError(f"{resource.id!r} has no action {call.action_id!r}")
        values = {field.name: call.values.get(field.name) for field in action.fields}
        for field in action.fields:
            if not _fits(field, values[field.name]):
                return ActionResult(ok=False, message=f"{field.label} is missing or not valid.")
        row = resource.get(call.row_id, context)
        if row is None:
            return ActionResult(ok=False, message="That row could not be found.")
        try:
            return resource.act(action, row, values, context)
        except Exception:
            log.exception("The action %r of %r failed", action.id, resource.id)
            return ActionResult(ok=False, message="An error occurred.")

    def _find(self, resource_id: str) -> Resource:
        if resource_id not in self._resources:
            raise ValueError(f"there is no resource {resource_id!r}")
        return self._resources[resource_id]


def _visible(resource: Resource) -> list[Column]:
    return [column for column in resource.columns if not column.hidden]


def _filters(resource: Resource) -> list[Filter]:
    """The filters on visible columns. A filter on a hidden one would give its values away."""
    shown = {column.key for column in _visible(resource)}
    # The card cannot list a column's values from one page, so without options they are typed.
    return [
        offer
        if offer.options or "select" not in offer.type
        else offer.model_copy(update={"type": "text"})
        for offer in resource.filters
        if offer.key in shown
    ]


def _fits(field: ActionField, value: Any) -> bool:
    if value is None or value == "" or (value is False and field.type == "toggle"):
        return not field.required
    match field.type:
        case "toggle":
            return value is True
        case "number":
            return not isinstance(value, str) and as_number(value) is not None
        case "select":
            return any(option.value == value for option in field.options)
        case "date":
            try:
                return date.fromisoformat(value).isoformat() == str(value)
            except TypeError, ValueError:
                return False
        case _:
            return isinstance(value, str) and bool(value.strip() or not field.required)
