"""What the three content cards share: reading a half-written input, and naming a download."""

import re
import unicodedata
from collections.abc import Mapping
from typing import Any


def typed_so_far(partial: Any, defaults: Mapping[str, Any]) -> dict[str, Any]:
    """The keys of a partial input that already have the type of their default."""
    given = partial if isinstance(partial, Mapping) else {}
    return {
        key: given[key] if type(given.get(key)) is type(default) else default
        for key, default in defaults.items()
    }


def file_name(given: str, longest: int) -> str:
    """A name with no folder, no hidden start, and no invisible character to disguise its ending."""
    visible = "".join("-" if unicodedata.category(c)[0] == "C" else c for c in given[:1000])
    return re.sub(r'[<>:"/\\|?*]', "-", visible).lstrip(". ")[:longest].rstrip(". ")
