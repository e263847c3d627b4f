"""One pass over saved chats, which offers each call to its component's picker."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from fable_gallery.errors import Problem, Problems, short_path
from fable_gallery.folder.failures import explain_failure
from fable_gallery.parts import get_tool_name
from fable_gallery.tooling.chats.saved import saved_calls
from fable_gallery.tooling.gallery.loader import Gallery
from fable_gallery.tooling.gallery.time_zone import in_utc
from fable_gallery.tooling.phrases import printable
from fable_gallery.tooling.sampling.picker import Picker

_TOOL_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_-]{0,63}")
_FUNCTION = re.compile(rb"^(?:async )?def (\w+)", re.MULTILINE)
_NOT_THE_APP = ("node_modules", "site", "tests", "build")


class Sampling:
    def __init__(self, gallery: Gallery) -> None:
        self._gallery = gallery
        self.pickers: dict[str, Picker] = {}
        self.without_card = Counter[str]()
        self.calls = 0
        self.problems = Problems()

    @in_utc
    def read(self, files: Iterable[Path]) -> None:
        registry, failures = self._gallery.registry, dict[object, Problem]()
        for file, part, lines in saved_calls(files, self.problems, registry):
            self.calls += 1
            if (name := get_tool_name(part) or "") not in registry:
                self.without_card[name] += 1
                continue
            component = registry[name]
            if name not in self.pickers:
                self.pickers[name] = Picker(self._gallery, component)
            if failure := self.pickers[name].offer(part):
                doing = f"drawing the call at {short_path(file)}:{lines['output']}"
                problem = explain_failure(failure, component.file, component.line, doing)[0]
                # One broken line is one mistake, however many calls reach it.
                failures.setdefault((problem.file, problem.line), problem)
        self.problems.add(*failures.values())

    def new_commands(self) -> Iterator[tuple[str, int, str | None]]:
        """Each tool with no card, the most called first, with the arguments of `new` for it."""
        modules = _modules_defining(set(self.without_card), self._gallery.folder)
        for name, count in self.without_card.most_common():
            module = found[0] if len(found := modules.get(name, [])) == 1 else "MODULE"
            arguments = f"{name} --tool {module}:{name.replace('-', '_')}"
            label = printable(name[:64]).replace("\n", " ")
            yield label, count, arguments if _TOOL_NAME.fullmatch(name) else None


def _modules_defining(names: set[str], gallery: Path) -> dict[str, list[str]]:
    """The project's modules that have a function of each name. They are read, and not imported."""
    found: dict[str, list[str]] = {}
    for folder, inner, files in gallery.parent.walk() if names else ():
        is_the_apps = folder != gallery and "pyvenv.cfg" not in files
        inner[:] = (n for n in inner if is_the_apps and n.isidentifier() and n not in _NOT_THE_APP)
        for file in (folder / name for name in files if is_the_apps and name.endswith(".py")):
            if file.stem.isidentifier() and file.is_file() and os.access(file, os.R_OK):
                module = ".".join(file.relative_to(gallery.parent).with_suffix("").parts)
                for name in names.intersection(
                    map(bytes.decode, _FUNCTION.findall(file.read_bytes()))
                ):
                    found.setdefault(name, []).append(
                        module.removeprefix("src.").removesuffix(".__init__")
                    )
    return found
