"""Canned answers to the requests that a card makes, as settings and samples write them."""

import re
from typing import Annotated, Any, TypedDict

from pydantic import AfterValidator, ConfigDict, Field, with_config

_REQUEST = re.compile(r"(?:(get|post|put|patch|delete)\s+)?((?:/|https?://)\S*)", re.IGNORECASE)
_TOOL_CALL = re.compile(r"tools/call \S+")


@with_config(ConfigDict(extra="forbid"))
class Response(TypedDict, total=False):
    status: Annotated[int, Field(ge=200, le=599)]
    json: Any
    html: str
    text: str


def _as_request(written: str) -> str:
    if _TOOL_CALL.fullmatch(written):
        return written
    if not (found := _REQUEST.fullmatch(written.strip())):
        raise ValueError("expected a request such as `GET /orders/*`")
    return f"{(found[1] or '*').upper()} {found[2]}"


def _with_one_body(response: Response) -> Response:
    if len(response.keys() - {"status"}) > 1:
        raise ValueError("expected one of json, html and text")
    return response


Responses = dict[
    Annotated[str, AfterValidator(_as_request)], Annotated[Response, AfterValidator(_with_one_body)]
]
RESPONSE_KEYS = list(Response.__annotations__)
