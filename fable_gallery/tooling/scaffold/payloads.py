"""The first sample of a new component: a payload or a whole part from a file, or a made-up one."""

from pathlib import Path
from typing import Any, NamedTuple

from pydantic import ValidationError

from fable_gallery.errors import GalleryError, Problem, Problems
from fable_gallery.folder.documents import Document, read_document
from fable_gallery.folder.failures import explain_failure
from fable_gallery.folder.mismatches import dotted, explain_mismatch
from fable_gallery.limits import LimitError, to_json
from fable_gallery.parts import is_tool_part, pick
from fable_gallery.schema import Schema
from fable_gallery.tooling.edge_cases.values import example_of
from fable_gallery.tooling.json_schema import SchemaNode
from fable_gallery.tooling.scaffold.placeholders import placeholder_of


class NoSampleError(GalleryError):
    """Nothing that was made up fits the schema."""


class GivenCall(NamedTuple):
    payloads: dict[str, Any]
    """The `input`, and the `output` if the file has one."""
    document: Document
    is_part: bool


def read_call(file: Path) -> GivenCall:
    problems = Problems()
    document = read_document(file.absolute(), problems)
    problems.raise_any()
    value = document.value
    try:
        to_json(value)
    except LimitError as error:
        raise GalleryError(Problem(str(error), "Give a simpler one.", document.file, 1)) from None
    # An input may have a field `type`, so that alone does not make a part.
    is_part = is_tool_part(value) and not value.keys().isdisjoint(("toolCallId", "state", "input"))
    payloads = pick(value, "input", "output") if is_part else {"input": value}
    if not isinstance(payloads.get("input"), dict) or not value:
        fix = "Give the tool's input, as an object with at least one field, or a whole tool part."
        raise GalleryError(Problem("a model's API takes only an object", fix, document.file, 1))
    return GivenCall(payloads, document, is_part)


def sample_payload(key: str, schema: Schema[Any], given: GivenCall | None, folder: Path) -> Any:
    """The `input` or `output` that was given, or else one that is made up. It fits the schema."""
    if given and key in given.payloads:
        if error := _mismatch(schema, value := given.payloads[key], folder):
            at = (key,) if given.is_part else ()
            raise GalleryError(*explain_mismatch(error, given.document, at, value))
        return value
    root = SchemaNode(schema.json_schema)
    if not _mismatch(schema, value := placeholder_of(root), folder):
        return value
    if not (error := _mismatch(schema, value := example_of(root.members[0], {}), folder)):
        return value
    fields = ", ".join(dict.fromkeys(f"`{dotted(e['loc']) or key}`" for e in error.errors()))
    cause = f"no sample could be made up: what was tried for {fields} does not fit"
    fix = "Give such a field `examples`, or give a sample with `--payload FILE`."
    raise NoSampleError(Problem(cause, fix))


def _mismatch(schema: Schema[Any], value: Any, folder: Path) -> ValidationError | None:
    try:
        schema.validate(value)
    except ValidationError as error:
        return error
    except Exception as error:
        raise GalleryError(*explain_failure(error, folder, 1, "validating the sample")) from None
    return None
