"""The static report of a test run, for a reviewer."""
