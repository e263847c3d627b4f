"""Other frameworks' saved chats, as the AI SDK's messages. None of the frameworks is imported."""
