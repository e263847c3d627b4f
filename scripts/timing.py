"""Times whole commands, start-up included."""

import os
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

BUILD = ("mkdocs", "build", "--strict", "--quiet")
ENVIRONMENT = os.environ | {"NO_MKDOCS_2_WARNING": "1"}


def start(project: Path, *command: str) -> subprocess.Popen[bytes]:
    module = [sys.executable, "-m", *command]
    return subprocess.Popen(module, cwd=project, stdout=subprocess.DEVNULL, env=ENVIRONMENT)


def seconds(
    project: Path, *command: str, runs: int, before: Callable[[], None] | None = None
) -> float:
    """The median. A command that fails has no figure."""
    times = []
    for _ in range(runs):
        if before:
            before()
        began = time.perf_counter()
        if start(project, *command).wait():
            sys.exit(f"`{' '.join(command)}` failed, so there is no figure to report.")
        times.append(time.perf_counter() - began)
    return round(statistics.median(times), 2)


def cold_build(project: Path, runs: int) -> dict[str, float]:
    site = project / "site"

    def empty() -> None:
        shutil.rmtree(site, ignore_errors=True)

    taken = seconds(project, *BUILD, runs=runs, before=empty)
    size = sum(path.stat().st_size for path in site.rglob("*") if path.is_file())
    return {"seconds": taken, "memory_mb": megabytes(project, *BUILD), "site_mb": round(size / 1e6)}


def megabytes(project: Path, *command: str) -> int:
    """The peak of a command and its workers together, on Linux. Sampling slows it down."""
    process, peak = start(project, *command), 0
    while process.poll() is None:
        with suppress(OSError):
            children = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
            texts = (
                Path(f"/proc/{pid}/smaps_rollup").read_text() for pid in [process.pid, *children]
            )
            peak = max(
                peak, sum(int(text.partition("\nPss:")[2].split()[0]) for text in texts if text)
            )
        time.sleep(0.02)
    return round(peak * 1024 / 1e6)
