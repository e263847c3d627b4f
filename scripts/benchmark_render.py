"""Times `Registry.render` on this gallery's cards. Prints the median milliseconds as JSON."""

import json
import random
import statistics
import time
from collections.abc import Iterable
from datetime import date, timedelta
from pathlib import Path
from typing import Any

from fable_gallery import Registry
from fable_gallery.tooling.gallery.loader import Gallery

RUNS = 200
TYPES = ["text", "text", "badge", "date", "number", "currency", "boolean", "datetime"]


def table(seed: int, width: int) -> dict[str, Any]:
    """200 rows that differ for each seed, so that no run is helped by the one before."""
    dice = random.Random(seed)

    def cell(kind: str) -> object:
        day = date(2026, 1, 1) + timedelta(dice.randrange(730))
        return {
            "text": f"Customer {dice.randrange(10**6)}",
            "badge": dice.choice(["Paid", "Pending", "Overdue"]),
            "date": str(day),
            "datetime": f"{day}T{dice.randrange(24):02}:{dice.randrange(60):02}:00Z",
            "number": dice.randrange(10**5),
            "currency": dice.randrange(10**7) / 100,
            "boolean": dice.random() < 0.5,
        }[kind]

    columns = [{"key": f"c{n}", "label": f"C{n}", "type": TYPES[n % 8]} for n in range(width)]
    rows = [{column["key"]: cell(column["type"]) for column in columns} for _ in range(200)]
    payload = {"title": "Invoices", "columns": columns, "rows": rows}
    return {
        "type": "tool-show_table",
        "state": "output-available",
        "input": payload,
        "output": payload,
    }


def median_ms(registry: Registry, parts: Iterable[dict[str, Any]]) -> float:
    times = []
    for part in parts:
        start = time.perf_counter()
        html = registry.render(part)
        times.append(time.perf_counter() - start)
        if 'data-fable-view="ready"' not in html:
            raise SystemExit(f"{part['type']} was not drawn, so there is no figure to report.")
    return round(statistics.median(times) * 1000, 2)


def main() -> None:
    gallery = Gallery(Path(__file__).parent.parent / "gallery")
    firsts = dict(gallery.map(lambda entry: (entry.component.name, entry.previews[0].part)))
    report = {name: median_ms(gallery.registry, [part] * RUNS) for name, part in firsts.items()}
    report["the median card"] = round(statistics.median(report.values()), 2)
    for width in (6, 12):
        tables = (table(seed, width) for seed in range(RUNS))
        report[f"200 rows of {width} columns"] = median_ms(gallery.registry, tables)
    print(json.dumps(report, indent=2))


if __name__ == "__main__":
    main()
