from playwright.sync_api import expect

from tests.support import part

HELLO = part(input={"text": '"><b>'})
CONTROLS = """\
<button {{ fable.on("go", {"text": text}) }}><i>Go</i></button>
<span data-fable-on="go">By hand</span>
<form {{ fable.on("send") }}>
  <INPUT name="a" title="> data-fable-local disabled" value="1">
  <select name="b" {{ fable.on("pick") }}><option>x<option>y</select>
  <textarea name="c"></textarea><button>Send</button>
</form>
<p contenteditable>Edit</p>
<button data-fable-local>Copy</button>
"""


def controls(project):
    project.add(template=CONTROLS, renderer="handlers=['go', 'send', 'pick']")
    return project.registry()


def test_handlers_fire_with_their_payload_and_the_call(project, show):
    registry = controls(project)
    page = show(registry, registry.render(HELLO))
    page.get_by_text("Go").click()
    page.locator("select").select_option("y")
    page.get_by_text("Send").click()
    call = {"toolCallId": "call-1", "toolName": "note"}
    assert page.evaluate("fired") == [
        ["go", call | {"payload": {"text": '"><b>'}}],
        ["pick", call | {"payload": None, "value": "y"}],
        ["send", call | {"payload": None, "values": {"a": "1", "b": "y", "c": ""}}],
    ]


def test_nothing_works_in_a_disabled_card_but_what_opts_out(project, show):
    registry = controls(project)
    page = show(registry, registry.render(HELLO, disabled=True))
    assert page.locator(":is(button, input, select, textarea):enabled").all_inner_texts() == [
        "Copy"
    ]
    expect(page.get_by_text("Edit")).to_have_js_property("isContentEditable", False)
    page.get_by_text("By hand").click()
    page.evaluate("document.querySelectorAll(':disabled').forEach(c => c.disabled = false)")
    page.locator("textarea").press("x")
    page.get_by_text("Send").click(force=True)
    page.evaluate("fable.fire(document.querySelector('form'), 'go')")
    expect(page.locator("textarea")).to_have_value("")
    assert page.evaluate("[fired, location.search]") == [[], ""]


def test_a_binding_replaces_the_event_unless_the_card_is_disabled(project, show):
    registry = controls(project)
    handlers = {"go": lambda call, payload: {"hx-post": f"/{call.id}/{payload['text']}", "x": None}}
    page = show(registry, registry.render(HELLO, handlers=handlers))
    page.get_by_text("Go").click()
    expect(page.locator("button").first).to_have_attribute("hx-post", '/call-1/"><b>')
    assert page.evaluate("fired") == []
    assert "hx-post" not in registry.render(HELLO, handlers=handlers, disabled=True)


def test_the_approval_card_answers_with_the_approvals_id(project, show):
    registry = controls(project)
    asked = HELLO | {"state": "approval-requested", "approval": {"id": "ap-9"}}
    cards = [registry.render(asked, disabled=is_last) for is_last in (False, False, True)]
    page = show(registry, *cards)
    for at, name in enumerate(("Approve", "Deny")):
        page.get_by_role("button", name=name).nth(at).dblclick(force=True)
        expect(page.get_by_role("button", name=name).last).to_be_disabled()
    assert [(name, detail["payload"]) for name, detail in page.evaluate("fired")] == [
        ("approve", {"id": "ap-9", "approved": True}),
        ("deny", {"id": "ap-9", "approved": False}),
    ]
