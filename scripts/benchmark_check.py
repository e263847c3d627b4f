"""Times `fable-gallery check` on this gallery, alone and with stored chats. Prints JSON."""

import json
import tempfile
from pathlib import Path

from benchmark import summary, timed

REPOSITORY = Path(__file__).parent.parent


def write_chats(file: Path, count: int) -> None:
    with file.open("w") as lines:
        for number in range(count):
            given = {"label": f"Sales in week {number}", "value": str(number)}
            call = {"type": "tool-show_metric", "toolCallId": f"c{number}", "input": given}
            parts = [call | {"state": "output-available", "output": given}]
            print(json.dumps({"role": "assistant", "parts": parts}), file=lines)


def main() -> None:
    command = ("fable_gallery", "check")
    report = {"the catalogue": summary([timed(REPOSITORY, *command) for _ in range(5)])}
    with tempfile.TemporaryDirectory() as scratch:
        chats = Path(scratch, "chats.jsonl")
        for count in (20_000, 200_000):
            write_chats(chats, count)
            runs = [timed(REPOSITORY, *command, "--chats", str(chats)) for _ in range(3)]
            report[f"with {count} saved calls"] = summary(runs)
    print(json.dumps(report, indent=2))


if __name__ == "__main__":
    main()
