from typing import Annotated, Literal

from pydantic import Field

from fable_gallery import Component, Renderer, Tool

from .._shared.wire import Omittable, Payload, Text


class Question(Payload):
    """One thing that the person must agree to."""

    id: Text = Field(description="Your name for this request. It comes back with the answer.")
    title: Text = Field(description="The question, naming the action and what it acts on.")
    description: Text = Field(description="What will happen, and whether it can be undone.")
    confirm_label: Omittable[Text] = Field(None, description='A verb. "Confirm" by default.')
    cancel_label: Omittable[Text] = Field(None, description='"Cancel" by default.')
    variant: Literal["default", "warning", "destructive"] = Field(
        "default", description="`destructive` is for what cannot be undone."
    )
    details: Omittable[Annotated[list[Text], Field(max_length=8)]] = Field(
        None, description="The facts that the decision rests on, one to a line."
    )


class Decision(Payload):
    confirmed: bool = Field(description="True if the person agreed.")


request_confirmation = Component(
    name="request_confirmation",
    title="Confirmation",
    group="Conversation",
    schema=Question,
    answer_schema=Decision,
    tool=Tool(description="Ask the person to confirm or cancel one action before you go on."),
    renderer=Renderer(
        "view.html.jinja",
        loading_props={},
        empty_props={},
        error_props=lambda text: {"error": text},
        handlers=["onConfirm", "onCancel"],
    ),
)
