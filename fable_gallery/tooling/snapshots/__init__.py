"""Screenshot tests: photograph the approved page and today's in one browser, and compare."""
