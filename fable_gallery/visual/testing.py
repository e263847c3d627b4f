"""`test`: compare today's previews and contracts with the approved ones."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from fable_gallery.visual.contracts import ContractChange, compare_contracts
from fable_gallery.visual.images import difference
from fable_gallery.visual.judging import Pair, Verdict, judge
from fable_gallery.visual.studio import Studio
from fable_gallery.writing import write_atomically

_SIDES = ("before", "after", "diff")


@dataclass(frozen=True)
class Results:
    shots: int
    verdicts: list[Verdict]
    contracts: list[ContractChange]
    images: Path | None = None
    """The folder of before, after and difference images, if any were written."""

    @property
    def is_clean(self) -> bool:
        return not self.contracts and all(verdict.status == "same" for verdict in self.verdicts)


async def run_tests(
    pairs: Sequence[Pair], studio: Studio, images: Path, *, everything: bool = False
) -> Results:
    for stale in _images_in(images):
        stale.unlink(missing_ok=True)
    async with studio:
        await judge(pairs, studio, skip_identical=not everything, keep=partial(_keep, images))
    verdicts = [verdict for pair in pairs for verdict in pair.verdicts]
    written = images if _images_in(images) else None
    return Results(studio.shots, verdicts, changed_contracts(pairs), written)


def changed_contracts(pairs: Sequence[Pair]) -> list[ContractChange]:
    changes = (
        compare_contracts(old.name, old.contract, pair.today.contract if pair.today else {})
        for pair in pairs
        if (old := pair.approved) and not old.fault
    )
    return list(filter(None, changes))


def _images_in(folder: Path) -> list[Path]:
    return [path for side in _SIDES for path in folder.glob(f"*.*-*.{side}.png")]


def _keep(folder: Path, name: str, before: bytes | None, after: bytes) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / ".gitignore").write_text("*\n", encoding="utf-8")
    for side, png in zip(
        _SIDES, (before, after, before and difference(before, after)), strict=True
    ):
        if png:
            write_atomically(folder / f"{name}.{side}.png", png)
