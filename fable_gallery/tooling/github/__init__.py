"""Publishes a workflow's site and report on GitHub, and comments on its pull request."""
