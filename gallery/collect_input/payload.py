"""What the model sends to ask for values. Unlike in the other tools, an unknown key is an error."""

from typing import Annotated, Literal

from pydantic import Field

from .._shared.wire import Omittable, Payload, Text


class Option(Payload, extra="forbid"):
    label: Text = Field(description="What the person sees.")
    value: Text = Field(description="What you get back.")


class _Field(Payload, extra="forbid"):
    name: Text = Field(description="Its key in the answer. Unique in the form.")
    label: Text = Field(description="What the person sees.")
    required: Omittable[bool] = None
    placeholder: Omittable[str] = Field(None, description="An example of a value.")


class PlainField(_Field):
    """A line or a box of text, a date (`YYYY-MM-DD`), or a tick box."""

    type: Literal["text", "textarea", "date", "toggle"]


class NumberField(_Field):
    """A number. It comes back as null if it is left blank."""

    type: Literal["number"]
    min: Omittable[int | float] = None
    max: Omittable[int | float] = None


class SelectField(_Field):
    """One of a few choices."""

    type: Literal["select"]
    options: list[Option] = Field(min_length=1, max_length=12)


FormField = PlainField | NumberField | SelectField


class Form(Payload, extra="forbid"):
    """A short form."""

    title: Text = Field(description="What the form is for.")
    description: Omittable[str] = Field(None, description="Why you need these values.")
    submit_label: Omittable[Text] = Field(None, description='A verb. "Submit" by default.')
    fields: list[Annotated[FormField, Field(discriminator="type")]] = Field(
        min_length=1, max_length=8
    )


Values = dict[str, str | int | float | bool | None]
"""The answer: each field's value, by its name."""
