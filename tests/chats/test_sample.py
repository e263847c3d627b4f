"""`sample FILE…`."""

import json
import re

import pytest

from fable_gallery.errors import Problems
from fable_gallery.folder.documents import read_document
from fable_gallery.tooling.sampling.texts import StandIns
from tests.chats.test_formats import answered
from tests.support import part

SAMPLES = "gallery/order/samples.yaml"
COMPONENT = """\
from decimal import Decimal
from typing import Annotated, Any, Literal

from pydantic import *
from pydantic.alias_generators import to_camel

from fable_gallery import Component, Renderer, Tool

{models}

card = Component(
    name="order",
    schema=Asked,
    output_schema=Order,
    tool=Tool("Find an order."),
    renderer=Renderer("view.html.jinja"),
)
"""
MODELS = """
class Asked(BaseModel):
    number: str

class Order(BaseModel):
    status: Literal["open", "late"]
    total: int
    note: str = "Thanks"
    items: list[str]
"""
TEMPLATE = """<p>{{ note }} {{ items | join }}
{% if status == "late" %}Late{% endif %}
{% if total > 1000 %}Large{% endif %}</p>"""
USUAL = {"status": "open", "total": 5, "items": ["tea"]}
WRITTEN = f"# Ours.\nours:  # The usual.\n  input: {{number: '1'}}\n  output: {json.dumps(USUAL)}\n"


def add_order(project, models=MODELS, template=TEMPLATE, samples=WRITTEN):
    files = {"component.py": COMPONENT.format(models=models), "samples.yaml": samples}
    project.add("order", template, files=files)


def call(**changes):
    return part("order", input={"number": "7"}, output=USUAL | changes)


def sample(project, *items, code=0):
    project.write("chats.jsonl", "\n".join(map(json.dumps, items)).encode())
    result = project.command("sample", "chats.jsonl")
    assert result.returncode == code, result.stdout + result.stderr
    return result.stdout + result.stderr


def samples(project):
    return read_document(project.root / SAMPLES, Problems()).value


def test_the_few_calls_that_show_something_new_are_added_once(project):
    add_order(project)
    provided = {"callProviderMetadata": {"openai": {"itemId": "fc_1"}}, "toolMetadata": {"a": 1}}
    calls = [
        *(call(total=total) for total in range(50)),
        call(status="late") | provided,
        call(status="late", total=9),
        call(total=2000),
        call(items=[]),
        call(note="word " * 60),
        call(status="lost"),
        part("order", "output-error", input={"number": "8"}, errorText="No such order."),
        part("order", "input-available", input={"number": "9"}),
    ]
    said = sample(project, *calls)
    found = samples(project)
    assert list(found) == [
        *("ours", "status is late", "total is 2000", "empty items", "long note"),
        *("failed", "unanswered"),
    ]
    assert found["status is late"] == {
        "input": {"number": "7"},
        "output": USUAL | {"status": "late"},
    }
    assert (text := (project.root / SAMPLES).read_text()).startswith(WRITTEN)
    assert "errorText: No such order." in said and "Skipped 1 call of order" in said
    assert "Added no sample from 58 calls." in sample(project, *calls)
    assert (project.root / SAMPLES).read_text() == text
    assert project.command("check").returncode == 0


def test_a_call_that_a_later_one_outdoes_is_left_out(project):
    add_order(project)
    sample(project, call(status="late"), call(status="late", total=2000))
    assert list(samples(project)) == ["ours", "status is late and total is 2000"]


@pytest.mark.parametrize("start", [None, "", "# To come.\n", "a: {state: input-streaming}\n"])
def test_a_component_needs_no_sample_to_start_with(project, start):
    add_order(project, samples=start)
    sample(project, call(items=[]), call(), call(status="late"))
    assert list(samples(project))[-2:] == ["typical", "status is open and empty items"]
    assert project.command("check").returncode == 0


def test_a_huge_call_is_cut(project):
    add_order(project)
    sample(project, call(note="word " * 100_000, items=["tea"] * 5000))
    output = samples(project)["long note and many items"]["output"]
    assert (len(output["note"]), len(output["items"])) == (2000, 50)


def test_tools_with_no_card_are_listed_with_their_commands(project):
    project.write("shop/tools.py", "raise SystemExit\n\nasync def search(text): ...\n")
    said = sample(project, part("rare"), *[part("search")] * 3, *[part("a; rm\x1b")] * 2)
    assert [line.split() for line in said.splitlines()[-3:]] == [
        ["search", "3", "calls", "fable-gallery", "new", "search", "--tool", "shop.tools:search"],
        ["a;", r"rm\x1b", "2", "calls"],
        ["rare", "1", "call", "fable-gallery", "new", "rare", "--tool", "MODULE:rare"],
    ]


