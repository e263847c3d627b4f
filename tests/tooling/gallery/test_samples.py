"""Samples and manifests, as they reach the built site."""

import json
import re
from html import unescape

import pytest

ANYTHING = "extra: object = None"


def parts(project, component):
    blocks = re.findall(
        r'data-language="json"[^>]*>(.*?)</pre>', project.page(component["page"]), re.S
    )
    return [json.loads(unescape(block)) for block in blocks]


def test_the_first_successful_sample_gives_the_other_views(project):
    samples = """\
        broken: {errorText: Nope}
        wrong: {invalid: true, input: {text: 1}}
        fine: {input: {text: Hi}}
        loading: {state: approval-requested, input: {text: Hi}}
    """
    project.add(tool="needs_approval=True", files={"samples.yaml": samples})
    previews = project.build()["note"]["previews"]
    made = ["ready", "loading", "empty", "error", "disabled", "approval", "denied"]
    assert [(preview["sample"], preview["view"]) for preview in previews] == [
        *(("fine", view) for view in made),
        *(("broken", "error"), ("wrong", "error"), ("loading", "approval")),
    ]
    for preview in previews:
        assert f'data-fable-view="{preview["view"]}"' in project.page(preview["url"])


def test_a_preview_is_what_the_registry_draws(project):
    project.add(template="{{ text }} {{ fable.context }} {{ fable.now }}")
    project.write("gallery/gallery.yml", "context: pro")
    note = project.build()["note"]
    assert "Hello pro 2027-01-15 09:30:00+00:00" in project.page(note["previews"][0]["url"])
    assert project.registry().render(parts(project, note)[1]) in project.page(
        note["previews"][1]["url"]
    )


def test_values_mean_what_they_would_in_json(project):
    samples = """\
        base: &base
          input:
            text: no
            extra: [on, 12:30, 2027-01-02, 007, 1_000, .5, ~, 1e3, -2, "3", true, null, !!str 4]
        merged: {<<: *base, description: Again}
    """
    project.add(fields=ANYTHING, files={"samples.yaml": samples})
    first, *_, merged = parts(project, project.build()["note"])
    texts = ["on", "12:30", "2027-01-02", "007", "1_000", ".5", "~"]
    assert first["input"] == {"text": "no", "extra": [*texts, 1000.0, -2, "3", True, None, "4"]}
    assert merged["input"] == first["input"]


def test_a_part_pasted_from_a_chat_is_a_sample(project):
    pasted = {
        "type": "dynamic-tool",
        "toolName": "note",
        "toolCallId": "call_Zx",
        "state": "output-available",
        "input": {"text": "Tea 🍵"},
        "callProviderMetadata": {"openai": {"itemId": "fc_1"}},
    }
    files = {"samples.yaml": None, "samples.json": json.dumps({"real": pasted}, indent="\t")}
    project.add(files=files)
    assert parts(project, project.build()["note"])[0] == pasted


def test_files_saved_on_windows_give_the_same_site(project):
    texts = {
        "samples.yaml": "\nhello:\n  input:\n    text: |\n      Hé\n      there\n\n---\n",
        "manifest.md": "---\ntool: note\ntype: registry:block\n---\n\n# Note\n\nUse `it`.\n",
        "readme.md": "Notes.\n",
    }

    def pages():
        note = project.build()["note"]
        return [project.page(note[key]) for key in ("page", "manifest", "schema")]

    project.add(files=texts)
    clean = pages()
    for path in list(project.gallery.rglob("*.*")):
        saved = b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n")
        path.unlink()
        path.with_name(path.name.upper() if path.name in texts else path.name).write_bytes(saved)
    assert pages() == clean


def test_ids_never_collide_and_do_not_move(project):
    names = [
        "cafe",
        "café",
        "Cafe",
        "ca fe",
        "ca-fe",
        "ca.fe",
        "茶",
        "咖",
        "error",
        "con",
        "x" * 300,
    ]
    samples = json.dumps({name: {"input": {"text": name}} for name in names})
    tools = ["showNote", "show-note", "show_note", "shownote", "ShowNote", "nul"]
    for number, tool in enumerate(tools):
        project.add(tool, folder=f"f{number}", files={"samples.yaml": samples})
    built = project.build()
    previews = [preview for component in built.values() for preview in component["previews"]]
    for key in ("id", "url"):
        assert len({p[key].lower() for p in previews}) == len(tools) * (len(names) + 4)
    assert all(re.fullmatch(r"[a-z0-9_-]{1,60}\.[a-z0-9_-]{1,60}", p["id"]) for p in previews)
    assert not any(re.search(r"/(con|nul)[./]", p["url"] + built["nul"]["page"]) for p in previews)

    project.write("gallery/f1/samples.yaml", "Cafe: {input: {text: x}}")
    assert project.build()["show-note"]["previews"][0] in built["show-note"]["previews"]


@pytest.mark.parametrize(
    "manifest", ["Use <note> for *notes*.", "---\n---\nUse <note> for *notes*."]
)
def test_a_manifest_needs_no_front_matter_and_hides_nothing(project, manifest):
    project.add(files={"manifest.md": manifest})
    page = project.page(project.build()["note"]["manifest"])
    assert "Use &lt;note&gt; for <em>notes</em>." in page
    assert ">Use &lt;note&gt; for *notes*.</pre>" in page
