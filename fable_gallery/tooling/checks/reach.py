"""Finds a rule of one card's that reaches another card, as no preview can show that.

An app loads every card's stylesheet on one page, and a preview loads only its own.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

lazy from cssselect2 import ElementWrapper, SelectorError, compile_selector_list
lazy from tinyhtml5 import parse

from fable_gallery.component import Component
from fable_gallery.errors import GalleryError, Problem, short_path
from fable_gallery.render.assets import component_assets, folder_assets
from fable_gallery.tooling.checks.selectors import simple_selectors, words_in
from fable_gallery.tooling.checks.stylesheets import Rule, Styles, Stylesheets
from fable_gallery.tooling.gallery.entries import Entry
from fable_gallery.tooling.gallery.loader import Gallery
from fable_gallery.tooling.phrases import counted

_STATES = "[data-theme=dark] [data-theme=light] [open]"
_WHY = "An app loads every card's stylesheet on one page"
_IMPLIED = {"tbody", "tr", "colgroup"}
"""The elements that a page may have although its HTML does not name them."""


class _Reach(NamedTuple):
    rule: Rule
    component: str
    element: str


class _Index:
    """Rules by the rarest word that each needs, so that a card meets few that are not its own."""

    def __init__(self, rules: Collection[Rule]) -> None:
        uses = {(word, rule.file) for rule in rules for need in rule.needs for word in need}
        files = Counter(word for word, _ in uses)
        self._rules: dict[str, set[Rule]] = defaultdict(set)
        for rule in rules:
            rarest = min(rule.needs, key=lambda need: sum(map(files.__getitem__, need)), default=())
            for word in rarest or ["html"]:
                self._rules[word].add(rule)

    def candidates(self, words: set[str]) -> set[Rule]:
        filed = (rule for word in words for rule in self._rules.get(word, ()))
        return {rule for rule in filed if not any(map(words.isdisjoint, rule.needs))}

    def remove(self, rule: Rule) -> None:
        for word in {"html"}.union(*rule.needs):
            self._rules[word].discard(rule)


def reaching_rules(gallery: Gallery, names: Collection[str]) -> list[Problem]:
    """The rules that reach from or into the named cards, or any. Each is reported once."""
    if len(gallery.registry) < 2:
        return []
    settings = gallery.settings
    sheets = Stylesheets(simple_selectors(_STATES + settings.dark_mode + settings.light_mode))
    styles: dict[str, Styles] = defaultdict(lambda: Styles(set(), set()))
    libraries: dict[str, set[Rule]] = defaultdict(set)
    for component in gallery.registry:
        with suppress(GalleryError, OSError, RecursionError):  # Other checks report what they can.
            own = styles[component.name] = sheets.of(folder_assets(component.folder))
            if component.renderer.stylesheets:
                styles[component.name] = sheets.of(component_assets(component, gallery.templates))
                libraries[component.name] = styles[component.name].rules - own.rules
    if not any(each.rules for each in styles.values()):
        return []
    common = sheets.of(gallery.pages.assets)
    # A rule that several cards load belongs to the last of them, or to one that was named.
    order = sorted(styles, key=lambda name: name in names)
    owners = {r: name for name in order for r in styles[name].rules if r not in common.rules}
    everyone = _Index(owners)
    named = _Index([r for r, owner in owners.items() if owner in names]) if names else everyone

    def reaches(entry: Entry) -> list[_Reach]:
        name = entry.component.name
        index, own = everyone if name in names else named, styles[name]
        found = list(_reaches(entry, gallery, index, own.rules, own.names | common.names))
        for reach in found:
            index.remove(reach.rule)  # Else a rule for every card would be tried on every card.
        return found

    first: dict[Rule, _Reach] = {}
    for found in gallery.attempt([component.folder for component in gallery.registry], reaches):
        for reach in () if isinstance(found, GalleryError) else found:
            first.setdefault(reach.rule, reach)
    problems, together = [], defaultdict(list)
    for rule, reach in first.items():
        if rule in libraries[owner := owners[rule]]:
            together[owner].append(reach)
        else:
            problems.append(_problem(reach, owner))
    problems += (_library_problem(found, gallery.registry[n]) for n, found in together.items())
    return sorted(problems, key=lambda problem: (str(problem.file), problem.line))


def _reaches(
    entry: Entry, gallery: Gallery, index: _Index, loaded: set[Rule], names: set[str]
) -> Iterator[_Reach]:
    pages = {
        entry.preview_id(p): gallery.pages.page("", "", p.html, {}).text for p in entry.previews
    }
    words = {id: words_in(page) | _IMPLIED | names for id, page in pages.items()}
    elements = cache(lambda id: _elements(pages[id]))
    for rule in index.candidates(set().union(*words.values())) - loaded:
        likely = (id for id in pages if not any(map(words[id].isdisjoint, rule.needs)))
        if rule.selector is None:
            yield _Reach(rule, entry.component.name, "")
        elif element := _first_match(rule.selector, likely, elements):
            yield _Reach(rule, entry.component.name, element)


def _first_match(selector: str, ids: Iterable[str], elements: Callable[[str], list[Any]]) -> str:
    for id in ids:
        for element in filter(_test(selector), elements(id)):
            classes = element.etree_element.get("class", "").split()[:2]
            return f"`{'.'.join([element.local_name, *classes])}` in the preview `{id}`"
    return ""


def _elements(page: str) -> list[Any]:
    """The root, the body and all in it. Most galleries need no page parsed, nor these imports."""
    tree = parse(page)
    for element in tree.iterfind(".//{*}*"):  # cssselect2 lowers the case of `linearGradient`.
        element.tag = element.tag.lower()
    root = ElementWrapper.from_html_root(tree)
    *_, body = root.iter_children()
    # The card's own elements come first, as they say the most in a message.
    _, frame, *card = body.iter_subtree()
    return [*card, root, body, frame]


@cache
def _test(selector: str) -> Callable[[Any], bool]:
    try:
        test: Callable[[Any], bool] = compile_selector_list(selector)[0].test
    except SelectorError, NotImplementedError, SyntaxError, AttributeError, RecursionError:
        return lambda element: False  # A browser drops a selector that it cannot read, too.
    return test


def _problem(reach: _Reach, owner: str) -> Problem:
    rule = reach.rule
    if rule.selector is None:
        cause = f"`{reach.component}` has another `{rule.heading}`. {_WHY}, where only one applies"
        fix = "Give this one a name of its own."
    else:
        cause = f"the rule `{rule.heading}` also reaches {reach.element}. {_WHY}"
        fix = f'Scope it, as in `[data-fable-tool="{owner}"] …`, or move it to `_shared/style.css`'
        fix += " if it is for every card."
    return Problem(cause, fix, rule.file, rule.line, owner)


def _library_problem(reaches: list[_Reach], owner: Component) -> Problem:
    """One problem for all of a renderer's `stylesheets`, as nobody edits a library rule by rule."""
    rule, other, element = min(
        reaches,
        key=lambda r: (
            not r.element,
            r.rule.file,
            r.rule.line,
            len(r.rule.heading),
            r.rule.meaning,
        ),
    )
    element = element or f"`{other}`"
    cause = (
        f"`stylesheets` reaches other cards with {counted(len(reaches), 'rule')}:"
        f" `{rule.heading}` at {short_path(rule.file)}:{rule.line} reaches {element}"
    )
    fix = "Move the file to `stylesheets` in gallery.yml, so that every preview shows what it does."
    return owner.problem(f"{cause}. {_WHY}", f"{fix} If the file is your own, you can scope it.")
