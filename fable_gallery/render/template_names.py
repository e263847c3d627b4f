"""Reads a template's syntax tree for the files that it names: addresses, and other templates."""

from collections.abc import Iterable, Iterator
from itertools import product
from math import prod
from typing import Any
from urllib.parse import quote

from jinja2 import nodes

from fable_gallery.render.addresses import COMPUTED, Address, find, rewrite_html

_LINKS = (nodes.Include, nodes.Extends, nodes.Import, nodes.FromImport)
_ANY = nodes.Const(None)
_MOST_TEXTS = 256  # Each `if` in a joined string doubles their number.


class TemplateNames:
    """Templates that are drawn together. A variable has every value that any of them gives it."""

    def __init__(self, *trees: nodes.Template) -> None:
        self._trees = trees
        self._all = nodes.Template([node for tree in trees for node in tree.body])
        self._given: dict[str, list[nodes.Node]] | None = None
        self._values: dict[str, list[nodes.Node]] = {}

    def addresses(self) -> Iterator[Address]:
        """What the templates give to `fable.asset`, and the addresses in the HTML they write."""
        for call in self._all.find_all(nodes.Call):
            yield from (Address(text, starts_at_file=True) for text in self._asset_names(call))
        for tree in self._trees:
            # A line break marks each statement, so that the branches of an `if` can be told apart.
            outputs = (output.nodes for output in tree.find_all(nodes.Output))
            html = "\n".join("".join(map(self._printed, output)) for output in outputs)
            for address in find(rewrite_html, html):
                yield from (address._replace(text=text) for text in _branches(address.text) if text)

    def linked(self) -> Iterator[str]:
        """The names in each `include`, `import` and `extends`."""
        link: Any
        for link in self._all.find_all(_LINKS):
            yield from self._texts(link.template)
            yield from self._texts(_item(link.template))

    def _printed(self, node: nodes.Node) -> str:
        if isinstance(node, nodes.TemplateData):
            return node.data
        texts = self._asset_names(node) or self._texts(node)
        return texts[0] if len(texts) == 1 else "\n".join(["", *texts, ""])

    def _asset_names(self, node: nodes.Node) -> list[str]:
        match node:
            case nodes.Call(node=nodes.Getattr(node=nodes.Name(name="fable"), attr="asset")):
                names = (*node.args, *(keyword.value for keyword in node.kwargs))
                return [quote(t, f"/{COMPUTED}") for name in names for t in self._texts(name)]
        return []

    def _texts(self, node: nodes.Node) -> list[str]:
        """The strings that an expression can come to."""
        choices = self._choices(node)
        texts = (c.value if isinstance(c, nodes.Const) else None for c in choices)
        return list(dict.fromkeys(text if isinstance(text, str) else COMPUTED for text in texts))

    def _choices(self, node: nodes.Node) -> list[nodes.Node]:
        """The literals that an expression can come to. Any other node is a computed value."""
        sides: Iterable[nodes.Node | None]
        match node:
            case nodes.Name():
                return self._variable(node.name)
            case nodes.Concat() | nodes.Add():
                parts = [self._texts(part) for part in node.iter_child_nodes()]
                if prod(map(len, parts)) > _MOST_TEXTS:
                    parts = [part if len(part) == 1 else [COMPUTED] for part in parts]
                return [nodes.Const("".join(texts)) for texts in product(*parts)]
            case nodes.CondExpr():
                sides = (node.expr1, node.expr2)
            case nodes.Or() | nodes.And():
                sides = (node.left, node.right)
            case nodes.Filter(name="default" | "d"):
                sides = (node.node, *node.args[:1])
            case nodes.Call(node=nodes.Getattr(node=box, attr="get"), args=[key, *default]):
                sides = (_item(box, key), *default)
            case nodes.Call(node=nodes.Getattr(node=box, attr="items")):
                pairs = (
                    p for d in self._choices(box) if isinstance(d, nodes.Dict) for p in d.items
                )
                return [_ANY, nodes.List([nodes.List([p.key, p.value]) for p in pairs])]
            case nodes.Getattr():
                sides = (_item(node.node, nodes.Const(node.attr)),)
            case nodes.Getitem():
                sides = [item for box in self._choices(node.node) for item in _at(box, node.arg)]
            case _:
                return [node]
        return list({id(c): c for side in sides if side for c in self._choices(side)}.values())

    def _variable(self, name: str) -> list[nodes.Node]:
        if self._given is None:
            self._given = {}
            for variable, value in _assignments(self._all):
                self._given.setdefault(variable, []).append(value)
        if name not in self._values:
            self._values[name] = [_ANY]  # It may be a prop, or be defined by itself.
            given = self._given.get(name, ())
            self._values[name] = [_ANY, *(c for value in given for c in self._choices(value))]
        return self._values[name]


def asset_calls(names: Iterable[str]) -> nodes.Template:
    """A template that gives these names to `fable.asset`, as a function card's Python does."""
    asset = nodes.Getattr(nodes.Name("fable", "load"), "asset", "load")
    return nodes.Template([nodes.Call(asset, [nodes.Const(n)], [], None, None) for n in names])


def _branches(text: str) -> list[str]:
    """The addresses that an attribute can have, where a line break starts each branch."""
    first, *others = text.split("\n")
    *branches, last = others or [""]
    if first and branches and last:
        branches.append(COMPUTED)
    return [first + branch + last for branch in ("", *branches)]


def _item(box: nodes.Node, key: nodes.Node = _ANY) -> nodes.Node:
    return nodes.Getitem(box, key, "load")


def _at(box: nodes.Node, key: nodes.Node) -> Iterator[nodes.Node]:
    """What a literal list or dictionary may hold at a key."""
    wanted = key.value if isinstance(key, nodes.Const) else None
    if isinstance(box, nodes.Dict):
        keyed = [(getattr(pair.key, "value", None), pair.value) for pair in box.items]
    elif isinstance(box, nodes.List | nodes.Tuple):
        keyed = list(enumerate(box.items))
    else:
        yield _ANY
        return
    yield from (value for at, value in keyed if wanted in (None, at))


def _assignments(tree: nodes.Template) -> Iterator[tuple[str, nodes.Node]]:
    """Each variable, with an expression that `set`, `for`, `with` or a macro's call gives it."""
    macros = {macro.name: macro for macro in tree.find_all(nodes.Macro)}
    for node in tree.find_all((nodes.Assign, nodes.For, nodes.With, nodes.Macro, nodes.Call)):
        given: Iterable[tuple[nodes.Node, nodes.Node]] = ()
        match node:
            case nodes.Assign():
                given = [(node.target, node.node)]
            case nodes.For():
                given = [(node.target, _item(node.iter))]
            case nodes.With():
                given = zip(node.targets, node.values, strict=True)
            case nodes.Macro():
                given = zip(reversed(node.args), reversed(node.defaults), strict=False)
            case nodes.Call(node=nodes.Name(name=name) | nodes.Getattr(attr=name)):
                if name in macros:
                    given = zip(macros[name].args, node.args, strict=False)
                    yield from ((keyword.key, keyword.value) for keyword in node.kwargs)
        for target, value in given:
            yield from _unpack(target, value)


def _unpack(target: nodes.Node, value: nodes.Node) -> Iterator[tuple[str, nodes.Node]]:
    if isinstance(target, nodes.Name):
        yield target.name, value
    elif isinstance(target, nodes.Tuple):
        for index, item in enumerate(target.items):
            yield from _unpack(item, _item(value, nodes.Const(index)))
