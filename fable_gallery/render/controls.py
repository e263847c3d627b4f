"""Switches off the form controls of a disabled card, whatever its template wrote.

A `<fieldset disabled>` would be shorter, but nothing inside one can opt out.
"""

import re

_CONTROLS = {"button", "input", "select", "textarea"}
_OPT_OUT = "data-fable-local"
_QUOTED = r"""=\s*(?:"[^"]*"|'[^']*')"""
_COMMENT_OR_TAG = re.compile(
    rf"<!--.*?-->|<(?P<name>[a-zA-Z][^\s/>]*+)(?P<attributes>(?:{_QUOTED}|[^>])*+)>", re.DOTALL
)
_ATTRIBUTE = re.compile(rf"([^\s/=]+)(?:\s*(?:{_QUOTED}|=\s*\S*))?")


def disable_controls(html: str) -> str:
    return _COMMENT_OR_TAG.sub(_disable, html)


def _disable(tag: re.Match[str]) -> str:
    name, attributes = tag["name"], tag["attributes"]
    if name is None:
        return tag[0]
    present = _ATTRIBUTE.findall(attributes.lower())
    if _OPT_OUT in present:
        return tag[0]
    if name.lower() in _CONTROLS and "disabled" not in present:
        return f"<{name} disabled{attributes}>"
    if "contenteditable" in present:
        # Of two attributes with one name, a browser keeps the first.
        return f'<{name} contenteditable="false"{attributes}>'
    return tag[0]
