import re
from collections.abc import Mapping
from typing import Any, Literal

from pydantic import Field

from fable_gallery import Component, Renderer, Tool

from .._shared.content.drafts import file_name, typed_so_far
from .._shared.wire import Omittable, Payload

_NAME_WITH_COMMA = re.compile(r'^([^<>"@,;]++[,;][^<>"@]*?) ?(?=<)')


class Email(Payload):
    """An email for the person to check and send themselves."""

    to: Omittable[list[str]] = Field(None, description="Bare addresses. Leave out if unknown.")
    subject: str = Field(description="One line.")
    editable: bool = True
    direction: Literal["ltr", "rtl", "auto"] = "auto"
    body: str = Field(description="Plain text, with its greeting and sign-off.")


def _one_line(text: str) -> str:
    """A line break in a header would start another header."""
    return re.sub(r"[\s\x00-\x1f\x7f]+", " ", text).strip()


def _recipients(given: Any) -> str:
    """One line of addresses. A name with a comma is quoted, or it would be read as two people."""
    listed = given if isinstance(given, list) else [given]
    people = (_one_line(person) for person in listed if isinstance(person, str))
    return ", ".join(_NAME_WITH_COMMA.sub(r'"\1" ', person) for person in people if person)


def left_out(payload: Any) -> list[str]:
    """What the model sent that a draft has no place for, such as `cc`."""
    given = payload if isinstance(payload, Mapping) else {}
    extra = ((key, value) for key, value in given.items() if key not in Email.model_fields)
    return [f"{key} ({_recipients(value) or '…'})" for key, value in extra if value]


def draft(payload: Any) -> dict[str, Any]:
    """What the template draws, from an input that may be partial or invalid."""
    blank = {"subject": "", "editable": True, "direction": "", "body": ""}
    given = typed_so_far(payload, blank)
    to = _recipients(payload.get("to") if isinstance(payload, Mapping) else None)
    subject = _one_line(given["subject"])
    return given | {
        "to": to,
        "subject": subject,
        "has_content": bool(to or subject or given["body"].strip()),
        "direction": given["direction"] if given["direction"] in ("ltr", "rtl") else "auto",
        "download": f"{file_name(subject.replace(' ', '-'), 80) or 'email'}.txt",
    }


show_email_composer = Component(
    name="show_email_composer",
    title="Email",
    group="Content",
    schema=Email,
    tool=Tool(description="Draft an email that the person can edit and open in their own mail."),
    renderer=Renderer(
        "view.html.jinja",
        to_props=lambda email: {"draft": draft(email.model_dump()), "left_out": left_out},
        streaming_props=lambda partial: {"draft": draft(partial)},
        stopped_props=lambda partial: {"draft": draft(partial)},
        loading_props={"draft": draft(None)},
        empty_props={"draft": draft(None)},
        error_props=lambda text: {"error": text, "salvage": draft, "left_out": left_out},
        is_empty=lambda email: not (email.to or email.subject.strip() or email.body.strip()),
    ),
)
