"""Words an exception from a user's Python or Jinja as a mistake with a file and a line."""

import pkgutil
import re
import sys
import sysconfig
import traceback
from collections.abc import Iterator
from pathlib import Path
from types import FrameType

from jinja2 import Environment, TemplateNotFound, TemplateSyntaxError, Undefined, UndefinedError
from jinja2.utils import missing

from fable_gallery.component import Component
from fable_gallery.errors import GalleryError, Problem, did_you_mean
from fable_gallery.tools.signatures import signature_of

_PACKAGE = str(Path(__file__).parent.parent)
_INSTALLED = {"site-packages", "dist-packages", "node_modules"}
_OWNER = re.compile(r"^'(?:\S+\.)?(\S+) object'")
_AS_WRITTEN = {"Scope": "`fable`", "TemplateModule": "the imported template"}
_UNKNOWN_KEYWORD = re.compile(
    r"(\w+)(?:\.__init__)?\(\) got an unexpected keyword argument '(\w+)'"
)


def explain_failure(error: BaseException, file: Path, line: int, doing: str) -> list[Problem]:
    """Blame the innermost line of the user's code, else the given one."""
    if isinstance(error, GalleryError):
        return list(error.problems)
    frame, inside = None, ""
    for candidate, name, number in _places(error):
        if is_users(name):
            frame, file, line, inside = candidate, Path(name), number, ""
        elif "__jinja_exception__" in candidate.f_globals and not name.startswith(_PACKAGE):
            inside = f", in {_template_name(name)}:{number}"
    if isinstance(error, SyntaxError | TemplateSyntaxError) and is_users(error.filename or "<"):
        file, line = Path(error.filename or file), error.lineno or 1
    cause, fix = _describe(error, frame, file)
    return [Problem(f"{cause.rstrip('.')}{inside} (while {doing})", fix, file, line)]


def _places(error: BaseException) -> Iterator[tuple[FrameType, str, int]]:
    """Each frame with its file and line. Those of a template replace those of its engine."""
    for depth, (frame, line) in enumerate(traceback.walk_tb(error.__traceback__)):
        name = frame.f_code.co_filename
        # Jinja corrects the lines of an `Exception` itself, but not those of a `SystemExit`.
        if template := frame.f_globals.get("__jinja_template__"):
            line = template.get_corresponding_lineno(line)
        elif frame.f_globals.get("__name__") == "django.template.base":
            # Django's nodes and its parser know their template.
            owner = frame.f_locals.get("self")
            origin = getattr(owner, "origin", None)
            token = getattr(owner, "token", None) or getattr(error, "token", None)
            if token and origin and frame.f_code.co_name in ("render_annotated", "parse"):
                name, line = str(origin.name), token.lineno
        elif "_template_uri" in frame.f_globals and "mako" in sys.modules:
            rich = pkgutil.resolve_name("mako.exceptions:RichTraceback")
            name, line, *_ = rich(error, error.__traceback__).traceback[depth]
        elif frame.f_globals.get("__name__") == "mako.lexer" and hasattr(error, "lineno"):
            name, line = str(vars(error).get("filename")), error.lineno
        yield frame, name, line


def _template_name(filename: str) -> str:
    """A library's template, or one with no file, named without the paths of this machine."""
    parts = Path(filename.strip("<>")).parts
    start = max((at + 1 for at, part in enumerate(parts) if part in _INSTALLED), default=0)
    return Path(*parts[start:]).as_posix()


def brief_failure(error: BaseException, component: Component) -> str:
    """A failure in one line for a published page, with no path of the machine that built it."""
    problem = explain_failure(error, component.file, component.line, "drawing this")[0]
    return f"{problem.file and problem.file.name}:{problem.line}: {problem.cause}"


def missing_template(name: str, environment: Environment | None) -> tuple[str, str]:
    """The cause and the fix for a template that was not found."""
    fix = "Put it in the component's folder, in `_shared/`, or among your app's templates."
    others = environment.list_templates() if environment else []
    return f"there is no template `{name}`", did_you_mean(name, others, fix, 0.8)


