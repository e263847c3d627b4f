"""Reads a tool that exists already: a function, a framework's object or a definition."""
