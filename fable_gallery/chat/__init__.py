"""What an app needs to show a chat: updates as a message streams, and a saved chat as a page."""

from fable_gallery.chat.live import LiveMessage, Update

__all__ = ["LiveMessage", "Update"]
