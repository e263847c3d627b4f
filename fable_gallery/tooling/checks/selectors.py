"""Turns a CSS selector into one that finds, in still HTML, all that it could match in any state."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import chain, islice, product
from typing import Any, NamedTuple

from tinycss2 import serialize

type Needs = tuple[frozenset[str], ...]
"""A page can have a match only if it has a word from each of these sets."""

_STILL = re.compile(r"root|host|lang|(first|last|only|nth|nth-last)-(child|of-type)")
"""The pseudo-classes that nothing a person does can change."""
_ANYTHING = ":is(*)"
_MOST_NEEDS = 16


class Selector(NamedTuple):
    text: str
    needs: Needs = ()
    has_state: bool = False
    """Whether a state was left out, so that the text matches more than the selector now does."""


def words_in(text: str) -> set[str]:
    return set(re.findall(r"[\w-]+", text.lower()))


def simple_selectors(text: str) -> list[str]:
    """The classes and attributes in a selector, spelt as `relax` compares them."""
    return re.findall(r"\.[\w-]+|\[.*?\]", re.sub(r"""["'\s]""", "", text))


def relax(tokens: Sequence[Any], parent: Selector | None, states: Collection[str]) -> Selector:
    """A rule's list of selectors, nested in its parent, less its states and pseudo-elements.

    `states` are the classes and attributes that come and go, such as the mark of a dark theme.
    """
    relaxed = []
    for one in _split(tokens):
        is_relative = parent and not re.search(r"&|:scope\b", serialize(one))
        start = [parent, Selector(" ")] if parent and is_relative else []
        relaxed.append(_joined([*start, *_pieces(one, parent or Selector(":root"), states)]))
    return _any_of("is", relaxed)


def _split(tokens: Sequence[Any]) -> list[list[Any]]:
    selectors: list[list[Any]] = [[]]
    for token in tokens:
        if token == ",":
            selectors.append([])
        elif token.type != "comment":
            selectors[-1].append(token)
    return selectors


def _joined(pieces: Sequence[Selector]) -> Selector:
    needs = tuple(dict.fromkeys(chain.from_iterable(piece.needs for piece in pieces)))
    text = "".join(piece.text for piece in pieces).strip()
    return Selector(text, needs, any(piece.has_state for piece in pieces))


def _any_of(function: str, choices: Sequence[Selector]) -> Selector:
    # The last words of a selector are the likeliest to be rare, so they are the ones kept.
    picks = islice(product(*(choice.needs[::-1] for choice in choices)), _MOST_NEEDS)
    needs = choices[0].needs if len(choices) == 1 else tuple(frozenset(chain(*p)) for p in picks)
    text = f":{function}({', '.join(choice.text for choice in choices)})"
    return Selector(text, needs, any(choice.has_state for choice in choices))


def _pieces(tokens: Sequence[Any], parent: Selector, states: Collection[str]) -> Iterator[Selector]:
    prefix = ""
    for token in tokens:
        if token in (":", "."):
            prefix += token.value
            continue
        text, name = prefix + token.serialize(), getattr(token, "lower_value", "")
        name = token.lower_name if token.type == "function" else name
        if text in ("&", ":scope"):
            yield parent
        elif prefix == ":" and token.type == "function" and name in ("is", "where", "has", "not"):
            inner = [_joined(list(_pieces(s, parent, states))) for s in _split(token.arguments)]
            if name != "not":
                yield _any_of(name, inner)
            elif excluded := [selector for selector in inner if not selector.has_state]:
                yield Selector(_any_of(name, excluded).text, (), len(excluded) < len(inner))
            else:
                yield Selector(_ANYTHING, has_state=True)
        elif prefix == ":" and _STILL.fullmatch(name):
            yield Selector(text)
        elif ":" in prefix or "".join(simple_selectors(text)) in states:
            yield Selector(_ANYTHING, has_state=True)
        else:
            yield Selector(text, tuple(frozenset([word]) for word in sorted(_words_of(token))))
        prefix = ""


def _words_of(token: Any) -> set[str]:
    """The words that an element's HTML must have for a class, a tag, an id or an attribute."""
    if token.type != "[] block":
        return words_in(token.value) if token.type in ("ident", "hash") else set()
    parts = [part for part in token.content if part.type not in ("whitespace", "comment")]
    is_exact = len(parts) == 3 and parts[1] in ("=", "~=")
    named = (part for part in parts[: 3 if is_exact else 1] if part.type in ("ident", "string"))
    return words_in(" ".join(part.value for part in named))
