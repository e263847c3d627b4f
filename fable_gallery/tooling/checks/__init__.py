"""Finds where a gallery disagrees with itself, with stored chats, or with a model."""
