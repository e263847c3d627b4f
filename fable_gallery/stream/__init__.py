"""The AI SDK's UI message stream: from bytes to chunks, and from chunks to a message."""

from fable_gallery.stream.chunks import StreamError
from fable_gallery.stream.reducer import Reducer
from fable_gallery.stream.sse import read_sse

__all__ = ["Reducer", "StreamError", "read_sse"]
