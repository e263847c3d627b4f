"""Tests whether a model chooses the right tools. Only the `model` module needs the `ai` extra."""
