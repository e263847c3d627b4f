"""Names a download after a path that the model sent."""

import re
from posixpath import splitext

from .content.drafts import file_name


def last_name(path: str) -> str:
    """The path without its folders. A name that is too long is cut before its ending."""
    name = re.split(r"[/\\]", path.strip().rstrip("/\\"))[-1]
    stem, ending = splitext(name)
    if len(ending) > 20:
        stem, ending = name, ""
    return ".".join(filter(None, (file_name(stem, 100), file_name(ending, 20))))
