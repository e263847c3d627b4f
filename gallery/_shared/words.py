"""Makes a label of a key, for data that came without one."""

import re


def in_words(key: str) -> str:
    words = re.sub(r"[-_\s]+", " ", key).strip()
    words = re.sub(r"(?<=[a-z0-9])[A-Z](?=[a-z])", lambda letter: f" {letter[0].lower()}", words)
    return words[:1].upper() + words[1:]


def as_label(key: str) -> str:
    """A key that is a name already, such as `YouTube`, `iPhone` or `18-24`, stays as it is."""
    is_name = re.fullmatch(r"([a-z]?[A-Z]|[^a-zA-Z_])[^_]*", key)
    return key.strip() if is_name else in_words(key)
