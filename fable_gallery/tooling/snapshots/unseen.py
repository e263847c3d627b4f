"""Finds changes to a gallery's source that no preview exercises."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import zip_longest
from typing import NamedTuple

from fable_gallery.tooling.browser.documents import Inspector
from fable_gallery.tooling.coverage.opaque import opaque_files
from fable_gallery.tooling.snapshot import Blob
from fable_gallery.tooling.snapshots import code
from fable_gallery.tooling.snapshots.baselines import ComponentSnapshot, Source
from fable_gallery.tooling.snapshots.documents import hooks_of
from fable_gallery.tooling.snapshots.undrawn import changed_conditions, changed_lines
lazy from fable_gallery.tooling.browser.camera import Camera

_UNDRAWN = "no preview draws this line"
_OPAQUE = "a preview cannot show all that this code may draw"


class SourceChange(NamedTuple):
    address: str
    line: int
    reason: str
    selector: str | None = None
    """A rule's selector, or "" for an at-rule. A rule that reaches an element is not unseen."""


@dataclass(frozen=True)
class SourceComparison:
    old: ComponentSnapshot
    new: ComponentSnapshot

    def changes(self) -> list[SourceChange]:
        if not (after := self.new.source) or self.old.source == after:
            return []
        before = self.old.source or _source_in_pages(self.old, after)
        sheets = [_texts(source, is_css=True) for source in (before, after)]
        scripts = [_texts(source, is_css=False) for source in (before, after)]
        ids = {s.id for s in self.old.snapshots} & {s.id for s in self.new.snapshots}
        pages = [[s.html for s in side.snapshots if s.id in ids] for side in (self.old, self.new)]
        renames = code.class_renames((sheets[0].values(), pages[0]), (sheets[1].values(), pages[1]))
        # A class that only a stylesheet names may come from Python, which was not renamed with it.
        users = " ".join([*pages[0], *scripts[0].values(), json.dumps(before.templates)])
        renames = {old: new for old, new in renames.items() if old in re.findall(r"[\w-]+", users)}
        lines = changed_lines(before.templates, after.templates, renames)
        is_hidden = pages[0] == pages[1] and not lines
        conditions = changed_conditions(before.templates, after.templates) if is_hidden else []
        opaque = opaque_files(before.templates) | opaque_files(after.templates)
        return [
            *(SourceChange(*at, "no sample tells the two conditions apart") for at in conditions),
            *(SourceChange(*at, _OPAQUE if at[0] in opaque else _UNDRAWN) for at in lines),
            *_changed_rules(sheets[0], sheets[1], renames),
            *_changed_scripts(scripts[0], scripts[1], renames),
        ]

    async def matching(self, selectors: Sequence[str], camera: Camera) -> set[str]:
        """The selectors that reach an element of any preview, on either side."""
        left = set(selectors)
        old = {snapshot.id: snapshot for snapshot in self.old.snapshots if not snapshot.fault}
        differing = [
            old[s.id] for s in self.new.snapshots if s.id in old and old[s.id].html != s.html
        ]
        for snapshot in (*self.new.snapshots, *differing):
            for cell in snapshot.inspected_cells if left else ():
                probe = partial(
                    Inspector(toggled=sorted(hooks_of(snapshot))).matching, sorted(left)
                )
                left -= (await camera.shoot(snapshot, cell, probe=probe)).probed or set()
                if not left:
                    break
        return set(selectors) - left


def _source_in_pages(old: ComponentSnapshot, today: Source) -> Source:
    """Format 1 has the files only in its pages, of which some may have kept older ones."""
    files: dict[str, Blob] = {}
    for snapshot in old.snapshots:
        for address in snapshot.files.keys() & today.files.keys():
            if files.get(address) != today.files[address]:
                files[address] = snapshot.files[address]
    return Source(files)


def _texts(source: Source, *, is_css: bool) -> dict[str, str]:
    files = sorted(source.files.items())
    return {at: code.text_of(blob) for at, blob in files if at.lower().endswith(".css") == is_css}


def _changed_rules(
    old: Mapping[str, str], new: Mapping[str, str], renames: Mapping[str, str]
) -> Iterator[SourceChange]:
    """A rule may move between files. A changed custom property changes each rule that uses it."""
    if old == new:
        return
    before, after = (
        {rule: (at, line) for at, css in side.items() for rule, line in code.css_rules(css).items()}
        for side in (old, new)
    )
    classes = {f".{name}": f".{today}" for name, today in renames.items()}
    before = {
        rule._replace(
            selector=re.sub(r"\.[\w-]+", lambda c: classes.get(c[0], c[0]), rule.selector)
        ): place
        for rule, place in before.items()
    }
    changed = {rule: after[rule] for rule in after if rule not in before}
    replaced = {rule[:3] for rule in changed}
    today = {rule[:2]: place for rule, place in reversed(after.items())}
    for rule in (rule for rule in before if rule not in after and rule[:3] not in replaced):
        changed[rule] = today.get(rule[:2], before[rule])
    for rule, place in list(changed.items()):
        if rule.name.startswith("--"):
            use = re.compile(rf"var\({re.escape(rule.name)}[,)]")
            changed = {user: place for user in after if use.search(user.value)} | changed
    for rule, place in changed.items():
        named = rule.selector or "".join(rule.conditions[:1])
        yield SourceChange(*place, f"no preview has an element for `{named}`", rule.selector)


def _changed_scripts(
    old: Mapping[str, str], new: Mapping[str, str], renames: Mapping[str, str]
) -> Iterator[SourceChange]:
    for address in sorted(old.keys() | new.keys()):
        was, now = old.get(address, ""), new.get(address, "")
        if was == now and not renames:
            continue
        before = [text for text, _ in code.script_tokens(was)]
        pairs = zip_longest(before, code.script_tokens(now), fillvalue=("", len(now.rstrip())))
        for token, (text, offset) in pairs:
            if text != token and not (
                isinstance(token, str) and text == code.renamed(token, renames)
            ):
                line = now.count("\n", 0, offset) + 1
                yield SourceChange(address, line, "a preview cannot show all that a script does")
                break
