"""Finds where a gallery disagrees with itself or with stored chats."""
