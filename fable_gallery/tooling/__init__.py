"""The site, the tests and the command. The runtime never imports this package."""
