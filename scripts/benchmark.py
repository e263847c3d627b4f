"""Times fable-gallery beside Storybook, on the same cards, in one run. Prints JSON.

HARNESS is the folder of the peer benchmark, with `peers.py` and `templates/card.css`.
"""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from timing import ENVIRONMENT, cold_build, seconds
from workload import write_project

BUILD_PEERS = ("storybook-vite8", "storybook-vite8-test")
SHOT_PEER = "storybook-test"
PEERS_BROWSER = "chromium-headless-shell"
TEST = ("fable_gallery", "test")


@dataclass(frozen=True)
class Bench:
    harness: Path
    work: Path | None
    """Where the peers are installed, if they are to be timed."""
    runs: int

    def build(self, count: int) -> dict[str, Any]:
        peers = {name: self._peer(name, "build", count) for name in BUILD_PEERS if self.work}
        with self._project(count) as project:
            ours = cold_build(project, self.runs)
            listed = json.loads((project / "site/gallery.json").read_text())["components"]
            built = [(project / "site" / p["url"]).exists() for c in listed for p in c["previews"]]
            if sum(built) != 5 * count:
                sys.exit(f"The build has {sum(built)} previews, not {5 * count}.")
        return ours | _against(ours["seconds"], {n: p["seconds"] for n, p in peers.items()})

    def tests(self, count: int) -> dict[str, Any]:
        peer = self._peer(SHOT_PEER, "shots", count) if self.work else {}
        peers = {name: peer[name]["seconds"] for name in ("recommended", "tuned") if peer}
        figures = {}
        with self._project(count) as project:
            seconds(project, "fable_gallery", "approve", runs=1)
            templates = sorted(project.glob("gallery/*/view.html.jinja"))
            edits = {"none": [], "one": templates[-1:], "all": templates[:-1]}
            for label, edited in edits.items():
                # The markup differs and nothing that is compared does, as for the peer.
                for template in edited:
                    template.write_text(
                        template.read_text().replace("<h2>", "<h2><!-- Edited. -->")
                    )
                taken = seconds(project, *TEST, runs=self.runs)
                figures[f"{label} changed"] = {"seconds": taken} | _against(taken, peers)
        return figures

    def unchanged(self, count: int) -> dict[str, Any]:
        with self._project(count) as project:
            # This writes the baselines as `approve` would, without its minutes of screenshots.
            store = ("fable_gallery.tooling.snapshots.isolation", "gallery", "gallery/_approved")
            seconds(project, *store, runs=1)
            return {"seconds": seconds(project, *TEST, runs=self.runs)}

    @contextmanager
    def _project(self, count: int) -> Iterator[Path]:
        with tempfile.TemporaryDirectory() as scratch:
            write_project(Path(scratch), count, (self.harness / "templates/card.css").read_text())
            yield Path(scratch)

    def _peer(self, peer: str, kind: str, count: int) -> Any:
        options = [f"--{kind}", str(count), "--peers", peer, "--runs", str(self.runs)]
        command = [sys.executable, str(self.harness / "peers.py"), str(self.work), *options]
        return json.loads(subprocess.check_output(command))[kind][str(count)][peer]


def _against(ours: float, peers: dict[str, float]) -> dict[str, Any]:
    return {
        name: {"seconds": s, "we are faster by": round(s / ours, 1)} for name, s in peers.items()
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("harness", type=Path, metavar="HARNESS")
    parser.add_argument("--runs", type=int, default=3, help="the median counts (default 3)")
    parser.add_argument("--no-peers", action="store_true", help="time fable-gallery alone")
    default_work = Path(tempfile.gettempdir(), "fable-gallery-peers")
    parser.add_argument("--work", type=Path, default=default_work, help="where peers are installed")
    args = parser.parse_args()
    if not args.no_peers:
        if not shutil.which(PEERS_BROWSER):
            parser.error(f"the peer takes its screenshots with {PEERS_BROWSER}. Put it on PATH.")
        ENVIRONMENT["FABLE_GALLERY_BROWSER"] = PEERS_BROWSER
    bench = Bench(args.harness, None if args.no_peers else args.work, args.runs)
    report = {
        "build, 100 components": bench.build(100),
        "build, 1,000 components": bench.build(1000),
        "test, 20 components": bench.tests(20),
        "test, 1,000 components, none changed": bench.unchanged(1000),
        "--help": {"seconds": seconds(Path(), "fable_gallery", "--help", runs=args.runs)},
    }
    print(json.dumps(report, indent=2))


if __name__ == "__main__":
    main()
