"""The approved pages in `_approved/`.

Each component has one JSON file, and the files that pages load are shared by hash in `files/`.
Everything is checked against a hash, or a search-and-replace could change both sides alike.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from fable_gallery.errors import GalleryError, Problem, short_path
from fable_gallery.tooling.files import digest, write_atomically
from fable_gallery.tooling.gallery.static_files import StaticFiles
from fable_gallery.tooling.snapshot import BLOB_NAME, Blob, Snapshot, fetched, is_lfs_pointer
from fable_gallery.tooling.snapshots.repository import committed_content, unmerged_text

FORMAT = 2
_SUFFIX = ".baseline.json"


@dataclass(frozen=True)
class Source:
    """What a component has in the gallery folder, of which its previews may exercise only part."""

    files: Mapping[str, Blob]
    """Its stylesheets and scripts, by address."""
    templates: Any = None
    """JSON data about the template lines that no preview draws. It holds none of their text."""
    revisions: Mapping[str, int] = field(default_factory=dict, compare=False)
    """How often a change to each shared file was approved, which tells whose copy is the latest."""


@dataclass(frozen=True)
class ComponentSnapshot:
    """One component, as it is today or as it was. Its previews are tested and stored together."""

    name: str
    slug: str
    contract: Mapping[str, Any]
    """The contract is empty once the tool's removal is approved."""
    snapshots: Sequence[Snapshot]
    fault: str | None = None
    source: Source | None = None
    """Baselines of format 1 have none."""


@dataclass(frozen=True)
class _DamagedSnapshot(Snapshot):
    """A record that cannot be used. It is written back as it is, so that it can be restored."""

    record: Any = None


