"""Has each library hold the same chat with a scripted model, and saves it as that library does.

Run `python -m tests.chats.record` to write `files/` again. `record.mjs` does so for AI SDK 4.
In the chat, one call succeeds, one fails, and the last is never answered.
"""

import asyncio
import json
from pathlib import Path

import agents
import anthropic
import httpx2
import openai
import pydantic_ai
from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langchain_core import load, messages, tools
from langchain_core.language_models import GenericFakeChatModel
from langgraph.checkpoint.memory import InMemorySaver
from pydantic import BaseModel
from pydantic_ai.messages import ModelResponse, TextPart, ThinkingPart, ToolCallPart
from pydantic_ai.models.function import FunctionModel
from pydantic_core import to_jsonable_python

FILES = Path(__file__).parent / "files"
ASKED, SAID, MISSING = "Where are A-1 and B-2?", "I will look.", "There is no order B-2."
FIRST = [("c1", "find_order", {"number": "A-1"}), ("c2", "find_order", {"number": "B-2"})]
LAST = [("c3", "refund", {"number": "A-1"})]


class Order(BaseModel):
    number: str
    item: str
    paid: bool
    note: str | None = None


def find(number, error):
    if number != "A-1":
        raise error(MISSING)
    return Order(number=number, item="Thé, 'loose'", paid=True)


def save(name, value):
    value = to_jsonable_python(value)
    if name.endswith(".jsonl"):
        text = "\n".join(json.dumps(line, ensure_ascii=False) for line in value)
    else:
        text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    (FILES / name).write_text(f"{text}\n", encoding="utf-8")


def scripted(replies):
    left = iter(replies)
    return httpx2.MockTransport(lambda request: httpx2.Response(200, json=next(left)))


def with_pydantic_ai():
    first = [ToolCallPart(name, json.dumps(args), id) for id, name, args in FIRST]
    last = [ToolCallPart(name, args, id) for id, name, args in LAST]
    replies = iter([[ThinkingPart("Two orders."), TextPart(SAID), *first], last, [TextPart("No.")]])
    agent = pydantic_ai.Agent(
        FunctionModel(lambda *_: ModelResponse(next(replies))),
        system_prompt="Be brief.",
        output_type=[str, pydantic_ai.DeferredToolRequests],
    )

    @agent.tool_plain
    def find_order(number: str) -> Order:
        return find(number, pydantic_ai.ModelRetry)

    @agent.tool_plain(requires_approval=True)
    def refund(number: str) -> str:
        return "Done."

    result = agent.run_sync(ASKED)
    save("pydantic-ai.json", json.loads(result.all_messages_json()))
    denial = pydantic_ai.DeferredToolResults(approvals={"c3": pydantic_ai.ToolDenied("Too late.")})
    denied = agent.run_sync(message_history=result.all_messages(), deferred_tool_results=denial)
    save("pydantic-ai.denied.jsonl", [result.new_messages(), denied.new_messages()])


class ScriptedChat(GenericFakeChatModel):
    def bind_tools(self, *_, **__):
        return self


def with_langchain():
    def reply(text, calls):
        listed = [{"id": id, "name": name, "args": args} for id, name, args in calls]
        return messages.AIMessage(text, tool_calls=listed)

    def run(convert):
        @tools.tool
        def find_order(number: str):
            """Find an order."""
            return convert(find(number, tools.ToolException))

        @tools.tool
        def refund(number: str):
            """Refund an order."""

        find_order.handle_tool_error = True
        agent = create_agent(
            ScriptedChat(messages=iter([reply(SAID, FIRST), reply("", LAST)])),
            [find_order, refund],
            middleware=[HumanInTheLoopMiddleware({"refund": True})],
            checkpointer=InMemorySaver(),
        )
        thread = {"configurable": {"thread_id": "1"}}
        agent.invoke({"messages": [("user", ASKED)]}, thread)
        return agent.get_state(thread)

    state = run(Order.model_dump)
    chat = state.values["messages"]
    save("langchain.to-dict.json", messages.messages_to_dict(chat))
    save("langchain.dumps.json", json.loads(load.dumps(chat)))
    save("langchain.model-dump.jsonl", [message.model_dump() for message in chat])
    save("langgraph.state.json", {"values": state.values, "next": state.next})
    save("langgraph.repr.json", load.dumpd(run(lambda order: order).values))


