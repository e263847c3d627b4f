"""The app's Python that a gallery has imported, and the files that it has read and may cache."""

import sys
from pathlib import Path

from fable_gallery.folder.failures import is_users
from fable_gallery.folder.imports import forget
from fable_gallery.schema import PACKAGE_PREFIX
from fable_gallery.tooling.gallery.imports import UNCACHED
from fable_gallery.tooling.gallery.reads import files_read


class AppModules:
    def __init__(self) -> None:
        """What is imported already belongs to the docs host, and is left alone."""
        self._hosts = {name.partition(".")[0] for name in list(sys.modules)}
        self._files: dict[str, Path | None] = {}
        files_read.start()

    def files(self) -> set[Path]:
        for name in sys.modules.copy().keys() - self._files.keys():
            is_apps = name.partition(".")[0] not in self._hosts
            file = getattr(sys.modules.get(name), "__dict__", {}).get("__file__") or ""
            is_apps = is_apps and not name.startswith(PACKAGE_PREFIX) and file.endswith(".py")
            self._files[name] = Path(file) if is_apps and is_users(file) else None
        return {*filter(None, self._files.copy().values()), *files_read()}

    def reload_on_next_import(self) -> None:
        """Forget every module of the app: one may hold a class of another that was edited."""
        self.files()
        packages = {name.partition(".")[0] for name, file in self._files.copy().items() if file}
        UNCACHED.update(packages)
        forget(packages)
        # Django keeps an app's settings, models and filters in modules of its own.
        if (django := sys.modules.get("django.apps")) and "django" not in self._hosts:
            apps = django.apps.app_configs.values()
            forget({"django", *(app.name.partition(".")[0] for app in apps)})
