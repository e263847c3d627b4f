from typing import Any

from pydantic import Field

from fable_gallery import Component, Renderer, Tool

from .._shared.content.drafts import typed_so_far
from .._shared.paths import last_name
from .._shared.wire import Omittable, Payload, Text
from .highlighting import highlight, highlight_start, usual_name


class CodeBlock(Payload):
    """One file or snippet."""

    language: Text = Field(description="Such as `python`, `ts` or `sql`. `text` for none.")
    filename: Omittable[Text] = Field(None, description="The heading, and the download's name.")
    show_line_numbers: bool = True
    code: str = Field(description="The code alone, with no Markdown fence.")


def listing(payload: Any, *, is_streaming: bool = False) -> dict[str, Any]:
    """What the template draws, from an input that may be partial or invalid."""
    given = typed_so_far(
        payload, {"language": "", "filename": "", "showLineNumbers": True, "code": ""}
    )
    code, language = given["code"], given["language"]
    colour = highlight_start if is_streaming else highlight
    lines = code.count("\n") + (not code.endswith("\n"))
    return {
        "title": given["filename"].strip() or language.strip() or "Code",
        "language": language if given["filename"].strip() else None,
        "html": colour(code, language) if code.strip() else None,
        "numbers": "\n".join(map(str, range(1, lines + 1))) if given["showLineNumbers"] else None,
        "download": last_name(given["filename"]) or usual_name(language),
    }


show_code_block = Component(
    name="show_code_block",
    title="Code",
    group="Content",
    schema=CodeBlock,
    tool=Tool(description="Show one file or snippet of code, to be read, copied or downloaded."),
    renderer=Renderer(
        "view.html.jinja",
        to_props=lambda block: {"block": listing(block.model_dump(by_alias=True))},
        streaming_props=lambda partial: {"block": listing(partial, is_streaming=True)},
        stopped_props=lambda partial: {"block": listing(partial)},
        loading_props={"block": listing(None)},
        empty_props={"block": listing(None)},
        error_props=lambda text: {"error": text, "salvage": listing},
        is_empty=lambda block: not block.code.strip(),
    ),
)
