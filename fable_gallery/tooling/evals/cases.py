"""The prompts that the manifests list, and what each of them expects."""

from collections.abc import Sequence
from dataclasses import dataclass

from fable_gallery.errors import GalleryError, Problem, Problems
from fable_gallery.folder.manifests import read_manifest
from fable_gallery.folder.text import Folder
from fable_gallery.registry import Registry
from fable_gallery.tooling.checks.spelling import unknown_tools


@dataclass(frozen=True)
class RoutingCase:
    tool: str
    prompt: str
    should_choose: bool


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