def test_mistakes_are_named_and_the_rest_is_used(project):
    add_order(project, template=TEMPLATE + "{{ 1 // total }}")
    assert "chats.jsonl:1: this is neither" in sample(project, {"a": 1}, code=2)
    said = sample(project, {"a": 1}, call(total=0), call(total=0), call(status="late"), code=1)
    assert said.count("view.html.jinja:3: ZeroDivisionError") == 1 and "chats.jsonl:2" in said
    assert list(samples(project)) == ["ours", "status is late"]
    assert project.command("sample", "missing.json").returncode == 2


PRIVATE = """
class Asked(BaseModel):
    number: str
    key: SecretStr = Field(min_length=12)
    pin: Secret[int] | None = None
    code: str = Field("", exclude=True, validation_alias=AliasChoices("code", "oldCode"))

class Costs(BaseModel):
    supplier: str
    margin: Decimal = Field(gt=0)
    by_staff: dict[str, int]

class Person(BaseModel, extra="allow"):
    email: EmailStr
    work: str = Field(pattern=r"^[a-z.]+@corp\\.test$")
    mobile: str = Field(pattern=r"^\\+447\\d{9}$")
    fax: int

class Order(BaseModel):
    order_id: str
    people: list[Person]
    seats: dict[str, str]
    note: str = Field(exclude_if=lambda note: not note)
    settings: dict[str, Any]
    costs: Costs | None = Field(None, exclude=True)
    voucher: str = Field(pattern=r"^V-[A-Z]{4}\\d{4}$", exclude=True)
"""


def test_private_values_are_replaced_and_the_card_shows_the_same(project):
    template = "<p>{{ note }}{% for p in people %}{{ p.email }} {{ p.team }}{% endfor %}</p>"
    add_order(project, PRIVATE, template, samples=None)
    asked = {"number": "7", "key": "hunter2hunter2", "pin": 73914, "oldCode": "opensesame"}
    person = {"email": "zoë@mail.org", "work": "z.quill@corp.test", "mobile": "+447911123456"}
    output = {
        "order_id": "4155559999",
        "people": [person | {"fax": 4158675309, "team": "Sales", "born": "1961-04-12"}],
        "seats": {"zoë@mail.org": "1A", "yan@mail.org": "1B", "(415) 867-5309": "1C"},
        "note": "On 2027-01-15 mail zoë@mail.org, ring 020 7946 0958 or use hunter2hunter2.",
        "settings": {"deep": [{"apiKey": "swordfish", "tokens": 12}]},
        "costs": {"supplier": "Initech", "margin": "37.25", "by_staff": {"Quill": 8128}},
        "voucher": "V-QRST9876",
        "session": "unnamed-by-the-schema",
    }
    error = "No 73914 for opensesame or letmein, yan@mail.org: [input_value={'key': 'hunt...er2'}, input_type=dict]"
    approval = {"id": "ap_314", "approved": False, "reason": "Ask +1 415 867 5309."}
    said = sample(
        project,
        part("order", input=asked, output=output),
        part("order", "output-error", input=asked | {"pasword": "letmein"}, errorText=error),
        part("order", "output-denied", input=asked, approval=approval),
    )
    text = (project.root / SAMPLES).read_text() + said
    private = "hunt 73914 opensesame zoë yan@ mail.org quill Quill 7911 123456 867 7946 0958 1961"
    private += " swordfish Initech 37.25 8128 QRST 9876 unnamed letmein ap_314 call-1"
    assert [word for word in private.split() if word in text] == []
    found = samples(project)
    assert list(found) == ["typical", "failed", "refused"]
    kept = found["typical"]["output"]
    (person,) = kept["people"]
    assert (kept["order_id"], person["team"]) == ("4155559999", "Sales")
    assert (kept["seats"][person["email"]], len(kept["seats"])) == ("1A", 3)
    assert kept["note"].startswith(f"On 2027-01-15 mail {person['email']}, ring 0")
    assert kept["settings"] == {"deep": [{"apiKey": "redacted", "tokens": 12}]}
    assert project.command("check").returncode == 0


def test_a_key_is_known_for_private_however_it_is_spelt(project):
    add_order(project, MODELS + "    more: dict[str, Any]", "<p>{{ more }}</p>", samples=None)
    secrets = dict.fromkeys(
        ["pwd", "apiKeys", "password2", "secret_value", "Session Key"], "sesame"
    )
    secrets |= {"cvv": 739, "pinCode": 7391, "phone": {"number": "22739455"}}
    phones = dict.fromkeys(["phone_home", "Phone Number", "phone1", "contact.cell"], "22 739 456")
    public = {"tokens": ["a", "cat"], "pin": {"x": 51.5}, "phone_since": "2026-01-02"}
    sample(project, call(more=secrets | phones | public))
    assert not re.search("sesame|739", (project.root / SAMPLES).read_text())
    assert public.items() <= samples(project)["typical"]["output"]["more"].items()


