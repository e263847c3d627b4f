"""What is past a limit is refused by name, before it can use up time or memory."""

import json
import subprocess
import sys
from textwrap import dedent

import pytest

from tests.support import part

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux caps memory")

CAP = "import resource; resource.setrlimit(resource.RLIMIT_AS, (600 * 10**6,) * 2)\n"
COMMAND = "import runpy; runpy.run_module('fable_gallery', run_name='__main__')"
LARGE, DEEP = "larger than 10 MB", "nested deeper than 100"
BOMB = "a0: &a0 []\n" + "".join(
    f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 10)}]\n" for n in range(1, 30)
)


def capped(project, code, *arguments):
    result = subprocess.run(
        [sys.executable, "-c", CAP + dedent(code), *arguments],
        cwd=project.root,
        capture_output=True,
        encoding="utf-8",
        timeout=120,
    )
    assert "Traceback" not in result.stderr, result.stderr
    return result


def nested(depth):
    return '{"a":' * depth + "1" + "}" * depth


def call(payload):
    return json.dumps(part(input={"text": None})).replace("null", payload) + "\n"


def test_files_of_a_gallery(project):
    cases = [
        ("samples.yaml", BOMB, LARGE),
        ("samples.yaml", f"a: &a {'茶' * 100_000}\nb: [{'*a, ' * 40}]", LARGE),
        ("samples.yaml", f"a: &a {nested(60)}\nb: {'[' * 60}*a{']' * 60}", DEEP),
        ("samples.yaml", f"a: {{input: {nested(101)}}}", DEEP),
        ("samples.json", nested(100_000), DEEP),
        ("samples.json", json.dumps("x" * 10_000_000), LARGE),
        ("manifest.md", f"---\n{BOMB}---\n", LARGE),
        ("manifest.md", f"---\n{nested(100_000)}\n---\n", DEEP),
    ]
    for number, (name, text, _) in enumerate(cases):
        files = {"samples.yaml": None} if name == "samples.json" else {}
        project.add(f"n{number}", files=files | {name: text.encode()})
    result = capped(project, COMMAND, "check")
    assert result.returncode == 1
    for found, (number, (name, _, limit)) in zip(
        result.stdout.splitlines()[:-2], enumerate(cases), strict=True
    ):
        assert found.startswith(f"gallery/n{number}/{name}:") and limit in found


@pytest.mark.parametrize(("text", "limit"), [(BOMB, LARGE), (nested(200), DEEP)], ids=[LARGE, DEEP])
def test_settings(project, text, limit):
    project.add()
    project.write("gallery/gallery.yml", text)
    code = """
        from fable_gallery import GalleryError, Registry
        try:
            Registry.from_folder("gallery")
        except GalleryError as error:
            print(error)
    """
    for result in (capped(project, code), capped(project, COMMAND, "check")):
        assert result.stdout.startswith("gallery/gallery.yml:") and limit in result.stdout


def test_many_values_deep_in_a_file_do_not_fill_memory(project):
    project.write("a.json", "[" * 99 + "1," * 700_000 + "1" + "]" * 99)
    assert (
        "takes only an object" in capped(project, COMMAND, "new", "a", "--payload", "a.json").stderr
    )


def test_payloads_and_streams_in_an_app(project):
    project.add()
    project.write("bomb.yaml", BOMB)
    code = """
        import itertools, yaml
        from fable_gallery import Registry
        from fable_gallery.stream import Reducer, StreamError, read_sse

        def refusal(function, *arguments):
            try:
                function(*arguments)
            except StreamError as error:
                return error

        registry, deep, circle = Registry.from_folder("gallery"), {}, []
        for _ in range(100_000):
            deep = {"a": deep}
        circle.append(circle)
        for given in (yaml.safe_load(open("bomb.yaml")), ["x" * 10**6] * 10**5, deep, circle):
            part = {"type": "tool-note", "state": "input-available", "input": given}
            reducer = Reducer({"role": "assistant", "parts": [part]})
            print(ascii(registry.render_message(reducer.message)))
        chunk = {"type": "message-metadata", "messageMetadata": deep}
        reducer.apply(chunk)
        print(refusal(reducer.apply, chunk))
        print(refusal(list, read_sse([b"data: " + b"[" * 100_000 + b"\\n\\n"])))
        print(refusal(list, read_sse(itertools.chain([b"\\n\\n"], itertools.repeat(b"x" * 4096)))))
    """
    limits = [LARGE, LARGE, DEEP, DEEP, DEEP, DEEP, "line 3: an event is larger than 16 MB"]
    for found, limit in zip(capped(project, code).stdout.splitlines(), limits, strict=True):
        assert limit in found


def test_a_call_past_a_limit_does_not_hide_the_rest_of_a_chat(project):
    project.add()
    payloads = [nested(200), json.dumps("x" * 10_000_000), nested(100_000), '"Hello"']
    project.write("chat.jsonl", "".join(map(call, payloads)).encode())
    found = capped(project, COMMAND, "check", "--chats", "chat.jsonl").stdout.splitlines()
    for number, limit in enumerate([DEEP, LARGE, DEEP], 1):
        assert found[number - 1].startswith(f"chat.jsonl:{number}:") and limit in found[number - 1]
    result = capped(project, COMMAND, "render", "chat.jsonl")
    assert all(text in result.stdout for text in (DEEP, LARGE, "<p>Hello</p>"))
    assert result.returncode == 1 and f"chat.jsonl:3: the JSON is {DEEP}" in result.stderr


@pytest.mark.parametrize(
    ("name", "start", "limit"),
    [
        ("chat.sse", b": hi\ndata: " + b"x" * 16_000_000, "2: an event is larger than 16 MB"),
        ("chat.jsonl", b"{}\n[", "2: this JSON is larger than 100 MB"),
        ("chat.json", b"[\n", "1: this JSON is larger than 100 MB"),
    ],
    ids=["sse", "jsonl", "json"],
)
def test_a_chat_that_is_larger_than_memory(project, name, start, limit):
    with project.write(name, start).open("ab") as file:
        file.truncate(2 * 10**9)  # Sparse, so it takes no room on the disk.
    result = capped(project, COMMAND, "render", name)
    assert result.returncode == 2 and f"{name}:{limit}" in result.stderr


@pytest.mark.parametrize(("depth", "code", "said"), [(100, 0, "added"), (101, 2, DEEP)])
def test_a_new_components_payload(project, depth, code, said):
    project.write("a.json", nested(depth))
    result = capped(project, COMMAND, "new", "a", "--payload", "a.json")
    assert result.returncode == code and said in result.stdout + result.stderr


def test_an_endless_preview_is_not_photographed(project):
    project.add(template="<p style='height: 30000000px'></p>")
    result = project.command("approve", "note.hello")
    assert result.returncode == 1 and "taller than 30,000 px" in result.stdout + result.stderr


def test_a_dict_that_is_its_own_attributes_is_not_deep(project):
    class Attributes(dict):
        def __init__(self, **keys):
            super().__init__(keys)
            self.__dict__ = self

    project.add()
    given = {"type": "tool-note", "state": "output-available", "input": Attributes(text="a")}
    assert project.registry().draw(given).view == "ready"
