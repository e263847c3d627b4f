"""A user's project on disk, and the commands that they would run in it."""

import asyncio
import importlib
import json
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from textwrap import dedent
from threading import Thread

from axe_playwright_python.sync_playwright import Axe
from mkdocs.__main__ import cli as mkdocs_commands

from fable_gallery import Registry
from fable_gallery.tooling.cli.commands import commands
from tests.in_process import invoke

QUIET = {"NO_MKDOCS_2_WARNING": "1", "PYTEST_ADDOPTS": "-p no:langsmith_plugin"}
REPOSITORY = Path(__file__).parent.parent
ONE_CELL = "themes: [light]\nwidths: [320]\n"
OWN = ("note.hello", "note.disabled")
"""The previews that draw the template of `Project.add`. Naming them saves photographing the rest."""
CHANGED = dict.fromkeys(OWN, "changed")
COMPONENT = """\
from pydantic import BaseModel, Field

from fable_gallery import CardError, Component, Renderer, Tool


class Note(BaseModel):
    text: str = Field(description="What it says.")
    {fields}


card = Component(
    name={name!r},
    schema=Note,
    tool=Tool(description="Show a note.", {tool}),
    renderer=Renderer("view.html.jinja", {renderer}),
    {extra}
)
"""


class Project:
    """A project whose commands run in the test's process, unless they are given an environment.

    Set `uses_processes` where a test needs what only a new process has: forks, signals, its own
    hash seed, several tabs at once, or a library's global state that the project's code changes.
    """

    uses_processes = False

    def __init__(self, root):
        self.root = root
        self.gallery = root / "gallery"
        self.site = root / "site"
        self.write("docs/index.md", "# Home\n")
        self.configure()
        self.write("gallery/gallery.yml", ONE_CELL)

    def configure(self, extra="", theme="material"):
        plugins = "" if "plugins:" in extra else "plugins: [search, fable-gallery]\n"
        self.write("mkdocs.yml", f"site_name: Cards\ntheme: {theme}\n{plugins}{dedent(extra)}")

    def write(self, name, content):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else dedent(content).encode())
        return path

    def copy(self, *names):
        """Copy files and folders from this repository."""
        for name in names:
            if (REPOSITORY / name).is_dir():
                shutil.copytree(REPOSITORY / name, self.root / name, dirs_exist_ok=True)
            else:
                shutil.copy(REPOSITORY / name, self.root / name)

    def edit(self, name, old, new):
        path = self.root / name
        text = path.read_text(encoding="utf-8")
        assert old in text
        path.write_text(text.replace(old, new), encoding="utf-8")

    def add(self, name="note", template="<p>{{ text }}</p>", *, folder=None, files=None, **code):
        """Write a component. `code` fills the slots of COMPONENT."""
        slots = {"fields": "", "tool": "", "renderer": "", "extra": ""} | code
        standard = {
            "component.py": COMPONENT.format(name=name, **slots),
            "view.html.jinja": template,
            "samples.yaml": "hello:\n  input: {text: Hello}\n",
        }
        for file, content in (standard | (files or {})).items():
            if content is not None:
                self.write(f"gallery/{folder or name}/{file}", content)

    def registry(self):
        """The gallery as it is on disk now, although an earlier state of it was imported."""
        forget_imports(self.root)
        return Registry.from_folder(self.gallery)

    def run(self, module, *arguments, env=None):
        """Run a module in a process of its own."""
        result = subprocess.run(
            [sys.executable, "-m", module, *arguments],
            cwd=self.root,
            capture_output=True,
            encoding="utf-8",
            env=os.environ | QUIET | (env or {}),
            timeout=300,
        )
        assert "Traceback" not in result.stderr, result.stderr
        return result

    def command(self, *arguments, env=None):
        if env or self.uses_processes:
            return self.run("fable_gallery", *arguments, env=env)
        return self._invoke(commands, "fable-gallery", arguments)

    def mkdocs(self, *arguments):
        if self.uses_processes:
            return self.run("mkdocs", *arguments)
        return self._invoke(mkdocs_commands, "mkdocs", arguments)

    def _invoke(self, group, name, arguments):
        forget_imports(self.root)
        try:
            result = invoke(group, arguments, name=name, cwd=self.root, env=QUIET)
        finally:
            forget_imports(self.root)
        assert "Traceback" not in result.stderr, result.stderr
        return result

    def approve(self, *arguments):
        result = self.command("approve", *arguments)
        assert result.returncode == 0, result.stdout + result.stderr

    def test(self, *arguments, env=None):
        return Run(self.command("test", "--json", *arguments, env=env))

    def start(self, *arguments, env=None):
        """Start the command in a session of its own, as a terminal would."""
        return subprocess.Popen(
            [sys.executable, "-m", "fable_gallery", *arguments],
            cwd=self.root,
            env=os.environ | (env or {}),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
        )

    def build(self):
        result = self.mkdocs("build", "--strict")
        assert result.returncode == 0, result.stderr
        listing = json.loads((self.site / "gallery.json").read_text())
        return {component["name"]: component for component in listing["components"]}

    def mistakes(self):
        result = self.mkdocs("build")
        assert result.returncode == 1
        return result.stderr

    def page(self, url):
        path = self.site / url
        return (path / "index.html" if path.is_dir() else path).read_text(encoding="utf-8")

    def stored(self):
        folder = self.gallery / "_approved"
        files = filter(Path.is_file, folder.rglob("*"))
        return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


