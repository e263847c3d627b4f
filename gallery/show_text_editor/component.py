import re
from typing import Annotated, Any, Literal

from pydantic import Field

from fable_gallery import Component, Renderer, Tool

from .._shared.content.drafts import file_name, typed_so_far
from .._shared.paths import last_name
from .._shared.wire import WHOLE, Omittable, Payload, Text


class Draft(Payload):
    """A text for the person to edit."""

    label: Omittable[Text] = Field(None, description="The heading.")
    filename: Omittable[Text] = Field(None, description="The download's name.")
    format: Literal["plain", "markdown"] = Field(
        "plain", description="Picks the download's ending. Markdown is shown as it is written."
    )
    editable: bool = True
    direction: Literal["ltr", "rtl", "auto"] = "auto"
    max_length: Omittable[Annotated[int, Field(ge=1), WHOLE]] = Field(
        None, description="Shows a count of characters. Longer text is still allowed."
    )
    content: str = Field(description="The whole text.")


_BLANK = {
    **dict.fromkeys(("label", "filename", "format", "direction", "content"), ""),
    "editable": True,
    "maxLength": 0,
}
# Any other ending could make a program of a text, so it gets `.txt` after it.
_TEXT_ENDING = re.compile(
    r"\.(md|markdown|mdx|txt|text|rst|adoc|org|tex|bib|log|csv|tsv|json|ya?ml|toml|ini|cfg|conf|xml"
    r"|html?|css|sql|srt|vtt|ics|vcf|po)$",
    re.IGNORECASE,
)
_WHOLE_NAME = re.compile(r"[A-Z_-]{4,}|[A-Z][a-z]{2,}(?<!Pro)file")


def download_name(filename: str, label: str, is_markdown: bool) -> str:
    """The name that was sent, with the format's ending unless it is whole, as `LICENSE` is."""
    sent = last_name(filename)
    name = sent or file_name("-".join(label.split()), 80) or "draft"
    if _TEXT_ENDING.search(name) or (_WHOLE_NAME.fullmatch(sent) and not is_markdown):
        return name
    return f"{name}.{'md' if is_markdown else 'txt'}"


def draft(payload: Any) -> dict[str, Any]:
    """What the template draws, from an input that may be partial or invalid."""
    given = typed_so_far(payload, _BLANK)
    return given | {
        "title": given["label"].strip() or given["filename"].strip() or "Draft",
        "direction": given["direction"] if given["direction"] in ("ltr", "rtl") else "auto",
        "download": download_name(given["filename"], given["label"], given["format"] == "markdown"),
    }


show_text_editor = Component(
    name="show_text_editor",
    title="Draft",
    group="Content",
    schema=Draft,
    tool=Tool(description="Show a draft that the person can edit, copy or download."),
    renderer=Renderer(
        "view.html.jinja",
        to_props=lambda text: {"draft": draft(text.model_dump(by_alias=True))},
        streaming_props=lambda partial: {"draft": draft(partial)},
        stopped_props=lambda partial: {"draft": draft(partial)},
        loading_props={"draft": draft(None)},
        empty_props={"draft": draft(None)},
        error_props=lambda text: {"error": text, "salvage": draft},
        # A blank draft that can be edited is a place to start, not an empty result.
        is_empty=lambda text: not text.editable and not text.content.strip(),
    ),
)
