"""Makes a label of a key, for data that came without one."""

import re


def in_words(key: str) -> str:
    words = re.sub(r"[-_\s]+", " ", key).strip()
    words = re.sub(r"(?<=[a-z0-9])[A-Z](?=[a-z])", lambda letter: f" {letter[0].lower()}", words)
    return words[:1].upper() + words[1:]
