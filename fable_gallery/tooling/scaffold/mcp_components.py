"""Writes a component for each tool of an MCP server, and updates the ones that it wrote before.

The server owns `server.json` and `app.html`. The other files are the user's: `server.json` has a
hash of each as it was written, and one is replaced only while it still has that hash.
"""

import json
import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from itertools import chain, count
from pathlib import Path
from typing import Any, Literal, NamedTuple

from pydantic.alias_generators import to_snake

from fable_gallery.adapters.chats.results import parsed, unblocked
from fable_gallery.component import Component, Renderer
from fable_gallery.errors import GalleryError, Problem, Problems, did_you_mean
from fable_gallery.folder.discovery import component_folders, written_name
from fable_gallery.folder.documents import read_document
from fable_gallery.folder.text import Folder
from fable_gallery.render.mcp_app import McpApp
from fable_gallery.schema import Schema
from fable_gallery.tooling.files import write_atomically
from fable_gallery.tooling.gallery.sample_files import append_samples
from fable_gallery.tooling.gallery.samples import sample_as_yaml
from fable_gallery.tooling.gallery.slugs import WINDOWS_DEVICE
from fable_gallery.tooling.scaffold.mcp_server import Json, ServerTool, read_server
from fable_gallery.tooling.scaffold.payloads import GivenCall, read_call, sample_payload
from fable_gallery.tooling.scaffold.template import draft_template
from fable_gallery.tooling.snapshot import Blob

_RECORD, _PAGE, _TEMPLATE, _SAMPLES = "server.json", "app.html", "view.html.jinja", "samples.yaml"
_RECORDED = "recorded"
_SOURCE = """\
import json
from pathlib import Path
from typing import Any

from fable_gallery import {names}

server = json.loads(Path(__file__).with_name("server.json").read_bytes())

card = Component.from_tool(
    server["tool"],
    output_schema=server["tool"].get("outputSchema", Any),
    renderer={renderer},
)
"""


class Change(NamedTuple):
    status: Literal["added", "updated", "same", "skipped", "gone"]
    folder: Path
    note: str = ""


def copy_server(
    server: str, gallery: Path, calls: Collection[str], payload: Path | None, seconds: float
) -> list[Change]:
    """Nothing is written until the server has given every answer."""
    folders, given = _Folders(gallery), read_call(payload) if payload else None

    def choose_calls(server_name: str, tools: Mapping[str, Json]) -> dict[str, Json]:
        for name in (name for name in calls if name not in tools):
            fix = did_you_mean(name, tools, f"It has {', '.join(tools) or 'none'}.")
            raise GalleryError(Problem(f"the server has no tool `{name}`", fix))
        due = (name for name in calls if folders.wants_recording(server_name, name))
        return {name: _arguments(tools[name], given, gallery) for name in due}

    listing = read_server(server, choose_calls, seconds)
    if not (listing.tools or folders.of_server(listing.server)):
        raise GalleryError(Problem("the server has no tools", "Name another server."))
    changes = [_copy(tool, folders) for tool in listing.tools]
    listed = {tool.definition["name"] for tool in listing.tools}
    note = "The server no longer has this tool. Delete the folder."
    known = folders.of_server(listing.server).items()
    return changes + [Change("gone", folder, note) for name, folder in known if name not in listed]


class _Folders:
    """The gallery's components by their tools' names. No code of the user's is run."""

    def __init__(self, gallery: Path) -> None:
        self._gallery = gallery
        self._by_tool: dict[str, Path] = {}
        self.records: dict[Path, Json] = {}
        self._taken = {path.name.lower() for path in gallery.glob("*")}
        for folder in component_folders(gallery) if gallery.is_dir() else ():
            if record := _read_record(folder / _RECORD):
                self.records[folder] = record
            self._by_tool[record["tool"]["name"] if record else written_name(folder)] = folder

    def of_server(self, server: str) -> dict[str, Path]:
        return {r["tool"]["name"]: at for at, r in self.records.items() if r["server"] == server}

    def is_anothers(self, server: str, tool: str) -> bool:
        return tool in self._by_tool and tool not in self.of_server(server)

    def wants_recording(self, server: str, tool: str) -> bool:
        """A tool such as a clock would give a changed preview on each run, so it is called once."""
        if self.is_anothers(server, tool):
            return False
        file = _samples_file(self._by_tool[tool]) if tool in self._by_tool else None
        return not file or _RECORDED not in (read_document(file, Problems()).value or ())

    def of_tool(self, tool: str) -> Path:
        if tool not in self._by_tool:
            stem = "_".join(re.findall(r"[a-z0-9]+", to_snake(tool)))[:64] or "tool"
            names = chain([stem], (f"{stem}_{number}" for number in count(2)))
            name = next(
                n for n in names if n not in self._taken and not WINDOWS_DEVICE.fullmatch(n)
            )
            self._taken.add(name)
            self._by_tool[tool] = self._gallery / name
        return self._by_tool[tool]


def _read_record(file: Path) -> Json | None:
    if not file.is_file():
        return None
    match read_document(file, Problems()).value:
        case {"server": str(), "tool": {"name": str()}, "written": dict()} as record:
            return dict(record)
    return None


def _samples_file(folder: Path) -> Path | None:
    names = (_SAMPLES, "samples.yml", "samples.json")
    return Folder(folder).find(*names) if folder.is_dir() else None


