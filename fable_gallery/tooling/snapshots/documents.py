"""Says how two sides' documents differ in text, behaviour and style."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import Literal, NamedTuple
from urllib.parse import unquote, urljoin, urlsplit

from fable_gallery.render.public_files import suffix
from fable_gallery.tooling.browser.documents import Element, Inspector, PageDocument, State
from fable_gallery.tooling.phrases import counted
from fable_gallery.tooling.snapshot import Snapshot
from fable_gallery.tooling.snapshots import code
from fable_gallery.tooling.snapshots.results import Difference

_HEARD = re.compile(r"aria-(label|description|valuetext|roledescription)|title|alt|placeholder")
_LINKS = ("src", "href", "poster", "data")
_REFERENCE = re.compile("\0([0-9]+)\0")
_URL = re.compile(r'url\("([^"]*)"\)')
_MOST_ALIGNED = 3000
"""Aligning more elements than this takes too long, so they are paired in order."""
_LONGEST_QUOTE = 80


class Side(NamedTuple):
    snapshot: Snapshot
    document: PageDocument

    def usual(self, number: int, pseudo: str, name: str, otherwise: str) -> str:
        """A property's value in no particular state."""
        values = self.document.styles[self.document.elements[number].style]["values"]
        return otherwise if pseudo else str(values.get(name, otherwise))

    def file_at(self, address: str) -> str:
        """The hash of the file that an address leads to, or else nothing."""
        try:
            path = unquote(urlsplit(urljoin(self.document.address, address)).path)
        except ValueError:
            return ""
        blob = self.snapshot.files.get(self.snapshot.address_of(path))
        return blob.name[:8] if blob else ""


class DocumentComparison:
    """Compares the documents of a preview's two pages."""

    def __init__(self, old: Snapshot, new: Snapshot) -> None:
        self._snapshots = old, new
        sheets = [_texts(side, ".css") for side in (old, new)]
        self._renames = code.class_renames((sheets[0], [old.html]), (sheets[1], [new.html]))
        today = hooks_of(new)
        hooks = {c: c if c in today else self._renames.get(c, c) for c in hooks_of(old)}
        self._hooks = {was: now for was, now in hooks.items() if now in today}
        """The classes and ids that both sides' scripts use, each with its name today."""
        properties = map(code.properties_in, (*sheets[0], *sheets[1], old.html, new.html))
        toggled = sorted({*self._hooks, *self._hooks.values()})
        self.inspector = Inspector(sorted(frozenset().union(*properties)), toggled)

    def differences(
        self, old: Sequence[PageDocument], new: Sequence[PageDocument]
    ) -> dict[Difference, State]:
        """Each difference, with the state in which it would show."""
        found: dict[Difference, State] = {}
        for before, after in zip(old, new, strict=False):  # A frame that is gone is an element too.
            sides = Side(self._snapshots[0], before), Side(self._snapshots[1], after)
            found |= _Comparison(*sides, self._renames, self._hooks).differences()
        return found


def hooks_of(snapshot: Snapshot) -> frozenset[str]:
    inline = re.findall(r"<script\b[^>]*>([^<]+)", snapshot.html)
    return frozenset().union(*map(code.hooks_in, [*_texts(snapshot, ".js", ".mjs"), *inline]))


def _texts(snapshot: Snapshot, *suffixes: str) -> list[str]:
    files = (
        (address, blob) for address, blob in snapshot.files.items() if suffix(address) in suffixes
    )
    return [code.text_of(blob) for address, blob in files if not re.match(r"_fable/.*js", address)]


def state_label(state: State) -> str:
    """A state in a few words, such as `hover` or `not pointer: fine`."""
    words = ((re.sub(r"^(:|@media |@)|[\[\]\"()]", "", name), is_on) for name, is_on in state)
    return ", ".join(word if is_on else f"not {word}" for word, is_on in words)


