"""The filters of a table's toolbar: which there are, what each offers, and what is chosen."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any, Literal

from fable_gallery.resources import Column, Condition, Filter, Option, Sort
from fable_gallery.resources.conditions import filter_for, preset_days
from fable_gallery.resources.memory import in_order
from fable_gallery.resources.reader import Reader
from fable_gallery.resources.values import as_text

from .payload import Intent

_USUALLY_FILTERED = {"status", "type", "category", "role"}
_FEW = 8
"""A list of the rows' own values keeps their order up to this length, and is sorted past it."""
_MOST_OPTIONS = 500
_PRESETS = {
    "today": "Today",
    "last_7_days": "Last 7 days",
    "last_30_days": "Last 30 days",
    "this_month": "This month",
    "this_year": "This year",
}


@dataclass(frozen=True)
class Choice:
    label: str
    value: str
    is_chosen: bool
    days: str = ""
    """The first and last day of a preset."""


@dataclass(frozen=True)
class Control:
    key: str
    label: str
    kind: str
    """One of text, select, multi-select, boolean, number and date."""
    choices: Sequence[Choice] = ()
    texts: Sequence[str] = ("", "")
    """What is typed: one text, or the two ends of a range."""

    @property
    def test(self) -> Literal["one of", "contains", "is", "numbers", "days"]:
        """The kind of the `Condition` that it makes."""
        if self.kind == "date" or any(choice.days for choice in self.choices):
            return "days"
        if "select" in self.kind:
            return "one of"
        return "contains" if self.kind == "text" else "is" if self.kind == "boolean" else "numbers"


def offered_filters(intent: Intent, columns: Sequence[Column]) -> list[Filter]:
    if intent.filters is None:
        flags = {column.key: column.filterable for column in intent.columns or ()}
        return [
            filter_for(column)
            for column in columns
            if flags.get(column.key)
            or (flags.get(column.key) is None and column.key in _USUALLY_FILTERED)
        ]
    hidden = {column.key for column in intent.columns or () if column.hidden}
    return [
        Filter(
            key=given.key,
            label=given.label,
            type=given.type,
            options=[
                option
                if isinstance(option, str)
                else Option(label=option.label, value=as_text(option.value))
                for option in given.options or ()
            ],
        )
        for given in intent.filters
        if given.key not in hidden
    ]


def control(
    offer: Filter,
    value: Any,
    condition: Condition | None,
    seen: Sequence[Any],
    reader: Reader,
    today: date,
) -> Control:
    """`seen` is the column's values, where every row is at hand."""
    key, label, kind = offer.key, offer.label, offer.type
    # A list too long to draw gives way to the values that the rows have, or to typing one.
    options = offer.choices if len(offer.options) <= _MOST_OPTIONS else []
    if offer.options and not (options or seen):
        kind = "text"
    if isinstance(value, list) and kind != "boolean":
        kind = "multi-select"
    if kind == "text":
        return Control(key, label, kind, texts=[as_text(value)])
    if kind in ("number", "date"):
        return Control(
            key, label, kind, texts=[*map(as_text, condition.values if condition else (None, None))]
        )
    if kind == "boolean":
        chosen = condition.values[0] if condition else None
        answers = [Choice("Yes", "true", chosen is True), Choice("No", "false", chosen is False)]
        return Control(key, label, kind, answers)

    labels = {option.value: option.label for option in options if option.value}
    if not labels and kind == "date-preset":
        labels = dict(_PRESETS)
    elif not labels:
        labels = _own_values(seen, reader)
    picked = [as_text(item).strip(" ") for item in (value if isinstance(value, list) else [value])]
    known = {text.lower() for text in labels}
    labels |= {text: text for text in picked if text and text.lower() not in known}
    if kind == "multi-select" and "" in picked and value:
        labels[""] = "Blank"
    lowered = {text.lower() for text in picked}
    choices = []
    for text, name in labels.items():
        days = preset_days(text, today) if kind == "date-preset" else None
        choices.append(Choice(name, text, text.lower() in lowered, " ".join(map(str, days or ()))))
    return Control(key, label, "multi-select" if kind == "multi-select" else "select", choices)


def _own_values(seen: Sequence[Any], reader: Reader) -> dict[str, str]:
    """Every value of a column, with the text that its cells show."""
    values = list({as_text(value).strip(" ").lower(): value for value in seen}.values())
    if len(values) > _FEW:
        order = in_order(
            [{"": value} for value in values], Sort(key="", direction="asc"), {"": reader}
        )
        values = [values[at] for at in order]
    return {
        text: text if reader.is_numeric else reader.texts(value)[0]
        for value in values
        if (text := as_text(value).strip(" "))
    }
