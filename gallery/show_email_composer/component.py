import re
from typing import Any, Literal

from pydantic import Field

from fable_gallery import Component, Renderer, Tool

from .._shared.content.drafts import file_name, typed_so_far
from .._shared.wire import Omittable, Payload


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


def draft(payload: Any) -> dict[str, Any]:
    """What the template draws, from an input that may be partial or invalid."""
    blank = {"to": [], "subject": "", "editable": True, "direction": "", "body": ""}
    given = typed_so_far(payload, blank)
    to = ", ".join(_one_line(address) for address in given["to"] if isinstance(address, str))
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
        to_props=lambda email: {"draft": draft(email.model_dump())},
        streaming_props=lambda partial: {"draft": draft(partial)},
        loading_props={"draft": draft(None)},
        empty_props={"draft": draft(None)},
        error_props=lambda text: {"error": text, "salvage": draft},
        is_empty=lambda email: not (email.to or email.subject.strip() or email.body.strip()),
    ),
)