def test_a_call_that_needs_its_private_value_is_not_written(project):
    add_order(project, template='{% if note.endswith("@corp.test") %}Staff{% endif %}')
    assert "only with their private values" in sample(project, call(note="ann@corp.test"))
    assert (project.root / SAMPLES).read_text() == WRITTEN


@pytest.mark.parametrize(
    "number",
    [
        *("+14158675309", "+44 (0)20 7946 0958", "(415) 867-5309", "415.867.5309", "867-5309"),
        *("06 12 34 56 78", "030/1234567", "07911123456", "4158675309", "+81-3-1234-5678"),
        *("1-800-867-5309", "415\u2011867\u20115309", "06.12.34.56.78", "%2B14158675309"),
        *("4111 1111 1111 1111", "4111111111111111", "919876543210", "008613812345678"),
        "\uff10\uff19\uff10\uff0d\uff11\uff12\uff13\uff14\uff0d\uff15\uff16\uff17\uff18",
    ],
)
def test_a_phone_number_keeps_only_its_layout(number):
    for text in (
        number,
        f"Ring {number}.",
        f"tel:{number}",
        f"电话{number}号",
        f"2027-01-15 {number} 9:30",
    ):
        new = StandIns().in_text(text)
        assert number[-5:] not in new and re.sub(r"\d", "0", new) == re.sub(r"\d", "0", text)


@pytest.mark.parametrize(
    "text",
    [
        *("2027-01-15T09:30:00.123456+01:00", "15.01.2027 09:30", "2027-01-15 - 2027-01-20"),
        *("1234567.89", "1,234,567,890", "ORD-2027-000123", "192.168.100.200", "1999-2027"),
        *(
            "123e4567-e89b-12d3-a456-426614174000",
            "10 20 30 40 50",
            "react@19.0.1",
            "1800000000000",
        ),
        *("The token: expired", "37.7749295, -122.4194155", "#1234567890"),
    ],
)
def test_other_numbers_and_words_stay(text):
    assert StandIns().in_text(text) == text


@pytest.mark.parametrize(
    "text",
    [
        *("Bearer abc123xyz", "postgres://app:abc123xyz@db/shop", "?api_key=abc123xyz&a=1"),
        *('{"password": "abc123xyz"}', "sk-proj-abc123xyzabc123xyz", "?to=abc123xyz%40mail.org"),
        *("Authorization: Basic abc123xyz==", "authorization: bearer abc123xyz", "pwd=abc123xyz"),
        *('{"password": "my abc123xyz"}', "secret = 'our abc123xyz'", "The password is abc123xyz"),
        *("AIzaabc123xyzabc123xyz", "github_pat_abc123xyzabc123xyz", "abc123xyz\uff20mail.jp"),
        *("/a?X-Amz-Signature=abc123xyz000&b=1", "-----BEGIN RSA PRIVATE KEY-----\nabc123xyz\n"),
    ],
)
def test_a_credential_in_text_is_replaced(text):
    assert "abc123xyz" not in StandIns().in_text(text)


COMPUTED = """
class Asked(BaseModel):
    text: str

{head}
    unit_price: int = 0

    @computed_field
    def gross_price(self) -> int:
        return self.unit_price * 2
"""


CONFIG = "extra={!r}, alias_generator=to_camel"
HEADS = [
    f"class Order(BaseModel, {CONFIG.format(each)}):" for each in ("forbid", "ignore", "allow")
]
HEADS += [f"@dataclasses.dataclass(config=ConfigDict({CONFIG.format('forbid')}))\nclass Order:"]
HEADS += [
    f"from dataclasses import dataclass\n@with_config({CONFIG.format('forbid')})\n@dataclass\nclass Order:"
]


@pytest.mark.parametrize("head", HEADS, ids=["forbid", "ignore", "allow", "dataclass", "plain"])
def test_an_output_as_its_model_dumped_it_is_a_sample(project, head):
    written = "a: {input: {text: a}, output: {unitPrice: 1, grossPrice: 2}}\n"
    template = "<p>{{ gross_price }}{% if unit_price > 5 %}!{% endif %}</p>"
    add_order(project, COMPUTED.format(head=head), template, written)
    sample(project, answered("unit_price=6 gross_price=12", "order"))
    assert samples(project)["unit price is 6"]["output"] == {"unitPrice": 6}
    result = project.command("check", "--chats", "chats.jsonl")
    assert result.returncode == 0, result.stdout
    assert "<p>12!</p>" in project.command("render", "chats.jsonl").stdout
