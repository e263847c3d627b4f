"""Finds the messages in what was saved: a chat, a list of chats, or a record that holds one."""

from collections.abc import Iterator
from typing import Any

from pydantic_core import to_jsonable_python

from fable_gallery.adapters.chats.formats import reader_for
from fable_gallery.adapters.chats.results import parsed
from fable_gallery.adapters.chats.transcript import FormatError, Json, Transcript

_DEEPEST = 12
# Beside its chat, a LangGraph state has copies of the last messages, and a request has settings.
_CHAT_KEYS = ("messages", "values", "channel_values")
_REPLY_KEYS = ("response", "choices")
_NO_CHAT_KEYS = ("system", "instructions", "tools", "tool_calls", "metadata")


def to_messages(saved: Any) -> list[dict[str, Any]]:
    """Another framework's saved chat, as the AI SDK's messages.

    Args:
        saved: One chat or several: the data, the framework's own messages, or JSON or JSON Lines
            as text or bytes.

    Raises `ValueError` for a format that is not known.
    """
    text = saved.decode("utf-8-sig") if isinstance(saved, bytes | bytearray) else saved
    if not isinstance(text, str):
        saved = to_jsonable_python(saved, bytes_mode="base64")
    elif isinstance(saved := parsed(text), str) and "\n" in text:
        saved = [parsed(line) for line in text.split("\n") if line.strip()]
    chat = Transcript()
    read_into(chat, saved)
    return [each.message for each in chat.finished()]


def read_into(chat: Transcript, value: Any, subject: str = "this", depth: int = 0) -> None:
    value = parsed(value)  # A database's column holds a chat as text.
    if reader := reader_for(value):
        try:
            reader(value, chat)
        except FormatError as error:
            raise FormatError(error.cause, error.fix, subject) from None
        finally:
            chat.close()
    elif isinstance(value, list) and depth < _DEEPEST:
        for number, item in enumerate(value, 1):
            read_into(chat, item, f"item {number} of this list", depth + 1)
    elif isinstance(value, dict) and (chats := list(chats_in(value, depth))):
        for held in chats:
            read_into(chat, held, subject, depth + 1)
    else:
        raise FormatError("is neither a message nor a chat in a known format", subject=subject)


def chats_in(record: Json, depth: int = 0) -> Iterator[Any]:
    """The values of a record that hold messages."""
    own = [key for key in _CHAT_KEYS if record.get(key) == [] or _holds(record.get(key), depth)]
    yield from (record[key] for key in own[:1])
    others = _REPLY_KEYS if own else (key for key in record if key not in _NO_CHAT_KEYS)
    yield from (record[key] for key in others if _holds(record.get(key), depth))


def _holds(value: Any, depth: int) -> bool:
    if isinstance(value, str):
        value = parsed(value) if value.startswith(("[", "{")) else None
    if depth >= _DEEPEST or not isinstance(value, dict | list):
        return False
    held = value.values() if isinstance(value, dict) else value
    return bool(reader_for(value)) or any(_holds(each, depth + 1) for each in held)
