"""Turns an intent, and a resource's listing if it has one, into what the template draws."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

from markupsafe import Markup

from fable_gallery import CardError
from fable_gallery.resources import Column, Condition, Listing
from fable_gallery.resources.conditions import read_filters
from fable_gallery.resources.memory import matches
from fable_gallery.resources.order import directed, ranks
from fable_gallery.resources.reader import Reader, reader_of
from fable_gallery.resources.shapes import Direction, Request, Sort
from fable_gallery.resources.values import as_text

from ..formats import Formats
from ..words import as_label
from .cells import column_of, write
from .controls import Control, control, offered_filters
from .payload import Intent

_MOST = 60
_PICTURES = re.compile(r"(avatar|image|picture|photo)(Url)?")


@dataclass(frozen=True)
class Heading:
    column: Column
    align: str | None
    width: str | None
    is_sortable: bool
    is_in_detail: bool


class Line(NamedTuple):
    number: int
    cells: str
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
    left_out: list[str]
    """The keys of the rows that were meant to be seen, and that no column shows."""
    data: str
    """What the script needs, as JSON."""
    is_local: bool
    """Every row is in the page, so the script need not ask the host."""

    def body(self, last_cell: str) -> Markup:
        """The rows, which the template would be slow to join."""
        return Markup(
            "\n".join(
                f'<tr data-row="{number}"{"" if is_match else " hidden"}>{cells}{last_cell}</tr>'
                for number, cells, is_match in self.lines
            )
        )


def build(intent: Intent, listing: Listing | None, context: Any, now: datetime) -> Table:
    is_static = listing is None
    listing = listing or _static_listing(intent)
    request, formats = listing.request, Formats.of(context)
    columns = list({column.key: column for column in listing.columns}.values())
    today = now.astimezone(formats.zone).date()
    filtering = read_filters(request.filters, listing.filters, columns, today, formats)
    sorts = _sorts(intent if is_static else None, columns, request.sort)
    if max(len(columns), len(filtering.filters), len(sorts) // 2) > _MOST:
        raise CardError(f"A table can have at most {_MOST} columns, filters or ways to sort.")

    readers = {column.key: Reader(column, formats) for column in columns}
    used = {offer.key for offer in filtering.filters} | {sort.key for sort, _ in sorts}
    values = {key: column_of(listing.rows, key) for key in readers.keys() | used}
    is_narrowed = request.search or request.filters or listing.total > len(listing.rows)
    is_local = is_static or not (is_narrowed or used - readers.keys())

    headings = [_heading(column, sorts, intent) for column in columns]
    written = [write(values[key], readers[key], not at) for at, key in enumerate(readers)]
    openings = [f'<td data-align="{each.align}">' if each.align else "<td>" for each in headings]
    cells = [
        [f"{td}{html}</td>" for html, _ in each] for td, each in zip(openings, written, strict=True)
    ]
    by_row = ["".join(row) for row in zip(*cells, strict=True)] or [""] * len(listing.rows)
    searched = [at for at, column in enumerate(columns) if column.type != "boolean"]
    sorted_keys = dict.fromkeys(sort.key for sort, _ in sorts if is_local)
    places = {key: ranks(values[key], reader_of(key, readers)) for key in sorted_keys}

    def is_match(at: int) -> bool:
        row = {key: column[at] for key, column in values.items()}
        keys = [columns[each].key for each in searched]
        return matches(row, request.search.strip(), keys, filtering.conditions, readers)

    is_filtered = is_static and is_narrowed
    lines = [Line(at, row, not is_filtered or is_match(at)) for at, row in enumerate(by_row)]
    if is_static and (sort := request.sort):
        lines.sort(key=lambda line: directed(places[sort.key][line.number], sort.direction))
    conditions = {condition.key: condition for condition in filtering.conditions}
    controls = [
        control(
            offer,
            filtering.values.get(offer.key),
            conditions.get(offer.key),
            values[offer.key] if is_local else (),
            reader_of(offer.key, readers),
            today,
        )
        for offer in filtering.filters
    ]
    controls = [found for found in controls if found.choices or "select" not in found.kind]
    data = {
        "request": request.model_dump(mode="json", by_alias=True),
        "total": listing.total,
        "entityLabel": listing.entity_label,
        "rowIds": listing.row_ids,
        "local": None,
    }
    if is_local:
        data["local"] = {
            "searched": searched,
            "unshown": [
                "\n".join([*texts for _, texts in row]) for row in zip(*written, strict=True)
            ],
            "ranks": places,
            "points": {
                each.key: _points(each, values[each.key], reader_of(each.key, readers))
                for each in controls
            },
        }
    listing = listing.model_copy(update={"ignored": [*listing.ignored, *filtering.ignored]})
    return Table(
        intent,
        listing,
        headings,
        lines,
        controls,
        sorts,
        not {sort.key for sort, _ in sorts} <= {column.key for column in columns},
        _left_out(intent, columns, values) if is_static else [],
        json.dumps(data, ensure_ascii=False, default=str, separators=(",", ":")),
        is_local,
    )


def _points(control: Control, values: Sequence[Any], reader: Reader) -> list[Any]:
    """What the script tests in a filter's column: the same as a resource would."""
    point = Condition(control.key, control.test, (), reader).point
    points = [point(value) for value in values]
    # JavaScript would take two long ids for the same number.
    return [as_text(each) if type(each) is int and abs(each) >= 2**53 else each for each in points]


def _left_out(intent: Intent, columns: Sequence[Column], values: dict[str, list[Any]]) -> list[str]:
    """A model may choose among its rows' keys. An empty column shows that it misspelt one."""
    if intent.columns and all(_is_filled(values[each.key]) for each in columns):
        return []
    named = {column.key for column in intent.columns or columns}
    named |= {key.partition(".")[0] for key in named}
    keys = dict.fromkeys(key for row in intent.rows or () for key in _keys(row))
    return [key for key in keys if key not in named]


def _is_filled(values: Sequence[Any]) -> bool:
    return any(value is not None for value in values)


def _static_listing(intent: Intent) -> Listing:
    rows = intent.rows or []
    hidden = {column.key for column in intent.columns or () if column.hidden}
    columns: dict[str, Column] = {}
    for given in intent.columns or ():
        if given.key not in hidden and given.key not in columns:
            columns[given.key] = Column(**given.model_dump(exclude={"filterable"}))
    if not intent.columns:
        keys = dict.fromkeys(key for row in rows for key in _keys(row))
        shown = [key for key in keys if not _PICTURES.fullmatch(key)][:_MOST]
        columns = {key: Column(key=key, label=as_label(key)) for key in shown}
    if not columns:
        raise CardError("The table has no column to show.")
    sort = intent.initial_sort
    can_sort = sort and sort.key not in hidden and _is_filled(column_of(rows, sort.key))
    request = Request(
        resource_id="",
        search=intent.initial_search or "",
        filters=intent.initial_filters or {},
        sort=Sort(key=sort.key, direction=sort.direction) if sort and can_sort else None,
        page_size=intent.page_size or 8,
    )
    return Listing.model_construct(
        request=request,
        entity_label=intent.entity_label or "rows",
        columns=list(columns.values()),
        filters=offered_filters(intent, list(columns.values())),
        rows=rows,
        total=len(rows),
        ignored=[sort.key] if sort and not can_sort else [],
    )


def _keys(row: dict[str, Any]) -> list[str]:
    return list(row["cells"] if isinstance(row.get("cells"), dict) else row)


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
        sorts.setdefault(chosen, labels.get(chosen.key) or as_label(chosen.key))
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
