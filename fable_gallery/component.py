"""A component: the schema, the tool and the renderer of one card."""

import inspect
import sys
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from types import FrameType
from typing import Any, Literal, TypeForm, overload
lazy import asyncio

from pydantic import BaseModel, ValidationError

from fable_gallery.errors import GalleryError, Problem
from fable_gallery.json_schemas import schema_of
from fable_gallery.parts import ToolPart, WirePart, get_tool_name, parse_part
from fable_gallery.schema import Schema, UnusableSchemaError
from fable_gallery.tools.execute import parameter_for_a_field
from fable_gallery.tools.existing import UnusableToolError
from fable_gallery.tools.signatures import bind_execute
lazy from fable_gallery.tools.reading import read_tool

Kind = Literal["echo", "result", "answer"]
type JsonSchemaDict = Mapping[str, Any]
type Props = Mapping[str, Any]
type Execute[Given, Value] = (
    Callable[[Given], Value | Awaitable[Value]] | Callable[[Given, Any], Value | Awaitable[Value]]
)


@dataclass(frozen=True)
class Tool[Given, Value]:
    """What the model is told about a tool, and what runs when it is called.

    Args:
        description: What the tool does, and when the model should call it.
        execute: A sync or async function of the validated input. A second parameter gets the
            host's context. Without this function, the tool echoes its input.
        needs_approval: Whether a person must agree before the tool runs.
    """

    description: str
    _: KW_ONLY
    execute: Execute[Given, Value] | None = None
    needs_approval: bool = False


@dataclass(frozen=True)
class Renderer[Value]:
    """A template or a function, and the props that it gets in each view.

    A view without props is drawn as a built-in card, and the template is not called.

    Args:
        template: The name of a Jinja file beside the component. Or a function from one dict, of
            the props and `fable`, to HTML. A function must escape what it prints. Or an `McpApp`.
        to_props: A function from the validated payload to the ready view's props.
        loading_props, empty_props: The props of the loading view and of the empty view.
        streaming_props: A function from a half-written input to the loading view's props.
        stopped_props: A function from a half-written input to the stopped view's props.
        error_props: A function from the error's text to the error view's props.
        is_empty: A function that says whether a validated payload has nothing to show.
        handlers: The names of the events that the template may fire.
        stylesheets, scripts: Files that only this card loads, such as a chart library. Paths
            start at the component's folder.
    """

    template: str | Callable[[dict[str, Any]], object]
    _: KW_ONLY
    to_props: Callable[[Value], Props] | None = None
    loading_props: Props | None = None
    streaming_props: Callable[[Any], Props] | None = None
    stopped_props: Callable[[Any], Props] | None = None
    empty_props: Props | None = None
    error_props: Callable[[str], Props] | None = None
    is_empty: Callable[[Value], bool] | None = None
    handlers: Sequence[str] = ()
    stylesheets: Sequence[str | Path] = ()
    scripts: Sequence[str | Path] = ()

    def __post_init__(self) -> None:
        # An `McpApp` fires the protocol's handlers, which nobody should have to list.
        if not self.handlers:
            object.__setattr__(self, "handlers", getattr(self.template, "handlers", self.handlers))


