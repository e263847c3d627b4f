"""Saved chats: reading their files, and drawing one as a page."""
