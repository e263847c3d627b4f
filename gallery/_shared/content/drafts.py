"""What the three content cards share: reading a half-written input, and naming a download."""

import re
import unicodedata
from collections.abc import Mapping
from posixpath import splitext
from typing import Any


def typed_so_far(partial: Any, defaults: Mapping[str, Any]) -> dict[str, Any]:
    """The keys of a partial input that already have the type of their default."""
    given = partial if isinstance(partial, Mapping) else {}
    return {
        key: given[key] if type(given.get(key)) is type(default) else default
        for key, default in defaults.items()
    }


def safe_name(given: str, longest: int) -> str:
    """A name with no slash, no hidden start, and no invisible character to disguise its ending."""
    visible = "".join("-" if unicodedata.category(c)[0] == "C" else c for c in given[:1000])
    return re.sub(r'[<>:"/\\|?*]', "-", visible).lstrip(". ")[:longest].rstrip(". ")


def file_name(path: str) -> str:
    """The last name in a path. One that is too long is cut before its ending."""
    name = re.split(r"[/\\]", path.strip().rstrip("/\\"))[-1]
    stem, ending = splitext(name)
    if len(ending) > 20:
        stem, ending = name, ""
    return ".".join(filter(None, (safe_name(stem, 100), safe_name(ending, 20))))
