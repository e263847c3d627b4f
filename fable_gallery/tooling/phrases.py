"""Small pieces of what the tooling says to people."""

import re
import shlex
from pathlib import Path


def gallery_option(gallery: Path) -> str:
    """The option that a command needs to find this gallery, if it needs one."""
    return "" if gallery == Path("gallery") else f" --gallery {shlex.quote(gallery.as_posix())}"


def printable(text: str) -> str:
    """The text with control characters escaped, so that a model's words cannot steer a terminal."""
    return "".join(c if c.isprintable() or c in "\n\u200d" else ascii(c)[1:-1] for c in text)


def bare_name(name: str) -> str:
    """The name without case and separators, so that `issueRefund` equals `issue_refund`."""
    return re.sub(r"[\W_]", "", name).lower()


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
