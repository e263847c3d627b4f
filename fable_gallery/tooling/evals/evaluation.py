"""Puts the prompts of a gallery's manifests to a model, and grades each answer."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from fable_gallery.adapters.definitions import routing_prompt, tool_definitions
from fable_gallery.errors import GalleryError, Problem, Problems
from fable_gallery.folder.manifests import read_manifest
from fable_gallery.folder.text import Folder
from fable_gallery.registry import Registry
from fable_gallery.tooling.checks.spelling import unknown_tools
from fable_gallery.tooling.evals.answers import Answer, AnswerCache, Briefing
from fable_gallery.tooling.evals.scores import RoutingCase, RoutingResult, Score, grade
from fable_gallery.tooling.files import work_folder
lazy from fable_gallery.tooling.evals.model import PydanticAIModel


@dataclass(frozen=True)
class EvalOptions:
    model: str
    base_url: str | None
    jobs: int
    timeout: float
    no_cache: bool


@dataclass(frozen=True)
class Evaluation:
    model: str
    results: list[RoutingResult]
    asked: int
    cached: int
    notes: list[str]

    @property
    def score(self) -> Score:
        return Score.of(self.results)

    @property
    def scores_by_tool(self) -> dict[str, Score]:
        tools = dict.fromkeys(result.case.tool for result in self.results)
        return {tool: Score.of([r for r in self.results if r.case.tool == tool]) for tool in tools}


def evaluate_routing(
    gallery: Path,
    names: Sequence[str],
    options: EvalOptions,
    on_progress: Callable[[int, int], None],
) -> Evaluation:
    """`names` narrows the prompts. The model is always offered every tool, as it is in an app."""
    registry = Registry.from_folder(gallery)
    cases = read_cases(registry, names)
    # The pydantic-ai toolset is made from this format too, whichever the provider.
    briefing = Briefing(tool_definitions(registry, "anthropic"), routing_prompt(registry))
    model = _connect(options)
    folder = work_folder(gallery.resolve()) / "answers"
    cache = None if options.no_cache else AnswerCache(folder, model.identity, briefing)

    prompts = dict.fromkeys(case.prompt for case in cases)
    kept = {prompt: answer for prompt in prompts if cache and (answer := cache.get(prompt))}
    missing = [prompt for prompt in prompts if prompt not in kept]
    answers = kept | asyncio.run(_ask_all(model, briefing, missing, cache, options, on_progress))
    results = [grade(registry, case, answers[case.prompt]) for case in cases]

    notes = []
    tested = {case.tool for case in cases}
    if not names and (untested := [c.name for c in registry if c.name not in tested]):
        notes.append(f"These tools have no prompts: {', '.join(untested)}.")
    if cache and cache.fault:
        notes.append(f"Answers could not be cached: {cache.fault}.")
    return Evaluation(options.model, results, len(missing), len(kept), notes)


def read_cases(registry: Registry, names: Sequence[str]) -> list[RoutingCase]:
    """The cases of the named tools, or of all. A run that would ask nothing is a mistake."""
    problems = Problems()
    known = [component.name for component in registry]
    problems.add(*unknown_tools(names, registry))
    cases: dict[str, list[RoutingCase]] = {name: [] for name in known if not names or name in names}
    for name, own in cases.items():
        with problems.collect():
            if manifest := read_manifest(Folder(registry[name].folder), problems):
                own += (RoutingCase(name, prompt, True) for prompt in manifest.should_choose)
                own += (RoutingCase(name, prompt, False) for prompt in manifest.should_not_choose)
    problems.raise_any()

    fix = "List some under `should_choose` or `should_not_choose` in a manifest's front matter."
    if bare := [name for name in dict.fromkeys(names) if not cases[name]]:
        raise GalleryError(*(Problem(f"`{name}` has no prompts", fix) for name in bare))
    if not any(cases.values()):
        raise GalleryError(Problem("no tool has prompts", fix))
    return [case for own in cases.values() for case in dict.fromkeys(own)]


async def _ask_all(
    model: PydanticAIModel,
    briefing: Briefing,
    prompts: Sequence[str],
    cache: AnswerCache | None,
    options: EvalOptions,
    on_progress: Callable[[int, int], None],
) -> dict[str, Answer]:
    slots = asyncio.Semaphore(options.jobs)
    answers: dict[str, Answer] = {}

    async def ask(prompt: str) -> None:
        try:
            # The slot comes first, so that waiting for it does not use up the time.
            async with slots, asyncio.timeout(options.timeout):
                answer = await model.answer(briefing, prompt)
        except TimeoutError:
            fix = "Raise --timeout, or lower --jobs."
            answer = Answer(error=f"No answer within {options.timeout:g} s. {fix}")
        if cache and not answer.error:
            cache.put(prompt, answer)
        answers[prompt] = answer
        on_progress(len(answers), len(prompts))

    on_progress(0, len(prompts))
    async with model.model:  # The model closes its connections while their loop still runs.
        await asyncio.gather(*map(ask, prompts))
    return answers


def _connect(options: EvalOptions) -> PydanticAIModel:
    try:
        from fable_gallery.tooling.evals.model import PydanticAIModel
    except ImportError as error:
        fix = 'Run `pip install "pydantic-ai-slim"`.'
        raise GalleryError(Problem(f"`eval` needs the `ai` extra: {error}", fix)) from error
    return PydanticAIModel(options.model, options.base_url)
