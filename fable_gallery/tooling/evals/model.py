"""A model reached through pydantic-ai. It is given definitions only, so no tool can run."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager

from pydantic_ai import ModelRequest, ToolCallPart, ToolDefinition, models
from pydantic_ai.direct import model_request
lazy from pydantic_ai.models.openai import OpenAIChatModel
lazy from pydantic_ai.providers.openai import OpenAIProvider

from fable_gallery.errors import GalleryError, Problem
from fable_gallery.tooling.evals.answers import Answer, Briefing, ModelCall

# What an unfinished reply leaves out is not the model's choice.
_UNFINISHED = {
    "length": "The answer was cut off at the token limit.",
    "content_filter": "The provider's content filter stopped the answer.",
    "error": "The provider stopped the answer with an error.",
}


class PydanticAIModel:
    def __init__(self, name: str, base_url: str | None) -> None:
        try:
            self.model = _on_server(name, base_url) if base_url else models.infer_model(name)
        except ImportError as error:
            fix = 'Run `pip install "pydantic-ai-slim[openai]"`.' if base_url else str(error)
            raise GalleryError(Problem(f"`{name}` needs its provider's package", fix)) from error
        except Exception as error:  # Each provider's SDK has its own errors, as for a missing key.
            fix = "--model takes PROVIDER:MODEL, or a server's own name for it with --base-url."
            raise GalleryError(Problem(f"cannot use `{name}`: {error}", fix)) from error
        # The address is the model's own, since a provider may take it from the environment.
        self.identity = json.dumps([name, self.model.system, self.model.base_url])

    async def answer(self, briefing: Briefing, prompt: str) -> Answer:
        tools = [
            ToolDefinition(
                name=tool["name"],
                description=tool["description"],
                parameters_json_schema=tool["input_schema"],
                strict=False,
            )
            for tool in briefing.tools
        ]
        try:
            response = await model_request(
                self.model,
                [ModelRequest.user_text_prompt(prompt, instructions=briefing.instructions or None)],
                model_request_parameters=models.ModelRequestParameters(function_tools=tools),
            )
        except Exception as error:
            return Answer(error=f"{type(error).__name__}: {error}")
        if reason := _UNFINISHED.get(response.finish_reason or ""):
            return Answer(error=reason)
        return Answer(tuple(map(_call, response.tool_calls)), response.text or "")


def _call(part: ToolCallPart) -> ModelCall:
    # `args_as_json_str` would wrap broken JSON in an object that a lax schema accepts.
    arguments = part.args or "{}"
    return ModelCall(
        part.tool_name, arguments if isinstance(arguments, str) else json.dumps(arguments)
    )


def _on_server(name: str, base_url: str) -> models.Model:
    key = os.environ.get("FABLE_GALLERY_API_KEY") or "none"
    with _without_openai_variables():
        return OpenAIChatModel(name, provider=OpenAIProvider(base_url=base_url, api_key=key))


@contextmanager
def _without_openai_variables() -> Iterator[None]:
    """Hide the key, organisation and headers that are meant for OpenAI from a new client."""
    hidden = {name: os.environ.pop(name) for name in list(os.environ) if name.startswith("OPENAI_")}
    try:
        yield
    finally:
        os.environ.update(hidden)
