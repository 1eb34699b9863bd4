"""Inlines the device functions that use cuda.coop into the kernel.

Each copy then sees its caller's block shape and constants, can decide the type of its caller's
payloads, and shares the kernel's scratch memory.
"""

from functools import partial
from typing import Any

from cuda.coop._core.errors import blame
from cuda.coop._numba_frontend import flow
from cuda.coop._numba_frontend.constants import Constants
from cuda.coop._numba_frontend.dialect import Dialect
from cuda.coop._numba_frontend.mentions import is_public, mentions_coop

_DEEPEST = 32


def inline_helpers(numba: Dialect, state: Any) -> None:
    """Inline level by level until no helper is left."""
    func_ir = state.func_ir
    for depth in range(_DEEPEST + 1):
        pending = _helper_calls(numba, func_ir)
        if not pending:
            break
        for statement, helper in pending:
            with blame(flow.location(statement), helper.py_func.__name__):
                _require_inlinable(statement.value, helper.py_func, depth)
                _inline(numba, state, statement, helper.py_func)
    if depth:
        numba.postproc.PostProcessor(func_ir).run()
        func_ir.blocks = numba.ir_utils.simplify_CFG(func_ir.blocks)
        func_ir._definitions = numba.ir_utils.build_definitions(func_ir.blocks)


def _helper_calls(numba: Dialect, func_ir: Any) -> list[tuple[Any, Any]]:
    constants = Constants(numba, func_ir)
    found = []
    for statement in flow.calls(func_ir):
        call = statement.value
        callee = constants.peek(call.func)
        if isinstance(callee, numba.Dispatcher):
            arguments = [*call.args, *dict(call.kws).values()]
            if _is_helper(numba, callee) or any(_from_coop(constants, a) for a in arguments):
                found.append((statement, callee))
    return found


def _is_helper(numba: Dialect, value: Any) -> bool:
    return isinstance(value, numba.Dispatcher) and mentions_coop(numba, value.py_func)


def _from_coop(constants: Constants, variable: Any) -> bool:
    """Whether a variable may hold a group, a payload, a primitive or a helper that uses one."""
    value = constants.peek(variable)
    if is_public(value) or _is_helper(constants.numba, value):
        return True
    return any(
        _makes_coop_object(constants, source)
        for _, source in constants.definitions.sources(variable)
    )


def _makes_coop_object(constants: Constants, source: Any) -> bool:
    if flow.operation(source) != "call":
        return False
    callee = constants.peek(source.func)
    if _is_helper(constants.numba, callee):
        return True
    definitions = constants.definitions.sources(source.func)
    return is_public(callee) or any(
        flow.operation(method) == "getattr" and method.attr == "group_by"
        for _, method in definitions
    )


def _require_inlinable(call: Any, function: Any, depth: int) -> None:
    if depth == _DEEPEST:
        raise NotImplementedError(
            f"device functions that use cuda.coop cannot be recursive or nest more than {_DEEPEST} "
            "deep. Use a loop"
        )
    if call.vararg:
        raise NotImplementedError("*args cannot reach a function that uses cuda.coop; name each")


def _inline(numba: Dialect, state: Any, statement: Any, function: Any) -> None:
    block, index = next(
        (block, index)
        for block in state.func_ir.blocks.values()
        for index, other in enumerate(block.body)
        if other is statement
    )
    worker = numba.inline_closurecall.InlineWorker(
        state.typingctx,
        state.targetctx,
        state.locals,
        state.pipeline,
        state.flags.copy(),  # The worker turns SSA off in the flags that it is given.
        validator=numba.inline_closurecall.callee_ir_validator,
    )
    worker._compiler_pipeline = partial(_without_inlining, numba, worker._compiler_pipeline)
    worker.inline_function(state.func_ir, block, index, function)


def _without_inlining(numba: Dialect, define_pipeline: Any, state: Any) -> Any:
    """Leave a helper's own calls to the next level: Numba's inliner never ends on a recursion."""
    pipeline = define_pipeline(state)
    inliner = numba.untyped_passes.InlineInlinables
    pipeline.passes[:] = [entry for entry in pipeline.passes if entry[0] is not inliner]
    return pipeline
