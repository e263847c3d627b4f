"""The lines that say what differs, and the names that make `approve` store just that."""

import re
from collections.abc import Sequence

from fable_gallery.errors import short_path
from fable_gallery.tooling.phrases import counted, printable
from fable_gallery.tooling.snapshots.results import (
    ComponentResult,
    Difference,
    PreviewResult,
    Results,
    Unseen,
)

_LONGEST_LINE = 400


def unpictured(preview: PreviewResult) -> list[Difference]:
    """The differences that need words. Pixels have their pictures, and the names of their cells."""
    return [difference for difference in preview.differences if difference.kind != "pixels"]


def headline(preview: PreviewResult) -> str:
    """The cells in which a changed preview looks different, or else the preview's detail."""
    return ", ".join(map(str, preview.images)) if preview.status == "changed" else preview.detail


def unseen_line(unseen: Unseen) -> str:
    return f"{short_path(unseen.file)}:{unseen.line}: {unseen.reason}"


def capped(messages: Sequence[str], most: int) -> list[str]:
    """The first messages, each as one line that is safe in a terminal, and a count of the rest."""
    lines = [printable(message.replace("\n", " ")) for message in messages[:most]]
    lines = [line if len(line) <= _LONGEST_LINE else f"{line[:_LONGEST_LINE]}…" for line in lines]
    rest = len(messages) - most
    return [*lines, f"and {rest:,} more, which a report lists"] if rest > 0 else lines


def approvable_ids(result: ComponentResult) -> list[str]:
    """The ids of all that differs in a component and can be approved."""
    ids = [p.id for p in result.previews if p.status != "same" and p.worst.is_approvable]
    ids += [result.pair.contract_id] if result.contract else []
    return [*ids, result.pair.source_id] if result.unseen else ids


def whole_name(result: ComponentResult) -> str:
    """The tool's name, if approving it stores no more than its approvable ids. Otherwise empty."""
    name = result.pair.component.name
    is_whole = result.pair.only is None and all(p.worst.is_approvable for p in result.previews)
    # A name goes into a shell as it is only if it could not be read as anything else.
    return name if is_whole and re.fullmatch(r"\w[\w-]*", name, re.ASCII) else ""


def names_to_approve(result: ComponentResult) -> list[str]:
    ids, name = approvable_ids(result), whole_name(result)
    return [name] if ids and name else ids


def upgrade_note(results: Results) -> str:
    """What to make of the previews that only an upgrade changed. It is empty if there are none."""
    if not (number := sum(preview.is_upgrade for preview in results.previews)):
        return ""
    return (
        f"An upgrade of fable-gallery changed {counted(number, 'preview')}, in which nothing of "
        "yours differs. Your app may show the change too. Look at it and approve it, "
        "or go back to the version that you had."
    )


def upgrade_command(results: Results, approve: str) -> str:
    """The command that approves what an upgrade changed, and none of the user's edits."""
    names = []
    for result in results.components:
        ids = [preview.id for preview in result.previews if preview.is_upgrade]
        names += names_to_approve(result) if ids == approvable_ids(result) else ids
    return " ".join([approve, *names]) if names else ""
