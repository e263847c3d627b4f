"""The files that a component's page loads on request: its replays and its edge cases."""

from typing import Any
from urllib.parse import quote

from fable_gallery.folder.failures import brief_failure
from fable_gallery.limits import encoded
from fable_gallery.tooling.gallery.entries import Entry
from fable_gallery.tooling.gallery.loader import Gallery
from fable_gallery.tooling.gallery.replays import replays_of

REPLAYS = "fable-replay.json"
EDGE_CASES = "fable-edges.json"


def replay_file(gallery: Gallery, entry: Entry) -> bytes:
    frames: list[dict[str, Any]] = []
    cards: dict[str, int] = {}
    numbers: dict[int, int] = {}
    replays = replays_of(entry)
    for moment in (moment for moments in replays.values() for moment in moments):
        if id(moment) in numbers:
            continue
        card = gallery.previewer.draw(moment.part, finished=moment.finished)
        frame = {"chunk": moment.label, "part": moment.part, "view": card.view}
        if card.failure:
            # No preview has this part, so it is shown in the player and does not stop the build.
            frame["problem"] = brief_failure(card.failure, entry.component)
        numbers[id(moment)] = len(frames)
        frames.append(frame | {"card": cards.setdefault(card.html, len(cards))})
    data = {
        "page": quote(entry.previews[0].file_name),
        "replays": [[name, [numbers[id(m)] for m in moments]] for name, moments in replays.items()],
        "frames": frames,
        "cards": [gallery.pages.static.in_html(html).text for html in cards],
    }
    return encoded(data)


def edge_case_file(gallery: Gallery, entry: Entry) -> bytes:
    cases = [
        {
            "name": case.name,
            "sample": case.written,
            "view": case.card.view,
            "html": gallery.pages.static.in_html(case.card.html).text,
            "problem": case.card.failure and brief_failure(case.card.failure, entry.component),
        }
        for case in gallery.previewer.edge_cases(entry.component, entry.previews).shown()
    ]
    return encoded({"page": quote(entry.previews[0].file_name), "cases": cases})
