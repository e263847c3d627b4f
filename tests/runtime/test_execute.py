"""Which parameter of `execute` gets the host's context."""

import asyncio
from functools import partial, wraps

import pytest

from fable_gallery import Component, Renderer, Tool

HOST = "the context"


def run(execute):
    tool = Tool("Echo.", execute=execute)
    card = Component(name="a", schema=dict, output_schema=list, tool=tool, renderer=Renderer("v"))
    return asyncio.run(card.run({"key": 1}, HOST))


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
    assert asyncio.run(project.registry()["note"].run({"text": ""}, HOST)) == {"text": HOST}
