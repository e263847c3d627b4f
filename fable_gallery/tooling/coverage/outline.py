"""A component's templates as one text, in which each piece knows the conditions that guard it.

Macros, includes and variables are written out where they are used, and each expression becomes a
hash of what it computes. So moving markup into a macro or another file leaves the outline as it is.
"""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable, Sequence
from dataclasses import dataclass, field, replace
from hashlib import blake2s
from pathlib import Path
from typing import Any, NamedTuple

from jinja2 import nodes

from fable_gallery.tooling.branches import BranchId, branches_of

type Place = tuple[str, int]
"""A file and a line."""


def short_hash(*parts: object) -> str:
    return blake2s(ascii(parts).encode(), digest_size=5).hexdigest()


@dataclass(frozen=True, eq=False)
class Arm:
    """A branch in one of the places where it is used."""

    branch: BranchId
    guard: str
    """A hash of every condition that leads here."""
    line: int
    is_drawn: bool


class Piece(NamedTuple):
    text: str
    arm: Arm
    place: Place
    is_pinned: bool
    """Whether all of the text counts as on that line."""


@dataclass(frozen=True)
class _Context:
    file: str
    arm: Arm
    names: dict[str, Any]
    """Each name's `_Closure`, its module's names, or the hash of its value."""
    pin: Place | None = None
    """Where the text is used, if it is written in a place that says less about it."""

    def inner(self) -> _Context:
        return _Context(self.file, self.arm, dict(self.names), self.pin)


@dataclass(frozen=True, eq=False)
class _Closure:
    node: nodes.Node
    file: str
    names: dict[str, Any]
    is_variable: bool = False
    hashes: dict[Arm, str] = field(default_factory=dict)


