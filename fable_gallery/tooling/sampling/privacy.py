"""Replaces what is private in a call with values that fit the same schema."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from pydantic.alias_generators import to_snake
from pydantic_core import SchemaError, SchemaValidator, core_schema

from fable_gallery.component import Component
from fable_gallery.folder.documents import Location
from fable_gallery.tooling.chats.fields import described, is_private
from fable_gallery.tooling.edge_cases.edits import ABSENT, Payloads, edited
from fable_gallery.tooling.edge_cases.slots import Slot, slots_of
from fable_gallery.tooling.edge_cases.values import example_of, number_for, text_for
from fable_gallery.tooling.json_schema import ANYTHING, SchemaNode
from fable_gallery.tooling.sampling.texts import REDACTED, SECRET_NAME, StandIns

_SECRET_KEY = re.compile(rf"(.*_)?({SECRET_NAME}|iban)(_(hash|value|confirm\w*|\d))?")
_SECRET_NUMBER_KEY = re.compile(
    r"(.*_)?(pass(word|code)|pin|otp|ssn|cv[vc]|card_number)(_code|_hash)?"
)
_PHONE_KEY = re.compile(
    r"(.*_)?((tele|cell)?phone\w*|(mobile|cell|tel|fax|msisdn|whatsapp)(_n\w+)?)"
)
_ID_KEY = re.compile(r"(.*_)?(ids?|sku|code|ref|reference|isbn|order|invoice|tracking)(_n\w+)?")
_SHORTEST_SECRET = 4
_LONGEST_MASK = 200


def slots_in(written: Payloads, component: Component) -> list[Slot]:
    """Every place in a sample, outer before inner."""
    roots = {"input": described(component.input), "output": described(component.returned)}
    return [s for key, v in written.items() for s in slots_of(v, roots.get(key, ANYTHING), (key,))]


def unknown_keys(written: Payloads, component: Component) -> list[Location]:
    """The places that no schema names, of which nobody has said whether they are private."""
    return [
        (*slot.path, key)
        for slot in slots_in(written, component)
        if isinstance(slot.value, dict) and slot.node.is_record
        for key in slot.value
        if key not in slot.node.fields
    ]


def without_keys(written: Payloads, places: list[Location], component: Component) -> Payloads:
    """The sample without these keys. An error may quote their values, which go from it too."""
    fewer, gone = edited(written, ((place, ABSENT) for place in places)), set(places)
    for slot in slots_in(written, component) if "errorText" in fewer else ():
        if slot.path in gone or slot.path[:-1] in gone:
            gone.add(slot.path)
            if type(slot.value) in (str, int) and len(str(slot.value)) >= _SHORTEST_SECRET:
                fewer["errorText"] = fewer["errorText"].replace(str(slot.value), REDACTED)
    return fewer


class Anonymous:
    """A sample with its private values replaced, wherever in the sample they turn up."""

    def __init__(self, written: Payloads, component: Component) -> None:
        self._stand_ins = StandIns()
        slots = [slot for slot in slots_in(written, component) if slot.value is not ABSENT]
        self._private: set[Location] = set()
        for slot in slots:
            if slot.path[:-1] in self._private or is_private(slot.declared) or _is_secret(slot):
                self._private.add(slot.path)
        leaves = [slot for slot in slots if type(slot.value) in (str, int, float)]
        self._echoes = {
            str(slot.value): str(self._replacement(slot))
            for slot in leaves
            if slot.path in self._private or _is_phone(slot)
            if len(str(slot.value)) >= _SHORTEST_SECRET and not slot.node.fixed
        }
        # A short secret may be part of an innocent word.
        patterns = (
            re.escape(text) if len(text) > 7 else rf"(?<!\w){re.escape(text)}(?!\w)"
            for text in sorted(self._echoes, key=len, reverse=True)
        )
        self._echo = re.compile(f"({'|'.join(patterns) or '(?!)'})")
        self._values = {slot.path: self._replacement(slot) for slot in leaves}
        self._mappings = {slot.path: slot.node for slot in slots if isinstance(slot.value, dict)}
        self.written: Payloads = self._rebuilt(written, ())
        self._optional = [s.path for s in slots if s.is_optional and s.path in self._private]

    def versions(self) -> Iterator[Payloads]:
        """A validator may refuse a made-up value, so a second version leaves out what it can."""
        yield self.written
        if self._optional:
            yield edited(self.written, ((path, ABSENT) for path in self._optional))

    def _rebuilt(self, value: Any, path: Location) -> Any:
        if isinstance(value, list):
            return [self._rebuilt(item, (*path, at)) for at, item in enumerate(value)]
        if not isinstance(value, dict):
            return self._values.get(path, value)
        fields = self._mappings[path].fields if path else value
        rename = partial(self._renamed, is_secret=path in self._private)
        return {
            key if key in fields else rename(key): self._rebuilt(held, (*path, key))
            for key, held in value.items()
        }

    def _renamed(self, key: str, *, is_secret: bool) -> str:
        return f"key{self._stand_ins.number_of(key)}" if is_secret else self._text(key)

    def _replacement(self, slot: Slot) -> Any:
        value, node = slot.value, slot.node
        if slot.path in self._private:
            return _made_up(value, node)
        if node.fixed or node.get("format") in ("date", "date-time", "uuid"):
            return value
        if not isinstance(value, str):
            return int(self._stand_ins.phone(str(value))) if _is_phone(slot) else value
        if _is_phone(slot):
            text = self._stand_ins.phone(value)
        else:
            text = self._text(value, is_id=bool(_ID_KEY.fullmatch(_keys(slot)[-1])))
        if text == value or _fits(text, node):
            return text
        return text_for(node, text) if _fits(text_for(node, text), node) else _masked(value, node)

    def _text(self, text: str, *, is_id: bool = False) -> str:
        pieces = self._echo.split(text)
        return "".join(
            self._echoes[piece] if at % 2 else self._stand_ins.in_text(piece, is_id=is_id)
            for at, piece in enumerate(pieces)
        )


def _keys(slot: Slot) -> list[str]:
    """The names in a slot's path, in snake case."""
    return [
        re.sub(r"\W+", "_", to_snake(step[-80:])) for step in slot.path if isinstance(step, str)
    ]


