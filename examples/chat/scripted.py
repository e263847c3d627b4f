"""A stand-in for a model: it looks for a keyword, and streams a set reply."""

import asyncio
import json
import re
import uuid
from collections.abc import AsyncIterator
from typing import Any

from pydantic_ai.messages import ModelMessage, ToolReturnPart, UserPromptPart
from pydantic_ai.models.function import AgentInfo, DeltaToolCall, FunctionModel

SUGGESTIONS = {
    "Browse the orders": "Show me the orders.",
    "Track an order": "Where is ORD-3001?",
    "Book a return": "I need to book a return.",
    "Refund two cups": "Refund the two broken cups of ORD-3002.",
    "Write a newsletter": "Write the January newsletter.",
}
NEWSLETTER = "January is for slow mornings, and for a pot that stays hot through all of them.\n\n"
BROWSE = {"title": "Orders", "resourceId": "orders", "pageSize": 5, "detail": {"title": "Order"}}
REFUND = {"orderId": "ORD-3002", "amount": 26, "currency": "EUR", "reason": "Two cups broke."}
# The first pattern that is found in what the person said chooses the tool.
SCRIPT: dict[str, tuple[str, dict[str, Any]]] = {
    "refund": ("issue_refund", REFUND),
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
    "orders": ("show_data_browser", BROWSE),
    r"ord-\d|order|look up|track": ("lookupOrder", {"orderId": "ORD-3001"}),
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
    keyword = next(word for word in SCRIPT if re.search(word, said))
    opening = (
        "Here you are." if keyword else "I am a **scripted** stand-in, not a model. Try these."
    )
    async for piece in _pieces(opening):
        yield piece
    if "fail" in said:
        raise ConnectionError("The script was asked to fail.")
    name, payload = SCRIPT[keyword]
    named = re.findall(r"ORD-\d+", said.upper()) if "orderId" in payload else []
    for at, given in enumerate([payload | {"orderId": order} for order in named] or [payload], 1):
        yield {at: DeltaToolCall(name, tool_call_id=uuid.uuid4().hex)}
        async for piece in _pieces(json.dumps(given)):
            yield {at: DeltaToolCall(json_args=piece)}


scripted_model = FunctionModel(stream_function=_stream, model_name="scripted")
