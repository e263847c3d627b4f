import asyncio
import json

import pytest
from anthropic.types import ToolParam
from mcp.types import Tool as McpTool
from openai.types.chat import ChatCompletionFunctionToolParam
from openai.types.responses import FunctionToolParam
from pydantic import TypeAdapter
from pydantic_ai import Agent, DeferredToolRequests, DeferredToolResults
from pydantic_ai.messages import ModelResponse, TextPart, ToolCallPart
from pydantic_ai.models.function import FunctionModel

from fable_gallery.adapters import routing_prompt, run_call, tool_definitions
from fable_gallery.adapters.pydantic_ai import reply, toolset
from tests.support import part

HELLO = {"text": "Hello"}


@pytest.mark.parametrize(
    ("format", "shape"),
    [
        ("openai", FunctionToolParam),
        ("openai-chat", ChatCompletionFunctionToolParam),
        ("anthropic", ToolParam),
    ],
)
def test_definitions_fit_the_clients_own_types(catalogue, format, shape):
    definitions = tool_definitions(catalogue, format)
    assert len(definitions) == len(catalogue)
    assert TypeAdapter(list[shape]).validate_python(definitions, strict=True) == definitions
    assert '"strict": true' not in json.dumps(definitions)


def test_definitions_fit_mcps_own_type(catalogue):
    for definition in tool_definitions(catalogue, "mcp"):
        tool = McpTool.model_validate(definition)
        assert tool.model_dump(by_alias=True, exclude_none=True) == definition


def test_the_command_prints_definitions_and_the_prompt(project):
    manifest = "---\nowner: support\n---\nUse it for notes."
    project.add(
        fields="replies: list['Note'] = []",
        tool="needs_approval=True",
        files={"manifest.md": manifest},
    )
    project.edit("gallery/note/component.py", "class Note", "print('noise')\nclass Note")
    (tool,) = json.loads(project.command("tools", "--format", "ai-sdk").stdout)
    assert (tool["name"], tool["inputSchema"]["type"], tool["needsApproval"]) == (
        "note",
        "object",
        True,
    )
    prompt = project.command("tools", "--prompt").stdout
    assert prompt.endswith('<tool name="note">\nUse it for notes.\n</tool>\n')
    assert "support" not in prompt
    project.add("no spaces", folder="odd")
    result = project.command("tools", "--format", "openai")
    assert result.returncode == 2
    assert "gallery/odd/component.py:11: openai refuses the name" in result.stderr


@pytest.fixture
def registry(project):
    project.add("echo")
    project.add(
        "pay",
        tool="execute=lambda note, context: context.append(note.text) or note, needs_approval=True",
    )
    project.add("crash", tool="execute=lambda note: {}['table orders_v2']")
    project.add("wrong", tool="execute=lambda note: 'x'", extra="output_schema=int")
    project.add("ask", extra="answer_schema=int", files={"manifest.md": "Ask rarely."})
    return project.registry()


def run(registry, call, **options):
    return asyncio.run(run_call(registry, call, **options))


@pytest.mark.parametrize(
    ("name", "payload"), [("crash", HELLO), ("wrong", HELLO), ("pay", {}), ("nobody", HELLO)]
)
def test_a_failure_says_nothing_unless_the_host_does(registry, caplog, name, payload):
    call = part(name, "input-available", input=payload)
    assert run(registry, call) == call | {
        "state": "output-error",
        "errorText": "An error occurred.",
    }
    assert caplog.records[0].exc_info
    assert run(registry, call, on_error=lambda error: "Sorry")["errorText"] == "Sorry"
    assert run(registry, call, on_error=lambda error: 1 / 0)["errorText"] == "An error occurred."


