"""Makes each preview a test. Enable it with `fable_gallery = "gallery"` in pytest's settings.

pytest loads this module in every run, so the rest is imported only once it is enabled.
"""

from __future__ import annotations

from pathlib import Path

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addini("fable_gallery", "gallery folders whose previews are tests", type="paths")
    group = parser.getgroup("fable-gallery")
    group.addoption("--gallery-all", action="store_true", help="also photograph unchanged previews")
    group.addoption("--gallery-a11y", action="store_true", help="also check accessibility")


def pytest_configure(config: pytest.Config) -> None:
    if config.args_source == pytest.Config.ArgsSource.ARGS:
        return
    # With `testpaths`, pytest would never come across the gallery.
    searched = [(config.invocation_params.dir / arg).resolve() for arg in config.args]
    if config.invocation_params.dir == config.rootpath:
        for gallery in _galleries(config):
            if not gallery.is_dir() or not any(map(gallery.is_relative_to, searched)):
                config.args.append(str(gallery))


def pytest_collect_directory(path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if path.resolve() not in _galleries(parent.config):
        return None
    from fable_gallery.tooling.pytest.nodes import GalleryFolder

    return GalleryFolder.from_parent(parent, path=path)


def _galleries(config: pytest.Config) -> list[Path]:
    return [path.resolve() for path in config.getini("fable_gallery")]