def _is_secret(slot: Slot) -> bool:
    """Whether a value's name says that it is a secret. A count of tokens is none."""
    kind, key = type(slot.value), _keys(slot)[-1]
    is_text = kind in (str, dict, list) and _SECRET_KEY.fullmatch(key)
    is_number = kind in (str, int) and _SECRET_NUMBER_KEY.fullmatch(key)
    return bool(is_text or is_number) and not slot.node.fixed


def _is_phone(slot: Slot) -> bool:
    is_named = slot.node.get("format") == "phone" or any(
        map(_PHONE_KEY.fullmatch, _keys(slot)[-2:])
    )
    pattern = r"[\d\W]*\d{2}[\d\W]*" if isinstance(slot.value, str) else r"\d{7,}"
    text = str(slot.value)
    is_day = re.fullmatch(r"[12]\d{3}-[01]\d-[0-3]\d", text)
    return bool(is_named and 6 < len(text) < 40 and re.fullmatch(pattern, text) and not is_day)


def _made_up(value: Any, node: SchemaNode) -> Any:
    """A value that says nothing of the real one, but for whether it was empty."""
    if not value:
        return value
    if node.fixed:
        return node.fixed[0]
    if not isinstance(value, str):
        return type(value)(number_for(node, 1))
    if re.fullmatch(r"-?\d+\.\d+", value) or "pattern" in node.keywords:
        return _masked(value, node)
    has_format = node.get("format", "password") != "password"
    return example_of(node, {}) if has_format else text_for(node, REDACTED)


def _masked(text: str, node: SchemaNode) -> str:
    """The text with each character replaced, except where the pattern allows no other."""
    if len(text) > _LONGEST_MASK:
        return text_for(node, REDACTED)
    for at, old in enumerate(text):
        others = "10x" if old.isdigit() else "XA" if old.isupper() else "xa"
        is_layout = old in "@.-+:/ "
        tried = () if is_layout else (f"{text[:at]}{new}{text[at + 1 :]}" for new in others)
        text = next((each for each in tried if _fits(each, node)), text)
    return text


def _fits(text: str, node: SchemaNode) -> bool:
    rules = {"min_length": node.get("minLength"), "max_length": node.get("maxLength")}
    try:
        checker = SchemaValidator(core_schema.str_schema(pattern=node.get("pattern"), **rules))
    except SchemaError:  # Only Python's engine can look around.
        return bool(re.search(node.get("pattern", ""), text))
    return checker.isinstance_python(text)
