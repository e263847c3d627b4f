"""Puts prompts to a model side by side."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, TypeAlias

from fable_gallery.tooling.evals.answers import Answer, Briefing, Failure
from fable_gallery.tooling.evals.cache import AnswerCache

if TYPE_CHECKING:
    from fable_gallery.tooling.evals.model import PydanticAIModel

Progress: TypeAlias = Callable[[int, int], None]


async def ask_all(
    model: PydanticAIModel,
    briefing: Briefing,
    prompts: Sequence[str],
    cache: AnswerCache | None,
    *,
    jobs: int,
    timeout: float,
    on_progress: Progress,
) -> dict[str, Answer | Failure]:
    slots = asyncio.Semaphore(jobs)
    replies: dict[str, Answer | Failure] = {}

    async def ask(prompt: str) -> None:
        try:
            # In this order, so that waiting for a slot does not use up the time.
            async with slots, asyncio.timeout(timeout):
                reply = await model.answer(briefing, prompt)
        except TimeoutError:
            reply = Failure(f"No answer within {timeout:g} s. Raise --timeout, or lower --jobs.")
        if cache and isinstance(reply, Answer):
            cache.put(prompt, reply)
        replies[prompt] = reply
        on_progress(len(replies), len(prompts))

    on_progress(0, len(prompts))
    async with model.model:  # Closes its connections while their loop still runs.
        await asyncio.gather(*map(ask, prompts))
    return replies
