"""Times fable-gallery beside Storybook, on the same cards, in one run. Prints JSON.

HARNESS is the folder of the peer benchmark, with `peers.py` and `templates/card.css`.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from workload import write_project

BUILD_PEER = "storybook-vite8"
SHOT_PEER = "storybook-test"


def timed(project: Path, *command: str) -> tuple[float, float]:
    """The wall seconds and peak megabytes of a whole command."""
    start = time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, "-m", *command],
        cwd=project,
        stdout=subprocess.DEVNULL,
        env=os.environ | {"NO_MKDOCS_2_WARNING": "1"},
    )
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    if status:
        sys.exit(f"`{' '.join(command)}` failed, so there is no figure to report.")
    return seconds, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6


def summary(runs: list[tuple[float, float]]) -> dict[str, Any]:
    seconds = [round(run[0], 2) for run in runs]
    peak = round(max(run[1] for run in runs))
    return {"seconds": statistics.median(seconds), "runs": seconds, "memory_mb": peak}


def time_build(project: Path, count: int, runs: int) -> dict[str, Any]:
    site, times = project / "site", []
    for _ in range(runs):
        shutil.rmtree(site, ignore_errors=True)
        times.append(timed(project, "mkdocs", "build", "--strict", "--quiet"))
    listed = json.loads((site / "gallery.json").read_text())["components"]
    built = [p for component in listed for p in component["previews"] if (site / p["url"]).exists()]
    if len(built) != 5 * count:
        sys.exit(f"The build has {len(built)} previews, not {5 * count}.")
    size = sum(path.stat().st_size for path in site.rglob("*") if path.is_file())
    return summary(times) | {"output_mb": round(size / 1e6, 1)}


def time_tests(project: Path, runs: int) -> dict[str, Any]:
    def test() -> dict[str, Any]:
        return summary([timed(project, "fable_gallery", "test") for _ in range(runs)])

    timed(project, "fable_gallery", "approve")
    figures = {"nothing changed": test()}
    templates = sorted(project.glob("gallery/*/view.html.jinja"))
    for label, edited in (("one changed", templates[:1]), ("all changed", templates[1:])):
        for template in edited:  # The markup differs and the pixels do not, as for the peer.
            template.write_text(template.read_text().replace("<h2>", "<h2 data-edited>"))
        figures[label] = test()
    return figures


def time_peer(harness: Path, work: Path, peer: str, kind: str, count: int, runs: int) -> Any:
    options = [f"--{kind}", str(count), "--peers", peer, "--runs", str(runs)]
    output = subprocess.check_output([sys.executable, harness / "peers.py", work, *options])
    return json.loads(output)[kind][str(count)][peer]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("harness", type=Path, metavar="HARNESS")
    parser.add_argument("--build", type=int, nargs="*", default=[100], metavar="N")
    parser.add_argument("--shots", type=int, nargs="*", default=[], metavar="N")
    parser.add_argument("--runs", type=int, default=5, help="the median counts (default 5)")
    parser.add_argument("--no-peers", action="store_true", help="time fable-gallery alone")
    default_work = Path(tempfile.gettempdir(), "fable-gallery-peers")
    parser.add_argument("--work", type=Path, default=default_work, help="where peers are installed")
    args = parser.parse_args()

    report: dict[str, Any] = {}
    for kind, peer in (("build", BUILD_PEER), ("shots", SHOT_PEER)):
        for count in getattr(args, kind):
            row = report[f"{kind} {count}"] = {}
            if not args.no_peers:
                row[peer] = time_peer(args.harness, args.work, peer, kind, count, args.runs)
            with tempfile.TemporaryDirectory() as scratch:
                project = Path(scratch)
                write_project(project, count, args.harness / "templates/card.css")
                if kind == "shots":
                    row["fable-gallery"] = time_tests(project, args.runs)
                else:
                    row["fable-gallery"] = ours = time_build(project, count, args.runs)
                    if peer in row:
                        row["times faster"] = round(row[peer]["seconds"] / ours["seconds"], 1)
    print(json.dumps(report, indent=2))


if __name__ == "__main__":
    main()
