"""The branches of a template, and a compiler whose templates note which of them are taken."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, cast

from jinja2 import Environment, Template, nodes
from jinja2.compiler import CodeGenerator, Frame
from jinja2.environment import TemplateModule

type BranchId = tuple[str, int]
"""A template's file, and the number of a branch in it. The whole file is branch 0."""
_HOLDERS = (nodes.Template, nodes.If, nodes.For, nodes.Macro, nodes.CallBlock, nodes.Block)


@dataclass
class Branches:
    """A template's branches, numbered. The keys are the `id`s of the parts of its syntax tree."""

    entered: dict[int, int] = field(default_factory=dict)
    """The branch that starts with a list of statements or with an expression."""
    failed: dict[int, int] = field(default_factory=dict)
    """The empty branch that is taken when a condition with no `else` is false."""
    lines: list[set[int]] = field(default_factory=list)
    """The lines of each branch, less those of the branches in it."""

    def read(self, node: nodes.Node, lines: set[int]) -> None:
        if isinstance(node, nodes.TemplateData):
            lines.update(n for n, t in enumerate(node.data.split("\n"), node.lineno) if t.strip())
            return
        if (
            isinstance(node, nodes.Stmt | nodes.Const | nodes.Name)
            and type(node) is not nodes.Output
        ):
            lines.add(node.lineno)
        if isinstance(node, nodes.If) and not node.else_:
            self._add(self.failed, [node, *node.elif_][-1].test)
        elif (isinstance(node, nodes.CondExpr) and not node.expr2) or isinstance(node, nodes.For):
            self._add(self.failed, node.test)
        for name, held in node.iter_fields():
            children = held if isinstance(held, list) else [held]
            inner = lines
            if isinstance(node, _HOLDERS) and name in ("body", "else_"):
                inner = self._add(self.entered, held) if held or name == "body" else lines
            elif isinstance(node, nodes.CondExpr) and name != "test":
                inner = self._add(self.entered, held)
            elif isinstance(node, nodes.Or | nodes.And) and name == "right":
                inner = self._add(self.entered, held)
                # In `title or "Untitled"` the right side is drawn. In `a or b` it may only decide.
                inner = inner if isinstance(held, nodes.Const) and held.value else set()
            for child in children:
                if isinstance(child, nodes.Node):
                    self.read(child, inner)

    def _add(self, numbers: dict[int, int], start: object) -> set[int]:
        if start is None:
            return set()
        if id(start) not in numbers:
            numbers[id(start)] = len(self.lines)
            self.lines.append(set())
        return self.lines[numbers[id(start)]]


def branches_of(tree: nodes.Template) -> Branches:
    """The tree keeps its branches, since compiling it and measuring it both need them."""
    if "branches" not in vars(tree):
        vars(tree)["branches"] = branches = Branches()
        branches.read(tree, set())
    return cast(Branches, vars(tree)["branches"])


class _Compiler(CodeGenerator):
    _branches: Branches

    def blockvisit(self, nodes: Iterable[nodes.Node], frame: Frame) -> None:
        if (number := self._branches.entered.get(id(nodes))) is not None:
            self.writeline(self._note(number))
        super().blockvisit(nodes, frame)

    def visit(self, node: nodes.Node, *args: Any, **kwargs: Any) -> None:
        if isinstance(node, nodes.Template):
            self._branches = branches_of(node)
        entered, failed = self._branches.entered.get(id(node)), self._branches.failed.get(id(node))
        if entered:
            self.write(f"({self._note(entered)} or ")
        if failed:
            self.write("(")
        super().visit(node, *args, **kwargs)
        if failed:
            self.write(f" or {self._note(failed)})")
        if entered:
            self.write(")")

    def _note(self, number: int) -> str:
        return f"environment.taken.add({(self.name, number)!r})"


class _Template(Template):
    _taken: frozenset[BranchId] = frozenset()

    def _get_default_module(self, ctx: Any = None) -> TemplateModule:
        """Jinja runs an imported template once, so its branches are noted again for each import."""
        environment: Any = self.environment
        outer, environment.taken = environment.taken, set(self._taken)
        try:
            return super()._get_default_module(ctx)
        finally:
            self._taken = frozenset(environment.taken)
            environment.taken = outer
            outer |= self._taken


def measure(environment: Environment) -> None:
    """Have the templates that an environment compiles from now on add to its `taken` set."""
    environment.code_generator_class, environment.template_class = _Compiler, _Template
    environment.extend(taken=set())


def constants_in(tree: nodes.Template) -> Iterator[Any]:
    """The values that a template compares with, or has in a table to look up."""
    for table in tree.find_all((nodes.Compare, nodes.Dict)):
        yield from (const.value for const in table.find_all(nodes.Const))
