"""What a gallery does only while it is served: follow edits, and answer the playground."""
