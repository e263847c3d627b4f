"""Writes the first files of a site or of a component. Nothing is ever overwritten."""
