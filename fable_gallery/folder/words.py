"""The English that built-in cards and messages write, which an app may translate."""

from fable_gallery.limits import TOO_DEEP, TOO_LARGE, LimitError
from fable_gallery.parts import CONTRACT_ERROR, GENERIC_ERROR, STATE_LABELS

WORDS = frozenset(
    (
        *(label.capitalize() for label in STATE_LABELS.values()),
        *("Working", "Stopped", "Not a tool call", "Unknown part"),
        *("Approve", "Deny", "This will run only if you approve it.", "Nothing was run."),
        *("This request cannot be answered here.", "This card is read-only."),
        *("Yes", "No", "Input", "default"),
        *("Sending…", "Sent.", "That did not go through. Try again."),
        "There is no answer yet, so this may not have arrived.",
        *("Nothing to show", "The tool returned no data."),
        *("Something went wrong", GENERIC_ERROR, CONTRACT_ERROR),
        *(str(LimitError(limit)) for limit in (TOO_LARGE, TOO_DEEP)),
        "This call ended before it had a result.",
        *("Reasoning", "Source", "File", "This part could not be shown."),
    )
)
