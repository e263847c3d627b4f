"""`mkdocs serve` in a project, as a test sees it."""

import os
import re
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from urllib.request import urlopen


class Served:
    def __init__(self, url, log):
        self.url, self._log = url, log

    @property
    def log(self):
        return self._log.read_text(encoding="utf-8")

    @property
    def rebuilds(self):
        return self.log.count("Reloading browsers")

    def get(self, path):
        with urlopen(self.url + path, timeout=60) as response:
            return response.read().decode()

    def preview(self, folder="note", key="hello"):
        return self.get(f"assets/fable-gallery/gallery/{folder}/{key}.preview.html")

    def wait_for(self, holds):
        deadline = time.monotonic() + 60
        while not holds():
            assert time.monotonic() < deadline, self.log
            time.sleep(0.02)

    @contextmanager
    def one_rebuild(self):
        before = self.rebuilds
        yield
        self.wait_for(lambda: self.rebuilds > before)
        self.get("gallery.json")  # This waits for every component.
        time.sleep(0.25)  # A second rebuild would have begun by now.
        assert self.log.count("Detected file changes") == before + 1, self.log


@contextmanager
def served(project, host="mkdocs"):
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    log = project.root.parent / "serve.log"
    # Python writes its bytecode, as it does for most people.
    env = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}
    command = [sys.executable, "-m", host, "serve", "--dev-addr", address]
    with (
        log.open("wb") as output,
        subprocess.Popen(command, cwd=project.root, env=env, stderr=output) as process,
    ):
        site = Served("", log)
        try:
            site.wait_for(lambda: "Serving on" in site.log or process.poll())
            site.url = re.search(r"Serving on (\S+)|$", site.log)[1]
            assert site.url, site.log
            yield site
        finally:
            process.send_signal(signal.SIGINT)
            try:
                process.wait(30)
            finally:
                process.kill()
    assert "Traceback" not in site.log, site.log
