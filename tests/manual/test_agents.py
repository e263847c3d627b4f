"""Follows docs/agents.md with each framework, which holds its chats with a scripted model."""

import runpy
from contextlib import chdir

import pytest
from langchain.agents import create_agent
from langchain_core.language_models import GenericFakeChatModel
from langchain_core.messages import AIMessage
from pydantic_ai.messages import ModelResponse, TextPart, ToolCallPart
from pydantic_ai.models.function import FunctionModel

from tests.manual.test_examples import BLOCK, follow, keep_to_one_cell
from tests.support import REPOSITORY, Project, finish

PAGE = (REPOSITORY / "docs/agents.md").read_text(encoding="utf-8")


def with_pydantic_ai(shop, number):
    replies = iter([ToolCallPart("find_order", {"number": number}), TextPart("Here.")])
    model = FunctionModel(lambda *_: ModelResponse([next(replies)]))
    return finish(shop["agent"].run("Where is it?", model=model))


def with_langchain(shop, number):
    class Scripted(GenericFakeChatModel):
        def bind_tools(self, *_, **__):
            return self

    call = {"id": "c", "name": "find_order", "args": {"number": number}}
    model = Scripted(messages=iter([AIMessage("", tool_calls=[call]), "Here."]))
    return create_agent(model, [shop["find_order"]]).invoke({"messages": "Where is it?"})


@pytest.mark.parametrize(("block", "chat"), [(0, with_pydantic_ai), (1, with_langchain)])
def test_an_agent_and_its_chats_become_a_tested_gallery(tmp_path, block, chat):
    project = Project(tmp_path / "app")
    for written in ("mkdocs.yml", "docs/index.md", "gallery/gallery.yml"):
        (project.root / written).unlink()
    shop = runpy.run_path(project.write("shop.py", BLOCK.findall(PAGE)[block][2]))
    with chdir(project.root):
        for number in (1, 1, 2, 3):
            shop["save"](chat(shop, number))

    def run(folder, _, *arguments):
        if arguments[0] == "approve":
            keep_to_one_cell(folder)
        return project.command(*arguments)

    (commands := tmp_path / "commands.md").write_text(PAGE.partition("## Three commands")[2])
    follow(commands, project.root, run)
    samples = (project.gallery / "find_order/samples.yaml").read_text()
    assert all(text in samples for text in ("Teapot", "items: []", "There is no order 3."))
    assert "buyer@" not in samples
    assert project.command("check", "--chats", "chats.jsonl").returncode == 0

    project.edit("shop.py", "Look up an order", "Find an order")
    result = project.test("find_order")
    assert (result.code, result.found) == (1, {})
    assert result.json["contracts"] == [{"component": "find_order", "breaking": False}]
