"""`test`: compare today's previews and contracts with the earlier ones."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from fable_gallery.tooling.browser.images import Measures, difference, measure
from fable_gallery.tooling.browser.pool import BrowserPool
from fable_gallery.tooling.files import keep_out_of_git, write_atomically
from fable_gallery.tooling.snapshots.comparison import CompareOptions, Pair, PreviewResult, judge
from fable_gallery.tooling.snapshots.contracts import ContractChange, compare_contracts

SIDES = ("before", "after", "diff")


@dataclass(frozen=True)
class Results:
    pairs: Sequence[Pair]
    shots: int
    contracts: list[ContractChange]
    images: Path | None
    """The folder of before, after and difference images, if any were written."""

    @property
    def verdicts(self) -> list[PreviewResult]:
        return [verdict for pair in self.pairs for verdict in pair.verdicts]

    @property
    def is_clean(self) -> bool:
        return not self.contracts and all(verdict.status == "same" for verdict in self.verdicts)


async def run_tests(
    pairs: Sequence[Pair],
    pool: BrowserPool,
    images: Path,
    *,
    everything: bool = False,
    audits: bool = False,
    also_in: Path | None = None,
) -> Results:
    """`also_in` is a second folder for the images, which no other run writes to."""
    keep = partial(_keep, [images, *filter(None, [also_in])])
    await judge(pairs, pool, CompareOptions(not everything, audits, keep))
    # Images of other previews may be another run's: a shard's, or a pytest worker's.
    verdicts = {verdict.id: verdict for pair in pairs for verdict in pair.verdicts}
    for path in images.glob("*.*.*-*.*.png"):
        id, cell, side, _ = path.name.rsplit(".", 3)
        if id in verdicts and side in SIDES and cell not in map(str, verdicts[id].images):
            path.unlink(missing_ok=True)
    has_images = any(verdict.images for verdict in verdicts.values())
    return Results(pairs, pool.shots, changed_contracts(pairs), images if has_images else None)


def changed_contracts(pairs: Sequence[Pair]) -> list[ContractChange]:
    changes = (
        compare_contracts(old.name, old.contract, pair.today.contract if pair.today else {})
        for pair in pairs
        if (old := pair.approved) and not old.fault and pair.includes(pair.contract_id)
    )
    return list(filter(None, changes))


def _keep(folders: list[Path], name: str, before: bytes | None, after: bytes) -> Measures:
    diff, measures = difference(before, after) if before else (None, measure(after))
    keep_out_of_git(folders[0])
    for folder in folders:
        for side, png in zip(SIDES, (before, after, diff), strict=True):
            path = folder / f"{name}.{side}.png"
            if png:
                write_atomically(path, png)
            else:
                path.unlink(missing_ok=True)
    return measures
