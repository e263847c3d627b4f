"""One environment holds one pytest, so these tests take from today's what pytest 7.0 lacks."""

import pytest
from _pytest import hookspec

from fable_gallery.tooling import pytest as plugin

AS_PYTEST_7 = """
    import pytest

    @pytest.hookimpl(tryfirst=True)
    def pytest_configure(config):
        del pytest.Directory, pytest.Dir, pytest.Config.ArgsSource
        pytest.__version__ = "7.0.0"

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionstart(session):
        # pytest itself needs this again, once the plugins are configured.
        pytest.Config.ArgsSource = type(session.config.args_source)
"""


def test_the_plugin_needs_no_hook_that_is_new_in_pytest_8(monkeypatch):
    monkeypatch.delattr(hookspec, "pytest_collect_directory")
    manager = pytest.PytestPluginManager()
    manager.register(plugin)
    manager.check_pending()
    assert manager.hook.pytest_collect_directory.spec is None


def test_without_a_gallery_their_tests_run(project):
    project.write("conftest.py", AS_PYTEST_7)
    project.write("test_mine.py", "def test_mine(): assert 1 + 1 == 2")
    assert "1 passed" in project.run("pytest").stdout


def test_with_a_gallery_one_message_says_what_to_do(project):
    project.write("conftest.py", AS_PYTEST_7)
    project.write("pytest.ini", "[pytest]\nfable_gallery = gallery\n")
    result = project.run("pytest")
    assert result.returncode == 4
    assert "needs pytest 8 or later, and this is 7.0.0. Upgrade pytest" in result.stderr
