"""The optional `gallery.yml`."""

from __future__ import annotations

from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, ConfigDict, Field, TypeAdapter, ValidationError, with_config

from fable_gallery.errors import GalleryError, Problem, Problems
from fable_gallery.reading.documents import Document, read_document
from fable_gallery.reading.mismatches import explain_mismatch
from fable_gallery.reading.text import find_file

Theme = Annotated[Literal["light", "dark"], BeforeValidator(lambda name: str(name).lower())]
Width = Annotated[int, Field(ge=100, le=4000)]


@with_config(ConfigDict(extra="forbid"))
@dataclass(frozen=True)
class Settings:
    themes: Annotated[list[Theme], Field(min_length=1)] = field(
        default_factory=lambda: ["light", "dark"]
    )
    widths: Annotated[list[Width], Field(min_length=1)] = field(default_factory=lambda: [720, 360])
    stylesheets: list[str] = field(default_factory=list)
    scripts: list[str] = field(default_factory=list)
    environment: str | None = None
    stand_ins: str | None = None
    context: Any = None
    test_edge_cases: bool = False


def read_settings(gallery: Path, problems: Problems) -> tuple[Settings, Document]:
    """The settings and where each was written. After a mistake, the defaults."""
    if not gallery.is_dir():
        fix = "Create it, or name yours with `gallery_dir` in mkdocs.yml or with `--gallery`."
        raise GalleryError(Problem("there is no such gallery folder", fix, gallery))
    document = Document(gallery / "gallery.yml", None, {})
    with problems.collect():
        if file := find_file(gallery, "gallery.yml", "gallery.yaml"):
            document = read_document(file, problems)
    given = document.value
    if given is None:
        return Settings(), document
    keys = [setting.name for setting in fields(Settings)]
    if isinstance(given, dict):
        # A key whose list is all commented out reads as null.
        given = {key: value for key, value in given.items() if value is not None or key not in keys}
    try:
        return TypeAdapter(Settings).validate_python(given), document
    except ValidationError as error:
        problems.add(*explain_mismatch(error, document, (), given, keys=keys))
        return Settings(), document
