import asyncio
import compileall
import json
import signal
import sys
from contextlib import ExitStack

import pytest
from hypothesis import settings
from playwright.sync_api import Error, expect, sync_playwright

from fable_gallery import Registry
from fable_gallery.tooling.browser.chromium import candidates
from tests.in_process import running_loop, shared_browser
from tests.support import REPOSITORY, Project, forget_imports, serving

OFFLINE = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
LOCAL = ("http://127.0.0.1:", "file:", "blob:", "data:")

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")
expect.set_options(timeout=30_000)  # The workers share the cores, so a page can stall for seconds.
# A shell's background job ignores Ctrl-C, and so would the commands that tests stop with it.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_addoption(parser):
    help = "approve the present look of the site's own pages"
    parser.addoption("--approve-look", action="store_true", help=help)


@pytest.fixture(scope="session", autouse=True)
def bytecode():
    """The package has bytecode, so that processes start quickly. A test's project has none, as
    bytecode would hide an edit of the same size that is made within a second."""
    compileall.compile_dir(REPOSITORY / "fable_gallery", quiet=2)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "dont_write_bytecode", True)
        patch.setenv("PYTHONDONTWRITEBYTECODE", "1")
        yield


@pytest.fixture(autouse=True)
def own_imports(tmp_path_factory):
    """No test sees the gallery or the app that another test has imported."""
    path, modules = sys.path.copy(), set(sys.modules)
    yield
    if sys.modules.keys() != modules:
        forget_imports(tmp_path_factory.getbasetemp())
    sys.path[:] = path


def pytest_sessionfinish():
    shared_browser.close()


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path / "my prøject")


@pytest.fixture(scope="session")
def catalogue():
    return Registry.from_folder(REPOSITORY / "gallery")


@pytest.fixture(scope="session")
def reference():
    """Fixtures that were made with Fable UI and the AI SDK themselves."""
    if not (REPOSITORY.parent / "shared").is_dir():
        pytest.skip("the reference fixtures are not beside this checkout")
    return REPOSITORY.parent / "shared"


@pytest.fixture(scope="session")
def fable_payloads(reference):
    return json.loads((reference / "fable/payloads.json").read_text(encoding="utf-8"))


@pytest.fixture(scope="session")
def chromium():
    """The browser that tests drive, and its loop, which is set only while a module uses it."""
    with sync_playwright() as playwright:
        for path in candidates():
            try:
                launched = playwright.chromium.launch(executable_path=path, args=[OFFLINE])
            except Error:
                continue
            loop = asyncio.get_running_loop()
            with running_loop(None):
                yield launched, loop
            return
    pytest.fail("There is no browser. Run scripts/get-browser.")


@pytest.fixture(scope="module")
def browser(chromium):
    launched, loop = chromium
    with running_loop(loop):
        yield launched


@pytest.fixture
def page(browser):
    """A tab that fails its test on any console error, or any request to another host."""
    context = browser.new_context(
        viewport={"width": 1280, "height": 800},
        color_scheme="null",  # Emulating one would override that of each frame.
        permissions=["clipboard-read", "clipboard-write"],
    )
    context.set_default_timeout(30_000)
    faults = []
    # Not a route, which would hold up every request and turn off the cache.
    context.on("request", lambda asked: asked.url.startswith(LOCAL) or faults.append(asked.url))
    context.on("console", lambda note: note.type == "error" and faults.append(note.text))
    context.on("weberror", lambda error: faults.append(str(error.error)))
    yield context.new_page()
    context.close()
    assert faults == []


@pytest.fixture
def show(page, tmp_path):
    """Put cards in an app's page, under a strict policy, and record their events."""
    with ExitStack() as stack:

        def show_cards(registry, *cards, direction="ltr"):
            folder, assets = tmp_path / "app", registry.assets()
            assets.copy_to(folder / "static")
            head = (
                f'<meta charset="utf-8"><link rel="icon" href="icon.png">{assets.tags("/static")}'
            )
            html = f'<!doctype html><html dir="{direction}">{head}<body>{"".join(cards)}'
            (folder / "index.html").write_text(html, encoding="utf-8")
            (folder / "icon.png").touch()
            page.goto(stack.enter_context(serving(folder, "default-src 'self'")).url)
            names = {"approve", "deny", *(n for c in registry for n in c.renderer.handlers)}
            page.evaluate(
                """names => {
                    self.fired = [];
                    for (const name of names)
                        document.addEventListener(`fable:${name}`, e => fired.push([name, e.detail]));
                }""",
                sorted(names),
            )
            return page

        yield show_cards
