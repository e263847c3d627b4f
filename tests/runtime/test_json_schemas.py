"""A JSON Schema as `schema=` and `output_schema=`."""

import gc
import json

import pytest
from playwright.sync_api import expect
from pydantic import ValidationError

from fable_gallery import Component, GalleryError, Renderer, Tool
from tests.live import served
from tests.support import finish

ASKED = {
    "$schema": "http://json-schema.org/draft-07/schema#",
    "type": "object",
    "properties": {
        "city": {"type": "string", "description": "Where to look.", "pattern": r"^\p{Lu}"},
        "days": {"type": "integer", "minimum": 1, "maximum": 7, "default": 3},
        "unit": {"enum": ["celsius", "kelvin"]},
        "near": {"type": "array", "items": [{"type": "number"}, {"type": "number"}]},
        "budget": {"type": ["number", "null"], "multipleOf": 0.01},
        "free": True,
        "never": False,
    },
    "required": ["city"],
    "additionalProperties": False,
}
FOUND = {
    "type": "object",
    "properties": {"days": {"type": "array", "items": {"$ref": "#/$defs/day"}}},
    "required": ["days"],
    "$defs": {
        "day": {
            "allOf": [{"required": ["sky"]}],
            "properties": {"sky": {"type": "string"}, "next": {"$ref": "#/$defs/day"}},
        }
    },
}
SOURCE = """\
from fable_gallery import Component, Renderer, Tool

card = Component(
    name="forecast",
    schema={asked!r},
    output_schema={found!r},
    tool=Tool("Forecast.", execute=lambda asked: {{"days": [{{"sky": asked["city"]}}]}}),
    renderer=Renderer("view.html.jinja"),
)
"""


@pytest.fixture
def forecast(project):
    files = {
        "component.py": SOURCE.format(asked=ASKED, found=FOUND),
        "samples.yaml": "mild:\n  input:\n    city: Ghent\n  output:\n    days:\n      - sky: grey\n",
    }
    project.add("forecast", "{% for day in days %}<p>{{ day.sky }}</p>{% endfor %}", files=files)
    return project


def component(schema):
    return Component(name="a", schema=schema, tool=Tool("A."), renderer=Renderer("v"))


def test_values_are_plain_json_and_both_sides_are_validated(forecast):
    card = forecast.registry()["forecast"]
    assert card.json_schemas() == {"input": ASKED, "output": FOUND}
    assert finish(card.run({"city": "Évry", "budget": 19.99})) == {"days": [{"sky": "Évry"}]}
    for wrong in (
        {"city": "ghent"},
        {"city": "A", "budget": float("nan")},
        {"city": "A", "never": 1},
    ):
        with pytest.raises(ValidationError):
            finish(card.run(wrong))
    forecast.edit("gallery/forecast/component.py", 'asked["city"]', "7")
    with pytest.raises(ValidationError, match=r"days\.0\.sky"):
        finish(forecast.registry()["forecast"].run({"city": "Ghent"}))


def test_the_site_has_its_fields_and_edge_cases(forecast):
    assert forecast.command("check").returncode == 0
    forecast.build()
    assert "Where to look." in forecast.page("components/forecast")
    forecast.edit("gallery/forecast/view.html.jinja", "day.sky", "days[0].sky | safe")
    assert "`output.days[].sky` reaches the page as markup" in forecast.command("check").stdout


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("city: Ghent", "cty: Ghent", "input.city: this is required. Rename `cty` to `city`."),
        ("Ghent", "Ghent\n    days: many", ':4: input.days: expected a whole number, got "many"'),
        ("Ghent", "Ghent\n    days: 9", ":4: input.days: expected at most 7, got 9"),
        ("Ghent", "Ghent\n    unit: celcius", "Did you mean `celsius`?"),
        ("Ghent", "Ghent\n    size: 1", ":4: input.size: unknown key"),
        ("grey", "4", ":6: output.days[0].sky: expected text, got 4. Put it in quotes."),
    ],
)
def test_a_wrong_sample_is_named_by_line_and_field(forecast, old, new, said):
    forecast.edit("gallery/forecast/samples.yaml", old, new)
    assert said in forecast.command("check").stdout


@pytest.mark.parametrize(
    ("schema", "cause"),
    [
        ({"type": "text"}, "not a valid JSON Schema: at $.type"),
        ({"sku": str}, "a dict, but not JSON"),
        ({"name": "a", "input_schema": {}}, "a whole tool's definition"),
        ({"properties": {"a": {"$ref": "#/$defs/b"}}}, "refers to `#/$defs/b`"),
        ({"properties": {"a": {"pattern": "("}}}, "the pattern `(`"),
        ({"$ref": "#"}, "without end"),
    ],
)
def test_a_schema_that_cannot_be_used_is_refused_where_it_is_given(schema, cause):
    gc.collect()  # A finaliser of another test's could not run at the recursion limit.
    with pytest.raises(GalleryError, match=r"test_json_schemas.py:\d+: `schema` ") as raised:
        component(schema)
    assert cause in str(raised.value)


def test_a_reference_to_another_document_is_never_followed(tmp_path):
    other = tmp_path / "other.json"
    other.write_text(json.dumps({"type": "string"}))
    with pytest.raises(GalleryError, match="Nothing is ever fetched"):
        component({"properties": {"a": {"items": {"$ref": other.as_uri()}}}})


def test_the_library_is_imported_only_for_a_json_schema_and_is_named_if_absent(project):
    script = """
        import sys
        sys.modules["jsonschema"] = None
        from fable_gallery import Component, GalleryError, Renderer, Tool

        def price(sku: str) -> int: ...

        Component.from_tool(price, renderer=Renderer("v"))
        print({"pydantic_ai", "langchain_core", "agents", "fastmcp", "referencing"} & {*sys.modules})
        try:
            Component(name="a", schema={"type": "object"}, tool=Tool("A."), renderer=Renderer("v"))
        except GalleryError as error:
            print(error)
    """
    project.write("slim.py", script)
    said = project.run("slim").stdout
    assert said.startswith("set()\n") and "`pip install jsonschema`" in said


def test_a_narrower_schema_is_a_breaking_change_of_the_contract(forecast):
    forecast.approve("forecast")
    forecast.edit("gallery/forecast/component.py", "'maximum': 7", "'maximum': 5")
    result = forecast.command("test", "forecast")
    assert (result.returncode, "input.days has a tighter maximum" in result.stdout) == (1, True)


def test_the_playground_has_a_control_for_each_field(forecast, page):
    with served(forecast) as site:
        page.goto(f"{site.url}components/forecast/")
        page.get_by_label("output days 0 sky").fill("blue")
        expect(page.frame_locator(".fg-stage iframe").locator(".fable")).to_have_text("blue")
        page.get_by_label("input days", exact=True).fill("9")
        expect(page.get_by_text("expected at most 7, got 9")).to_be_visible()
        page.goto("about:blank")  # The page would otherwise poll a server that has stopped.
