"""Seeded edits to a gallery's templates, styles and scripts: regressions, and harmless ones.

An edit is chosen from the text alone, with no knowledge of previews or of what `test` catches.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from itertools import chain, cycle, islice
from pathlib import Path
from random import Random
from typing import NamedTuple

from jinja2 import Environment, meta

type Sources = Mapping[str, str]
"""The text of each file, by its path from the gallery folder."""
type Replacement = str | Callable[[re.Match[str]], str]


class Edit(NamedTuple):
    kind: str
    file: str
    line: int
    before: str
    after: str
    texts: Sources
    """The new text of each file that the edit changes."""


def read_sources(gallery: Path, suffixes: str = ".jinja .css .js") -> dict[str, str]:
    files = (file for file in sorted(gallery.rglob("*")) if file.suffix in suffixes.split())
    names = (file.relative_to(gallery).as_posix() for file in files)
    return {n: (gallery / n).read_text("utf-8") for n in names if not n.startswith("_approved/")}


def _swap(pairs: str, edge: str = r"[\w-]") -> tuple[str, Replacement]:
    """A pattern and its replacement, which turn either side of `a~b` into the other."""
    ways = [pair.split("~") for pair in pairs.split()]
    other = {b: a for a, b in ways} | dict(ways)
    either = "|".join(map(re.escape, sorted(other, key=len, reverse=True)))
    return f"(?<!{edge})(?:{either})(?!{edge})", lambda found: other[found[0]]


def _other_number(found: re.Match[str]) -> str:
    number = float(found[0])
    return f"{number / 2 if '.' in found[0] else number + max(1, number // 2):g}"


_NUMBER = (r"(?<![\w#.%])\d+(?:\.\d+)?", _other_number)
_OPERATOR = _swap("===~!== ==~!= <~>= >~<= &&~|| ??~&& and~or +~- *~/", edge=r"\S")
_STRING = (r"""(?<=[\s(\[{,]")[^"{}<>]*\w(?="[\s)\]},:;])""", r"\g<0>x")
_CHANGES: dict[str, list[tuple[str, str, Replacement]]] = {
    ".jinja": [
        ("value", *_NUMBER),
        ("value", *_STRING),
        ("value", *_swap("true~false")),
        ("value", r"\{\{ [\w.]+ \}\}", ""),
        ("word", r"""(?<=[>"])[A-Z][a-z]+\b""", "Oops"),
        ("attribute", r"""(?<=[a-z]=")[^"{}]+(?=")""", "oops"),
        ("attribute", r"""\s[a-z-]+="(?:[^"{]|\{\{.*?\}\})*"(?=[\s>{]|$)""", ""),
        ("attribute", r" (?:hidden|required|disabled|checked|selected|open|readonly)(?=[ >{])", ""),
        ("handler", r"\{\{ fable\.on\(.*?\) \}\}", ""),
        ("handler", *_swap("onConfirm~onCancel")),
        ("handler", r"""(fable\.on\("\w+", \{"\w+)""", r"\1x"),
        ("condition", r"\b(if|elif) (?!not )", r"\1 not "),
        ("condition", r"\bnot ", ""),
        ("operator", *_OPERATOR),
    ],
    ".css": [
        ("value", *_NUMBER),
        ("value", r"var\(--(?!fable-danger)[\w-]+\)(?=.*;)", "var(--fable-danger)"),
        ("value", r"(?<=: )[^;{]+(?=;)", "initial"),
        (
            "value",
            *_swap(
                "auto~hidden visible~hidden none~block flex~grid center~start end~start "
                "absolute~relative sticky~static nowrap~normal pointer~default column~row"
            ),
        ),
        ("selector", r"\.[a-z][\w-]*(?=.*[{,]$)", r"\g<0>x"),
        ("selector", r"(?<=\[)[\w-]+(?=.*[{,]$)", r"\g<0>x"),
        ("selector", *_swap("hover~active focus-visible~hover checked~disabled enabled~disabled")),
        ("selector", r":not\(", ":is("),
        ("selector", r"(?<=\s)[>+~] (?=.*[{,]$)", ""),
        ("condition", *_swap("<~>= coarse~fine", edge=r"[^\s)]")),
    ],
    ".js": [
        ("value", *_NUMBER),
        ("value", *_STRING),
        ("value", *_swap("true~false min~max some~every")),
        ("handler", *_swap('"click"~"dblclick" "input"~"change" "submit"~"reset"')),
        ("condition", r"\bif \((?!!)", "if (!"),
        ("condition", r"!(?=[\w(])", ""),
        ("operator", *_OPERATOR),
    ],
}
_COMMENTS = {
    ".jinja": r"(?s)\{#.*?#\}|<!--.*?-->",
    ".css": r"(?s)/\*.*?\*/",
    ".js": r"(?s:/\*.*?\*/)|(?<!\S)//.*",
}


class _Line(NamedTuple):
    file: str
    number: int
    lines: list[str]
    code: str
    """The line with spaces in place of its comments."""

    @property
    def text(self) -> str:
        return self.lines[self.number - 1]

    def edit(self, kind: str, after: str, top: str = "") -> Edit:
        lines = [*self.lines[: self.number - 1], after, *self.lines[self.number :]]
        texts = {self.file: top + "\n".join(lines)}
        return Edit(kind, self.file, self.number, self.text, after, texts)


def _lines(sources: Sources) -> Iterator[_Line]:
    for file, text in sources.items():
        code = re.sub(_COMMENTS[Path(file).suffix], lambda c: re.sub(".", " ", c[0]), text)
        lines = text.split("\n")
        yield from (_Line(file, n, lines, c) for n, c in enumerate(code.split("\n"), 1))


def _is_whole(code: str) -> bool:
    """Whether a line is a statement, a declaration or an element, with nothing left open."""
    opened = len(re.findall(r"<(?!input|br|img|hr)[a-z][^<>]*(?<!/)>", code))
    is_closed = opened == code.count("</") and code.count("{") == code.count("}")
    is_closed &= code.count("(") == code.count(")")
    return is_closed and bool(re.fullmatch(r"\s*(<.*>|\{\{.*\}\}|[^.?:})\]\s].*;)\s*", code))


def _regressions_of(line: _Line, dice: Random) -> list[Edit]:
    """Every edit of a line. Each way to change it is as likely to come first as any other."""
    ways = [[("deletion", "")]] if _is_whole(line.code) else []
    for kind, pattern, new in _CHANGES[Path(line.file).suffix]:
        way = []
        for found in re.finditer(pattern, line.code):
            middle = found.expand(new) if isinstance(new, str) else new(found)
            way.append((kind, line.text[: found.start()] + middle + line.text[found.end() :]))
        ways.append(dice.sample(way, len(way)))
    dice.shuffle(ways)
    return [line.edit(kind, after) for kind, after in chain(*ways) if after != line.text]


def regressions(sources: Sources, seed: int, count: int) -> list[list[Edit]]:
    """For each of `count` lines, an edit and then its replacements, should it not draw.

    Every line of code is as likely to be chosen as any other, and none is chosen twice.
    """
    dice = Random(seed)
    lines = [edits for line in _lines(sources) if (edits := _regressions_of(line, dice))]
    dice.shuffle(lines)
    return [edits + lines[-number] for number, edits in enumerate(lines[:count], 1)]


APP_STYLES = {"../app.css": ".site-menu {\n  display: flex;\n  gap: 8px;\n}\n"}
"""A stylesheet of the app's, which every preview loads."""
UNDRAWN = {
    "show_metric/view.html.jinja": """{%- if fable.view == "undrawn" %}
<div>
  <p class="metric-undrawn" role="note">{{ label }}</p>
</div>
{%- endif %}
""",
    "show_metric/style.css": "\n.metric-undrawn {\n  order: var(--undrawn, 1);\n}\n",
}
"""Endings for two files that no preview exercises, as the catalogue has little such source."""
_ATTRIBUTE = r'[a-z-]+="[^"{}]*"'


def _harmless_line_edits(line: _Line) -> Iterator[Edit]:
    text, suffix = line.text, Path(line.file).suffix
    if suffix != ".jinja":
        if text.endswith(";") and text == line.code:
            note = "/* A note. */" if suffix == ".css" else "// A note."
            yield line.edit(f"comment in {suffix}", f"{text}\n{note}")
            yield line.edit(f"indentation in {suffix}", f"    {text}")
        return
    # More white space is harmless only where some is already printed.
    if re.match(r"\s+<[a-z]", line.code) and line.lines[line.number - 2].endswith(">"):
        yield line.edit("comment in .jinja", f"  {{# A note. #}}\n{text}")
        yield line.edit("comment in HTML", f"  <!-- A note. -->\n{text}")
        yield line.edit("indentation in .jinja", f"    {text}")
    if (swapped := re.sub(f" ({_ATTRIBUTE}) ({_ATTRIBUTE})", r" \2 \1", text, count=1)) != text:
        yield line.edit("order of attributes", swapped)
    if re.fullmatch(r"\s*<.*>", text) and _is_whole(text) and not re.search(r"\{%|loop", text):
        names = ", ".join(sorted(meta.find_undeclared_variables(Environment().parse(text))))
        macro = f"{{% macro split_out({names}) %}}{text.strip()}{{% endmacro -%}}\n"
        call = text.replace(text.strip(), f"{{{{ split_out({names}) }}}}")
        yield line.edit("macro split out", call, top=macro)


def _renamed_classes(sources: Sources, other_text: str) -> Iterator[Edit]:
    """A class that Python or a sample's steps name is left alone."""
    styled = re.findall(r"\.((?!fable-)[a-z]+-[a-z-]+)\b.*\{\n", "".join(sources.values()))
    for name in sorted({name for name in styled if name not in other_text}):
        word, new = re.compile(rf"(?<![\w-]){name}(?![\w-])"), f"{name}-renamed"
        texts = {file: word.sub(new, text) for file, text in sources.items() if word.search(text)}
        if any(file.endswith(".jinja") for file in texts):
            file = next(iter(texts))
            line = sources[file].partition(name)[0].count("\n") + 1
            where = ", in a script too" if any(file.endswith(".js") for file in texts) else ""
            yield Edit(f"class renamed{where}", file, line, name, new, texts)


def _app_rules() -> Iterator[Edit]:
    [(file, text)] = APP_STYLES.items()
    for before, after in (("8px", "12px"), ("}", "}\n.checkout-page p:hover { color: teal; }")):
        texts = {file: text.replace(before, after)}
        yield Edit("rule for another page", file, 3, before, after, texts)


def harmless_edits(gallery: Path, seed: int, count: int) -> list[Edit]:
    """Edits that change nothing for a person, taking each kind in turn. A fifth are undrawn."""
    sources, other_text = (
        read_sources(gallery),
        "".join(read_sources(gallery, ".py .yaml").values()),
    )
    edits = [edit for line in _lines(sources) for edit in _harmless_line_edits(line)]
    edits += [*_renamed_classes(sources, other_text), *_app_rules()]
    Random(seed).shuffle(edits)
    undrawn = [e._replace(kind=f"{e.kind}, undrawn") for e in edits if "undrawn" in e.before]
    kinds: dict[str, list[Edit]] = {}
    for edit in edits:
        if "undrawn" not in edit.before:
            kinds.setdefault(edit.kind, []).append(edit)
    turns = islice(cycle(kinds.values()), len(kinds) * count)
    return [*undrawn[: count // 5], *(kind.pop() for kind in turns if kind)][:count]