class Component[In = Any, Out = Any]:
    """One tool and its card.

    Args:
        name: The tool's name, as the model calls it.
        schema: The input's type: a Pydantic model, or another type that JSON can carry. Any of
            the three schemas may also be a JSON Schema, and its values are then plain JSON.
        output_schema: The output's type, which makes the card's `kind` "result".
        answer_schema: The type of a person's answer, which makes the card's `kind` "answer".
            With neither, the kind is "echo", and the output has the input's type.
        tool, renderer: How the tool is described and run, and how its card is drawn.
        title, group: The heading of built-in cards, and the card's group in the site.
    """

    @overload
    def __init__(
        self,
        *,
        name: str,
        schema: TypeForm[In] | JsonSchemaDict,
        output_schema: TypeForm[Out] | JsonSchemaDict,
        tool: Tool[In, Out],
        renderer: Renderer[Out],
        title: str | None = None,
        group: str | None = None,
    ) -> None: ...

    @overload
    def __init__[Answer](
        self: Component[In, Answer | None],
        *,
        name: str,
        schema: TypeForm[In] | JsonSchemaDict,
        answer_schema: TypeForm[Answer] | JsonSchemaDict,
        tool: Tool[In, Any],
        renderer: Renderer[In],
        title: str | None = None,
        group: str | None = None,
    ) -> None: ...

    @overload
    def __init__(
        self: Component[In, In],
        *,
        name: str,
        schema: TypeForm[In] | JsonSchemaDict,
        tool: Tool[In, In],
        renderer: Renderer[In],
        title: str | None = None,
        group: str | None = None,
    ) -> None: ...

    def __init__(
        self,
        *,
        name: str,
        schema: Any,
        output_schema: Any = None,
        answer_schema: Any = None,
        tool: Tool[In, Any],
        renderer: Renderer[Any],
        title: str | None = None,
        group: str | None = None,
    ) -> None:
        self.name = name
        self.title = title
        self.group = group
        self.tool = tool
        self.renderer = renderer
        self.schema = schema
        self.output_schema = output_schema
        self.answer_schema = answer_schema
        caller = _calling_frame()
        self.file = Path(caller.f_code.co_filename).absolute()
        self.line = caller.f_lineno
        # Discovery changes `folder` when a gallery folder imports its component from the app.
        self.folder = self.file.parent

        self.input: Schema[In] = self._schema("schema")
        self.output = None if output_schema is None else self._schema("output_schema")
        self.answer = None if answer_schema is None else self._schema("answer_schema")
        self.kind: Kind = "result" if self.output else "answer" if self.answer else "echo"
        self.drawn: Schema[Any] = self.output or self.input  # A card's payload fits this schema.
        self.returned: Schema[Any] = self.answer or self.drawn  # A tool's output fits this schema.

        self._check_arguments()

    @classmethod
    def from_tool(
        cls,
        source: Any,
        /,
        *,
        renderer: Renderer[Any],
        description: str | None = None,
        needs_approval: bool | None = None,
        **overrides: Any,
    ) -> Component:
        """A component for a tool that exists, with the name, description and schemas that it has.

        Args:
            source: A typed function, a framework's tool object, or a definition as a dict. Or an
                agent or a list of tools, with `name` to say which.
            description, needs_approval: As for `Tool`, in place of the tool's own.
            overrides: Any argument of `Component`, in place of what the tool says.
        """
        try:
            found = read_tool(source, overrides.get("name"))
        except UnusableToolError as error:
            caller = _calling_frame()
            file = Path(caller.f_code.co_filename).absolute()
            raise GalleryError(
                Problem(error.args[0], error.args[1], file, caller.f_lineno)
            ) from None
        tool = overrides.pop("tool", Tool(found.description))
        if isinstance(tool, Tool):
            asks = tool.needs_approval or found.needs_approval
            execute = (
                found.execute_for(overrides["schema"]) if "schema" in overrides else found.execute
            )
            tool = Tool(
                tool.description if description is None else description,
                execute=tool.execute or execute,
                needs_approval=asks if needs_approval is None else needs_approval,
            )
        given = {"name": found.name, "title": found.title, "schema": found.schema}
        given["output_schema"] = None if "answer_schema" in overrides else found.output_schema
        return Component(tool=tool, renderer=renderer, **given | overrides)

    def __repr__(self) -> str:
        return f"Component(name={self.name!r})"

    def parse(self, part: WirePart) -> ToolPart[In, Out]:
        """Type a wire part by its state, or raise `ValueError` if it breaks a schema."""
        if get_tool_name(part) != self.name:
            raise ValueError(f"this is not a part of the tool {self.name}")
        return parse_part(part, self.input.validate, self._read_output)

    async def run(self, payload: Any, context: Any = None) -> Any:
        """Validate an input, execute the tool, and return its validated output as JSON data.

        `run` does not ask for approval, so call it once the person has agreed.
        """
        value = self.input.validate(payload)
        if self.tool.execute is None:
            return self.input.dump(value, exclude_unset=True)
        # A thread keeps a sync tool from holding up the app. An async tool only starts there.
        result = await asyncio.to_thread(bind_execute(self.tool.execute, value, context))
        if inspect.isawaitable(result):
            result = await result
        schema = self.returned
        is_validated = isinstance(result, BaseModel) and type(result) is schema.annotation
        output = schema.dump(result if is_validated else schema.validate(result))
        try:
            schema.validate(output)
        except ValidationError as error:
            raise ValueError(
                f"The output of {self.name} does not fit its own schema once it is JSON, so it "
                "could not be drawn. Make the schema accept what it writes."
            ) from error
        return output

    def json_schemas(self) -> dict[str, dict[str, Any]]:
        """The JSON Schema of `input`, and of `output` or `answer` where there is one."""
        schemas = {"input": self.input, "output": self.output, "answer": self.answer}
        try:
            return {role: schema.json_schema for role, schema in schemas.items() if schema}
        except UnusableSchemaError as error:
            raise GalleryError(self.problem(f"a schema {error.args[0]}", error.args[1])) from None
        except Exception as error:
            reason = str(error).splitlines()[0]
            cause = f"Pydantic cannot make a JSON Schema of this: {reason}"
            fix = "Use a model, or another type that JSON can carry."
            if "not fully defined" in reason:
                cause = "an annotation in its schema names a type that is not defined"
                fix = "Check each annotation that is in quotes, and define or import its type."
            raise GalleryError(self.problem(cause, fix)) from error

    def drawn_from(self, part: WirePart) -> tuple[str, Schema[Any]]:
        """The key of the part that the card shows, and the schema that it must fit."""
        has_output = part.get("state") == "output-available" and part.get("output") is not None
        shows_output = self.kind == "result" or (self.kind == "echo" and has_output)
        return "output" if shows_output else "input", self.drawn

    def is_answered(self, part: WirePart) -> bool:
        """Whether the output holds something other than an echo of a valid input."""
        output = part.get("output")
        if self.kind != "answer" or output is None or part.get("state") != "output-available":
            return False
        asked = self.input.validate(part.get("input"))
        return output not in (
            part.get("input"),
            self.input.dump(asked),
            self.input.dump(asked, exclude_none=True),
            self.input.dump(asked, exclude_unset=True),
        )

    def read_answer(self, part: WirePart) -> Any:
        return self.returned.validate(part["output"]) if self.is_answered(part) else None

    def problem(self, cause: str, fix: str) -> Problem:
        return Problem(cause, fix, self.file, self.line)

    def _schema(self, argument: str) -> Schema[Any]:
        try:
            return schema_of(getattr(self, argument))
        except UnusableSchemaError as error:
            cause, fix = error.args
            raise GalleryError(self.problem(f"`{argument}` {cause}", fix)) from None

    def _read_output(self, part: WirePart) -> Any:
        key, schema = self.drawn_from(part)
        return self.read_answer(part) if self.kind == "answer" else schema.validate(part.get(key))

    def _check_arguments(self) -> None:
        def require(holds: bool, argument: str, expected: str) -> None:
            if not holds:
                raise GalleryError(self.problem(f"`{argument}` is wrong", f"Give {expected}."))

        tool, renderer = self.tool, self.renderer
        require(isinstance(self.name, str) and bool(self.name.strip()), "name", "the tool's name")
        require(isinstance(self.title, str | None), "title", "a string")
        require(isinstance(self.group, str | None), "group", "a string")
        require(isinstance(tool, Tool), "tool", "a `Tool(description=…)`")
        require(isinstance(tool.description, str), "description", "a string")
        require(isinstance(tool.needs_approval, bool), "needs_approval", "True or False")
        require(tool.execute is None or callable(tool.execute), "execute", "a function")
        if tool.execute and (field := parameter_for_a_field(tool.execute, self.schema)):
            cause = f"`execute` is given the whole input, but its parameter `{field}` is one value"
            fix = "Take the input as one parameter, or use `Component.from_tool(function, …)`."
            raise GalleryError(self.problem(cause, fix))
        require(isinstance(renderer, Renderer), "renderer", 'a `Renderer("view.html.jinja")`')
        is_drawable = isinstance(renderer.template, str | Path) or callable(renderer.template)
        is_drawable &= not inspect.iscoroutinefunction(renderer.template)
        require(is_drawable, "template", "a file's name, or a function that is not async")
        require(not isinstance(renderer.handlers, str), "handlers", "a list of names")
        require(not (self.output and self.answer), "answer_schema", "it or `output_schema`")
        for name in ("stylesheets", "scripts"):
            paths = getattr(renderer, name)
            are_paths = isinstance(paths, list | tuple) and all(
                isinstance(p, str | Path) for p in paths
            )
            require(are_paths, name, "a list of paths")
        for name in ("loading_props", "empty_props"):
            require(isinstance(getattr(renderer, name), Mapping | None), name, "a dict")
        for name in ("to_props", "streaming_props", "stopped_props", "error_props", "is_empty"):
            function = getattr(renderer, name)
            require(function is None or callable(function), name, "a function")


def _calling_frame() -> FrameType:
    frame = sys._getframe(2)
    # `Component[In, Out](…)` is called through `typing`.
    while frame.f_globals.get("__name__") in ("typing", __name__) and frame.f_back:
        frame = frame.f_back
    return frame
