from contextlib import suppress
from datetime import date
from decimal import Decimal
from itertools import count
from typing import Any

from fable_gallery import Component, Renderer, Tool
from fable_gallery.resources.values import as_number

from .._shared.formats import Formats
from .payload import Form, FormField, NumberField, SelectField, Values


def usable_fields(form: Form) -> list[FormField]:
    """A repeated name would lose a value, and bounds the wrong way round would allow none."""
    asked = {field.name for field in form.fields}
    fields: dict[str, FormField] = {}
    for field in form.fields:
        if isinstance(field, NumberField) and field.min is not None and field.max is not None:
            low, high = sorted((field.min, field.max))
            field = field.model_copy(update={"min": low, "max": high})
        if field.name in fields:
            numbered = (f"{field.name}_{number}" for number in count(2))
            free = next(name for name in numbered if name not in {*asked, *fields})
            field = field.model_copy(update={"name": free})
        fields[field.name] = field
    return list(fields.values())


def as_written(field: FormField, value: object, context: Any) -> str:
    """An answer as the person saw it when they gave it."""
    if isinstance(value, bool):
        return "Yes" if value else "No"
    if isinstance(field, SelectField):
        # Options may share a value, and the answer does not say which of them was chosen.
        labels = dict.fromkeys(
            o.label.strip() or o.value for o in field.options if o.value == value
        )
        value = " or ".join(labels) or value
    if isinstance(value, int | float) and as_number(value) is not None:
        whole, _, decimals = f"{Decimal(repr(value)):f}".removesuffix(".0").partition(".")
        # A whole number is not grouped, since it may be a year or a postcode.
        return Formats.of(context).digits(value, 0, len(decimals)) if decimals else whole
    if field.type == "date" and isinstance(value, str):
        with suppress(ValueError):
            return Formats.of(context).day(date.fromisoformat(value))
    return "–" if value is None else str(value).strip() or "–"


collect_input = Component(
    name="collect_input",
    title="Form",
    group="Conversation",
    schema=Form,
    answer_schema=Values,
    tool=Tool(description="Ask the person for up to eight values at once, in a form."),
    renderer=Renderer(
        "view.html.jinja",
        to_props=lambda form: {**dict(form), "fields": usable_fields(form), "written": as_written},
        loading_props={},
        empty_props={},
        error_props=lambda text: {"error": text},
        handlers=["onFormSubmit"],
    ),
)