def with_chat_completions():
    def reply(text, calls):
        listed = [
            {"id": id, "type": "function", "function": {"name": n, "arguments": json.dumps(args)}}
            for id, n, args in calls
        ]
        message = {"role": "assistant", "content": text, "tool_calls": listed}
        choice = {"index": 0, "finish_reason": "tool_calls", "message": message}
        return {"id": "r", "object": "chat.completion", "created": 0, "choices": [choice]}

    http = httpx2.Client(transport=scripted([reply(SAID, FIRST), reply(None, LAST)]))
    create = openai.OpenAI(api_key="none", http_client=http).chat.completions.create
    chat = [{"role": "developer", "content": "Be brief."}, {"role": "user", "content": ASKED}]
    first = create(model="m", messages=chat)
    log = [{"request": {"model": "m", "messages": chat.copy()}, "response": first}]
    chat.append(first.choices[0].message)
    # This API has no mark for a failure.
    for id, content in (("c1", find("A-1", None).model_dump_json()), ("c2", MISSING)):
        chat.append({"role": "tool", "tool_call_id": id, "content": content})
    last = create(model="m", messages=chat)
    save("openai-chat.json", [*chat, last.choices[0].message])
    log.append({"request": {"model": "m", "messages": chat}, "response": last})
    save("openai-chat.log.jsonl", log)


def responses():
    text = {"type": "output_text", "text": SAID, "annotations": []}
    said = {"type": "message", "id": "m", "role": "assistant", "status": "completed"}
    thought = {
        "type": "reasoning",
        "id": "t",
        "summary": [{"type": "summary_text", "text": "Two."}],
    }
    for before, calls in (([thought, said | {"content": [text]}], FIRST), ([], LAST)):
        listed = [
            {"type": "function_call", "id": f"fc_{id}", "call_id": id, "name": name}
            | {"arguments": json.dumps(args), "status": "completed"}
            for id, name, args in calls
        ]
        yield {"id": "r", "object": "response", "created_at": 0, "output": [*before, *listed]}


def with_responses():
    http = httpx2.Client(transport=scripted(responses()))
    create = openai.OpenAI(api_key="none", http_client=http).responses.create
    asked = {"role": "user", "content": ASKED}
    results = [
        {"type": "function_call_output", "call_id": id, "output": output}
        for id, output in (("c1", find("A-1", None).model_dump_json()), ("c2", MISSING))
    ]
    first, last = create(model="m", input=[asked]), create(model="m", input=results)
    save("openai-responses.jsonl", [asked, first.to_dict(), *results, last.to_dict()])


def with_agents_sdk():
    @agents.function_tool
    def find_order(number: str) -> Order:
        return find(number, LookupError)

    @agents.function_tool(needs_approval=True)
    def refund(number: str) -> str:
        return "Done."

    agents.set_tracing_disabled(True)
    http = httpx2.AsyncClient(transport=scripted(responses()))
    model = agents.OpenAIResponsesModel("m", openai.AsyncOpenAI(api_key="none", http_client=http))
    agent = agents.Agent("Shop", model=model, tools=[find_order, refund])
    save("openai-agents.json", asyncio.run(agents.Runner.run(agent, ASKED)).to_input_list())


def with_anthropic():
    def reply(before, calls):
        listed = [{"type": "tool_use", "id": i, "name": n, "input": args} for i, n, args in calls]
        usage = {"input_tokens": 1, "output_tokens": 1}
        message = {"id": "m", "type": "message", "role": "assistant", "model": "m", "usage": usage}
        return message | {"content": [*before, *listed], "stop_reason": "tool_use"}

    @anthropic.beta_tool
    def find_order(number: str) -> str:
        """Find an order."""
        return find(number, LookupError).model_dump_json()

    thought = {"type": "thinking", "thinking": "Two orders.", "signature": "s"}
    replies = [reply([thought, {"type": "text", "text": SAID}], FIRST), reply([], LAST)]
    client = anthropic.Anthropic(
        api_key="none", http_client=httpx2.Client(transport=scripted(replies))
    )
    chat = [{"role": "user", "content": ASKED}]
    runner = client.beta.messages.tool_runner(
        model="m", max_tokens=9, tools=[find_order], messages=chat.copy()
    )
    chat += [next(runner).to_dict(), runner.generate_tool_call_response(), next(runner).to_dict()]
    save("anthropic.json", {"model": "m", "system": "Be brief.", "messages": chat})


if __name__ == "__main__":
    with_pydantic_ai()
    with_langchain()
    with_chat_completions()
    with_responses()
    with_agents_sdk()
    with_anthropic()
