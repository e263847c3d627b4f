"""Makes each preview a test, once pytest's settings have `fable_gallery = "gallery"`.

Any pytest that is installed beside the package loads this module in every run. So until a gallery
is named, the module imports nothing more, and uses nothing that an old pytest lacks.
"""

from __future__ import annotations

from pathlib import Path

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addini("fable_gallery", "gallery folders whose previews are tests", type="args")
    group = parser.getgroup("fable-gallery")
    group.addoption("--gallery-all", action="store_true", help="also photograph unchanged previews")
    group.addoption("--gallery-a11y", action="store_true", help="also check accessibility")


def pytest_configure(config: pytest.Config) -> None:
    if not (galleries := _galleries(config)):
        return
    if not hasattr(pytest, "Directory"):
        raise pytest.UsageError(
            f"the `fable_gallery` setting needs pytest 8 or later, and this is {pytest.__version__}"
            ". Upgrade pytest, or remove the setting and run `fable-gallery test`."
        )
    here = config.invocation_params.dir
    if config.args_source != pytest.Config.ArgsSource.ARGS and here == config.rootpath:
        # With `testpaths`, pytest would never come across the gallery.
        searched = [(here / arg).resolve() for arg in config.args]
        for gallery in galleries:
            if not gallery.is_dir() or not any(map(gallery.is_relative_to, searched)):
                config.args.append(str(gallery))


@pytest.hookimpl(optionalhook=True)  # The hook is new in pytest 8.
def pytest_collect_directory(path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if path.resolve() not in _galleries(parent.config):
        return None
    # Pytest reads every name of a plugin, which would set off a lazy import.
    from fable_gallery.tooling.pytest.nodes import GalleryFolder

    return GalleryFolder.from_parent(parent, path=path)


def _galleries(config: pytest.Config) -> list[Path]:
    base = config.inipath.parent if config.inipath else config.invocation_params.dir
    return [(base / folder).resolve() for folder in config.getini("fable_gallery")]
