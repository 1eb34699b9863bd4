"""Inlines the device functions that use cuda.coop into the kernel.

Each copy then sees its caller's block shape and constants, can decide the type of its caller's
payloads, and shares the kernel's scratch memory.
"""

from typing import Any

from numba.cuda.core import inline_closurecall, ir_utils, postproc
from numba.cuda.dispatcher import CUDADispatcher

from cuda.coop._core.errors import blame
from cuda.coop._numba import flow
from cuda.coop._numba.constants import Constants
from cuda.coop._numba.mentions import is_public, mentions_coop

_DEEPEST = 32


def inline_helpers(state: Any) -> None:
    """Inline level by level until no helper is left."""
    func_ir = state.func_ir
    for depth in range(_DEEPEST + 1):
        pending = _helper_calls(func_ir)
        if not pending:
            break
        for statement, helper in pending:
            with blame(flow.location(statement), helper.py_func.__name__):
                _require_inlinable(statement.value, helper.py_func, depth)
                _inline(state, statement, helper.py_func)
    if depth:
        postproc.PostProcessor(func_ir).run()
        func_ir.blocks = ir_utils.simplify_CFG(func_ir.blocks)
        func_ir._definitions = ir_utils.build_definitions(func_ir.blocks)


def _helper_calls(func_ir: Any) -> list[tuple[Any, Any]]:
    constants = Constants(func_ir)
    found = []
    for statement in flow.calls(func_ir):
        call = statement.value
        callee = constants.peek(call.func)
        if isinstance(callee, CUDADispatcher):
            arguments = [*call.args, *dict(call.kws).values()]
            if mentions_coop(callee.py_func) or any(_from_coop(constants, a) for a in arguments):
                found.append((statement, callee))
    return found


def _from_coop(constants: Constants, variable: Any) -> bool:
    """Whether a variable may hold a group, a payload, a primitive or a helper that uses one."""
    value = constants.peek(variable)
    if is_public(value) or (isinstance(value, CUDADispatcher) and mentions_coop(value.py_func)):
        return True
    return any(
        _makes_coop_object(constants, source)
        for _, source in constants.definitions.sources(variable)
    )


def _makes_coop_object(constants: Constants, source: Any) -> bool:
    if flow.operation(source) != "call":
        return False
    callee = constants.peek(source.func)
    if isinstance(callee, CUDADispatcher):
        return mentions_coop(callee.py_func)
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


def _inline(state: Any, statement: Any, function: Any) -> None:
    block, index = next(
        (block, index)
        for block in state.func_ir.blocks.values()
        for index, other in enumerate(block.body)
        if other is statement
    )
    worker = inline_closurecall.InlineWorker(
        state.typingctx,
        state.targetctx,
        state.locals,
        state.pipeline,
        state.flags.copy(),  # The worker turns SSA off in the flags that it is given.
        validator=inline_closurecall.callee_ir_validator,
    )
    worker.inline_function(state.func_ir, block, index, function)
