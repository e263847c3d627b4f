from pydantic import Field

from fable_gallery import Component, Renderer, Tool

from .._shared.wire import Omittable, Payload, Text

DEFAULT_TITLE = "Suggested actions"


class Action(Payload):
    """One thing that the person could ask next."""

    label: Text = Field(description="The button's text: a few words, starting with a verb.")
    prompt: Text = Field(description="The message that is sent as the person's own.")
    description: Omittable[Text] = Field(None, description="One line under the label.")


class NextActions(Payload):
    """Follow-ups to offer after an answer."""

    title: Text = Field(DEFAULT_TITLE, description="The card's heading.")
    description: Omittable[Text] = Field(None, description="One line under the heading.")
    actions: list[Action] = Field(min_length=1, max_length=6, description="The best one first.")


def usable(payload: NextActions) -> list[Action]:
    """A blank label would be a nameless button, and a blank prompt an empty message."""
    return [action for action in payload.actions if action.label.strip() and action.prompt.strip()]


def offered(payload: NextActions) -> dict[str, object]:
    actions = usable(payload)
    return {**dict(payload), "actions": actions, "incomplete": len(payload.actions) - len(actions)}


show_next_actions = Component(
    name="show_next_actions",
    title=DEFAULT_TITLE,
    group="Conversation",
    schema=NextActions,
    tool=Tool(description="Offer up to six follow-up prompts that the person can send in a click."),
    renderer=Renderer(
        "view.html.jinja",
        to_props=offered,
        loading_props={},
        empty_props={},
        error_props=lambda text: {"error": text},
        is_empty=lambda payload: not usable(payload),
        handlers=["onSuggestedAction"],
    ),
)
