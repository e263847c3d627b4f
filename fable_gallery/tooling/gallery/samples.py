"""Samples: tool parts with the boilerplate left out."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, Literal, NamedTuple, Self

import yaml
from pydantic import BaseModel, ConfigDict, StrictBool, ValidationError, model_validator
from pydantic.alias_generators import to_camel

from fable_gallery.component import Component
from fable_gallery.errors import GalleryError, Problem, Problems, did_you_mean
from fable_gallery.folder.documents import Document, read_document
from fable_gallery.folder.mismatches import explain_mismatch
from fable_gallery.folder.responses import RESPONSE_KEYS, Responses
from fable_gallery.folder.text import Folder
from fable_gallery.parts import STATE_LABELS, get_tool_name, is_preliminary, text_at
from fable_gallery.render.views import fable_state

_EXAMPLE = "Write a name, with `input:` indented under it."
_APPROVALS: dict[str, dict[str, bool]] = {
    "approval-requested": {},
    "approval-responded": {"approved": True},
    "output-denied": {"approved": False},
}


class _Expectation(BaseModel, extra="forbid", defer_build=True):
    handler: str
    payload: Any = None


class _Step(BaseModel, extra="forbid", defer_build=True):
    click: str | None = None
    hover: str | None = None
    press: str | None = None
    fill: dict[str, str | int | float] | None = None
    expect: _Expectation | None = None

    @model_validator(mode="after")
    def _does_one_thing(self) -> Self:
        if len(self.model_fields_set) != 1 or not self.model_dump(exclude_none=True):
            raise ValueError("a step is one of click, hover, press, fill and expect")
        return self


class _Metadata(BaseModel, defer_build=True):
    fableState: Literal["loading", "empty", "error", "disabled"] | None = None  # noqa: N815


class _Written(BaseModel):
    """The keys that a sample may have."""

    model_config = ConfigDict(extra="forbid", alias_generator=to_camel, defer_build=True)

    description: str | None = None
    invalid: bool = False
    steps: list[_Step] | None = None
    responses: Responses | None = None

    type: str = ""
    tool_name: str = ""
    tool_call_id: str = ""
    state: str = ""
    title: Any = None
    input: Any = None
    output: Any = None
    error_text: str = ""
    preliminary: StrictBool = False
    approval: dict[str, Any] | None = None
    tool_metadata: _Metadata | None = None
    raw_input: Any = None
    input_encoding: Any = None
    dynamic: Any = None
    provider_executed: Any = None
    call_provider_metadata: Any = None
    result_provider_metadata: Any = None


_KEYS = [to_camel(name) for name in _Written.model_fields]
_INNER_KEYS: dict[object, list[str]] = {
    "steps": [*_Step.model_fields, *_Expectation.model_fields],
    "responses": RESPONSE_KEYS,
}
_OUR_KEYS = ("description", "invalid", "steps", "responses")


class Sample(NamedTuple):
    name: str
    description: str
    invalid: bool
    steps: list[dict[str, Any]]
    responses: Responses
    written: dict[str, Any]
    """The keys of a tool part that the author gave."""
    document: Document

    def problem(self, cause: str, fix: str, *at: str) -> Problem:
        return self.document.problem((self.name, *at), cause, fix)


def read_samples(folder: Folder, problems: Problems) -> list[Sample]:
    file = folder.find("samples.yaml", "samples.yml", "samples.json")
    if file is None:
        fix = f"Create it. {_EXAMPLE}"
        missing = folder.path / "samples.yaml"
        raise GalleryError(Problem("the component has no samples", fix, missing))
    document = read_document(file, problems)
    if not document.value or not isinstance(document.value, dict):
        raise GalleryError(Problem("expected samples, each under its name", _EXAMPLE, file, 1))
    return samples_in(document, problems)


def samples_in(document: Document, problems: Problems) -> list[Sample]:
    samples = []
    for name, given in document.value.items():
        try:
            sample = _Written.model_validate(given)
        except ValidationError as error:
            keys = _INNER_KEYS.get(next(iter(error.errors()[0]["loc"]), ""), _KEYS)
            fix = "Correct it." if isinstance(given, dict) else _EXAMPLE
            problems.add(
                *explain_mismatch(error, document, (name,), given, keys=keys, otherwise=fix)
            )
            continue
        part = {k: v for k, v in given.items() if k not in _OUR_KEYS}
        steps = [step.model_dump(exclude_unset=True) for step in sample.steps or ()]
        about, responses = sample.description or "", sample.responses or {}
        samples.append(Sample(name, about, sample.invalid, steps, responses, part, document))
    return samples


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True


# PyYAML takes `1e3` for text and would leave it bare, where samples read it as a number.
_Dumper.add_implicit_resolver("tag:yaml.org,2002:float", re.compile(r"-?[\d.]+[eE][+-]?\d+$"), None)
# Samples refuse a bare no-break space where a plain one would be structure, so have it quoted.
_Dumper.add_implicit_resolver("tag:yaml.org,2002:null", re.compile(r".*\xa0"), None)


def sample_as_yaml(name: str, written: dict[str, Any]) -> str:
    return yaml.dump(
        {name: written}, Dumper=_Dumper, allow_unicode=True, sort_keys=False, width=10**6
    )


def complete_part(written: dict[str, Any], tool_name: str, call_id: str) -> dict[str, Any]:
    """Add the boilerplate that a sample leaves out."""
    part = {
        "type": f"tool-{tool_name}",
        "toolCallId": call_id,
        "state": "output-error" if "errorText" in written else "output-available",
        **written,
    }
    if part["type"] == "dynamic-tool":
        part.setdefault("toolName", tool_name)
    if part["state"] in _APPROVALS:
        usual = {"id": f"approval-{part['toolCallId']}", **_APPROVALS[part["state"]]}
        part["approval"] = usual | (part.get("approval") or {})
    return part


def check_sample(sample: Sample, part: dict[str, Any], component: Component) -> list[Problem]:
    if get_tool_name(part) != component.name:
        key = "toolName" if part["type"] == "dynamic-tool" else "type"
        cause = f"this is not a part of `{component.name}`"
        return [sample.problem(cause, f"Remove `{key}`: it is filled in.", key)]
    state = part["state"]
    # An unknown state is worth a preview, unless it is a known one misspelt.
    if state not in STATE_LABELS and (typo := did_you_mean(state, STATE_LABELS, "", cutoff=0.88)):
        return [sample.problem(f"unknown state `{state}`", typo, "state")]
    mismatches = [
        p
        for key, error in schema_errors(part, component)
        for p in _explain(error, sample, part, key)
    ]
    if not sample.invalid:
        return mismatches
    if not mismatches and _is_validated(part):
        cause = "the sample is marked invalid, but it fits the schema"
        return [sample.problem(cause, "Remove `invalid: true`.", "invalid")]
    return []


def _is_validated(part: dict[str, Any]) -> bool:
    """Whether the part's state promises whole payloads, and the card will read them."""
    is_whole = text_at(part, "state") in STATE_LABELS.keys() - {"input-streaming", "output-error"}
    is_flagged = fable_state(part) in ("loading", "empty", "error")
    return is_whole and not is_flagged and not is_preliminary(part)


def schema_errors(
    part: dict[str, Any], component: Component
) -> Iterator[tuple[str, ValidationError]]:
    """Each of the part's payloads that should fit its schema and does not, by key."""
    if not _is_validated(part):
        return
    schemas = {"input": component.input} if "input" in part else {}
    key, schema = component.drawn_from(part)
    if key == "input" or part["state"] == "output-available":
        schemas[key] = schema
    for key, schema in schemas.items():
        try:
            schema.validate(part.get(key))
        except ValidationError as error:
            yield key, error
            if component.kind == "answer":
                return
    try:
        component.read_answer(part)
    except ValidationError as error:
        yield "output", error


def _explain(
    error: ValidationError, sample: Sample, part: dict[str, Any], key: str
) -> Iterable[Problem]:
    if key not in part:
        return [sample.problem(f"the sample has no `{key}`", f"Add `{key}:` under its name.")]
    fix = "Correct it, or add `invalid: true` if the sample is meant to break the schema."
    return explain_mismatch(error, sample.document, (sample.name, key), part[key], otherwise=fix)
