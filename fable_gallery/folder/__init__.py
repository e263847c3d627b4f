"""Reads what people write in a gallery folder: text, YAML, JSON, settings and Python."""
