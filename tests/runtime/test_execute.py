"""What `execute` is given, and that nothing but `run` calls a tool."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, partial, wraps
from typing import Annotated, Any, Literal, NamedTuple, NotRequired, TypedDict

import pytest
from pydantic import BaseModel, RootModel, validate_call

from fable_gallery import Component, GalleryError, Registry, Renderer, Tool
from tests.support import finish, part

HOST = "the context"


def run(execute):
    tool = Tool("Echo.", execute=execute)
    card = Component(name="a", schema=dict, output_schema=list, tool=tool, renderer=Renderer("v"))
    return finish(card.run({"key": 1}, HOST))


class Service:
    async def __call__(self, value, user=None):
        return [user]

    def method(self, value, user=None):
        return [user]


def decorated(function):
    @wraps(function)
    def wrapper(value, **keywords):
        return function(value, **keywords)

    return wrapper


CASES = {
    "no second": (lambda value: [], []),
    "required": (lambda value, user: [user], [HOST]),
    "optional": (lambda value, user=None: [user], [HOST]),
    "optional, then more": (lambda value, user=None, limit=3: [user, limit], [HOST, 3]),
    "positional only": (lambda value, user, /: [user], [HOST]),
    "optional and positional only": (lambda value, user=None, /: [user], [HOST]),
    "later positional only": (lambda value, n=3, context=None, /: [n, context], [3, HOST]),
    "later by name": (lambda value, n=3, context=None: [n, context], [3, HOST]),
    "keyword by name": (lambda value, *, n=3, context=None: [n, context], [3, HOST]),
    "required keyword": (lambda value, n=3, *, user: [n, user], [3, HOST]),
    "another keyword": (lambda value, *, n=3: [n], [3]),
    "only stars": (lambda *values, **keywords: [len(values), keywords], [1, {}]),
    "partial by position": (partial(lambda db, value, user=None: [db, user], "db"), ["db", HOST]),
    "partial by keyword": (partial(lambda value, db, ctx=None: [db, ctx], db="db"), ["db", HOST]),
    "partial with no room": (partial(lambda value, db: [db], db="db"), ["db"]),
    "callable": (Service(), [HOST]),
    "method": (Service().method, [HOST]),
    "decorated": (decorated(lambda value, user=None: [user]), [HOST]),
    "built-in": (sorted, ["key"]),
    "no signature": (set, ["key"]),
}


@pytest.mark.parametrize("case", CASES)
def test_the_parameter_that_is_meant_for_the_context_gets_it(case):
    execute, expected = CASES[case]
    assert run(execute) == expected


def test_a_parameter_that_nothing_fills_is_named():
    with pytest.raises(TypeError, match="argument"):
        run(lambda value, db, context, /: [])


def test_an_annotation_may_name_what_only_a_type_checker_imports(project):
    source = """
        from typing import TYPE_CHECKING

        if TYPE_CHECKING:
            from shop.database import Session

        def execute(note, session: Session) -> Session:
            return {"text": session}
    """
    project.add(tool="execute=execute", files={"tool.py": source})
    project.edit("gallery/note/component.py", "class Note", "from .tool import execute\nclass Note")
    assert finish(project.registry()["note"].run({"text": ""}, HOST)) == {"text": HOST}


class Query(BaseModel):
    sku: str
    currency: str = "EUR"


@dataclass
class QueryRecord:
    sku: str
    currency: str = "EUR"


class QueryDict(TypedDict):
    sku: str
    currency: NotRequired[str]


class Sku(BaseModel):
    code: str


QUERY = {"type": "object", "properties": {"sku": {"type": "string"}, "currency": {}}}


def component(execute=None, **schemas):
    tool = Tool("Price it.", execute=execute)
    return Component(name="a", tool=tool, renderer=Renderer("v"), **{"schema": Query} | schemas)


def one_field(sku: str): ...
def quoted(sku: "str | None"): ...  # noqa: UP037
def other_name(code: Annotated[str, "a code"]): ...
def choice(currency: Literal["EUR"]): ...
def inner_model(sku: Sku): ...
def untyped(sku, currency="EUR"): ...
def context_first(ctx, sku): ...
async def by_keyword(*, sku: str): ...


@pytest.mark.parametrize("schema", [Query, QueryRecord, QueryDict, QUERY])
@pytest.mark.parametrize(
    "execute",
    [
        *(one_field, quoted, other_name, choice, inner_model, untyped, context_first, by_keyword),
        *(decorated(one_field), partial(one_field)),
    ],
)
def test_a_function_of_fields_is_refused_as_execute(execute, schema):
    with pytest.raises(GalleryError, match=r"test_execute.py:\d+: .*whole input.*from_tool"):
        component(execute, schema=schema)


def whole(sku: Query, currency=None): ...
def any_model(sku: BaseModel | None): ...
def anything(sku: Any): ...
def keys(sku: QueryDict): ...
def mapping(sku: Mapping[str, Any]): ...


@pytest.mark.parametrize(
    ("execute", "schema"),
    [
        *((whole, Query), (any_model, Query), (anything, Query), (lambda sku: sku.sku, Query)),
        *((keys, QueryDict), (keys, QUERY), (mapping, QUERY), (one_field, str)),
    ],
)
def test_a_function_of_the_whole_input_may_name_it_as_it_likes(execute, schema):
    assert component(execute, schema=schema).tool.execute is execute


@pytest.mark.parametrize(("body", "code"), [("{'text': text}", 1), ("{'text': text.text}", 0)])
def test_check_finds_an_untyped_parameter_that_is_used_as_a_field(project, body, code):
    project.add(tool=f"execute=lambda text: {body}")
    result = project.command("check")
    assert (result.returncode, "whole input as `text`" in result.stdout) == (code, bool(code))


REFUNDS = []


def send_refund(order: str) -> dict:
    REFUNDS.append(order)
    return {}


class Batch(BaseModel):
    refunds: list[send_refund]


class Pair(NamedTuple):
    left: int
    right: int


type Aliased = send_refund


@pytest.mark.parametrize("role", ["schema", "output_schema", "answer_schema"])
@pytest.mark.parametrize(
    "schema",
    [
        *(send_refund, partial(send_refund), decorated(send_refund), validate_call(send_refund)),
        *(lambda order: send_refund(order), Service().method, cache(send_refund), Aliased, Batch),
        *(list[send_refund], dict[str, Annotated[send_refund, "a refund"]], RootModel[send_refund]),
    ],
)
def test_a_function_is_refused_as_a_schema(role, schema):
    with pytest.raises(GalleryError, match=rf"test_execute.py:\d+: `{role}` .*function"):
        component(**{role: schema})
    assert REFUNDS == []


@dataclass
class Deferred:
    refund: send_refund


def test_a_function_in_a_type_that_is_built_later_is_never_called():
    card = component(schema=Deferred)
    with pytest.raises(GalleryError, match="holds the function `send_refund`"):
        card.json_schemas()
    with pytest.raises(TypeError):
        card.input.validate({"refund": {"order": "A"}})
    Registry([card]).render(part("a", input={"refund": {"order": "A"}}))
    assert REFUNDS == []


def test_a_named_tuple_is_still_a_schema():
    assert component(schema=list[Pair]).input.validate([[1, 2]]) == [Pair(1, 2)]
