"""Words what a chart says about the data that it does not draw."""

_MOST_ITEMS = 4
_LONGEST = 60


def clipped(text: str, most: int = _LONGEST) -> str:
    """Both ends are kept, because long names often differ only at the end."""
    return text if len(text) <= most else f"{text[: most // 2]}…{text[1 - (most + 1) // 2 :]}"


def listed(lead: str, items: list[str]) -> list[str]:
    """One note that names the items, or none if there are none."""
    if not items:
        return []
    shown = items if len(items) <= _MOST_ITEMS + 1 else items[:_MOST_ITEMS]
    more = f" and {len(items) - len(shown)} more" if shown is not items else ""
    return [f"{lead}: {', '.join(map(clipped, shown))}{more}."]
