"""Switches off the controls and requests of a disabled card, whatever its template wrote.

A `<fieldset disabled>` would be shorter, but nothing inside one can opt out.
"""

import re

# A custom element is known by its name. `disabled` on a tab or a disclosure would hide its content.
_CONTROL = re.compile(
    r"(.+-)?(button|input|select|textarea)"
    r"|.+-(checkbox|combobox|field|menu-item|picker|radio|range|rating|slider|switch|toggle)"
)
# htmx can be triggered by a timer or by another element, which no listener on the card would see.
_REQUEST = re.compile(
    r"(data-)?(hx-(get|post|put|patch|delete|query|action)|hx-(on|sse|ws)\b.*|(sse|ws)-(connect|send))"
)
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
    added, dropped = "", set(filter(_REQUEST.fullmatch, present))
    if name.lower() == "a" and (dropped or 'aria-disabled="true"' in attributes):
        # Such a link's address does what its request or its handler would have done.
        dropped |= {"href", "aria-disabled"}
        added = ' aria-disabled="true"' + ("" if "role" in present else ' role="link"')
    elif _CONTROL.fullmatch(name.lower()) and "disabled" not in present:
        added = " disabled"
    elif "contenteditable" in present:
        added = ' contenteditable="false"'
        dropped.add("contenteditable")
    if dropped:
        attributes = _ATTRIBUTE.sub(lambda a: "" if a[1].lower() in dropped else a[0], attributes)
    return f"<{name}{added}{attributes}>"
