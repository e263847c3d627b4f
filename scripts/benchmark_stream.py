"""Times `read_sse` and `Reducer` in chunks a second, and `LiveMessage` on code. Prints JSON."""

import json
import statistics
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from fable_gallery import Registry
from fable_gallery.chat import LiveMessage
from fable_gallery.stream import Reducer, read_sse

Chunk = dict[str, Any]


def long_input(count: int) -> Iterator[Chunk]:
    call = {"toolCallId": "c", "toolName": "show_table"}
    yield {"type": "tool-input-start", **call}
    yield {"type": "tool-input-delta", "inputTextDelta": '{"rows":[', **call}
    for number in range(count - 2):
        yield {"type": "tool-input-delta", "inputTextDelta": f'{{"n":{number}}},', **call}


def long_text(count: int) -> Iterator[Chunk]:
    yield {"type": "text-start", "id": "t"}
    for number in range(count - 1):
        yield {"type": "text-delta", "id": "t", "delta": f"word {number} "}


def many_calls(count: int) -> Iterator[Chunk]:
    for number in range(count // 4):
        call = {"toolCallId": f"c{number}", "toolName": "show_metric"}
        yield {"type": "tool-input-start", **call}
        yield {"type": "tool-input-delta", "inputTextDelta": '{"label":"A', **call}
        yield {"type": "tool-input-available", "input": {"label": "A"}, **call}
        yield {"type": "tool-output-available", "output": {"label": "A"}, **call}


def reduce(chunks: list[Chunk]) -> object:
    reducer = Reducer()
    for chunk in chunks:
        reducer.apply(chunk)
    return reducer.message


def read(data: bytes) -> object:
    return sum(1 for _ in read_sse(data[at : at + 4096] for at in range(0, len(data), 4096)))


def per_second(count: int, work: Callable[[], object]) -> int:
    def seconds() -> float:
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    return round(count / statistics.median(seconds() for _ in range(5)))


def live_code() -> dict[str, float]:
    """The cost of following 18 KB of code in five-character pieces."""
    live = LiveMessage(Registry.from_folder(Path(__file__).parent.parent / "gallery"))
    block = {"language": "python", "code": 'total = price("item", 12) * 2 < limit\n' * 480}
    call, text = {"toolCallId": "c", "toolName": "show_code_block"}, json.dumps(block)
    pieces = (text[at : at + 5] for at in range(0, len(text), 5))
    chunks: list[Chunk] = [
        {"type": "tool-input-start", **call},
        *({"type": "tool-input-delta", "inputTextDelta": piece, **call} for piece in pieces),
        {"type": "tool-input-available", "input": block, **call},
    ]
    start = time.process_time()
    updates = [update for chunk in chunks for update in live.apply(chunk)] + live.finish()
    return {"seconds": round(time.process_time() - start, 2), "bytes": len(json.dumps(updates))}


def main() -> None:
    report: dict[str, Any] = {"LiveMessage, 18 KB of code": live_code()}
    for stream in (long_input, long_text, many_calls):
        for count in (20_000, 200_000):
            chunks = list(stream(count))
            data = "".join(f"data: {json.dumps(chunk)}\n\n" for chunk in chunks).encode()
            report[f"{stream.__name__}, {count} chunks"] = {
                "Reducer": per_second(count, partial(reduce, chunks)),
                "read_sse": per_second(count, partial(read, data)),
            }
    print(json.dumps(report, indent=2))


if __name__ == "__main__":
    main()
