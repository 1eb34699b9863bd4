"""Give Sphinx the settings that ``doxproof.settings`` declares, and check what conf.py has."""

from __future__ import annotations

import copy
import sys
from typing import TYPE_CHECKING, Any

from doxproof.examples.import_path import InstalledModules
from doxproof.findings import Finding, StopBuild
from doxproof.settings.conf import PREFIX, Conf, declarations
from doxproof.settings.values import BadSetting
from doxproof.sphinxext.build import build_of
from doxproof.sphinxext.diagnostics.origins import setting_at

if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.config import Config

_COMMITTED = ("deferred", "known_findings", "receipts")


def declare(app: Sphinx) -> None:
    for name, declaration in declarations():
        default = copy.copy(declaration.default)
        # Any type, since our checks have the better messages.
        if declaration.changes_documents:
            app.add_config_value(PREFIX + name, default, "env", Any)
        else:
            app.add_config_value(PREFIX + name, default, "", Any)


def check(app: Sphinx, *_: object) -> None:
    build = build_of(app)
    values = {name: app.config[PREFIX + name] for name, _ in declarations()}
    for name, declaration in declarations():
        # These are committed, and the folder of a generated conf.py is thrown away.
        is_default = name in _COMMITTED and values[name] == declaration.default
        if is_default and not (build.docs / values[name]).exists():
            values[name] = build.documents / values[name]
    try:
        build.conf = Conf.check(values, build.docs)
    except BadSetting as error:
        where = setting_at(app, error.setting)
        raise StopBuild(Finding(where, "setting", str(error), error.hint)) from error


def exclude_caches(_: Sphinx, config: Config) -> None:
    # A cache in the source folder holds generated pages, also those of another language's build.
    config.exclude_patterns = [*config.exclude_patterns, "_build", "**/_doxproof"]


def find_compiled_modules(_: Sphinx, __: Config) -> None:
    if InstalledModules not in sys.meta_path:
        sys.meta_path.append(InstalledModules)
