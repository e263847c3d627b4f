"""Turns an intent, and a resource's listing if it has one, into what the template draws."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from typing import Any

from markupsafe import Markup

from fable_gallery import CardError
from fable_gallery.resources import Column, Listing
from fable_gallery.resources.conditions import read_filters
from fable_gallery.resources.memory import in_order, matches
from fable_gallery.resources.shapes import Direction, Request, Sort

from ..formats import Formats
from ..words import in_words
from .cells import look_up, plain, writer
from .controls import Control, control, offered_filters
from .payload import Intent

_MOST = 60
_NOT_COLUMNS = re.compile(r"cells|(avatar|image|picture|photo)(Url)?")


@dataclass(frozen=True)
class Heading:
    column: Column
    align: str | None
    width: str | None
    is_sortable: bool
    is_in_detail: bool


@dataclass(frozen=True)
class Line:
    index: int
    cells: Markup
    is_match: bool


@dataclass(frozen=True)
class Table:
    intent: Intent
    listing: Listing
    headings: list[Heading]
    lines: list[Line]
    controls: list[Control]
    sorts: list[tuple[Sort, str]]
    has_sort_list: bool
    """The headings work the list of sorts, so it is shown only if it offers more than they do."""
    data: str
    """What the script needs, as JSON."""
    is_local: bool
    """Every row is in the page, so the script need not ask the host."""


def build(intent: Intent, listing: Listing | None, context: Any, now: datetime) -> Table:
    is_static = listing is None
    listing = listing or _static_listing(intent)
    request, columns, formats = listing.request, listing.columns, Formats.of(context)
    today = now.astimezone(formats.zone).date()
    filtering = read_filters(request.filters, listing.filters, columns, today)
    sorts = _sorts(intent if is_static else None, columns, request.sort)
    if max(len(columns), len(filtering.filters), len(sorts) // 2) > _MOST:
        raise CardError(f"A table can have at most {_MOST} columns, filters or ways to sort.")

    values: dict[str, list[Any]] = {}
    headings: list[Heading] = []
    written = []
    for column in columns:
        write = writer(column, formats, is_first=not headings)
        cells = [write(look_up(row, column.key)) for row in listing.rows]
        headings.append(heading := _heading(column, sorts, intent))
        opening = f'<td data-align="{heading.align}">' if heading.align else "<td>"
        values[column.key] = [value for value, _ in cells]
        written.append([f"{opening}{html}</td>" for _, html in cells])
    shown = {offer.key for offer in filtering.filters} | {sort.key for sort, _ in sorts}
    for key in sorted(shown - values.keys()):
        values[key] = [plain(look_up(row, key)) for row in listing.rows]

    is_narrowed = request.search or request.filters or listing.total > len(listing.rows)
    is_local = is_static or not (is_narrowed or shown - {column.key for column in columns})
    rows = [dict(zip(values, row, strict=True)) for row in zip(*values.values(), strict=True)]
    searched = [column.key for column in columns if column.type != "boolean"]
    search = request.search.strip().lower()
    cells_by_row = ["".join(row) for row in zip(*written, strict=True)] or [""] * len(rows)
    lines = [
        Line(
            index,
            Markup(cells_by_row[index]),
            not is_static or matches(rows[index], search, searched, filtering.conditions),
        )
        for index in in_order(rows, request.sort if is_static else None)
    ]
    conditions = {condition.key: condition for condition in filtering.conditions}
    controls = [
        control(
            offer,
            filtering.values.get(offer.key),
            conditions.get(offer.key),
            values[offer.key] if is_local else (),
            today,
        )
        for offer in filtering.filters
    ]
    data = {
        "request": request.model_dump(mode="json", by_alias=True),
        "total": listing.total,
        "entityLabel": listing.entity_label,
        "rowIds": listing.row_ids,
        "searched": searched,
        "values": values if is_local else None,
    }
    listing = listing.model_copy(update={"ignored": [*listing.ignored, *filtering.ignored]})
    return Table(
        intent,
        listing,
        headings,
        lines,
        [found for found in controls if found.choices or "select" not in found.kind],
        sorts,
        not {sort.key for sort, _ in sorts} <= {column.key for column in columns},
        json.dumps(data, ensure_ascii=False, separators=(",", ":")),
        is_local,
    )


def _static_listing(intent: Intent) -> Listing:
    rows = intent.rows or []
    hidden = {column.key for column in intent.columns or () if column.hidden}
    columns: dict[str, Column] = {}
    for given in intent.columns or ():
        if given.key not in hidden and given.key not in columns:
            columns[given.key] = Column(**given.model_dump(exclude={"filterable"}))
    if not intent.columns:
        keys = dict.fromkeys(key for row in rows for key in _keys(row))
        columns = {key: Column(key=key, label=in_words(key)) for key in islice(keys, _MOST)}
    if not columns:
        raise CardError("The table has no column to show.")
    sort = intent.initial_sort
    request = Request(
        resource_id="",
        search=intent.initial_search or "",
        filters=intent.initial_filters or {},
        sort=Sort(key=sort.key, direction=sort.direction)
        if sort and sort.key not in hidden
        else None,
        page_size=intent.page_size or 8,
    )
    return Listing.model_construct(
        request=request,
        entity_label=intent.entity_label or "rows",
        columns=list(columns.values()),
        filters=offered_filters(intent, list(columns.values())),
        rows=rows,
        total=len(rows),
    )


def _keys(row: dict[str, Any]) -> list[str]:
    cells = row["cells"] if isinstance(row.get("cells"), dict) else row
    return [key for key in cells if not _NOT_COLUMNS.fullmatch(key)]


def _sorts(
    intent: Intent | None, columns: Sequence[Column], chosen: Sort | None
) -> list[tuple[Sort, str]]:
    labels = {column.key: column.label for column in columns}
    both: list[Direction] = ["asc", "desc"]
    offers = [(column.key, column.label, both) for column in columns if column.sortable]
    if intent and intent.sort_options is not None:
        hidden = {column.key for column in intent.columns or () if column.hidden}
        offers = [
            (option.key, option.label, both if option.directions is None else option.directions)
            for option in intent.sort_options
            if option.key not in hidden
        ]
    sorts = {Sort(key=key, direction=way): label for key, label, ways in offers for way in ways}
    if chosen:
        sorts.setdefault(chosen, labels.get(chosen.key) or in_words(chosen.key))
    return list(sorts.items())


def _heading(column: Column, sorts: list[tuple[Sort, str]], intent: Intent) -> Heading:
    align = column.align or ("right" if column.type in ("number", "currency") else None)
    length = re.fullmatch(r"(\d{1,3})(?:\.\d+)?(?:px|(%))?", str(column.width))
    fields = intent.detail.fields if intent.detail else None
    return Heading(
        column,
        None if align == "left" else align,
        length and length[1] + (length[2] or ""),
        any(sort.key == column.key for sort, _ in sorts),
        not fields or column.key in fields,
    )