class Outline:
    """The arms of a component's templates, and their text in order.

    Args:
        tree: Gives the syntax tree of a file, if the file is the gallery's.
        join_path: Finds the file that a template names.
        taken: The branches that previews take.
        root: The folder that files' addresses start from.
    """

    def __init__(
        self,
        tree: Callable[[str], nodes.Template | None],
        join_path: Callable[[str, str], str],
        taken: Container[BranchId],
        root: Path,
    ) -> None:
        self._tree, self._join_path, self._taken, self.root = tree, join_path, taken, root
        self.arms: list[Arm] = []
        self.pieces: list[Piece] = []
        self.has_computed_name = False
        self._read: set[str] = set()
        self._modules: dict[str, dict[str, Any]] = {}
        self._macros: dict[int, _Closure] = {}
        self._used: set[int] = set()
        self._open: list[int] = []

    def add_templates(self, files: Iterable[str]) -> None:
        for file in files:
            if file not in self._read and (tree := self._tree(file)):
                # The first template has no name in its guard, so that it can be renamed.
                name = Path(file).name if self._read else ""
                self._include(file, self._enter(self._top(file), tree.body, 1, name))

    def add_unused_macros(self, folder: Path) -> None:
        """A shared macro that this component never names is left to those that do."""
        for key, macro in list(self._macros.items()):
            if key not in self._used and Path(macro.file).is_relative_to(folder):
                self._uncalled(macro, self._top(macro.file))

    def _top(self, file: str) -> _Context:
        return _Context(file, Arm((file, 0), "", 1, True), {})

    def _branch(self, file: str, start: object, *, failed: bool = False) -> BranchId:
        branches = branches_of(self._tree(file))  # type: ignore[arg-type]
        return file, (branches.failed if failed else branches.entered)[id(start)]

    def _enter(
        self, at: _Context, start: object, line: int, *condition: object, failed: bool = False
    ) -> _Context:
        branch = self._branch(at.file, start, failed=failed)
        is_drawn = at.arm.is_drawn and branch in self._taken
        self.arms.append(arm := Arm(branch, short_hash(at.arm.guard, *condition), line, is_drawn))
        return _Context(at.file, arm, dict(at.names))

    def _write(self, text: str, line: int, at: _Context) -> None:
        self.pieces.append(Piece(text, at.arm, at.pin or (at.file, line), at.pin is not None))

    def _write_hash(self, value: str, line: int, at: _Context) -> None:
        self._write(value and f"{{{value}}}", line, at)

    def _statements(self, body: Iterable[nodes.Node], at: _Context) -> None:
        for node in body:
            self._statement(node, at)

    def _statement(self, node: nodes.Node, at: _Context) -> None:
        match node:
            case nodes.Output():
                for child in node.nodes:
                    self._print(child, at)
            case nodes.If():
                self._if(node, at)
            case nodes.For():
                self._for(node, at)
            case nodes.Macro():
                at.names[node.name] = self._macros[id(node)] = _Closure(node, at.file, at.names)
            case nodes.CallBlock():
                caller = _Closure(node, at.file, at.names)
                if not self._call(node.call, at, caller):
                    self._write_hash(self._hash(node.call, at), node.lineno, at)
                    self._uncalled(caller, at)
            case nodes.Assign(target=nodes.Name(name=name)):
                at.names[name] = _Closure(node.node, at.file, dict(at.names), is_variable=True)
            case nodes.AssignBlock(target=nodes.Name(name=name), filter=None):
                at.names[name] = _Closure(node, at.file, dict(at.names))
            case nodes.Assign(target=nodes.Tuple()):
                self._bind(node.target, self._hash(node.node, at), at)
            case nodes.With():
                inner = at.inner()
                for target, value in zip(node.targets, node.values, strict=True):
                    self._statement(nodes.Assign(target, value, lineno=node.lineno), inner)
                self._statements(node.body, inner)
            case nodes.Block():
                self._statements(node.body, self._enter(at, node.body, node.lineno, node.name))
            case nodes.Include() | nodes.Extends() | nodes.Import() | nodes.FromImport():
                self._link(node, at)
            case _:
                self._write_hash(self._hash(node, at), node.lineno, at)

    def _if(self, node: nodes.If, at: _Context) -> None:
        tests: list[str] = []
        ends = []
        for case in (node, *node.elif_):
            tests.append(self._hash(case.test, at))
            ends.append(self._enter(at, case.body, case.lineno, *tests))
            self._statements(case.body, ends[-1])
        start = node.else_ or case.test
        ends.append(self._enter(at, start, case.lineno, *tests, "else", failed=not node.else_))
        self._statements(node.else_, ends[-1])
        # A name that a branch sets is still set after it, to a value that depends on the branch.
        changed = [(n, e) for e in ends for n, v in e.names.items() if at.names.get(n) is not v]
        for name, end in changed:
            if isinstance(value := end.names[name], _Closure) and value.is_variable:
                self._write_hash(short_hash(name, self._value(value, end)), value.node.lineno, end)
            elif isinstance(value, _Closure) and isinstance(value.node, nodes.AssignBlock):
                self._value(value, end)
            at.names[name] = short_hash("name", name)

    def _for(self, node: nodes.For, at: _Context) -> None:
        items, inner = self._hash(node.iter, at), at.inner()
        self._bind(node.target, short_hash("item", items, at.arm.guard), inner)
        inner.names["loop"] = short_hash("loop", items)
        test = self._hash(node.test, inner)
        self._statements(node.body, self._enter(inner, node.body, node.lineno, "for", items, test))
        if node.test:
            self._enter(at, node.test, node.lineno, "skip", items, test, failed=True)
        if node.else_:
            self._statements(node.else_, self._enter(at, node.else_, node.lineno, items, test))

    def _bind(self, target: nodes.Node, value: str, at: _Context) -> None:
        if isinstance(target, nodes.Name):
            at.names[target.name] = value
        for position, inner in enumerate(target.iter_child_nodes()):
            self._bind(inner, short_hash(value, position), at)

    def _link(
        self, node: nodes.Include | nodes.Extends | nodes.Import | nodes.FromImport, at: _Context
    ) -> None:
        name = self._hash(node.template, at)
        file = ""
        if isinstance(node.template, nodes.Const):
            file = self._join_path(str(node.template.value), at.file)
        else:
            self.has_computed_name = True
            for const in node.template.find_all(nodes.Const):
                self._include(self._join_path(str(const.value), at.file), at)
        if isinstance(node, nodes.Import):
            at.names[node.target] = self._module(file) or name
        elif isinstance(node, nodes.FromImport):
            for each in node.names:
                own, alias = (each, each) if isinstance(each, str) else each
                at.names[alias] = self._module(file).get(own) or short_hash(name, own)
        elif not self._include(file, at):
            self._write_hash(name, node.lineno, at)

    def _include(self, file: str, at: _Context, names: dict[str, Any] | None = None) -> bool:
        tree = self._tree(file)
        if not tree or id(tree) in self._open:
            return False
        self._read.add(file)
        self._open.append(id(tree))
        self._statements(
            tree.body, _Context(file, at.arm, dict(at.names) if names is None else names)
        )
        self._open.pop()
        return True

    def _module(self, file: str) -> dict[str, Any]:
        if file not in self._modules:
            self._modules[file] = {}
            self._include(file, self._top(file), self._modules[file])
        return self._modules[file]

    def _lookup(self, node: nodes.Node, at: _Context) -> Any:
        """What a name, or a name in an imported template, is bound to."""
        found = None
        if isinstance(node, nodes.Name):
            found = at.names.get(node.name)
        elif isinstance(node, nodes.Getattr):
            module = self._lookup(node.node, at)
            found = module.get(node.attr) if isinstance(module, dict) else None
        return found

    def _print(self, node: nodes.Node, at: _Context) -> None:
        found = self._lookup(node, at)
        if isinstance(node, nodes.TemplateData):
            self._write(node.data, node.lineno, at)
        elif isinstance(node, nodes.Const) and _is_plain(node.value):
            self._write(node.value, node.lineno, at)
        elif isinstance(node, nodes.Concat):
            for part in node.nodes:
                self._print(part, at)
        elif isinstance(node, nodes.CondExpr):
            self._choose(node, at, self._print)
        elif isinstance(found, _Closure) and isinstance(found.node, nodes.Expr):
            pin = at.pin or ((at.file, node.lineno) if found.is_variable else None)
            self._print(found.node, _Context(found.file, at.arm, found.names, pin))
        else:
            self._write_hash(self._hash(node, at), node.lineno, at)

    def _choose(
        self, node: nodes.CondExpr, at: _Context, write: Callable[[nodes.Node, _Context], None]
    ) -> str:
        test = self._hash(node.test, at)
        write(node.expr1, self._enter(at, node.expr1, node.lineno, test))
        start = node.expr2 or node.test
        otherwise = self._enter(at, start, node.lineno, test, "else", failed=not node.expr2)
        if node.expr2:
            write(node.expr2, otherwise)
        return short_hash("if", test)

    def _compute(self, node: nodes.Node, at: _Context) -> None:
        self._write_hash(self._hash(node, at), node.lineno, at)

    def _hash(self, node: Any, at: _Context) -> str:
        """A hash of an expression. Its branches and macros go to the outline instead."""
        if isinstance(node, list):
            return short_hash(*(self._hash(item, at) for item in node))
        if not isinstance(node, nodes.Node):
            return repr(node)
        if (found := self._lookup(node, at)) is not None:
            return self._value(found, at)
        match node:
            case nodes.Name():
                return short_hash("name", node.name)
            case nodes.Getattr():
                return short_hash(self._hash(node.node, at), node.attr)
            case nodes.CondExpr():
                return self._choose(node, at, self._compute)
            case nodes.Or() | nodes.And():
                left = short_hash(node.operator, self._hash(node.left, at))
                inner = self._enter(at, node.right, node.right.lineno, left)
                self._write_hash(right := self._hash(node.right, inner), node.right.lineno, inner)
                return short_hash(left, right)
            case nodes.Call() if self._call(node, at):
                return ""
        parts = [type(node).__name__]
        for name, held in node.iter_fields():
            if name == "body" and isinstance(held, list):
                self._statements(held, at.inner())
            else:
                parts.append(self._hash(held, at))
        return short_hash(*parts)

    def _value(self, found: Any, at: _Context) -> str:
        if not isinstance(found, _Closure):
            return found if isinstance(found, str) else "module"
        inner = _Context(found.file, at.arm, found.names, at.pin)
        if isinstance(found.node, nodes.AssignBlock):
            self._statements(found.node.body, inner.inner())
        elif isinstance(found.node, nodes.Macro | nodes.CallBlock):
            self._uncalled(found, at)
        else:
            if at.arm not in found.hashes:  # A chain of variables would otherwise take ages.
                found.hashes[at.arm] = self._hash(found.node, inner)
            return found.hashes[at.arm]
        return ""

    def _call(self, call: nodes.Call, at: _Context, caller: _Closure | None = None) -> bool:
        """Write out a call to one of the gallery's macros. False if it is any other call."""
        macro = self._lookup(call.node, at)
        node = macro.node if isinstance(macro, _Closure) else None
        if not isinstance(node, nodes.Macro | nodes.CallBlock) or call.dyn_args or call.dyn_kwargs:
            return False
        given = dict(zip((arg.name for arg in node.args), call.args, strict=False))
        given |= {keyword.key: keyword.value for keyword in call.kwargs}
        if len(given.keys() & {a.name for a in node.args}) < len(call.args) + len(call.kwargs):
            return False  # The macro reads `varargs` or `kwargs`.
        names = {name: _Closure(value, at.file, dict(at.names)) for name, value in given.items()}
        # A macro that is drawn elsewhere is not where to look for what is undrawn here.
        is_drawn = self._branch(macro.file, node.body) in self._taken
        pin = at.pin or (at.file, call.lineno) if is_drawn else None
        inner = _Context(macro.file, at.arm, macro.names | {"caller": caller or "caller"}, pin)
        return self._expand(node, inner, names)

    def _uncalled(self, macro: _Closure, at: _Context) -> None:
        """Write out a macro or a call block whose arguments are not known."""
        node: Any = macro.node
        outer = replace(at, file=macro.file, names=macro.names)
        self._expand(node, self._enter(outer, node.body, node.lineno, "macro"), {})

    def _expand(
        self, node: nodes.Macro | nodes.CallBlock, at: _Context, given: dict[str, _Closure]
    ) -> bool:
        if id(node) in self._open:
            return False
        self._used.add(id(node))
        self._open.append(id(node))
        defaults: Sequence[Any] = [None] * (len(node.args) - len(node.defaults)) + node.defaults
        for arg, default in zip(node.args, defaults, strict=True):
            fallback = default and _Closure(default, at.file, dict(at.names))
            at.names[arg.name] = given.get(arg.name) or fallback or short_hash("name", arg.name)
        self._statements(node.body, at)
        self._open.pop()
        return True


def _is_plain(value: object) -> bool:
    """Whether a constant is text that escaping leaves alone, as it leaves typed text."""
    return isinstance(value, str) and not set(value) & set("<>&\"'")
