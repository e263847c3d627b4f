"""What a model is sent, what it answers, and the cache of its answers."""

import json
from dataclasses import asdict, dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from fable_gallery.tooling.files import keep_out_of_git, write_atomically

_FORMAT = 1


@dataclass(frozen=True)
class Briefing:
    """The tools and instructions that go with every prompt."""

    tools: list[dict[str, Any]]
    instructions: str


@dataclass(frozen=True)
class ModelCall:
    tool: str
    arguments: str
    """The arguments as the model wrote them, which need not be JSON."""


@dataclass(frozen=True)
class Answer:
    calls: tuple[ModelCall, ...] = ()
    text: str = ""
    error: str | None = None
    """Why the request failed. A failure says nothing of what the model would choose."""


class AnswerCache:
    """Keeps answers and not their grades, so that each run grades them by today's schemas.

    Each answer is a file, so that runs can share the cache and a stopped run loses nothing.
    """

    def __init__(self, folder: Path, model: str, briefing: Briefing) -> None:
        self._folder = folder
        self._shared_key = sha256(json.dumps([_FORMAT, model, asdict(briefing)]).encode()).digest()
        self._shape = TypeAdapter(Answer)
        self.fault: OSError | None = None
        """Why an answer could not be kept. The answer was paid for, so the run goes on."""

    def get(self, prompt: str) -> Answer | None:
        try:
            return self._shape.validate_python(json.loads(self._file(prompt).read_bytes()))
        except OSError, ValueError, RecursionError:
            return None

    def put(self, prompt: str, answer: Answer) -> None:
        try:
            keep_out_of_git(self._folder)
            write_atomically(self._file(prompt), json.dumps(asdict(answer)).encode())
        except OSError as error:
            self.fault = error

    def _file(self, prompt: str) -> Path:
        key = sha256(self._shared_key + json.dumps(prompt).encode()).hexdigest()
        return self._folder / f"{key}.json"