def test_a_call_runs_once_and_only_when_approved(registry):
    paid = []
    asked = run(
        registry,
        part("pay", "input-available", input=HELLO, approval={"approved": True}),
        context=paid,
    )
    assert asked["state"] == run(registry, asked, context=paid)["state"] == "approval-requested"

    def answered(approved):
        return asked | {
            "state": "approval-responded",
            "approval": asked["approval"] | {"approved": approved},
        }

    assert run(registry, answered(False), context=paid)["state"] == "output-denied"
    assert run(registry, answered("yes"), context=paid)["state"] == "approval-requested"
    assert paid == []
    done = run(registry, answered(True), context=paid)
    assert (done["output"], run(registry, done, context=paid), paid) == (HELLO, done, ["Hello"])


def test_an_echo_returns_its_input_and_a_question_waits(registry):
    assert run(registry, part("echo", "input-available", input=HELLO | {"x": 1}))["output"] == HELLO
    assert run(registry, part("ask", "input-available", input=HELLO))["state"] == "input-available"


def ask(agent, *prompt, **options):
    """`Agent.run_sync` leaves its event loop open, which warns in whichever test collects it."""
    return asyncio.run(agent.run(*prompt, **options))


def agent_that_calls(registry, *calls):
    """It makes each call in turn, and then says what the last one gave it."""
    waiting = list(calls)

    def model(messages, info):
        assert routing_prompt(registry) in info.instructions
        said = (
            ToolCallPart(*waiting.pop(0), "c")
            if waiting
            else TextPart(str(messages[-1].parts[-1].content))
        )
        return ModelResponse([said])

    return Agent(
        FunctionModel(model), toolsets=[toolset(registry)], output_type=[str, DeferredToolRequests]
    )


def test_an_agent_is_told_what_was_wrong_but_not_what_crashed(registry):
    assert (
        "text: Field required" in ask(agent_that_calls(registry, ("pay", {"ctx": 1})), "Go").output
    )
    assert ask(agent_that_calls(registry, ("crash", HELLO)), "Go").output == "An error occurred."


def test_an_agent_waits_for_approvals_and_answers(registry):
    agent, paid = agent_that_calls(registry, ("pay", HELLO), ("ask", HELLO)), []
    result = ask(agent, "Go", deps=paid)
    assert (len(result.output.approvals), paid) == (1, [])
    approved = DeferredToolResults(approvals={"c": True})
    result = ask(
        agent, message_history=result.all_messages(), deferred_tool_results=approved, deps=paid
    )
    assert (len(result.output.calls), paid) == (1, ["Hello"])
    answered = DeferredToolResults(calls={"c": 7})
    assert (
        ask(agent, message_history=result.all_messages(), deferred_tool_results=answered).output
        == "7"
    )


def test_a_models_own_failure_does_not_reach_the_wire(caplog):
    async def stream(messages, info):
        raise RuntimeError("key sk-123 is wrong")
        yield

    async def chunks():
        said = {"id": "u", "role": "user", "parts": [{"type": "text", "text": "Hi"}]}
        return [
            chunk async for chunk in reply(Agent(FunctionModel(stream_function=stream)), [said])
        ]

    assert {"type": "error", "errorText": "An error occurred."} in asyncio.run(chunks())
    assert "sk-123" in caplog.text


def test_an_agent_may_correct_arguments_that_are_no_object(registry):
    agent = agent_that_calls(registry, ("echo", "[1]"), ("echo", {}), ("echo", HELLO))
    assert "Hello" in ask(agent, "Go").output


def test_a_reply_suits_an_agent_with_a_validator_and_a_chat_without_ids():
    async def stream(messages, info):
        yield str(messages[-1].parts[0].content)

    async def chunks():
        agent = Agent(
            FunctionModel(stream_function=stream), output_type=[str, DeferredToolRequests]
        )
        agent.output_validator(lambda text: text)
        said = {"role": "user", "parts": [{"type": "text", "text": "Go"}]}
        stopped = {"role": "assistant", "parts": [part(state="input-available", approval=None)]}
        return [chunk async for chunk in reply(agent, [said, stopped, said])]

    assert "It may have taken effect" in "".join(c.get("delta", "") for c in asyncio.run(chunks()))
