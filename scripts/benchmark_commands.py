"""Times the other commands, on galleries of copies of the catalogue's cards. Prints JSON."""

import json
import shutil
import sys
import tempfile
from functools import partial
from pathlib import Path
from typing import Any

from timing import cold_build, seconds
from workload import write_copies


def write_chats(file: Path, count: int) -> None:
    with file.open("w") as lines:
        for number in range(count):
            given = {"label": f"Sales in week {number}", "value": str(number)}
            call = {"type": "tool-show_metric", "toolCallId": f"c{number}", "input": given}
            parts = [call | {"state": "output-available", "output": given}]
            print(json.dumps({"role": "assistant", "parts": parts}), file=lines)


def time_commands(project: Path, count: int) -> dict[str, Any]:
    write_copies(project, count)
    write_chats(project / "chats.jsonl", 100 * count)
    runs = 3 if count < 500 else 1
    command = partial(seconds, project, "fable_gallery", runs=runs)
    seconds(
        project, "fable_gallery.tooling.snapshots.isolation", "gallery", "gallery/_approved", runs=1
    )
    return {
        "build": cold_build(project, runs),
        "test, none changed": command("test"),
        "check": command("check"),
        "export": command("export", "out", before=partial(shutil.rmtree, project / "out", True)),
        "tools": command("tools"),
        "render, 100 calls for each card": command("render", "chats.jsonl"),
    }


def main() -> None:
    report = {}
    for count in map(int, sys.argv[1:] or (12, 100, 1000)):
        with tempfile.TemporaryDirectory() as scratch:
            report[f"{count} cards"] = time_commands(Path(scratch), count)
    print(json.dumps(report, indent=2))


if __name__ == "__main__":
    main()
