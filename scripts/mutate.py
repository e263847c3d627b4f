"""Measures what `fable-gallery test` catches, by editing a temporary copy of the catalogue.

`regressions` makes one-line edits that should fail, `harmless` makes edits that must pass, and
`unchanged` repeats `test --all`. Each result is added to a JSON Lines file, and a run skips the
numbers that the file already has. The exit status is 1 if the file's results miss the target.
"""

import argparse
import json
import shutil
import sys
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from mutations import APP_STYLES, UNDRAWN, Edit, harmless_edits, read_sources, regressions

from fable_gallery.errors import GalleryError
from fable_gallery.tooling.browser.pool import BrowserPool
from fable_gallery.tooling.gallery.loader import Gallery
from fable_gallery.tooling.snapshots.baselines import Baselines
from fable_gallery.tooling.snapshots.comparison import CompareOptions, compare
from fable_gallery.tooling.snapshots.components import component_snapshots
from fable_gallery.tooling.snapshots.pairs import Pair, select
from fable_gallery.tooling.snapshots.results import Results

CATALOGUE = Path(__file__).resolve().parent.parent / "gallery"
COUNTS = {"regressions": 200, "harmless": 30, "unchanged": 20}
TARGET = 0.95
BY_PIXELS = {"pixels", "failed", "unstable"}
"""What screenshots alone would catch. A preview whose script throws has `failed`."""
NO_EDIT = Edit("unchanged", "", 0, "", "", {})


def approved_copy(scratch: Path, mode: str) -> Gallery:
    folder = scratch / "gallery"
    shutil.copytree(CATALOGUE, folder, ignore=shutil.ignore_patterns("_approved", "__pycache__"))
    if mode == "harmless":
        settings = {"gallery.yml": f"stylesheets: {json.dumps(list(APP_STYLES))}\n"}
        for name, ending in (APP_STYLES | UNDRAWN | settings).items():
            with (folder / name).open("a", encoding="utf-8") as file:
                file.write(ending)
    gallery, baselines = Gallery(folder), Baselines.of(folder)
    for component in component_snapshots(gallery):
        baselines.write(component)
    return gallery


@contextmanager
def applied(edit: Edit, folder: Path) -> Iterator[None]:
    originals = {name: (folder / name).read_bytes() for name in edit.texts}
    for name, text in edit.texts.items():
        (folder / name).write_text(text, encoding="utf-8")
    try:
        yield
    finally:
        for name, data in originals.items():
            (folder / name).write_bytes(data)


def pairs_after(edit: Edit, approved: Gallery) -> list[Pair]:
    """The components that an edit may touch, drawn. No card uses a file in another's folder."""
    owners = {component.folder.name: component.name for component in approved.registry}
    folders = {Path(name).parts[0] for name in edit.texts}
    names = [owners[folder] for folder in folders] if folders <= owners.keys() else []
    baselines = Baselines.of(approved.folder)
    today = Gallery(approved.folder, found=approved.found)
    return select(today, baselines.slugs(), names).pairs(baselines)


def batches(pairs: Sequence[Pair]) -> Iterator[list[Pair]]:
    """All that `test` compares, a few ids at a time, starting with the previews that differ."""
    differing: list[tuple[int, str]] = []
    for pair in pairs:
        old = {each.id: each for each in pair.approved.snapshots} if pair.approved else {}
        for place, new in enumerate(pair.component.snapshots):
            if new.id not in old or not old[new.id].is_identical(new):
                differing.append((place, new.id))
    ids = [id for _, id in sorted(differing)]
    rest = [id for pair in pairs for id in pair.ids if id not in ids]
    for batch in (ids[:1], *(ids[at : at + 4] for at in range(1, len(ids), 4)), rest):
        shares = (replace(pair, only=frozenset(batch).intersection(pair.ids)) for pair in pairs)
        yield [pair for pair in shares if pair.only]


def failures(results: Results) -> Iterator[tuple[str, str]]:
    """Each reason for which `test` fails, as a kind and a message."""
    for preview in results.previews:
        yield from ((kind, f"{preview.id}: {message}") for kind, message in preview.differences)
        if preview.status != "same" and not (preview.status == "changed" and preview.differences):
            yield preview.status, f"{preview.id}: {preview.detail}"
    yield from (("unseen", f"{u.file.name}:{u.line}: {u.reason}") for u in results.unseen)
    yield from (("contract", c.pair.contract_id) for c in results.components if c.contract)


async def verdict(pairs: list[Pair], pool: BrowserPool, mode: str) -> dict[str, Any]:
    """Whether `test` fails, and the first message of each kind. Pixels end the comparison."""
    options, fails = CompareOptions(everything=mode == "unchanged"), False
    caught: dict[str, str] = {}
    for batch in batches(pairs) if mode == "regressions" else [pairs]:
        results = await compare(batch, pool, options)
        fails |= not results.is_clean
        for kind, message in failures(results):
            caught.setdefault(kind, message)
        if BY_PIXELS & caught.keys():
            break
    return {"fails": fails, "caught": caught}


