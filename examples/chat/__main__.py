import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

import uvicorn

from examples.chat.app import create_app

parser = argparse.ArgumentParser(description="Serve the chat example on this machine.")
parser.add_argument("model", nargs="?", help="a pydantic-ai model's name; scripted by default")
parser.add_argument("--port", type=int, default=8000)
arguments = parser.parse_args()

with TemporaryDirectory() as scratch:
    app = create_app(arguments.model, Path(scratch))
    # An open page keeps its stream of updates open, which Ctrl-C should not wait for.
    uvicorn.run(app, port=arguments.port, timeout_graceful_shutdown=1)
