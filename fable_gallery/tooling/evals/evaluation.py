"""One run: from a gallery's manifests to a judged answer for each prompt."""

from __future__ import annotations

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from fable_gallery.adapters.definitions import routing_prompt, tool_definitions
from fable_gallery.errors import GalleryError, Problem
from fable_gallery.registry import Registry
from fable_gallery.tooling.evals.answers import Briefing
from fable_gallery.tooling.evals.cache import AnswerCache
from fable_gallery.tooling.evals.cases import read_cases
from fable_gallery.tooling.evals.requests import Progress, ask_all
from fable_gallery.tooling.evals.scores import RoutingResult, Score, judge
from fable_gallery.tooling.files import work_folder

if TYPE_CHECKING:
    from fable_gallery.tooling.evals.model import PydanticAIModel


@dataclass(frozen=True)
class EvalOptions:
    model: str
    base_url: str | None
    jobs: int
    timeout: float
    uses_cache: bool


@dataclass(frozen=True)
class Evaluation:
    model: str
    outcomes: list[RoutingResult]
    asked: int
    cached: int
    notes: list[str]

    @property
    def score(self) -> Score:
        return Score.of(self.outcomes)

    @property
    def scores_by_tool(self) -> dict[str, Score]:
        tools = dict.fromkeys(outcome.case.tool for outcome in self.outcomes)
        return {tool: Score.of([o for o in self.outcomes if o.case.tool == tool]) for tool in tools}


def evaluate_routing(
    gallery: Path, names: Sequence[str], options: EvalOptions, on_progress: Progress
) -> Evaluation:
    """`names` narrows the prompts. The model is always offered every tool, as it is in an app."""
    registry = Registry.from_folder(gallery)
    cases = read_cases(registry, names)
    # The same shape that the pydantic-ai toolset is made from, whichever the provider.
    briefing = Briefing(tool_definitions(registry, "anthropic"), routing_prompt(registry))
    model = _connect(options)
    folder = work_folder(gallery.resolve()) / "answers"
    cache = AnswerCache(folder, model.identity, briefing) if options.uses_cache else None

    prompts = dict.fromkeys(case.prompt for case in cases)
    kept = {prompt: answer for prompt in prompts if cache and (answer := cache.get(prompt))}
    missing = [prompt for prompt in prompts if prompt not in kept]
    asking = ask_all(
        model,
        briefing,
        missing,
        cache,
        jobs=options.jobs,
        timeout=options.timeout,
        on_progress=on_progress,
    )
    replies = asyncio.run(asking) | kept
    outcomes = [judge(registry, case, replies[case.prompt]) for case in cases]

    notes = []
    tested = {case.tool for case in cases}
    if not names and (untested := [c.name for c in registry if c.name not in tested]):
        notes.append(f"These tools have no prompts: {', '.join(untested)}.")
    if cache and cache.fault:
        notes.append(f"Answers could not be cached: {cache.fault}.")
    return Evaluation(options.model, outcomes, len(missing), len(kept), notes)


def _connect(options: EvalOptions) -> PydanticAIModel:
    try:
        from fable_gallery.tooling.evals.model import PydanticAIModel
    except ImportError as error:
        fix = 'Run `pip install "fable-gallery[ai]"`.'
        raise GalleryError(Problem(f"`eval` needs the `ai` extra: {error}", fix)) from error
    return PydanticAIModel(options.model, options.base_url)
