"""Grades answers by whether the choice was right, and whether each payload passes its schema."""

import json
from collections import Counter
from dataclasses import dataclass
from typing import Literal, Self

from pydantic import ValidationError

from fable_gallery.folder.mismatches import in_pydantics_words
from fable_gallery.limits import LimitError
from fable_gallery.registry import Registry
from fable_gallery.tooling.evals.answers import Answer, ModelCall

Status = Literal["right", "wrong", "invalid", "error"]
_MOST_FIELDS = 3


@dataclass(frozen=True)
class RoutingCase:
    """A prompt from a manifest, and whether the model should answer it with that tool."""

    tool: str
    prompt: str
    should_choose: bool


@dataclass(frozen=True)
class Payload:
    call: ModelCall
    fault: str | None


@dataclass(frozen=True)
class RoutingResult:
    case: RoutingCase
    payloads: tuple[Payload, ...]
    text: str
    error: str | None

    @property
    def chosen(self) -> list[str]:
        return list(dict.fromkeys(payload.call.tool for payload in self.payloads))

    @property
    def status(self) -> Status:
        if self.error is not None:
            return "error"
        if (self.case.tool in self.chosen) != self.case.should_choose:
            return "wrong"
        return "invalid" if any(payload.fault for payload in self.payloads) else "right"


@dataclass(frozen=True)
class Share:
    count: int
    of: int

    @classmethod
    def where(cls, facts: list[bool]) -> Self:
        return cls(sum(facts), len(facts))


@dataclass(frozen=True)
class Score:
    """The shares of right answers. A request that failed is counted in `errors` alone."""

    choices: Share
    chosen: Share
    avoided: Share
    valid: Share
    passed: Share
    errors: int

    @classmethod
    def of(cls, results: list[RoutingResult]) -> Self:
        answered = [result for result in results if result.status != "error"]
        # A prompt that two manifests list is asked once, so its payloads count once.
        payloads = {result.case.prompt: result.payloads for result in answered}
        return cls(
            choices=Share.where([r.status != "wrong" for r in answered]),
            chosen=Share.where([r.status != "wrong" for r in answered if r.case.should_choose]),
            avoided=Share.where(
                [r.status != "wrong" for r in answered if not r.case.should_choose]
            ),
            valid=Share.where([not p.fault for each in payloads.values() for p in each]),
            passed=Share.where([r.status == "right" for r in answered]),
            errors=len(results) - len(answered),
        )

    def reaches(self, percent: float) -> bool:
        return not self.errors and 100 * self.passed.count >= percent * self.passed.of


def grade(registry: Registry, case: RoutingCase, answer: Answer) -> RoutingResult:
    payloads = tuple(Payload(call, _fault(registry, call)) for call in answer.calls)
    return RoutingResult(case, payloads, answer.text, answer.error)


def confusions(results: list[RoutingResult]) -> Counter[tuple[str, str | None]]:
    """How often one tool was expected and another chosen. `None` stands for no tool at all."""
    pairs: Counter[tuple[str, str | None]] = Counter()
    for result in results:
        if result.status == "wrong" and result.case.should_choose:
            pairs.update((result.case.tool, other) for other in result.chosen or (None,))
    return pairs


def _fault(registry: Registry, call: ModelCall) -> str | None:
    if call.tool not in registry:
        return "there is no such tool"
    try:
        payload = json.loads(call.arguments)
    except ValueError, RecursionError:
        return "the arguments are not JSON"
    try:
        registry[call.tool].input.validate(payload)
    except ValidationError as error:
        return in_pydantics_words(error, _MOST_FIELDS)
    except LimitError as error:
        return str(error)
    except Exception as error:  # Pydantic lets all but a validator's ValueError through.
        return f"the schema raised {type(error).__name__}: {error}"
    return None
