"""`fable-gallery eval`, against an OpenAI-compatible server on loopback."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Barrier, Event, Lock, Thread
from time import sleep

import pytest
from click.testing import CliRunner

from fable_gallery.adapters import routing_prompt
from fable_gallery.tooling.cli.commands import commands
from fable_gallery.tooling.evals.evaluation import read_cases
from tests.support import git

VALID = '{"text": "Hello"}'


def says(text="", calls=(), finish="stop"):
    tool_calls = [
        {"id": f"c{index}", "type": "function", "function": {"name": name, "arguments": arguments}}
        for index, (name, arguments) in enumerate(calls)
    ]
    message = {"role": "assistant", "content": text, "tool_calls": tool_calls or None}
    choices = [{"index": 0, "message": message, "finish_reason": finish}]
    return 200, {
        "id": "1",
        "object": "chat.completion",
        "created": 1,
        "model": "m",
        "choices": choices,
    }


def calls(name, arguments=VALID):
    return says(calls=[(name, arguments)], finish="tool_calls")


def fails(message):
    return 400, {"error": {"message": message}}


class Completions(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request | {"headers": str(self.headers)})
        prompt = request["messages"][-1]["content"]
        self.server.before_reply(prompt)
        status, reply = self.server.replies[prompt]
        body = json.dumps(reply).encode()
        with suppress(ConnectionError):  # The client has timed out.
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@contextmanager
def model_server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Completions) as server:
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        server.requests, server.before_reply = [], lambda prompt: None
        server.replies = {
            "Note it": calls("note"),
            "Jot it": calls("note"),
            "Good day": says("Good day to you."),
            "Memo it": calls("memo"),
        }
        Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


@pytest.fixture
def server():
    with model_server() as server:
        yield server


@pytest.fixture
def run(project, server):
    note = "---\nshould_choose: [Note it, Jot it]\nshould_not_choose: [Good day, Memo it]\n---\nFor notes."
    execute = "execute=lambda note: open(__file__ + '.ran', 'w').close() or note"
    project.add("note", tool=execute, files={"manifest.md": note})
    project.add("memo", files={"manifest.md": "---\nshould_choose: [Memo it]\n---\nFor memos."})

    def run(*arguments, model="m", url=server.url, env=None):
        address = () if url is None else ("--base-url", url)
        command = ["eval", "--gallery", str(project.gallery), "--model", model, *address]
        # In this process, as pydantic-ai takes seconds to import, but off the browser's loop.
        with ThreadPoolExecutor() as pool:
            invoke = partial(CliRunner().invoke, env=env, catch_exceptions=False)
            result = pool.submit(invoke, commands, [*command, *arguments]).result()
        result.json = json.loads(result.stdout) if "--json" in arguments else None
        return result

    return run


def statuses(result):
    return {
        (p["tool"], p["prompt"]): p["status"]
        for p in result.json["prompts"]
        if p["status"] != "right"
    }


def test_the_model_gets_the_real_tools_and_prompt_and_nothing_is_executed(project, server, run):
    result = project.command("eval", "--model", "m", "--base-url", server.url)
    assert (result.returncode, result.stderr) == (0, "")
    assert "Right choices: 5 of 5 (100%). Valid payloads: 3 of 3 (100%)." in result.stdout
    assert sorted(r["messages"][-1]["content"] for r in server.requests) == sorted(server.replies)
    request = server.requests[0]
    assert request["messages"][0] == {
        "role": "system",
        "content": routing_prompt(project.registry()),
    }
    assert request["tool_choice"] == "auto"
    tools = {tool["function"]["name"]: tool["function"] for tool in request["tools"]}
    assert set(tools) == {"memo", "note"}
    assert tools["note"]["description"] == "Show a note."
    assert tools["note"]["parameters"]["properties"]["text"]["description"] == "What it says."
    assert not list(project.gallery.rglob("*.ran"))


def test_wrong_choices_and_confusions_are_reported(server, run):
    server.replies |= {"Note it": calls("memo"), "Jot it": says("No."), "Good day": calls("note")}
    result = run("--json")
    assert result.exit_code == 1
    assert statuses(result) == {("note", p): "wrong" for p in ("Note it", "Jot it", "Good day")}
    assert result.json["score"] == {
        "choices": {"count": 2, "of": 5},
        "chosen": {"count": 1, "of": 3},
        "avoided": {"count": 1, "of": 2},
        "valid": {"count": 3, "of": 3},
        "passed": {"count": 2, "of": 5},
        "errors": 0,
    }
    assert result.json["confusions"] == [
        {"expected": "note", "chosen": "memo", "count": 1},
        {"expected": "note", "chosen": None, "count": 1},
    ]
    text = run().stdout
    assert "Expected note, got memo: 1 time." in text
    assert "should not choose note; chose note" in text
    assert ["note", "0/2", "1/2", "1/4", "0"] in map(str.split, text.splitlines())


def test_every_call_of_an_answer_counts(server, run):
    both = says(calls=[("memo", VALID), ("note", VALID)])
    server.replies |= {"Note it": both, "Memo it": both}
    assert statuses(run("--json")) == {("note", "Memo it"): "wrong"}


@pytest.mark.parametrize(
    ("reply", "fault"),
    [
        (calls("note", '{"text": 3}'), "text: Input should be a valid string"),
        (calls("note", ""), "text: Field required"),
        (calls("note", '{"text": "Hel'), "the arguments are not JSON"),
        (calls("note", "[]"), "Input should be an object"),
        (calls("note", "[" * 200 + "]" * 200), "The payload is nested deeper than 100 levels."),
        (says(calls=[("note", VALID), ("made_up", VALID)]), "there is no such tool"),
    ],
)
def test_a_right_choice_with_a_bad_payload_does_not_pass(server, run, reply, fault):
    server.replies["Note it"] = reply
    result = run("--json")
    assert (result.exit_code, statuses(result)) == (1, {("note", "Note it"): "invalid"})
    assert result.json["score"]["choices"] == {"count": 5, "of": 5}
    assert [c["fault"] for p in result.json["prompts"] for c in p["calls"] if c["fault"]] == [fault]


def test_a_validator_that_raises_makes_the_payload_invalid(project, run):
    manifest = {"manifest.md": "---\nshould_choose: [Memo it]\n---\n"}
    project.add(
        "memo", fields="def model_post_init(self, _): raise KeyError('tax')", files=manifest
    )
    result = run()
    assert result.exit_code == 1
    assert "memo: the schema raised KeyError: 'tax'" in result.stdout


def test_the_threshold_is_met_exactly(server, run):
    server.replies["Note it"] = says("No.")
    assert [run("--fail-under", percent).exit_code for percent in ("80", "80.1")] == [0, 1]


@pytest.mark.parametrize(
    "reply", [fails("Too long"), (200, {"choices": []}), says("Well", finish="length")]
)
def test_an_error_is_no_choice_cannot_pass_and_is_asked_again(server, run, reply):
    server.replies |= {"Note it": reply, "Good day": reply}
    result = run("--json", "--fail-under", "0")
    assert (result.exit_code, result.json["ok"], result.json["confusions"]) == (2, False, [])
    assert statuses(result) == {("note", "Note it"): "error", ("note", "Good day"): "error"}
    assert result.json["score"]["choices"] == {"count": 3, "of": 3}

    server.replies |= {"Note it": calls("note"), "Good day": says("Hello.")}
    again = run("--json")
    assert (again.exit_code, again.json["asked"], again.json["cached"]) == (0, 2, 2)


def test_a_run_with_only_errors_gives_the_reason_once(server, run):
    server.replies = dict.fromkeys(server.replies, fails("No such model"))
    result = run()
    assert (result.exit_code, result.stdout.count("No such model")) == (2, 1)
    assert "incomplete, with 5 errors" in result.stdout


def test_a_slow_request_times_out_alone(server, run):
    over = Event()
    server.before_reply = lambda prompt: prompt == "Note it" and over.wait(60)
    result = run("--json", "--timeout", "3", "--jobs", "1")
    over.set()
    assert statuses(result) == {("note", "Note it"): "error"}
    assert "No answer within 3 s" in result.stdout


def test_requests_run_side_by_side_up_to_the_bound(server, run):
    pair, lock, running, counts = Barrier(2, timeout=20), Lock(), set(), []

    def meet(prompt):
        with lock:
            running.add(prompt)
            counts.append(len(running))
        pair.wait()
        sleep(0.2)  # Time for a third to arrive, if one were let through.
        running.discard(prompt)

    server.before_reply = meet
    assert (run("--jobs", "2").exit_code, max(counts)) == (0, 2)


def test_answers_are_cached_until_something_that_is_sent_changes(project, server, run):
    def asked(*arguments, **options):
        server.requests.clear()
        assert run(*arguments, **options).exit_code == 0
        return len(server.requests)

    assert [asked(), asked(), asked("--no-cache"), asked(model="other")] == [4, 0, 4, 4]
    project.edit("gallery/memo/manifest.md", "For memos.", "For long memos.")
    assert asked() == 4
    project.edit("gallery/note/manifest.md", "Jot it", "Pen it")
    server.replies["Pen it"] = calls("note")
    assert asked() == 1
    with model_server() as other:
        other.replies = server.replies
        run(url=other.url)
        assert len(other.requests) == 4


@pytest.mark.parametrize("old", ["Show a note.", "What it says."])
def test_a_changed_definition_is_asked_again(project, server, run, old):
    run()
    project.edit("gallery/memo/component.py", old, "Something else entirely.")
    assert project.command("eval", "--model", "m", "--base-url", server.url).returncode == 0
    assert len(server.requests) == 8


def test_a_damaged_cache_is_ignored_and_git_never_sees_it(project, run):
    run("--no-cache")
    assert not (project.root / ".fable-gallery").exists()
    run()
    git(project.root, "init", "--quiet")
    assert ".fable-gallery" not in git(project.root, "status", "--porcelain")
    files = (project.root / ".fable-gallery").rglob("*.json")
    for file, damage in zip(
        files, (b"", b"\xff{", b"[]", b'{"calls": [1], "text": ""}'), strict=True
    ):
        file.write_bytes(damage)
    assert [run("--json").json["asked"] for _ in range(2)] == [4, 0]


def test_a_cache_that_cannot_be_written_does_not_stop_the_run(project, run):
    project.write(".fable-gallery", "A file is in the way.")
    result = run()
    assert result.exit_code == 0
    assert "Answers could not be cached" in result.stdout


def test_a_server_gets_only_the_key_that_was_meant_for_it(server, run):
    env = dict.fromkeys(("OPENAI_API_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"), "for-openai")
    run("memo", "--no-cache", env=env)
    run("memo", "--no-cache", env=env | {"FABLE_GALLERY_API_KEY": "for-this-server"})
    without, with_key = (request["headers"] for request in server.requests)
    assert "for-openai" not in without + with_key
    assert "Bearer for-this-server" in with_key


def test_a_provider_is_reached_by_its_name(server, run):
    env = {"OPENAI_API_KEY": "for-openai", "OPENAI_BASE_URL": server.url}
    assert run(model="openai-chat:m", url=None, env=env).exit_code == 0
    assert "Bearer for-openai" in server.requests[0]["headers"]


def test_what_the_model_wrote_cannot_drive_the_terminal(server, run):
    text = "red\x1b]0;title\x07\x9b2J\r\nforged"
    server.replies |= {"Note it": says(text), "Jot it": calls(text), "Good day": fails(text)}
    printed = run().stdout
    assert r"red\x1b]0;title\x07\x9b2J forged" in printed
    assert all(line.isprintable() and not line.startswith("forged") for line in printed.split("\n"))


def test_names_narrow_the_prompts_but_not_the_tools(server, run):
    assert list(run("memo", "--json").json["tools"]) == ["memo"]
    assert [len(request["tools"]) for request in server.requests] == [2]


def test_tools_without_prompts_are_named(project, run):
    project.add("bare")
    assert run("--json").json["notes"] == ["These tools have no prompts: bare."]
    result = run("bare", "memo")
    assert result.exit_code == 2
    assert "`bare` has no prompts" in result.stderr


def test_a_gallery_without_prompts_cannot_pass(project, run):
    for manifest in project.gallery.rglob("manifest.md"):
        manifest.unlink()
    result = run("--json")
    assert result.exit_code == 2
    assert "no tool has prompts" in result.json["problems"][0]["message"]


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        (["nots"], {}, "Did you mean `note`?"),
        (["--fail-under", "nan"], {}, "not a number"),
        ([], {"url": "localhost:8080"}, "write it as http://"),
        ([], {"url": ""}, "write it as http://"),
        ([], {"url": None, "model": "llama"}, "--model takes PROVIDER:MODEL"),
    ],
)
def test_a_mistake_is_explained_before_anything_is_sent(server, run, arguments, options, message):
    result = run(*arguments, **options)
    assert (result.exit_code, server.requests) == (2, [])
    assert message in result.stderr


def test_a_missing_key_is_named(server, run):
    env = dict.fromkeys(("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"))
    result = run(model="anthropic:m", url=None, env=env | {"ANTHROPIC_BASE_URL": server.url})
    assert result.exit_code == 2
    assert "ANTHROPIC_API_KEY" in result.stderr


@pytest.mark.parametrize(
    ("package", "install"),
    [("pydantic_ai", "pydantic-ai-slim"), ("openai", "pydantic-ai-slim[openai]")],
)
def test_a_missing_package_is_named(project, server, run, package, install):
    script = f"import sys; sys.modules[{package!r}] = None; from fable_gallery.tooling.cli.commands import commands; commands()"
    command = [sys.executable, "-c", script, "eval", "--model", "m", "--base-url", server.url]
    result = subprocess.run(command, cwd=project.root, capture_output=True, text=True)
    assert result.returncode == 2
    assert f'pip install "{install}"' in result.stderr


def test_each_tool_of_the_catalogue_has_prompts_of_both_kinds(catalogue):
    kinds = {(case.tool, case.should_choose) for case in read_cases(catalogue, ())}
    assert kinds == {(component.name, kind) for component in catalogue for kind in (True, False)}
