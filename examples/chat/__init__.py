"""A shop's assistant on Starlette and pydantic-ai, whose tool calls are streamed as cards."""
