"""The `fable-gallery` command."""

import os
import subprocess
import sys


def main() -> None:
    # The order of a set of strings changes from run to run unless this is set before Python starts.
    if "PYTHONHASHSEED" not in os.environ:
        command, env = [sys.executable, *sys.orig_argv[1:]], os.environ | {"PYTHONHASHSEED": "0"}
        if os.name == "posix":
            os.execve(sys.executable, command, env)
        sys.exit(subprocess.call(command, env=env))
    from fable_gallery.tooling.cli.commands import commands

    commands(prog_name="fable-gallery")
