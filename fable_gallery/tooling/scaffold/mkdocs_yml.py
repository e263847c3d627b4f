"""Adds the plugin to an mkdocs.yml by inserting text, so that every comment stays."""

from contextlib import suppress
from pathlib import Path

import yaml

from fable_gallery.errors import GalleryError, Problem

PLUGIN = "fable-gallery"


def with_plugin(text: str, file: Path) -> str:
    settings = read_nodes(text, file)
    plugins, theme = settings.get("plugins"), settings.get("theme")
    if PLUGIN in _names(plugins):
        return text
    name = _pairs(theme).get("name", theme)
    is_inherited = "INHERIT" in settings
    if name is not None and _is_text(name) and name.value != "material":
        fix = "Set `theme: material`, or give the gallery a site of its own with `init DIR`."
        cause = f"the gallery needs the Material theme, and this site uses `{name.value}`"
        raise GalleryError(Problem(cause, fix, file, name.start_mark.line + 1))

    newline = "\r\n" if "\r\n" in text else "\n"
    edited = text if text.endswith("\n") else text + newline
    if isinstance(plugins, yaml.CollectionNode):
        edited = _extended(edited, plugins, newline)
    elif plugins is not None and not plugins.value:
        edited = _inserted(edited, plugins.end_mark.index, f" [search, {PLUGIN}]")
    elif plugins is None and not is_inherited:
        # Naming any plugin turns off the default one.
        edited += f"plugins:{newline}  - search{newline}  - {PLUGIN}{newline}"
    if theme is None and not is_inherited:
        edited += f"theme: material{newline}"
    with suppress(GalleryError):
        if PLUGIN in _names(read_nodes(edited, file).get("plugins")):
            return edited
    fix = f"Add `{PLUGIN}` to `plugins` yourself, and run this again."
    raise GalleryError(Problem("the plugin cannot safely be added to this file", fix, file, 1))


def read_nodes(text: str, file: Path) -> dict[str, yaml.Node]:
    """The settings as YAML nodes, which know their place and leave tags such as `!ENV` unread."""
    try:
        return _pairs(yaml.compose(text, Loader=yaml.SafeLoader))
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        cause = f"this is not valid YAML: {getattr(error, 'problem', 'it has a control character')}"
        line = mark.line + 1 if mark else 1
        raise GalleryError(Problem(cause, "Correct it.", file, line)) from None


def gallery_dir(settings: dict[str, yaml.Node]) -> str:
    plugins = settings.get("plugins")
    entries = plugins.value if isinstance(plugins, yaml.SequenceNode) else [plugins]
    options = next((_pairs(e)[PLUGIN] for e in entries if PLUGIN in _pairs(e)), None)
    return text_of(_pairs(options), "gallery_dir", "gallery")


def text_of(settings: dict[str, yaml.Node], key: str, default: str) -> str:
    return str(settings[key].value) if key in settings and _is_text(settings[key]) else default


def _is_text(node: yaml.Node) -> bool:
    return isinstance(node, yaml.ScalarNode) and node.tag.endswith(":str")


def _pairs(node: yaml.Node | None) -> dict[str, yaml.Node]:
    pairs = node.value if isinstance(node, yaml.MappingNode) else ()
    return {str(key.value): value for key, value in pairs}


def _names(plugins: yaml.Node | None) -> list[str]:
    if isinstance(plugins, yaml.SequenceNode):
        return [name for item in plugins.value for name in _pairs(item) or [str(item.value)]]
    return list(_pairs(plugins))


def _extended(text: str, plugins: yaml.CollectionNode, newline: str) -> str:
    is_list = isinstance(plugins, yaml.SequenceNode)
    entry = PLUGIN if is_list else f"{PLUGIN}: {{}}"
    if plugins.flow_style and not plugins.value:
        return _inserted(text, plugins.end_mark.index - 1, entry)
    last = plugins.value[-1] if is_list else plugins.value[-1][1]
    if plugins.flow_style:
        return _inserted(text, last.end_mark.index, f", {entry}")
    # A block's own end is past the comments that follow it, which belong to the next key.
    while isinstance(last, yaml.CollectionNode) and not last.flow_style:
        last = last.value[-1] if isinstance(last, yaml.SequenceNode) else last.value[-1][1]
    first = plugins.value[0] if is_list else plugins.value[0][0]
    line = text[text.rfind("\n", 0, first.start_mark.index) + 1 :]
    indent = line[: len(line) - len(line.lstrip(" "))]
    end = text.index("\n", last.end_mark.index - 1) + 1
    return _inserted(text, end, f"{indent}{'- ' * is_list}{entry}{newline}")


def _inserted(text: str, at: int, addition: str) -> str:
    return text[:at] + addition + text[at:]
