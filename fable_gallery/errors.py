"""Mistakes in a user's files, and how they are collected and worded."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path


class CardError(Exception):
    """The error that `to_props` raises to draw the error view. Its argument is the text shown."""


@dataclass(frozen=True)
class Problem:
    """One mistake: what is wrong, what to do about it, and where it is."""

    cause: str
    fix: str
    file: Path | None = None
    line: int | None = None
    component: str | None = None

    @property
    def place(self) -> str:
        line = f":{self.line}" if self.line else ""
        return f"{short_path(self.file)}{line}" if self.file else ""

    @property
    def message(self) -> str:
        return f"{self.cause.rstrip('.')}. {self.fix}"

    def __str__(self) -> str:
        return f"{self.place}: {self.message}" if self.file else self.message


class GalleryError(Exception):
    """Mistakes that the user can fix. Each argument is a `Problem`, kept in `problems`."""

    def __init__(self, *problems: Problem) -> None:
        super().__init__(*problems)
        self.problems = problems

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


class Problems:
    """A collector of mistakes, so that one run names them all."""

    def __init__(self) -> None:
        self._found: list[Problem] = []

    def __len__(self) -> int:
        return len(self._found)

    def __iter__(self) -> Iterator[Problem]:
        return iter(dict.fromkeys(self._found))

    def add(self, *problems: Problem) -> None:
        self._found.extend(problems)

    @contextmanager
    def collect(self) -> Iterator[None]:
        try:
            yield
        except GalleryError as error:
            self.add(*error.problems)

    def raise_any(self) -> None:
        if self._found:
            raise GalleryError(*sorted(self, key=lambda p: (str(p.file), p.line or 0)))


def short_path(path: Path) -> str:
    """The path as the user would type it from the working directory."""
    here = Path.cwd()
    return (path.relative_to(here) if path.is_relative_to(here) else path).as_posix()


def did_you_mean(word: str, choices: Iterable[str], otherwise: str, cutoff: float = 0.6) -> str:
    # Of two choices that differ only in case, the one cased like the word is kept.
    ranked = sorted(choices, key=lambda choice: choice[:1] == word[:1])
    folded = {choice.casefold(): choice for choice in ranked}
    matches = get_close_matches(word.casefold(), folded, n=1, cutoff=cutoff)
    return f"Did you mean `{folded[matches[0]]}`?" if matches else otherwise
