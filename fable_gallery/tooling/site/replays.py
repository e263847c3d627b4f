"""The file that a component's player loads, once somebody presses Play."""

from __future__ import annotations

from typing import Any
from urllib.parse import quote

from fable_gallery.folder.failures import brief_failure
from fable_gallery.limits import encoded
from fable_gallery.tooling.gallery.entries import Entry
from fable_gallery.tooling.gallery.replays import replays_of

NAME = "fable-replay.json"


def replay_file(entry: Entry) -> bytes:
    component, previewer, static = entry.component, entry.previewer, entry.pages.static
    frames: list[dict[str, Any]] = []
    cards: dict[str, int] = {}
    numbers: dict[int, int] = {}
    replays = replays_of(entry)
    for moment in (moment for moments in replays.values() for moment in moments):
        if id(moment) in numbers:
            continue
        card = previewer.draw(moment.part, finished=moment.finished)
        frame = {"chunk": moment.label, "part": moment.part, "view": card.view}
        if card.failure:
            # No preview has this part, so it is shown in the player and does not stop the build.
            frame["problem"] = brief_failure(card.failure, component)
        numbers[id(moment)] = len(frames)
        frames.append(frame | {"card": cards.setdefault(card.html, len(cards))})
    data = {
        "page": quote(entry.previews[0].file_name),
        "replays": [[name, [numbers[id(m)] for m in moments]] for name, moments in replays.items()],
        "frames": frames,
        "cards": list(map(static.in_html, cards)),
    }
    return encoded(data)
