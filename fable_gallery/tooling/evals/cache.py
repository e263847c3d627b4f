"""Keeps answers, not verdicts, so that each run judges them by today's validators."""

from __future__ import annotations

import json
from dataclasses import asdict
from hashlib import sha256
from pathlib import Path

from pydantic import TypeAdapter

from fable_gallery.tooling.evals.answers import Answer, Briefing
from fable_gallery.tooling.files import keep_out_of_git, write_atomically

_FORMAT = 1


class AnswerCache:
    """One file for each answer, so that runs can share it and a stopped run loses nothing."""

    def __init__(self, folder: Path, model: str, briefing: Briefing) -> None:
        self._folder = folder
        self._shared_key = sha256(json.dumps([_FORMAT, model, asdict(briefing)]).encode()).digest()
        self._shape = TypeAdapter(Answer)
        self.fault: OSError | None = None
        """Why an answer could not be kept. It was paid for, so the run goes on."""

    def get(self, prompt: str) -> Answer | None:
        try:
            return self._shape.validate_python(json.loads(self._file(prompt).read_bytes()))
        except (OSError, ValueError, RecursionError):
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
