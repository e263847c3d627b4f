"""Splits a docstring in Google's, NumPy's or Sphinx's style into a tool's descriptions."""

import re

_HEADS = r"(?:Args|Arguments|Parameters|Params|Keyword Args|Keyword Arguments|Other Parameters)"
# Each style has a pattern for its section, and one for a parameter in that section.
_STYLES = (
    (
        rf"^{_HEADS}:[ \t]*\n((?:[ \t]+.*\n|\n)+)",
        r"^([ \t]+)\**(?P<names>\w+)[ \t]*(?:\(.*?\))?:(?P<text>.*\n(?:\1[ \t]+.*\n|\n)*)",
    ),
    (
        rf"^{_HEADS}\n-{{3,}}\n((?:(?!.+\n-{{3,}}\n).*\n)+)",
        r"^\**(?P<names>\w+(?:, *\w+)*).*\n(?P<text>(?:[ \t]+.*\n|\n)*)",
    ),
    (
        r"^(:(?:param|parameter|arg|argument|type) .*\n(?:[ \t]+.*\n)*)",
        r"^:(?!type)\w+ (?:[^:\n]* )?(?P<names>\w+):(?P<text>(?s:.*))",
    ),
)


def read_docstring(docstring: str) -> tuple[str, dict[str, str]]:
    """The text without its list of parameters, and what that list says of each."""
    text = f"{docstring}\n"
    parameters: dict[str, str] = {}
    for section, parameter in _STYLES:
        for body in re.findall(section, text, re.MULTILINE):
            for found in re.finditer(parameter, body, re.MULTILINE):
                names = re.findall(r"\w+", found["names"])
                parameters |= dict.fromkeys(names, " ".join(found["text"].split()))
        text = re.sub(section, "", text, flags=re.MULTILINE)
    return text.strip(), parameters