async def first_that_draws(
    edits: list[Edit], approved: Gallery, pool: BrowserPool, mode: str
) -> dict[str, Any]:
    """The result of one edit. A regression that makes `test` exit with 2 gives way to the next."""
    started, shots = time.monotonic(), pool.shots
    for replaced, edit in enumerate(edits):
        with applied(edit, approved.folder):
            try:
                pairs = pairs_after(edit, approved)
            except GalleryError:
                if edit is edits[-1]:
                    raise
                continue
            found = await verdict(pairs, pool, mode)
        about = {key: value for key, value in edit._asdict().items() if key != "texts"}
        cost = {"seconds": round(time.monotonic() - started, 1), "shots": pool.shots - shots}
        return about | found | cost | {"replaced": replaced}
    raise ValueError("there is no edit")


def read_results(asked: argparse.Namespace) -> dict[int, dict[str, Any]]:
    """The latest result for each number of this mode and seed."""
    lines = asked.results.read_text("utf-8").splitlines() if asked.results.exists() else []
    mine = (r for r in map(json.loads, lines) if (r["mode"], r["seed"]) == (asked.mode, asked.seed))
    return dict(sorted({r["number"]: r for r in mine if r["number"] <= asked.count}.items()))


def is_wrong(result: dict[str, Any]) -> bool:
    return bool(result["fails"] != (result["mode"] == "regressions"))


def numbers_to_run(asked: argparse.Namespace) -> list[int]:
    done, (share, shares) = read_results(asked), map(int, asked.shard.split("/"))
    missing = [number for number in range(1, asked.count + 1) if number not in done]
    wanted = [n for n, result in done.items() if is_wrong(result)] if asked.survivors else missing
    return [number for number in asked.only or wanted if number % shares == share % shares]


def run(asked: argparse.Namespace, numbers: list[int], scratch: Path) -> None:
    approved = approved_copy(scratch, asked.mode)
    if asked.mode == "regressions":
        edits = regressions(read_sources(approved.folder), asked.seed, asked.count)
    elif asked.mode == "harmless":
        edits = [[edit] for edit in harmless_edits(approved.folder, asked.seed, asked.count)]
    else:
        edits = [[NO_EDIT]] * asked.count

    async def work(pool: BrowserPool) -> None:
        for number in numbers:
            result = {"mode": asked.mode, "seed": asked.seed, "number": number}
            result |= await first_that_draws(edits[number - 1], approved, pool, asked.mode)
            with asked.results.open("a", encoding="utf-8") as file:
                file.write(json.dumps(result) + "\n")
            outcome = ", ".join(result["caught"]) or "passes"
            print(f"{heading(result)}: {outcome} ({result['seconds']} s)", file=sys.stderr)

    BrowserPool().complete(work)


def heading(result: dict[str, Any]) -> str:
    return "{number}. {file}:{line} ({kind})".format_map(result)


def summarise(results: list[dict[str, Any]], mode: str) -> bool:
    """Print each wrong verdict and the figures, and return whether they meet the target."""
    wrong = list(filter(is_wrong, results))
    for result in wrong:
        print(heading(result), f"- {result['before'].strip()}", sep="\n  ")
        print(f"  + {result['after'].strip()}", *result["caught"].values(), sep="\n  ")
    if mode != "regressions":
        print(f"{len(results) - len(wrong)} of {len(results)} pass.")
        return not wrong
    print(f"{'':8}{'Edits':>6}{'All checks':>14}{'Pixels alone':>14}")
    for suffix in (".jinja", ".css", ".js", ""):
        if group := [result for result in results if result["file"].endswith(suffix)]:
            by_all = sum(result["fails"] for result in group)
            by_pixels = sum(not BY_PIXELS.isdisjoint(result["caught"]) for result in group)
            figures = (f"{n} ({n / len(group):.1%})".rjust(14) for n in (by_all, by_pixels))
            print(f"{suffix or 'All':8}{len(group):6}", *figures, sep="")
    beyond = (r["caught"] for r in results if r["fails"] and BY_PIXELS.isdisjoint(r["caught"]))
    for kinds, count in Counter(" and ".join(sorted(kinds)) for kinds in beyond).most_common():
        print(f"Without pixels, by {kinds}: {count}")
    return len(results) - len(wrong) >= TARGET * len(results)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mode", nargs="?", choices=COUNTS, default="regressions")
    parser.add_argument("--results", type=Path, required=True, help="the JSON Lines file")
    parser.add_argument("--count", type=int, help=f"by default {COUNTS}")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--shard", default="1/1", metavar="I/N", help="run one share")
    parser.add_argument("--only", type=int, nargs="+", metavar="N", help="run these numbers again")
    parser.add_argument("--survivors", action="store_true", help="run the wrong verdicts again")
    asked = parser.parse_args()
    asked.count = asked.count or COUNTS[asked.mode]
    if not all(1 <= number <= asked.count for number in asked.only or ()):
        parser.error(f"--only takes numbers from 1 to {asked.count}")
    if numbers := numbers_to_run(asked):
        with TemporaryDirectory() as scratch:
            run(asked, numbers, Path(scratch).resolve())
    sys.exit(0 if summarise(list(read_results(asked).values()), asked.mode) else 1)


if __name__ == "__main__":
    main()
