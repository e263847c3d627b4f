"""Puts one card through what a team does with it: build, approve, change and stream.

A test writes its card with `project.add`, and the settings with `configure`. Each step costs one
preview in one theme and width.
"""

import shutil
from contextlib import contextmanager

from fable_gallery.chat import LiveMessage
from fable_gallery.errors import Problems
from fable_gallery.folder.settings import read_settings
from tests.support import ONE_CELL, serving

PREVIEW = "note.hello"


def configure(project, settings):
    project.write("gallery/gallery.yml", ONE_CELL + settings)


def install(project, node_modules, *names):
    """Copy files and folders of npm packages to the project's own `node_modules`."""
    for name in names:
        source, target = node_modules / name, project.root / "node_modules" / name
        target.parent.mkdir(parents=True, exist_ok=True)
        (shutil.copytree if source.is_dir() else shutil.copy)(source, target)


def built(project):
    """Build the site, and give the HTML of the first preview."""
    return project.page(project.build()["note"]["previews"][0]["url"])


def catches(project, change):
    """Approve the card, call `change`, and give the kinds of difference that `test` then finds."""
    project.approve(PREVIEW)
    before = project.test(PREVIEW)
    assert (before.code, before.statuses) == (0, {PREVIEW: "same"}), before.json
    change()
    after = project.test(PREVIEW)
    assert (after.code, after.statuses) == (1, {PREVIEW: "changed"}), after.json
    return {difference["kind"] for difference in after.json["previews"][0]["differences"]}


@contextmanager
def streamed(project, page, payload, *, registry=None, head="", **options):
    """Open a bare page of the app's, and stream a call into it through `fable.update`.

    The page serves the project's root, and loads the settings' stylesheets and scripts unless
    `head` is given. Its `fired` lists the name and payload of each handler that fires.
    `options` are those of `LiveMessage`.
    """
    registry = registry or project.registry()
    assets = registry.assets()
    assets.copy_to(project.root / registry.assets_url.strip("/"))
    tags = (head or _app_tags(project)) + str(assets.tags(registry.assets_url))
    start = '<!doctype html><html lang="en"><meta charset="utf-8"><link rel="icon" href="data:,">'
    project.write("chat.html", f'{start}{tags}<body><main id="chat"></main>'.encode())
    call = {"toolCallId": "call-1", "toolName": "note"}
    chunks = [
        {"type": "tool-input-start", **call},
        {"type": "tool-input-available", "input": payload, **call},
        {"type": "tool-output-available", "output": payload, **call},
    ]
    live = LiveMessage(registry, **options)
    with serving(project.root) as server:
        page.goto(f"{server.url}chat.html")
        page.evaluate(
            """names => {
                self.fired = [];
                for (const name of names)
                    addEventListener(`fable:${name}`, e => fired.push([name, e.detail.payload]));
            }""",
            list(registry["note"].renderer.handlers),
        )
        for update in [*(u for chunk in chunks for u in live.apply(chunk)), *live.finish()]:
            page.evaluate("u => fable.update(u, document.getElementById('chat'))", update)
        yield page.locator("[data-fable-view=ready]")


def _app_tags(project):
    settings = read_settings(project.gallery, Problems())[0]
    links = (f'<link rel="stylesheet" href="/gallery/{name}">' for name in settings.stylesheets)
    scripts = (f'<script defer src="/gallery/{name}"></script>' for name in settings.scripts)
    return "".join([*links, *scripts])
