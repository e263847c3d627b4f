"""The gallery's pages as HTML, for any docs host to place in its theme."""
