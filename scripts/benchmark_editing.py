"""Times `mkdocs serve`, from saving a file until the component's page and preview are served anew.

Takes a number of components, 100 by default. Prints JSON.
"""

import json
import re
import shutil
import signal
import socket
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from urllib.request import urlopen

from timing import start
from workload import write_project

RUNS = 7
CARD = "gallery/card0007"
PAGES = [
    "assets/fable-gallery/gallery/card0007/ready.preview.html",
    "assets/fable-gallery/card.css",
]


def fetch(url: str) -> str:
    with urlopen(url, timeout=120) as response:
        return str(response.read().decode())


def time_edit(url: str, edit: Callable[[str], object]) -> float:
    """As a browser would: wait to be told of the rebuild, then load the page and what it shows."""
    times = []
    for run in range(RUNS):
        page = url + json.loads(fetch(url + "gallery.json"))["components"][7]["page"]
        (epoch,) = re.findall(r"livereload\((\d+),", fetch(page))
        time.sleep(0.3 + run / 100)  # At another point of the watcher's round each time.
        mark, began = f"m{time.time_ns()}", time.perf_counter()
        edit(mark)
        fetch(f"{url}livereload/{epoch}/0")
        shown = fetch(page) + "".join(fetch(url + path) for path in PAGES)
        times.append(time.perf_counter() - began)
        if mark not in shown:
            sys.exit("An edit did not show, so there is no figure to report.")
    return round(statistics.median(times), 2)


def edits(project: Path) -> dict[str, Callable[[str], object]]:
    def marking(name: str) -> Callable[[str], object]:
        file = project / name
        return lambda mark: file.write_text(re.sub(r"\bm\d{1,20}\b", mark, file.read_text()))

    def add(mark: str) -> None:
        folder = shutil.copytree(project / CARD, project / "gallery" / mark)
        source = (folder / "component.py").read_text()
        (folder / "component.py").write_text(source.replace("Card0007", f"Card0007{mark}"))

    return {
        "a template": marking(f"{CARD}/view.html.jinja"),
        "a sample": marking(f"{CARD}/samples.yaml"),
        "a macro that every card uses": marking("gallery/_shared/ui.html"),
        "a model that every card imports": marking("shop.py"),
        "the app's CSS": marking("card.css"),
        "a new component": add,
    }


def share_files(project: Path) -> None:
    def append(file: Path, text: str) -> None:
        file.parent.mkdir(exist_ok=True)
        file.write_text((file.read_text() if file.exists() else "") + text)

    append(project / "gallery/_shared/ui.html", "{% macro foot() %}m0{% endmacro %}")
    append(
        project / "shop.py",
        "import pydantic\nclass Base(pydantic.BaseModel):\n    mark: str = 'm0'\n",
    )
    append(project / "card.css", "/* m0 */")
    append(project / CARD / "samples.yaml", "      - [m0, 1]\n")
    for file in project.glob("gallery/card*/component.py"):
        file.write_text(
            "from shop import Base\n" + file.read_text().replace("(BaseModel)", "(Base)")
        )
        foot = '{% import "ui.html" as ui %}{{ ui.foot() }} {{ mark | default }} m0'
        append(file.with_name("view.html.jinja"), foot)


def main() -> None:
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    with tempfile.TemporaryDirectory() as scratch:
        project = Path(scratch)
        write_project(project, int(sys.argv[1]) if sys.argv[1:] else 100, ".card { margin: 0 }")
        share_files(project)
        with start(project, "mkdocs", "serve", "--quiet", "--dev-addr", address) as server:
            try:
                while server.poll() is None:
                    with suppress(OSError):
                        fetch(f"http://{address}/")
                        break
                    time.sleep(0.1)
                report = {k: time_edit(f"http://{address}/", e) for k, e in edits(project).items()}
            finally:
                server.send_signal(signal.SIGINT)
    print(json.dumps(report, indent=2))


if __name__ == "__main__":
    main()
