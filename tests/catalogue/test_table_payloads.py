"""What the table and the data browser show, in a page, for untidy payloads."""

import random
import runpy
from datetime import UTC, datetime
from pathlib import Path

import pytest
import yaml

from fable_gallery.resources import Column, Filter, MemoryResource, Resources
from tests.support import REPOSITORY, finish, part

CASES = yaml.safe_load(Path(__file__).with_name("table_payloads.yaml").read_text(encoding="utf-8"))
NOW = datetime(2027, 1, 15, tzinfo=UTC)
USE = """(cards, cases) => cards.map((card, at) => {
    const { sort = [], search = "", filters = {} } = cases[at];
    const set = (field, value) => {
        field.value = value;
        field.dispatchEvent(new Event("input", { bubbles: true }));
    };
    if (search) set(card.querySelector("[type=search]"), search);
    for (const [key, value] of Object.entries(filters)) {
        const control = card.querySelector(`[data-filter=${key}]`);
        const [from, to] = control.querySelectorAll("input");
        if (from) set(from, value.min ?? ""), set(to, value.max ?? "");
        else set(control, value);
    }
    for (const key of sort) card.querySelector(`th[data-key=${key}] button`).click();
    const words = (element) => element.textContent.replace(/\\s+/g, " ").trim();
    const rows = [...card.querySelectorAll("tbody tr:not([hidden])")];
    const cells = (row) => [...row.querySelectorAll("td:not(.table-open)")].map(words);
    return { shows: rows.map((row) => cells(row).join(" | ")), text: words(card) };
})"""


def draw(catalogue, tool, payload, context, call):
    is_run = tool == "show_data_browser"
    output = finish(catalogue[tool].run(payload, context)) if is_run else payload
    sent = part(tool, input=payload, output=output) | {"toolCallId": str(call)}
    return catalogue.render(sent, context=context, now=NOW)


def use(page, cases):
    page.locator("[data-awake]").nth(len(cases) - 1).wait_for()
    return page.locator(".fable").evaluate_all(USE, cases)


def payload_of(case):
    payload = {"title": "Rows"} | case.get("with", {})
    for key, _, kind in (column.partition(":") for column in case.get("columns", ())):
        column = {"key": key, "label": key} | ({"type": kind} if kind else {})
        payload.setdefault("columns", []).append(column)
    rows = case.get("rows") or [{key: value} for value in case.get("values", ())]
    return payload | ({"rows": rows} if rows else {})


@pytest.mark.parametrize("tool", CASES)
def test_each_payload_shows_what_was_sent(catalogue, show, tool):
    example = runpy.run_path(str(REPOSITORY / "gallery/show_data_browser/example.py"))
    host = {"resources": example["resources"], "shop": "utrecht"}
    cases = CASES[tool]
    cards = [
        draw(catalogue, tool, payload_of(case), host | case.get("context", {}), at)
        for at, case in enumerate(cases.values())
    ]
    steps = [
        {key: case[key] for key in case.keys() & {"sort", "search"}} for case in cases.values()
    ]
    seen = dict(zip(cases, use(show(catalogue, *cards), steps), strict=True))
    wrong = {
        name: seen[name]["shows"] for name in cases if seen[name]["shows"] != cases[name]["shows"]
    }
    assert wrong == {}
    for name, case in cases.items():
        assert case.get("says", "") in seen[name]["text"], name
        assert ("Not " in seen[name]["text"]) == ("Not " in case.get("says", "")), name


VALUES = [
    *("Étoile", "etoile", "ΟΔΟΣ", "İz", "Cup 9", "cup 10", "n/a", "", None, True, False, "yes"),
    *(0, -3, 12.5, 0.004, 1200, 2024, 999.996, "12.50", "007", "$1,200", "\u22123%", ["a", 1]),
    *("2026-11-01", "2026-11-01T23:30:05-05:00", "2026-11-02T04:30:40Z", "Nov 3, 2026"),
]
SEARCHES = [
    "eto",
    "οδος",
    "iz",
    "12.50",
    "1,200",
    "1200",
    "0,004",
    "-3",
    "nov 1",
    "11-02",
    "0 pm",
    "yes",
]
FILTERS = {
    "text": SEARCHES,
    "select": ["Étoile", "12.5", "true", "1200"],
    "boolean": ["true", "false"],
    "number": [{"min": 0}, {"min": -3, "max": 12.5}],
    "date": [{"min": "2026-11-02"}, {"max": "2026-11-01"}],
}


def test_the_page_and_a_resource_agree(catalogue, show):
    dice, cards, steps, expected = random.Random(1), [], [], []
    rows = [
        {"id": f"r{chr(945 + at % 9) * (at + 1)}", "v": value} for at, value in enumerate(VALUES)
    ]
    for kind in ("text", "number", "currency", "date", "datetime", "boolean", "badge"):
        for control, choices in (*FILTERS.items(), *[(None, SEARCHES)] * 3):
            context = dice.choice([{}, {"locale": "de", "timezone": "America/Lima"}])
            columns = [{"key": "id", "label": "Id"}, {"key": "v", "label": "V", "type": kind}]
            offer = {
                "key": "v",
                "label": "V",
                "type": control or "text",
                "options": FILTERS["select"],
            }
            step = (
                {"filters": {"v": dice.choice(choices)}}
                if control
                else {"search": dice.choice(choices)}
            )
            direction = dice.choice(["asc", "desc"])
            resource = MemoryResource(
                id="r",
                label="rows",
                rows=lambda context: rows,
                columns=[Column(**column) for column in columns],
                filters=[Filter(**offer)],
            )
            asked = step | {
                "resourceId": "r",
                "pageSize": 100,
                "sort": {"key": "v", "direction": direction},
            }
            expected.append(
                [row["id"] for row in Resources([resource]).answer(asked, context)["rows"]]
            )
            payload = {
                "title": "Rows",
                "columns": columns,
                "filters": [offer],
                "rows": rows,
                "pageSize": 100,
            }
            cards.append(draw(catalogue, "show_data_browser", payload, context, len(cards)))
            steps.append(step | {"sort": ["v"] * (1 if direction == "asc" else 2)})
    seen = use(show(catalogue, *cards), steps)
    for step, card, ids in zip(steps, seen, expected, strict=True):
        assert [row.partition(" | ")[0] for row in card["shows"]] == ids, step
    assert sum(map(bool, expected)) > len(expected) / 2
