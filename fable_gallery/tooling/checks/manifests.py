"""Compares a manifest with its component, and with the gallery's other tools."""

import json
import re
from collections.abc import Iterator
from typing import Any

from markdown_it import MarkdownIt
from pydantic import ValidationError

from fable_gallery.component import Component
from fable_gallery.errors import Problem
from fable_gallery.folder.failures import explain_failure
from fable_gallery.folder.manifests import Manifest
from fable_gallery.folder.mismatches import mismatches_in
from fable_gallery.registry import Registry
from fable_gallery.tooling.checks.components import validated
from fable_gallery.tooling.checks.spelling import near_name
from fable_gallery.tooling.edge_cases.edits import ABSENT
from fable_gallery.tooling.gallery.entries import Entry
from fable_gallery.tooling.json_schema import SchemaNode

_FENCE = re.compile(r"^ *(```|~~~).*?^ *\1", re.MULTILINE | re.DOTALL)
# A name is in backticks, or is in plain text and spelt like code.
_NAME = re.compile(r"`([A-Za-z_][\w.\[\]-]*)(?:\(\))?`|`[^`\n]*`|\b([a-z]+(?:_\w+|[A-Z]\w*))\b")
_WARNING = re.compile(
    r"\b(never|avoid|wrong|bad|invalid|incorrect|(not|don.t) (like|this|send|use|call|write))\b"
    r"|^(do not|don.t|not)\b|❌",
    re.IGNORECASE,
)
_FRAGMENT = re.compile(r"\b(add|also|include|set)\b", re.IGNORECASE)
_ONE_OF = re.compile(r"\b(each|every|an?|one|per)\s+$", re.IGNORECASE)
_ELIDED = re.compile(r"\.\.\.|…|(?<!:)//|/\*|<\w")
_WRAPPERS = ("input", "arguments", "args", "parameters")


def check_manifest(entry: Entry, registry: Registry) -> Iterator[Problem]:
    if (manifest := entry.manifest) is None:
        return
    name, said = entry.component.name, manifest.front_matter.get("tool")
    if said is not None and said != name:
        cause = f"this manifest says that it is for `{said}`"
        yield manifest.document.problem(["tool"], cause, f"Write `tool: {name}`.")
    yield from _misspelt_names(entry, manifest, registry)
    yield from _examples(entry.component, manifest, registry)


def _examples(component: Component, manifest: Manifest, registry: Registry) -> Iterator[Problem]:
    heading = lead_in = ""
    tokens = MarkdownIt("commonmark").disable("inline").parse(manifest.body)
    for at, token in enumerate(tokens):
        if token.type == "fence" and token.info.strip().lower() in ("json", ""):
            if token.map and not (_WARNING.search(lead_in) or _WARNING.search(heading)):
                line = manifest.body_line + token.map[0] + 1
                found = _example(token.content, component, registry, manifest, line)
                is_fragment = _FRAGMENT.search(lead_in)
                yield from (p for p in found if not (is_fragment and "is required" in p.cause))
        elif token.type == "inline":
            if (before := tokens[at - 1]).type == "heading_open":
                heading, lead_in = token.content, ""
            else:  # The items of a list go on from the line that introduces them.
                last_sentence = re.split(r"[.!?]\s", token.content)[-1]
                lead_in = f"{lead_in} {last_sentence}" if before.level else last_sentence


def _example(
    text: str, component: Component, registry: Registry, manifest: Manifest, line: int
) -> Iterator[Problem]:
    file, root = manifest.document.file, SchemaNode(component.input.json_schema)
    fields = {name for member in root.members for name in member.fields}
    try:
        value = json.loads(text)
    except (ValueError, RecursionError) as error:
        if text.lstrip().startswith("{") and not _ELIDED.search(text) and "Extra" not in str(error):
            at = line + getattr(error, "lineno", 1) - 1
            fix = "A model may copy it: correct it."
            yield Problem("this example is not valid JSON", fix, file, at)
        return
    if not isinstance(value, dict):
        return
    value = next((value[key] for key in _WRAPPERS if key in value and key not in fields), value)
    # The example may show the result, another tool's call, or one piece of a payload.
    others = [] if component.kind == "echo" else [component.returned]
    others += [c.input for c in registry if c is not component and c.name in manifest.body]
    pieces = (record.fields for record in root.records())
    if (
        not isinstance(value, dict)
        or not any(near_name(key, fields) for key in value)
        or any(validated(value, schema) is not ABSENT for schema in others)
        or (not value.keys() <= fields and any(value.keys() <= piece.keys() for piece in pieces))
    ):
        return
    lines = {key: line + text.partition(f'"{key}"')[0].count("\n") for key in value}
    left_out = fields - value.keys() - set(root.required)
    for key in value:
        if key not in fields and (meant := near_name(key, left_out)):
            fix = f"Did you mean `{meant}`?"
            yield Problem(f"the schema has no `{key}`", fix, file, lines[key])
    try:
        component.input.validate(value)
    except ValidationError as error:
        for found in mismatches_in(value, error):
            at = lines.get(found.path[0], line) if found.path else line
            yield Problem(found.named("example"), found.fix or "Correct it.", file, at)
    except Exception as error:
        yield from explain_failure(error, file, line, "validating an example in the manifest")


def _misspelt_names(entry: Entry, manifest: Manifest, registry: Registry) -> Iterator[Problem]:
    body = _FENCE.sub(lambda block: "\n" * block[0].count("\n"), manifest.body)
    fields = {name for schema in entry.schemas.values() for name in _fields(schema)}
    # Any word of the schema or of a sample may be a value.
    payloads = [preview.sample.written for preview in entry.previews]
    known = {*re.findall(r"[\w-]+", json.dumps([entry.schemas, payloads], ensure_ascii=False))}
    known |= {*entry.component.renderer.handlers}
    for found in _NAME.finditer(body):
        for word in re.findall(r"[\w-]+", found[1] or found[2] or ""):
            if word in known or word in registry or word.isupper() or word.istitle():
                continue
            before = body[max(found.start() - 9, 0) : found.start()]
            if f"{word}s" in fields and _ONE_OF.search(before):
                continue
            known.add(word)
            tool = near_name(word, (component.name for component in registry))
            meant = tool or (found[1] and near_name(word, fields))
            mentioned = (c for c in registry if c.name in body)
            if meant and not any(word in _fields(c.input.json_schema) for c in mentioned):
                cause = f"there is no {'tool' if tool else 'field'} `{word}`"
                line = manifest.body_line + body.count("\n", 0, found.start())
                yield Problem(cause, f"Did you mean `{meant}`?", manifest.document.file, line)


def _fields(schema: dict[str, Any]) -> set[str]:
    return {name for record in SchemaNode(schema).records() for name in record.fields}
