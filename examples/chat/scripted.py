"""A stand-in for a model: it looks for a keyword, and streams a set reply."""

import asyncio
import json
import uuid
from collections.abc import AsyncIterator
from typing import Any

from pydantic_ai.messages import ModelMessage, ToolReturnPart, UserPromptPart
from pydantic_ai.models.function import AgentInfo, DeltaToolCall, FunctionModel

SUGGESTIONS = {
    "Browse the orders": "Show me the orders.",
    "Book a return": "I need to book a return.",
    "Refund two cups": "Refund the two broken cups.",
    "Write a newsletter": "Write the January newsletter.",
}
NEWSLETTER = "January is for slow mornings, and for a pot that stays hot through all of them.\n\n"
SCRIPT: dict[str, tuple[str, dict[str, Any]]] = {
    "orders": ("show_data_browser", {"title": "Orders", "resourceId": "orders", "pageSize": 5}),
    "return": (
        "collect_input",
        {
            "title": "Book a return",
            "fields": [
                {"name": "order", "label": "Order number", "type": "text", "required": True},
                {"name": "day", "label": "Collection day", "type": "date"},
            ],
        },
    ),
    "refund": (
        "issue_refund",
        {"orderId": "ORD-1017", "amount": 26, "currency": "EUR", "reason": "Two cups broke."},
    ),
    "newsletter": ("show_text_editor", {"label": "Newsletter", "content": NEWSLETTER * 40}),
    "": (
        "show_next_actions",
        {"actions": [{"label": label, "prompt": prompt} for label, prompt in SUGGESTIONS.items()]},
    ),
}
AFTERWARDS = {"denied": "Very well, I have **not** done that.", "failed": "That did not work."}


async def _pieces(text: str) -> AsyncIterator[str]:
    for at in range(0, len(text), 12):
        await asyncio.sleep(0.03)
        yield text[at : at + 12]


async def _stream(messages: list[ModelMessage], info: AgentInfo) -> AsyncIterator[Any]:
    last = messages[-1].parts[-1]
    if isinstance(last, ToolReturnPart):
        async for piece in _pieces(AFTERWARDS.get(last.outcome, "Anything else?")):
            yield piece
        return
    said = str(last.content).lower() if isinstance(last, UserPromptPart) else ""
    keyword = next(word for word in SCRIPT if word in said)
    opening = (
        "Here you are." if keyword else "I am a **scripted** stand-in, not a model. Try these."
    )
    async for piece in _pieces(opening):
        yield piece
    name, payload = SCRIPT[keyword]
    yield {1: DeltaToolCall(name, tool_call_id=uuid.uuid4().hex)}
    async for piece in _pieces(json.dumps(payload)):
        yield {1: DeltaToolCall(json_args=piece)}


scripted_model = FunctionModel(stream_function=_stream, model_name="scripted")