class _Comparison:
    def __init__(
        self, old: Side, new: Side, renames: Mapping[str, str], hooks: Mapping[str, str]
    ) -> None:
        self._old, self._new, self._renames, self._hooks = old, new, renames, hooks
        self._before, self._after = old.document.elements, new.document.elements
        self._twins = dict(_aligned(self._before, self._after))
        """For each old element that is still there, its number today."""
        self._kept = set(self._twins.values())

    def differences(self) -> dict[Difference, State]:
        found = list(self._added_and_removed())
        styled = set()
        for was, now in self._twins.items():
            old, new = self._before[was], self._after[now]
            found += [*self._in_text(old, new), *self._in_attributes(old, new)]
            found += self._in_place(was, now)
            if (old.style, new.style) not in styled:
                styled.add((old.style, new.style))
                found += self._in_style(old, new)
        if (fired := self._new.document.fired) != self._old.document.fired:
            was_fired = _quoted(json.dumps(self._old.document.fired), json.dumps(fired))
            now_fired = _quoted(json.dumps(fired), json.dumps(self._old.document.fired))
            found.append(Difference("behaviour", f"the page fired {now_fired}, was {was_fired}"))
        return dict.fromkeys(found, ()) | dict(self._in_states())

    def _added_and_removed(self) -> Iterator[Difference]:
        for elements, kept, verb in (
            (self._before, self._twins.keys(), "is gone"),
            (self._after, self._kept, "is new"),
        ):
            lone = {
                n for n, element in enumerate(elements) if n not in kept and not element.is_plain
            }
            for element in (elements[n] for n in sorted(lone) if _holder(elements, n) not in lone):
                has_text = element.name or element.text.strip()
                yield Difference("text" if has_text else "behaviour", f"{_label(element)}: {verb}")

    def _in_place(self, was: int, now: int) -> Iterator[Difference]:
        old, new = self._before[was], self._after[now]
        if old.tag != new.tag and not (old.is_plain and new.is_plain):
            yield _difference("behaviour", new, f"is <{new.tag}>, was <{old.tag}>")
        outer, holder = _holder(self._before, was), _holder(self._after, now)
        twin = self._twins.get(outer)
        is_kept = twin is not None and not (old.is_plain or self._after[twin].is_plain)
        if is_kept and not new.is_plain and twin != holder and holder in self._kept:
            yield _difference("behaviour", new, f"moved into {_label(self._after[holder])}")

    def _in_text(self, old: Element, new: Element) -> Iterator[Difference]:
        if old.text == new.text or old.is_plain != new.is_plain:
            return
        if new.tag != "script":
            said = f"says {_quoted(new.text, old.text)}, was {_quoted(old.text, new.text)}"
            yield _difference("text", new._replace(name=""), said)
            return
        scripts = code.renamed(old.text, self._renames), new.text
        before, after = ([text for text, _ in code.script_tokens(s)] for s in scripts)
        if before != after:
            yield _difference("behaviour", new, "its code changed")

    def _in_attributes(self, old: Element, new: Element) -> Iterator[Difference]:
        for name in dict.fromkeys([*old.attributes, *new.attributes]):
            was, now = old.attributes.get(name), new.attributes.get(name)
            if not self._is_same(was, now):
                said = _attribute_change(
                    name, self._shown(was, self._before), self._shown(now, self._after)
                )
                yield _difference("text" if _HEARD.fullmatch(name) else "behaviour", new, said)
            elif name in _LINKS and new.tag != "script" and now and not self._is_same_file(now):
                yield _difference("behaviour", new, f"the file at {_quoted(now)} changed")
        for name in filter(None, map(self._hooks.get, (*old.classes, old.id))):
            if name not in (*new.classes, new.id):
                yield _difference("behaviour", new, f"has lost `{name}`, which a script looks for")

    def _in_style(self, old: Element, new: Element) -> Iterator[Difference]:
        before, after = self._old.document.styles[old.style], self._new.document.styles[new.style]
        names = dict.fromkeys([*before["declared"], *after["declared"]])
        values = {
            n: (before["values"].get(n, "unset"), after["values"].get(n, "unset")) for n in names
        }
        yield from self._style_changes(_label(new), values)

    def _in_states(self) -> Iterator[tuple[Difference, State]]:
        olds = {now: was for was, now in self._twins.items()}
        before, after = self._changes(self._old, self._twins), self._changes(self._new, None)
        for key in (key for key in before | after if key[1] in olds):
            (state, number, pseudo), was, now = key, before.get(key, {}), after.get(key, {})
            values = {}
            for name, (_, usual) in (was | now).items():
                # A side on which the state changes nothing has its usual value.
                unchanged = usual if state else "unset"
                values[name] = (
                    was[name][0]
                    if name in was
                    else self._old.usual(olds[number], pseudo, name, unchanged),
                    now[name][0]
                    if name in now
                    else self._new.usual(number, pseudo, name, unchanged),
                )
            subject = _label(self._after[number], pseudo) + f" ({state_label(state)})" * bool(state)
            yield from ((difference, state) for difference in self._style_changes(subject, values))

    def _changes(
        self, side: Side, numbers: Mapping[int, int] | None
    ) -> dict[tuple[State, int, str], dict[str, tuple[str, str]]]:
        """Each property's value and usual value, by state, today's element and pseudo-element."""
        found: dict[tuple[State, int, str], dict[str, tuple[str, str]]] = {}
        renames = {f".{was}": f".{now}" for was, now in self._renames.items()}
        for written, changes in side.document.states.items():
            state = tuple(sorted((renames.get(name, name), is_on) for name, is_on in written))
            for number, pseudo, name, value, usual in changes:
                today = number if numbers is None else numbers.get(number, -1)
                found.setdefault((state, today, pseudo), {})[name] = value, usual
        return found

    def _style_changes(
        self, subject: str, values: Mapping[str, tuple[str, str]]
    ) -> Iterator[Difference]:
        """Properties that change alike, as the four sides of a border do, share a line."""
        alike: dict[tuple[str, str], list[str]] = {}
        for name, (was, now) in values.items():
            if "url(" in was + now:
                was, now = _with_files(was, self._old), _with_files(now, self._new)
            if not self._is_same(was, now):
                alike.setdefault((was, now), []).append(name)
        for (was, now), names in alike.items():
            named = (
                " and ".join(names) if len(names) < 3 else f"{names[0]} and {len(names) - 1} alike"
            )
            was, now = (_REFERENCE.sub("…", value) for value in (was, now))
            said = f"{_cut(now, was)}, was {_cut(was, now)}"
            yield Difference(
                "style", f"{subject}: {named} {'is' if len(names) == 1 else 'are'} {said}"
            )

    def _is_same_file(self, address: str) -> bool:
        return self._old.file_at(address) == self._new.file_at(address)

    def _is_same(self, was: str | None, now: str | None) -> bool:
        """A reference is the same if it leads to the same element, however the id is spelt."""
        if was and "\0" in was:
            was = _REFERENCE.sub(lambda found: f"\0{self._twins.get(int(found[1]))}\0", was)
        return was == now

    @staticmethod
    def _shown(value: str | None, elements: Sequence[Element]) -> str | None:
        return value and _REFERENCE.sub(lambda found: f"<{_label(elements[int(found[1])])}>", value)