def is_users(filename: str) -> bool:
    path = Path(filename)
    is_installed = not _INSTALLED.isdisjoint(path.parts)
    is_library = any(map(path.is_relative_to, (_PACKAGE, sysconfig.get_path("stdlib"))))
    return path.is_absolute() and not is_installed and not is_library


def _describe(error: BaseException, frame: FrameType | None, file: Path) -> tuple[str, str]:
    text = " ".join(str(error).split("For further information")[0].split())
    text = text.removeprefix(f"Template: {file}, ")  # Django starts with the path.
    text = text.partition(f" in file '{file}' at line")[0]  # Mako ends with it.
    quoted = re.findall(r"'([^']+)'", text)
    names = {**frame.f_globals, **frame.f_locals} if frame else {}
    neighbours = [path.name for path in file.parent.glob("*.*")]
    match error:
        case SyntaxError():
            return f"invalid Python: {error.msg}", "Correct the syntax."
        case TemplateSyntaxError():
            fix = "Correct the syntax, and close each tag and block."
            if text.startswith("No filter named") and (env := _environment(error)):
                fix = did_you_mean(quoted[0], env.filters, "Compute the value in `to_props`.")
            return f"invalid template: {error.message}", fix
        case TemplateNotFound():
            cause, fix = missing_template(text, _environment(error))
            return cause, did_you_mean(text, neighbours, fix)
        case UndefinedError() if text == "'fable' is undefined":
            return text, "Pass it to the macro, or import the macro `with context`."
        case UndefinedError():
            fix = "Use a field's Python name, or supply it in this view's props."
            known = _undefined_choices(error) or [name for name in names if name != "fable"]
            text = _OWNER.sub(lambda owner: _AS_WRITTEN.get(owner[1], f"`{owner[1]}`"), text)
            return text, did_you_mean(quoted[-1], known, fix) if quoted else fix
        case ModuleNotFoundError():
            module = (error.name or "").rpartition(".")[2]
            if f"{module}.py" in neighbours:
                return f"no module named `{module}`", f"Import a neighbour as `.{module}`."
            fix = "Install it, or correct the name. The gallery's parent folder is importable."
            text = re.sub(r"_fable_gallery_\w+\.", "", text)
            return text, did_you_mean(module, [Path(name).stem for name in neighbours], fix, 0.75)
        case ImportError():
            exported = dir(sys.modules.get(error.name or ""))
            text = re.sub(r"_fable_gallery_\w+\.| \(.*\)$", "", text)
            return text, did_you_mean(quoted[0] if quoted else "", exported, "Correct the import.")
        case KeyError() if text == "'request'" and file.suffix != ".py":
            fix = "Give this function one of the `stand_ins`, and import macros `with context`."
            return "this needs a request, and there is none", fix
        case TypeError() if (call := _UNKNOWN_KEYWORD.match(text)) and callable(names.get(call[1])):
            taken = signature_of(names[call[1]]).parameters
            return f"`{call[1]}` takes no `{call[2]}`", did_you_mean(call[2], taken, "Remove it.")
        case NameError():
            return text, did_you_mean(error.name or "", names, "Define or import it.")
        case AttributeError():
            return text, did_you_mean(error.name or "", dir(error.obj), "Correct the name.")
        case _:
            fix = "Correct this line."
            return f"{type(error).__name__}: {text}" if text else type(error).__name__, fix


def _undefined_choices(error: UndefinedError) -> list[str]:
    """The attributes or keys of the object that lacked the name, if there was an object."""
    for value in _in_frames(error, Undefined):
        if value._undefined_obj is not missing:
            owner = value._undefined_obj
            return [str(name) for name in (owner if isinstance(owner, dict) else dir(owner))]
    return []


def _environment(error: BaseException) -> Environment | None:
    return next(_in_frames(error, Environment), None)


def _in_frames[T](error: BaseException, kind: type[T]) -> Iterator[T]:
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    return (value for f in frames for value in f.f_locals.values() if issubclass(type(value), kind))
