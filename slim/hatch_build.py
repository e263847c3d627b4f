"""The build hook that takes the runtime's files from the package beside this folder."""

from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

LEFT_OUT = {"tooling", "__main__.py", "__pycache__"}


# The base class is generic, in a number of arguments that depends on the release of Hatchling.
class RuntimeFiles(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        # An sdist carries its own copy of the package.
        root = Path(self.root)
        source = root if (root / "PKG-INFO").exists() else root.parent
        for path in (source / "fable_gallery").iterdir():
            if path.name not in LEFT_OUT:
                build_data["force_include"][str(path)] = f"fable_gallery/{path.name}"
        key = "extra_metadata" if self.target_name == "wheel" else "force_include"
        build_data[key][str(source / "LICENSE")] = "LICENSE"
