"""Finds the name that a word misspells."""

from collections.abc import Iterable, Iterator

from fable_gallery.errors import GalleryError, Problem, did_you_mean
from fable_gallery.registry import Registry
from fable_gallery.tooling.gallery.loader import Gallery
from fable_gallery.tooling.phrases import bare_name


def unknown_tools(names: Iterable[str], registry: Registry) -> Iterator[Problem]:
    for name in (name for name in names if name not in registry):
        known = (component.name for component in registry)
        fix = did_you_mean(name, known, "`fable-gallery tools` lists them.")
        yield Problem(f"no tool is named `{name}`", fix)


def near_name(word: str, names: Iterable[str]) -> str | None:
    """The name that differs only in case and separators or, in a long word, by one slip."""
    bare = bare_name(word)
    near = (name for name in names if _is_near(bare, bare_name(name)))
    return min(near, key=lambda name: (bare_name(name) != bare, name), default=None)


def _is_near(one: str, other: str) -> bool:
    """Whether words are equal, or long and apart by a letter added, lost, changed or swapped."""
    if max(len(one), len(other)) < 5:
        return one == other
    while one and one[:1] == other[:1]:
        one, other = one[1:], other[1:]
    is_swap = one[1::-1] + one[2:] == other
    return is_swap or one[1:] in (other, other[1:]) or one == other[1:]


def require_tools(names: Iterable[str], gallery: Gallery) -> None:
    """Raise a mistake for each name that is not a tool's."""
    if unknown := list(unknown_tools(names, gallery.registry)):
        gallery.require_loaded()  # That may be why.
        raise GalleryError(*unknown)