class Baselines:
    """A folder of baselines. Pages that no browser has seen come with their `static` folders."""

    def __init__(self, folder: Path, static: StaticFiles | None = None) -> None:
        self.folder, self._static = folder, static
        self._blobs: dict[str, Blob | None] = {}
        self._recovered: dict[str, Blob | None] = {}
        """The missing files that were looked for in git's history."""

    @classmethod
    def of(cls, gallery: Path) -> Self:
        return cls(gallery.resolve() / "_approved")

    def slugs(self) -> list[str]:
        return sorted(path.name.removesuffix(_SUFFIX) for path in self.folder.glob(f"*{_SUFFIX}"))

    def picture(self, slug: str) -> Path:
        return self.folder / f"{slug}.png"

    def read(self, slug: str) -> ComponentSnapshot | None:
        """A component's baseline. Damage is reported in its `fault`, or in a snapshot's."""
        path = self._path(slug)
        try:
            stored = json.loads(fetched(path, path.read_bytes()).decode("utf-8-sig"))
            if stored["format"] > FORMAT:
                cause = f"this baseline has format {stored['format']}, from a newer fable-gallery"
                raise GalleryError(Problem(cause, "Upgrade fable-gallery.", path))
            tool = _verified(stored["tool"])
            if tool is not None:
                source, fault = (
                    (None, None) if stored["format"] == 1 else self._source(stored, path)
                )
                snapshots = [self._snapshot(record, path, fault) for record in stored["previews"]]
                return ComponentSnapshot(
                    tool["name"], slug, tool["contract"], snapshots, None, source
                )
        except FileNotFoundError:
            return None
        except ValueError, LookupError, TypeError, AttributeError, RecursionError:
            pass
        return ComponentSnapshot(slug, slug, {}, [], _damaged(path))

    def write(self, component: ComponentSnapshot) -> None:
        """The JSON file is written last, so that an interruption leaves the old baseline whole."""
        for holder in filter(None, (*component.snapshots, component.source)):
            for blob in holder.files.values():
                if self._stored_blob(blob.name) is None:
                    self._write_blob(blob)
        stored = {
            "format": FORMAT,
            "tool": _sealed({"name": component.name, "contract": component.contract}),
            "previews": [
                s.record if isinstance(s, _DamagedSnapshot) else _sealed(_record(s))
                for s in component.snapshots
            ],
            "source": _sealed(_source_record(component.source) if component.source else {}),
        }
        text = json.dumps(stored, indent=1, ensure_ascii=False) + "\n"
        # Half of a surrogate pair has no UTF-8, and Python's escape for it is also JSON's.
        write_atomically(self._path(component.slug), text.encode(errors="backslashreplace"))

    def restore(self) -> int:
        """Put back the missing files that reading found in git's history, and count them."""
        found = list(filter(None, self._recovered.values()))
        for blob in found:
            self._write_blob(blob)
        return len(found)

    def remove(self, slug: str) -> None:
        self._path(slug).unlink()
        self.picture(slug).unlink(missing_ok=True)

    def prune(self) -> int:
        """Delete the files that no baseline uses, here or on an unmerged branch, and count them."""
        components = list(filter(None, map(self.read, self.slugs())))
        snapshots = [snapshot for component in components for snapshot in component.snapshots]
        if any(component.fault for component in components) or any(s.fault for s in snapshots):
            return 0  # A damaged baseline may need any of the files once it is restored.
        used = {blob.name for snapshot in snapshots for blob in snapshot.files.values()}
        used |= {b.name for c in components if c.source for b in c.source.files.values()}
        used |= set(BLOB_NAME.findall(unmerged_text(self.folder, f"*{_SUFFIX}")))
        ours = [path for path in self.folder.glob("files/*") if BLOB_NAME.fullmatch(path.name)]
        unused = [path for path in ours if path.name not in used]
        for path in unused:
            path.unlink()
            self._blobs.pop(path.name, None)
        return len(unused)

    def _path(self, slug: str) -> Path:
        return self.folder / f"{slug}{_SUFFIX}"

    def _snapshot(self, sealed: dict[str, Any], path: Path, source_fault: str | None) -> Snapshot:
        record, fault = self._open(sealed, path)
        if fault := fault or source_fault:
            id, view = str(sealed["id"]), str(sealed["view"])
            return _DamagedSnapshot(id, view, "", "", {}, (), (), fault=fault, record=sealed)
        record["html"] = "\n".join(record["html"])
        return Snapshot(**record, static=self._static)

    def _source(self, stored: dict[str, Any], path: Path) -> tuple[Source | None, str | None]:
        """A baseline's source and its damage. A damaged source is empty, so it approves nothing."""
        record, fault = self._open(stored.get("source", {}), path)
        if fault:
            return Source({}), fault
        return Source(**record) if record else None, None

    def _open(self, sealed: dict[str, Any], path: Path) -> tuple[dict[str, Any], str | None]:
        """A record with its files read, or else its damage."""
        record = _verified(sealed)
        if record is None:
            return {}, _damaged(path)
        files = {}
        for address, name in record.get("files", {}).items():
            if (blob := self._blob(name)) is None:
                return {}, _damaged(self.folder / "files" / name)
            if is_lfs_pointer(blob.data):
                return {}, f"its baseline holds a Git LFS pointer for {address}. Approve again."
            files[address] = blob
        return record and record | {"files": files}, None

    def _blob(self, name: str) -> Blob | None:
        """A file by its hash. One branch may have pruned a file that another began to use."""
        blob = self._stored_blob(name)
        if blob or not BLOB_NAME.fullmatch(name) or (self.folder / "files" / name).exists():
            return blob
        if name not in self._recovered:
            data = committed_content(self.folder, f"files/{name}")
            self._recovered[name] = None if data is None else self._verified_blob(name, data)
        return self._recovered[name]

    def _stored_blob(self, name: str) -> Blob | None:
        if name not in self._blobs:
            path = self.folder / "files" / name
            exists = BLOB_NAME.fullmatch(name) and path.is_file()
            self._blobs[name] = self._verified_blob(name, path.read_bytes()) if exists else None
        return self._blobs[name]

    def _verified_blob(self, name: str, data: bytes) -> Blob | None:
        if (blob := Blob.of(name, data)).name == name:
            return blob
        fetched(self.folder / "files" / name, data)  # A pointer is no damage to approve away.
        return None

    def _write_blob(self, blob: Blob) -> None:
        write_atomically(self.folder / "files" / blob.name, blob.data)
        self._blobs[blob.name] = blob


def _record(snapshot: Snapshot) -> dict[str, Any]:
    return {
        "id": snapshot.id,
        "view": snapshot.view,
        "address": snapshot.address,
        "themes": snapshot.themes,
        "widths": snapshot.widths,
        "steps": snapshot.steps,
        "files": _names(snapshot.files),
        "html": snapshot.html.split("\n"),  # A list of lines reads well in a pull request.
    } | {key: value for key in ("fault", "was_seen", "inputs") if (value := getattr(snapshot, key))}


def _source_record(source: Source) -> dict[str, Any]:
    files = _names(source.files)
    return {"files": files, "templates": source.templates, "revisions": source.revisions}


def _names(files: Mapping[str, Blob]) -> dict[str, str]:
    return {address: blob.name for address, blob in files.items()}


def _sealed(record: dict[str, Any]) -> dict[str, Any]:
    # The hash is of what will be read back, whose keys are all text.
    read: dict[str, Any] = json.loads(json.dumps(record))
    return read | {"hash": _hash(read)}


def _hash(record: dict[str, Any]) -> str:
    return digest(json.dumps(record, sort_keys=True).encode())


def _verified(sealed: dict[str, Any]) -> dict[str, Any] | None:
    record = {key: value for key, value in sealed.items() if key != "hash"}
    return record if _hash(record) == sealed.get("hash") else None


def _damaged(path: Path) -> str:
    if path.exists():
        what = "was edited or has a merge conflict. Restore it, or approve again."
    else:
        what = "is missing. Run `approve` in a clone with the whole history, which puts it back."
    return f"its baseline is damaged: {short_path(path)} {what}"