def _aligned(old: Sequence[Element], new: Sequence[Element]) -> Iterator[tuple[int, int]]:
    """The numbers of the elements that are on both sides."""
    if [element.tag for element in old] == [element.tag for element in new]:
        yield from zip(range(len(old)), range(len(new)), strict=True)
        return
    a, b = ([(e.tag, e.is_plain, e.text) for e in side[:_MOST_ALIGNED]] for side in (old, new))
    *blocks, last = SequenceMatcher(None, a, b, autojunk=len(a) > 500).get_opcodes()
    for _, start, end, twin, twins_end in (*blocks, ("", last[1], len(old), last[3], len(new))):
        before, after = range(start, end), range(twin, twins_end)
        if len(before) != len(after):  # A plain wrapper has come or gone, or something more has.
            ours = [n for n in before if not old[n].is_plain]
            theirs = [n for n in after if not new[n].is_plain]
            pairs = zip(ours, theirs, strict=False)
            yield from (
                p for p in pairs if len(ours) == len(theirs) or old[p[0]].tag == new[p[1]].tag
            )
        else:
            yield from zip(before, after, strict=True)


def _holder(elements: Sequence[Element], number: int) -> int:
    """The nearest element around this one that is not plain."""
    number = elements[number].parent
    while number >= 0 and elements[number].is_plain:
        number = elements[number].parent
    return number


def _with_files(value: str, side: Side) -> str:
    return _URL.sub(lambda url: f"file {at}" if (at := side.file_at(url[1])) else url[0], value)


def _attribute_change(name: str, was: str | None, now: str | None) -> str:
    if name == "data-fable-on":
        return f"fires {now or 'nothing'}, was {was or 'nothing'}"
    name = "its handler's payload" if name == "data-fable-payload" else name
    if was is None or now is None:
        value = was or now or ""
        return f"{'gains' if was is None else 'loses'} {name}{f' {_quoted(value)}' * bool(value)}"
    return f"{name} is {_quoted(now, was)}, was {_quoted(was, now)}"


def _difference(kind: Literal["text", "behaviour"], element: Element, said: str) -> Difference:
    return Difference(kind, f"{_label(element)}: {said}")


def _label(element: Element, pseudo: str = "") -> str:
    if element.name and len(element.name) <= _LONGEST_QUOTE // 2:
        return f"{element.tag}{pseudo} {_quoted(element.name)}"
    return ".".join([element.tag, *element.classes[:1]]) + pseudo


def _quoted(text: str, other: str = "") -> str:
    shown = _cut(text, other).replace("\n", "\\n")
    return shown if shown.startswith(("{", "[")) else f'"{shown}"'


def _cut(text: str, other: str) -> str:
    """A long text, cut around the place where it first differs from another."""
    if len(text) <= _LONGEST_QUOTE:
        return text
    first = next((at for at, (a, b) in enumerate(zip_longest(text, other)) if a != b), 0)
    start = max(first - _LONGEST_QUOTE // 3, 0)
    end = start + _LONGEST_QUOTE
    return "…" * bool(start) + text[start:end] + "…" * (end < len(text))


def briefly(differences: Sequence[Difference], most: int = 30) -> list[Difference]:
    """Behaviour and text come first. Past `most`, the rest of each kind is counted."""
    ordered = sorted(differences, key=lambda each: ("behaviour", "text", "style").index(each.kind))
    rest = [difference.kind for difference in ordered[most:]]
    counts = (
        Difference(kind, f"and {counted(rest.count(kind), f'more {kind} difference')}")
        for kind in dict.fromkeys(rest)
    )
    return [*ordered[:most], *counts]
