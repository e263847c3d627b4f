"""Puts prompts to a model side by side."""

from __future__ import annotations

import asyncio
from collections.abc import Sequence

from fable_gallery.checks.routing.answers import Answer, Briefing, Failure, Model
from fable_gallery.checks.routing.cache import AnswerCache


async def ask_all(
    model: Model,
    briefing: Briefing,
    prompts: Sequence[str],
    cache: AnswerCache | None,
    *,
    jobs: int,
    timeout: float,
) -> dict[str, Answer | Failure]:
    slots = asyncio.Semaphore(jobs)

    async def ask(prompt: str) -> Answer | Failure:
        try:
            # In this order, so that waiting for a slot does not use up the time.
            async with slots, asyncio.timeout(timeout):
                reply = await model.answer(briefing, prompt)
        except TimeoutError:
            return Failure(f"No answer within {timeout:g} s. Raise --timeout, or lower --jobs.")
        if cache and isinstance(reply, Answer):
            cache.put(prompt, reply)
        return reply

    return dict(zip(prompts, await asyncio.gather(*map(ask, prompts)), strict=True))
