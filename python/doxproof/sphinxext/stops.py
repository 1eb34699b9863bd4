"""End a build that cannot go on with one message, under the command and under sphinx-build."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from sphinx.errors import ExtensionError

from doxproof.findings import StopBuild, UsageError

if TYPE_CHECKING:
    from sphinx.application import Sphinx


class Stopped(SystemExit):
    """Sphinx prints a traceback for every Exception, but lets this one pass."""

    def __init__(self, cause: StopBuild | UsageError) -> None:
        super().__init__(
            str(cause.finding) if isinstance(cause, StopBuild) else f"doxproof: {cause}"
        )
        self.cause = cause


def install(app: Sphinx) -> None:
    vars(app.events)["emit"] = _stopping(app.events.emit)
    vars(app)["build"] = _stopping(app.build)


def _stopping(call: Callable[..., Any]) -> Callable[..., Any]:
    def guarded(*arguments: Any, **options: Any) -> Any:
        try:
            return call(*arguments, **options)
        except (ExtensionError, StopBuild, UsageError) as error:
            cause = error.orig_exc if isinstance(error, ExtensionError) else error
            if isinstance(cause, StopBuild | UsageError):
                raise Stopped(cause) from None
            raise

    return guarded


def when_finished(app: Sphinx, call: Callable[[], None], priority: int = 500) -> None:
    """Call something at the end of a build that nothing stopped."""
    app.connect("build-finished", lambda _, error: None if error else call(), priority)
