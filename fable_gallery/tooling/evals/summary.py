"""An evaluation as lines for a person, or as JSON."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from fable_gallery.tooling.evals.evaluation import Evaluation
from fable_gallery.tooling.evals.scores import RoutingResult, Score, Share, confusions
from fable_gallery.tooling.phrases import counted, printable


def as_json(evaluation: Evaluation, threshold: float) -> dict[str, Any]:
    return {
        "model": evaluation.model,
        "ok": evaluation.score.reaches(threshold),
        "threshold": threshold,
        "asked": evaluation.asked,
        "cached": evaluation.cached,
        "score": asdict(evaluation.score),
        "tools": {tool: asdict(s) for tool, s in evaluation.scores_by_tool.items()},
        "confusions": [
            {"expected": expected, "chosen": chosen, "count": count}
            for (expected, chosen), count in confusions(evaluation.results).most_common()
        ],
        "prompts": [
            asdict(result.case)
            | {
                "status": result.status,
                "calls": [asdict(p.call) | {"fault": p.fault} for p in result.payloads],
                "text": result.text,
                "error": result.error,
            }
            for result in evaluation.results
        ],
        "notes": evaluation.notes,
    }


def as_text(evaluation: Evaluation) -> str:
    sections = (
        _findings(evaluation.results),
        _table(evaluation.scores_by_tool),
        _confusions(evaluation.results),
        _errors(evaluation.results),
        evaluation.notes,
        _totals(evaluation),
    )
    return "\n\n".join(filter(None, ("\n".join(lines) for lines in sections)))


def last_line(score: Score, threshold: float) -> str:
    if score.errors:
        return (
            f"The run is incomplete, with {counted(score.errors, 'error')}, so it cannot pass. "
            "Put the cause right and run it again."
        )
    relation = "reaches" if score.reaches(threshold) else "is under"
    return f"Passed: {_percent(score.passed)}, which {relation} {threshold:g}%."


def _findings(results: list[RoutingResult]) -> Iterator[str]:
    for result in results:
        if result.status in ("right", "error"):
            continue
        case = result.case
        expected = "should" if case.should_choose else "should not"
        yield f'{result.status:9}"{_plain(case.prompt, 88)}"'
        if result.status == "wrong":
            chosen = _plain(", ".join(result.chosen), 120) or "no tool"
            yield f"{'':9}{expected} choose {case.tool}; chose {chosen}"
            if result.text and not result.chosen:
                yield f'{"":9}said "{_plain(result.text, 83)}"'
        for payload in result.payloads:
            if payload.fault:
                yield f"{'':9}{_plain(payload.call.tool, 64)}: {_plain(payload.fault, 300)}"


def _table(scores: dict[str, Score]) -> Iterator[str]:
    rows = [("Tool", "Chosen", "Avoided", "Passed", "Errors")]
    for tool, score in scores.items():
        chosen, avoided, passed = (
            f"{share.count}/{share.of}" for share in (score.chosen, score.avoided, score.passed)
        )
        rows.append((tool, chosen, avoided, passed, str(score.errors)))
    width = max(len(row[0]) for row in rows)
    for tool, *cells in rows:
        yield tool.ljust(width) + "".join(cell.rjust(9) for cell in cells)


def _confusions(results: list[RoutingResult]) -> Iterator[str]:
    for (expected, chosen), count in confusions(results).most_common():
        instead = "no tool" if chosen is None else _plain(chosen, 64)
        yield f"Expected {expected}, got {instead}: {counted(count, 'time')}."


def _errors(results: list[RoutingResult]) -> Iterator[str]:
    """A wrong key fails every request alike, so each reason is given once."""
    for reason, count in Counter(r.error for r in results if r.error is not None).most_common():
        yield f"{'error':9}{counted(count, 'prompt')}: {_plain(reason, 400)}"


def _totals(evaluation: Evaluation) -> Iterator[str]:
    score = evaluation.score
    yield f"{evaluation.model}: {evaluation.asked:,} asked, {evaluation.cached:,} from the cache."
    yield f"Right choices: {_percent(score.choices)}. Valid payloads: {_percent(score.valid)}."


def _percent(share: Share) -> str:
    if not share.of:
        return "none to judge"
    # The figure is rounded down, so that a near miss never reads as the threshold itself.
    return f"{share.count:,} of {share.of:,} ({1000 * share.count // share.of / 10:g}%)"


def _plain(text: str, most: int) -> str:
    """The text as one short line. What a model or a server wrote must not drive the terminal."""
    line = printable(" ".join(text.split()))
    return line if len(line) <= most else f"{line[: most - 3]}..."
