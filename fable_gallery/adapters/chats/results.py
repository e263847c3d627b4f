"""A tool's result as data, from the text that a framework sent to the model."""

import ast
import datetime
import json
import re
import warnings
from contextlib import suppress
from typing import Any
lazy from zoneinfo import ZoneInfo

from pydantic_core import to_jsonable_python

from fable_gallery.parts import text_at

_PRINTED = re.compile(r"[\[{(]|\w+=|[A-Z]\w*\(\w+=|(True|False|None)\Z")
# No encoder writes a number so, and "12.50" or "3.10" would lose its last digit.
_PADDED = re.compile(r"-?\d+\.\d+0")
_STRING = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
# What `str` prints and Python cannot parse: an enum's member, and a model's fields with no commas.
_NOT_PYTHON = re.compile(
    rf"{_STRING}|<[\w.]+: (?P<member>{_STRING}|-?[\d.]+)>|(?P<gap>(?<!,) (?=\w+=))"
)
_TIMES: dict[str, Any] = {
    name: getattr(datetime, name) for name in ("date", "datetime", "time", "timedelta", "timezone")
}


def parsed(value: Any) -> Any:
    """The data in a string that is JSON. Anything else comes back as it is."""
    if isinstance(value, str):
        with suppress(ValueError, RecursionError):
            return json.loads(value, parse_constant=int)  # `int` refuses NaN, which is no JSON.
    return value


def result_of(content: Any) -> Any:
    """The data in a result, if it is text that holds JSON or a value as Python prints it."""
    if isinstance(content, str) and _PADDED.fullmatch(content):
        return content
    data = parsed(content)
    if isinstance(data, str) and data is content and _PRINTED.match(data):
        with suppress(Exception):  # Text that only looks like Python fails in many ways.
            return to_jsonable_python(_evaluated(_syntax(data)))
    return data


def unblocked(content: Any) -> Any:
    """The text of a result that is a list of text blocks, or the data if each block is JSON."""
    kinds = ("text", "input_text", "output_text")
    if not content or not isinstance(content, list):
        return content
    texts = [text_at(block, "text") for block in content if text_at(block, "type") in kinds]
    if len(texts) < len(content) or None in texts:
        return content
    # An MCP server sends a list as a block for each item.
    if len(texts) > 1 and not any(isinstance(each, str) for each in map(parsed, texts)):
        return list(map(parsed, texts))
    return "\n".join(map(str, texts))


def _syntax(text: str) -> ast.expr:
    source = _NOT_PYTHON.sub(
        lambda found: found["member"] or ("," if found["gap"] else found[0]), text
    )
    with warnings.catch_warnings(action="ignore"):
        return ast.parse(
            f"Model({source})" if re.match(r"\w+=", text) else source, mode="eval"
        ).body


def _evaluated(node: ast.expr | None) -> Any:
    """The value that a tree spells. Nothing that the text names is run, but for dates and times."""
    match node:
        case ast.List(items) | ast.Tuple(items) | ast.Set(items):
            return list(map(_evaluated, items))
        case ast.Dict(keys, values):
            return dict(zip(map(_evaluated, keys), map(_evaluated, values), strict=True))
        case ast.Attribute(attr="utc" | "UTC") | ast.Name("UTC"):
            return datetime.UTC
        case ast.Call(ast.Name(name) | ast.Attribute(attr=name), positional, keywords):
            given = list(map(_evaluated, positional))
            named = {str(keyword.arg): _evaluated(keyword.value) for keyword in keywords}
            return _constructed(name, given, named)
    return ast.literal_eval(node or "")


def _constructed(name: str, given: list[Any], named: dict[str, Any]) -> Any:
    match name, given:
        case _ if name in _TIMES:
            return _TIMES[name](*given, **named)
        case "TzInfo", [offset]:
            is_seconds = isinstance(offset, int)
            return datetime.timezone(datetime.timedelta(seconds=offset)) if is_seconds else offset
        case "ZoneInfo", _:
            return ZoneInfo(*given, **named)
        case _, []:
            return named.get("root") if named.keys() == {"root"} else named
        case _, [only] if not named:  # Such as `Decimal('1.50')`.
            return only
    raise ValueError(name)
