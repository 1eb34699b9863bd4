"""The two passes that join the pipeline of a function that mentions cuda.coop."""

from collections.abc import Callable
from typing import Any

from cuda.coop._numba_frontend import inlining, planning
from cuda.coop._numba_frontend.compilation import Compilation
from cuda.coop._numba_frontend.dialect import Dialect


class Passes:
    """``compilation_of`` says from a pipeline's state which launch it works for, if any."""

    def __init__(self, numba: Dialect, compilation_of: Callable[[Any], Compilation | None]) -> None:
        self._numba = numba
        self._compilation_of = compilation_of
        self._inline = self._register("cuda_coop_inline_helpers", self._inline_helpers, True)
        self._plan = self._register("cuda_coop_plan_calls", self._plan_calls, False)

    def join(self, pipeline: Any, *, inliner: Any, inference: Any) -> None:
        """Add the passes, ahead of the language's own inliner and of its type inference."""
        for new, before in ((self._inline, inliner), (self._plan, inference)):
            index = [existing for existing, _ in pipeline.passes].index(before)
            pipeline.passes.insert(index, (new, new.name()))
        pipeline.finalize()

    def _inline_helpers(self, state: Any) -> bool:
        if self._compilation_of(state):
            inlining.inline_helpers(self._numba, state)
        return True

    def _plan_calls(self, state: Any) -> bool:
        if current := self._compilation_of(state):
            planning.plan(state, current)
        else:
            planning.refuse_calls(self._numba, state.func_ir)
        return True

    def _register(self, name: str, run: Callable[[Any], bool], mutates_cfg: bool) -> Any:
        machinery = self._numba.machinery
        members = {"_name": name, "run_pass": staticmethod(run), "__init__": _initialise}
        register = machinery.register_pass(mutates_CFG=mutates_cfg, analysis_only=False)
        return register(type(name, (machinery.FunctionPass,), members))


def _initialise(own: Any) -> None:
    """Numba declares a pass's constructor abstract."""
    super(type(own), own).__init__()
