"""Turns names into ids that are safe in an address and as a file name on any system.

An id depends on its name alone, so adding a namesake never moves it. A name that a slug cannot
spell exactly gets a hash after `--`, which no plain slug contains.
"""

import re
import unicodedata
from collections.abc import Container
from hashlib import blake2s

_LONGEST = 48
WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|com\d|lpt\d")


def tool_slug(name: str) -> str:
    """`show_chart` stays as it is, and `lookupOrder` becomes `lookup-order`."""
    if re.fullmatch(r"[a-z][a-zA-Z0-9_]*", name):
        return _checked(re.sub(r"[A-Z]", lambda letter: f"-{letter[0].lower()}", name), name)
    return _hashed(name)


def sample_slug(name: str, taken: Container[str]) -> str:
    """`no such order` becomes `no-such-order`."""
    if re.fullmatch(r"[a-z0-9_]+( [a-z0-9_]+)*", name) and name not in taken:
        return _checked(name.replace(" ", "-"), name)
    return _hashed(name)


def _checked(slug: str, name: str) -> str:
    return _hashed(name) if len(slug) > _LONGEST or WINDOWS_DEVICE.fullmatch(slug) else slug


def _hashed(name: str) -> str:
    letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
    readable = "-".join(re.findall(r"[a-z0-9]+", letters))[:_LONGEST].strip("-") or "x"
    return f"{readable}--{blake2s(name.encode(), digest_size=4).hexdigest()}"
