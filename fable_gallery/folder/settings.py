"""The optional `gallery.yml`."""

import re
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BeforeValidator,
    ConfigDict,
    Field,
    TypeAdapter,
    ValidationError,
    with_config,
)

from fable_gallery.errors import GalleryError, Problem, Problems, did_you_mean
from fable_gallery.folder.documents import Document, read_document
from fable_gallery.folder.mismatches import explain_mismatch
from fable_gallery.folder.responses import RESPONSE_KEYS, Responses
from fable_gallery.folder.text import Folder
from fable_gallery.folder.words import WORDS

Theme = Annotated[Literal["light", "dark"], BeforeValidator(lambda name: str(name).lower())]
Width = Annotated[int, Field(ge=100, le=4000)]

_MARK = r"""(html|:root|body)?(\.[\w-]+|\[[\w-]+(=([\w-]+|"[^"\]]*"|'[^'\]]*'))?\])+"""


def _as_mark(selector: str) -> str:
    if selector != "media" and not re.fullmatch(_MARK, selector, re.ASCII):
        raise ValueError(
            "expected a selector such as `html.dark` or `body[data-mode=dark]`, or `media`"
        )
    return selector


def _as_language(tag: str) -> str:
    if not re.fullmatch(r"[a-zA-Z]{2,3}([-_][a-zA-Z0-9]+)*", tag):
        raise ValueError("expected a language tag such as `nl` or `pt-BR`")
    return tag.replace("_", "-")


def _as_remote(pattern: str) -> str:
    if not re.fullmatch(r"https?://[^/\s]+/\S*", pattern):
        raise ValueError("expected an address such as `https://tiles.example/*`")
    return pattern


RemoteAddress = Annotated[str, AfterValidator(_as_remote)]


@with_config(ConfigDict(extra="forbid"))
@dataclass(frozen=True)
class Settings:
    themes: Annotated[list[Theme], Field(min_length=1)] = field(
        default_factory=lambda: ["light", "dark"]
    )
    widths: Annotated[list[Width], Field(min_length=1)] = field(default_factory=lambda: [720, 360])
    page: str | None = None
    stylesheets: list[str] = field(default_factory=list)
    scripts: list[str] = field(default_factory=list)
    static: dict[str, str] = field(default_factory=dict)
    remote_images: dict[RemoteAddress, str] = field(default_factory=dict)
    responses: Responses = field(default_factory=dict)
    dark_mode: Annotated[str, AfterValidator(_as_mark)] = ""
    light_mode: Annotated[str, AfterValidator(_as_mark)] = ""
    language: Annotated[str, AfterValidator(_as_language)] = "en"
    words: dict[str, str] = field(default_factory=dict)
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
        if file := Folder(gallery).find("gallery.yml", "gallery.yaml"):
            document = read_document(file, problems)
    given = document.value
    if given is None:
        return Settings(), document
    keys = [setting.name for setting in fields(Settings)]
    if isinstance(given, dict):
        # A key whose list is all commented out reads as null.
        given = {key: value for key, value in given.items() if value is not None or key not in keys}
    try:
        settings = TypeAdapter(Settings).validate_python(given)
    except ValidationError as error:
        keys = RESPONSE_KEYS if error.errors()[0]["loc"][:1] == ("responses",) else keys
        problems.add(*explain_mismatch(error, document, (), given, keys=keys))
        return Settings(), document
    for word in settings.words.keys() - WORDS:
        fix = did_you_mean(word, WORDS, "Remove it. A card's own words are in its template.")
        problems.add(document.problem(("words", word), f"no built-in card says `{word}`", fix))
    return settings, document
