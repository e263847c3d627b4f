"""The stylesheets and scripts that a renderer names."""

import re
from importlib.resources import files

import pytest

from fable_gallery import GalleryError


def loaded(assets):
    tags = re.findall(r'<(\w+ ?\w*)[^>]*"/([^_][^"]*)"', assets.tags("/"))
    return [f"{tag.split()[1]} {address}" for tag, address in tags]


def test_each_is_loaded_once_in_an_order_that_suits_every_card(project):
    for name in ("lib.js", "plugin.js", "lib.css", "font.woff2", "unused.js"):
        project.write(
            f"vendor/{name}", "@font-face { src: url(font.woff2) }" * name.endswith("css")
        )
    lib, plugin = "../../vendor/lib.js", "../../vendor/plugin.js"
    project.add("a", renderer=f"scripts={[plugin]}", files={"script.js": ""})
    both = f"scripts={[lib, plugin]}, stylesheets=['../../vendor/lib.css']"
    project.add("b", renderer=both, files={"style.css": ""})
    project.add("c")
    registry = project.registry()
    assert loaded(registry.assets()) == [
        "rel vendor/lib.css",
        "rel gallery/b/style.css",
        "defer vendor/lib.js",
        "defer vendor/plugin.js",
        "type gallery/a/script.js",
    ]
    assert "vendor/font.woff2" in registry.assets().files
    assert "vendor/unused.js" not in registry.assets().files
    assert loaded(registry.assets(only=["c"])) == []


def test_a_library_blocks_if_any_card_that_names_it_has_an_inline_script(project):
    project.write("lib.js", "")
    named = "scripts=['../../lib.js']"
    project.add("a", '<script type="application/json">1</script>', renderer=named)
    project.add("b", "<script>lib()</script>", renderer=named)
    registry = project.registry()
    assert loaded(registry.assets(only=["a"])) == ["defer lib.js"]
    assert loaded(registry.assets()) == ["src lib.js"]


def test_an_installed_packages_file_has_the_same_address_on_every_machine(project):
    name = "static/django_htmx/htmx-2.min.js"
    project.add(renderer=f"scripts=[{str(files('django_htmx') / name)!r}]")
    assert f"_packages/django_htmx/{name}" in project.registry().assets().files


@pytest.mark.parametrize(
    ("given", "said"),
    [
        ("scripts=['chrat.js']", "Did you mean `chart.js`"),
        ("stylesheets=['https://cdn.example/a.css']", "Save it in the project"),
        ("scripts='chart.js'", "Give a list of paths"),
    ],
)
def test_a_wrong_name_is_a_mistake_in_the_component(project, given, said):
    project.add(renderer=given, files={"chart.js": ""})
    with pytest.raises(GalleryError, match=rf"note/component.py:\d+: .*{said}"):
        project.registry().assets()
