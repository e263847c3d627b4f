from typing import Annotated, Literal

import pytest
from pydantic import BaseModel, Field, TypeAdapter, create_model

from fable_gallery.tooling.snapshots.contracts import compare_contracts


class Tree(BaseModel):
    children: list[Tree] = []


class SizedTree(BaseModel):
    children: list[SizedTree] = []
    size: int = 0


def model(**fields):
    return create_model("Model", **fields)


def breaks(old, new):
    def contract(annotation):
        return {
            "needs_approval": False,
            "handlers": [],
            "schemas": {"input": TypeAdapter(annotation).json_schema()},
        }

    return compare_contracts("tool", contract(old), contract(new)).breaks


@pytest.mark.parametrize(
    ("narrow", "wide"),
    [
        (int, float),
        (str, str | None),
        (int | str, int | str | None),
        (Literal["a"], Literal["a", "b"]),
        (Literal["a", "b"], str),
        (Annotated[int, Field(ge=2)], Annotated[int, Field(ge=1)]),
        (Annotated[str, Field(pattern="a")], str),
        (list[int], list[int | str]),
        (tuple[int, int], tuple[int, float]),
        (dict[str, int], dict[str, object]),
        (model(a=(int, ...)), model(a=(int, 0))),
        (model(a=(int, 0)), model(a=(int, 0), b=(int, 0))),
        (Annotated[int, Field(gt=0)], Annotated[int, Field(ge=0)]),
        (Literal["hi", "b"], Annotated[str, Field(max_length=2)]),
        (Literal["a", 1], Literal["a"] | int),
        (Tree, SizedTree),
    ],
)
def test_widening_is_safe_and_narrowing_breaks(narrow, wide):
    assert breaks(narrow, wide) == []
    assert breaks(wide, narrow) != []


def test_a_break_names_its_field():
    old = model(rows=(list[model(a=(int, 0))], ...))
    new = model(rows=(list[model(b=(int, ...))], ...))
    assert breaks(old, new) == ["input.rows[].b is now required", "input.rows[].a was removed"]


def test_namesake_models_do_not_tie_a_contract_to_its_folder(project):
    files = {"other.py": "from pydantic import BaseModel\nclass Note(BaseModel):\n    n: int"}
    project.add(fields="a: other.Note | None = None; b: 'Note | None' = None", files=files)
    project.edit("gallery/note/component.py", "class Note", "from . import other\nclass Note")
    names = set(project.registry()["note"].input.json_schema["$defs"])
    assert names == {"note__other__Note", "note__component__Note"}
