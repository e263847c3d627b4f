"""The `fable-gallery` command.

Each command has a module, which imports its work only when it runs, so that `--help` is quick.
A command exits with 0 if all is well, 1 if it found something, and 2 if it could not run.
"""

import os
import subprocess
import sys
from io import TextIOWrapper

lazy from fable_gallery.tooling.cli.commands import commands


def main() -> None:
    # The order of a set of strings changes from run to run unless this is set before Python starts.
    if "PYTHONHASHSEED" not in os.environ:
        command, env = [sys.executable, *sys.orig_argv[1:]], os.environ | {"PYTHONHASHSEED": "0"}
        if os.name == "posix":
            os.execve(sys.executable, command, env)
        sys.exit(subprocess.call(command, env=env))
    for stream in (sys.stdout, sys.stderr):
        # A file or a pipe would get the locale's encoding, which may lack the gallery's characters.
        if isinstance(stream, TextIOWrapper):
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
    commands(prog_name="fable-gallery")