class Run:
    def __init__(self, result):
        self.code = result.returncode
        self.json = json.loads(result.stdout)
        previews = self.json.get("previews", ())
        self.statuses = {preview["id"]: preview["status"] for preview in previews}
        self.reasons = {preview["id"]: preview.get("reason") for preview in previews}
        self.found = {id: status for id, status in self.statuses.items() if status != "same"}


def forget_imports(folder):
    """Drop the modules that came from this folder, so that their next import reads their files."""
    inside = f"{folder.resolve()}{os.sep}"

    def is_inside(module):
        # Asking the module itself would set off the lazy imports of some libraries.
        spec = getattr(module, "__dict__", {}).get("__spec__")
        places = [spec.origin or "", *(spec.submodule_search_locations or ())] if spec else []
        return any(f"{place}{os.sep}".startswith(inside) for place in places)

    for name in [name for name, module in sys.modules.copy().items() if is_inside(module)]:
        del sys.modules[name]
    importlib.invalidate_caches()


def git(folder, *arguments):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    return subprocess.check_output(["git", *identity, *arguments], cwd=folder, text=True)


def commit(folder):
    git(folder, "init", "--quiet", "--initial-branch", "main")
    git(folder, "add", "--all")
    git(folder, "commit", "--quiet", "--no-gpg-sign", "--message", "Change")


def violations(page, within=None):
    found = (
        Axe().run(page, within, options={"iframes": False, "preload": False}).response["violations"]
    )
    return [(rule["id"], node["html"][:100]) for rule in found for node in rule["nodes"]]


def as_sse(chunks):
    return "".join(f"data: {json.dumps(chunk)}\n\n" for chunk in chunks).encode()


def finish(coroutine):
    """Run it on a thread of its own, as the browser fixture keeps a loop running on this one."""
    with ThreadPoolExecutor() as pool:
        return pool.submit(asyncio.run, coroutine).result()


def part(name="note", state="output-available", **keys):
    return {"type": f"tool-{name}", "toolCallId": "call-1", "state": state, **keys}


class _Files(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        self.server.requests.append(getattr(self, "path", ""))

    def handle(self):
        with suppress(ConnectionError):  # A page that moves on drops what it has asked for.
            super().handle()

    def send_head(self):
        del self.headers["If-Modified-Since"]  # It counts in seconds, and would hide a rebuild.
        return super().send_head()

    def end_headers(self):
        self.send_header("Cache-Control", "max-age=3600" if self.server.is_fixed else "no-store")
        if self.server.policy:
            self.send_header("Content-Security-Policy", self.server.policy)
        super().end_headers()


@contextmanager
def serving(folder, policy=None, *, is_fixed=False):
    """Serve a folder. The browser may cache one that `is_fixed`."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Files, directory=folder)) as server:
        server.requests, server.policy, server.is_fixed = [], policy, is_fixed
        server.url = f"http://127.0.0.1:{server.server_port}/"
        Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
