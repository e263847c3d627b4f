"""A PostgreSQL server of the tests' own, on the loopback and in a temporary folder."""

import os
import secrets
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest


def programs():
    """The folder of the server's programs, which Debian keeps off the PATH."""
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    if initdb := debian[-1] if debian else shutil.which("initdb"):
        return Path(initdb).resolve().parent
    give_up = pytest.fail if os.environ.get("FABLE_NEEDS_POSTGRESQL") else pytest.skip
    return give_up("PostgreSQL is not installed: there is no `initdb`")


@contextmanager
def postgresql():
    """Yields the address of an empty database. Its sessions are in New York."""
    folder_of_programs, password = programs(), secrets.token_hex()
    # The server refuses to run as root.
    user = "nobody" if os.name == "posix" and os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory() as name, socket.socket() as probe:
        folder = Path(name)
        (folder / "password").write_text(password)
        for path in (folder, folder / "password") if user else ():
            shutil.chown(path, user)

        def run(program, *arguments):
            command = [folder_of_programs / program, "--pgdata=data", *arguments]
            # Not a pipe, which the server would keep open.
            with tempfile.TemporaryFile("w+") as output:
                done = subprocess.run(command, cwd=folder, user=user, stdout=output, stderr=output)
                output.seek(0)
                assert done.returncode == 0, output.read()

        run(
            "initdb",
            *("--username=fable", "--pwfile=password", "--auth=scram-sha-256"),
            *("--encoding=UTF8", "--no-locale", "--no-sync"),
        )
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
        probe.close()
        with (folder / "data/postgresql.conf").open("a") as settings:
            settings.write(
                f"listen_addresses = '127.0.0.1'\nport = {port}\nunix_socket_directories = ''\n"
                "timezone = 'America/New_York'\nfsync = off\n"
            )
        run("pg_ctl", "start", "--wait")
        try:
            yield f"postgresql+psycopg://fable:{password}@127.0.0.1:{port}/postgres"
        finally:
            run("pg_ctl", "stop", "--mode=immediate")
