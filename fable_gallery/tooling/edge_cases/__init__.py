"""Derives awkward payloads from a sample and its JSON Schema."""