def _component(definition: Json) -> Component:
    output = definition.get("outputSchema", Any)
    try:
        return Component.from_tool(definition, output_schema=output, renderer=Renderer(_TEMPLATE))
    except GalleryError as error:  # The mistake is the server's, and has no line.
        cause = f"in `{definition['name']}`, {error.problems[0].cause}"
        raise GalleryError(Problem(cause, "Correct the server.")) from None


def _arguments(definition: Json, given: GivenCall | None, gallery: Path) -> Json:
    """A real call gets no made-up value that it can do without."""
    schema = _component(definition).input
    arguments: Json = sample_payload("input", schema, given, gallery)
    required = schema.json_schema.get("required", ())
    with suppress(ValueError):
        if not given:
            return dict(schema.validate({k: v for k, v in arguments.items() if k in required}))
    return arguments


def _copy(tool: ServerTool, folders: _Folders) -> Change:
    name = tool.definition["name"]
    is_anothers, folder = folders.is_anothers(tool.server, name), folders.of_tool(name)
    if is_anothers:
        return Change("skipped", folder, f"It draws another `{name}`, which is not this server's.")
    try:
        component = _component(tool.definition)
        McpApp(_PAGE, tool.view and tool.view.meta)
    except (GalleryError, ValueError, TypeError, AttributeError) as error:
        return Change("skipped", folder, str(error))
    earlier = folders.records.get(folder)
    hashes: dict[str, str] = earlier["written"] if earlier else {}

    def is_ours(file: str) -> bool:
        if (folder / file).is_file():
            return _hash((folder / file).read_bytes()) == hashes.get(file)
        return file != _SAMPLES or not _samples_file(folder)

    sample = _recorded(tool) if tool.call else _made_up(component, folder)
    # A template that was drafted for a real result must not give way to one for a made-up result.
    is_drafted = tool.call or is_ours(_SAMPLES) or bool(earlier and "view" in earlier) or tool.view
    drafts = (
        dict(_drafts(tool, component, sample)) if is_drafted and is_ours("component.py") else {}
    )
    drafts[_SAMPLES] = sample_as_yaml(_RECORDED if tool.call else "first", sample)
    files = {file: text.encode() for file, text in drafts.items() if is_ours(file)}
    hashes = hashes | {file: _hash(data) for file, data in files.items()}
    if tool.call:
        hashes.pop(_SAMPLES, None)
    record: Json = {"server": tool.server, "tool": tool.definition}
    if tool.view:
        record["view"], files[_PAGE] = tool.view.meta, tool.view.page
    text = json.dumps(record | {"written": hashes}, indent=2, ensure_ascii=False)
    files = {_RECORD: f"{text}\n".encode(), **files}

    changed = [file for file, data in files.items() if _write(folder / file, data)]
    if tool.call and _SAMPLES not in files and (samples := _samples_file(folder)):
        append_samples(samples, {_RECORDED: sample})
        changed.append(samples.name)
    if earlier and "view" in earlier and not tool.view:
        (folder / _PAGE).unlink(missing_ok=True)
    if not earlier:
        return Change("added", folder, "" if "output" in sample else "Give it a sample's `output`.")
    note = ", ".join(changed)
    if ("view" in earlier) != bool(tool.view) and "component.py" not in files:
        note += f". Its view is {'new' if tool.view else 'gone'}, so change its `Renderer`."
    return Change("updated" if changed else "same", folder, note)


def _drafts(tool: ServerTool, component: Component, sample: Json) -> Iterator[tuple[str, str]]:
    names, renderer = "Component, McpApp, Renderer", f'McpApp("{_PAGE}", server.get("view"))'
    if not tool.view:
        title = component.title or " ".join(re.split(r"[\W_]+", to_snake(component.name)))
        title = title[:1].upper() + title[1:]
        view = draft_template(title, component.drawn, sample.get("output"), is_result=True)
        names, renderer = "Component, Renderer", ", ".join([f'"{_TEMPLATE}"', *view.options])
        yield _TEMPLATE, view.template
    yield "component.py", _SOURCE.format(names=names, renderer=f"Renderer({renderer})")


def _made_up(component: Component, folder: Path) -> Json:
    sample: Json = {}
    schemas: dict[str, Schema[Any]] = {"input": component.input, "output": component.drawn}
    for key, schema in schemas.items():
        with suppress(GalleryError):
            sample[key] = sample_payload(key, schema, None, folder)
    return sample if "output" in sample else {"state": "input-streaming", "input": {}} | sample


def _recorded(tool: ServerTool) -> Json:
    """The output is the result's data. What else a view may read goes beside it."""
    assert tool.call
    arguments, result = tool.call
    data = parsed(unblocked(result["content"]))
    if (output := result.get("structuredContent")) is None:
        return {"input": arguments, "output": result if tool.view else data}
    rest = {key: result[key] for key in ("content", "_meta") if result.get(key)}
    if data == output:
        rest.pop("content", None)
    beside = {"resultProviderMetadata": {"mcp": rest}} if rest and tool.view else {}
    return {"input": arguments, "output": output, **beside}


def _hash(data: bytes) -> str:
    return Blob.of("", data).name


def _write(file: Path, data: bytes) -> bool:
    """Write a file unless it has this content, whatever its line ends, and say whether it did."""
    if is_new := not file.is_file() or _hash(file.read_bytes()) != _hash(data):
        write_atomically(file, data)
    return is_new
