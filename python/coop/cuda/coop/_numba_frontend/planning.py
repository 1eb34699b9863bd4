"""The pass that replaces each use of cuda.coop in a kernel with a site that Numba can type."""

import itertools
from contextlib import suppress
from types import CodeType, FunctionType
from typing import Any

from cuda.coop._api.payloads import ThreadData
from cuda.coop._core.errors import blame
from cuda.coop._core.roles import Operator
from cuda.coop._core.validation import bind
from cuda.coop._numba_frontend import conversions, flow, inference, merges
from cuda.coop._numba_frontend.compilation import Compilation
from cuda.coop._numba_frontend.constants import Constants, Method, NotTypedYetError
from cuda.coop._numba_frontend.dialect import Dialect
from cuda.coop._numba_frontend.mentions import is_public
from cuda.coop._numba_frontend.sites import Allocation, Invocation, Site, located


def plan(state: Any, current: Compilation) -> None:
    """Rewrite the kernel, and decide the type of each payload."""
    numba, func_ir = current.numba, state.func_ir
    constants = Constants(numba, func_ir, current)
    sites = _find_sites(func_ir, constants, current)
    operators = _evaluate_constants(sites)
    current.followers = _followers(func_ir, sites)
    _replace_compile_time_values(func_ir, constants, operators)
    _replace_calls(numba, func_ir, sites)
    _replace_arguments(func_ir, current)
    inference.infer_payload_types(state, constants, sites)
    _replace_arguments(func_ir, current)  # Inference may have needed more of them.
    merges.give_merges_storage(func_ir, constants, sites)
    conversions.convert_before_stores(func_ir, constants)
    func_ir._definitions = numba.ir_utils.build_definitions(func_ir.blocks)


def refuse_calls(numba: Dialect, func_ir: Any) -> None:
    """Refuse a use of cuda.coop in a function that is compiled apart from any launch."""
    constants = Constants(numba, func_ir)
    for statement in flow.calls(func_ir):
        if is_public(callee := constants.peek(statement.value.func)):
            with blame(flow.location(statement), f"coop.{callee.__name__}"):
                raise NotImplementedError(
                    "the block shape is not known here. Call it from a kernel that is launched "
                    "with kernel[blocks, threads], or from a @cuda.jit device function without an "
                    "explicit signature that such a kernel calls by name"
                )


def _find_sites(func_ir: Any, constants: Constants, current: Compilation) -> dict[str, Site]:
    """Return the sites by the variable that takes their result."""
    sites: dict[str, Site] = {}
    numbers = itertools.count()
    for statement in flow.calls(func_ir):
        call, location = statement.value, flow.location(statement)
        callee = constants.peek(call.func)
        if constants.builds_description(callee):
            constants.require(statement.target)
        elif isinstance(callee, Method) or is_public(callee):
            constants.require(call.func)
            function = getattr(callee, "function", callee)
            with blame(location, f"coop.{function.__name__}"):
                arguments = _bind(call, callee)
            sites[statement.target.name] = (
                Allocation("ThreadData", location, arguments, constants)
                if callee is ThreadData
                else Invocation(function, location, arguments, constants, current, next(numbers))
            )
    return sites


def _bind(call: Any, callee: Any) -> dict[str, Any]:
    if call.vararg or call.varkwarg:
        raise NotImplementedError("* and ** cannot be used here; write out each argument")
    if isinstance(callee, Method):
        return bind(callee.function, [callee.group, *call.args], dict(call.kws))
    if isinstance(callee, type) and callee is not ThreadData:
        raise TypeError("get a group from coop.this_block(), coop.this_warp() or the like")
    return bind(callee, call.args, dict(call.kws))


def _evaluate_constants(sites: dict[str, Site]) -> set[FunctionType]:
    """Find the kernel arguments that must be constant. Return the plain Python operators."""
    operators = set()
    for site in sites.values():
        for name in site.constant_names:
            with suppress(NotTypedYetError), located(site):
                value = site.constant(name)
                is_operator = isinstance(site, Invocation) and isinstance(
                    site.roles.get(name), Operator
                )
                if is_operator and isinstance(value, FunctionType):
                    operators.add(value)
    return operators


def _followers(func_ir: Any, sites: dict[str, Site]) -> dict[int, frozenset[int]]:
    numbers = {
        label: [
            site.number
            for statement in flow.statements(block, "Assign")
            if isinstance(site := sites.get(statement.target.name), Invocation)
        ]
        for label, block in func_ir.blocks.items()
    }
    followers = {}
    for label, own in numbers.items():
        later = (
            [n for other in flow.reachable(func_ir, label) for n in numbers[other]] if own else []
        )
        for index, number in enumerate(own):
            followers[number] = frozenset([*own[index + 1 :], *later])
    return followers


def _replace_compile_time_values(
    func_ir: Any, constants: Constants, operators: set[FunctionType]
) -> None:
    """Remove what Numba has no type for. The sites keep what they need of it."""
    numba, ir = constants.numba, constants.numba.ir
    for statement in flow.assignments(func_ir):
        source, kind = statement.value, flow.operation(statement.value)
        if kind == "call" and constants.builds_description(constants.peek(source.func)):
            statement.value = ir.Const(None, statement.loc)
        elif kind == "getattr" or flow.is_a(source, *flow.CONSTANTS):
            value = constants.peek(statement.target)
            if numba.is_foreign(value):
                with blame(flow.location(statement), value.py_func.__name__):
                    raise TypeError(
                        "it is decorated for another language than the kernel. Use the kernel's "
                        f"cuda.jit on it, in {value.py_func.__code__.co_filename}"
                    )
            if isinstance(value, Method | CodeType) or is_public(value):
                statement.value = ir.Const(None, statement.loc)
            elif numba.is_uncompilable(value) or (
                isinstance(value, FunctionType) and value in operators
            ):
                function = numba.device_function(value)
                statement.value = ir.Global(value.__name__, function, statement.loc)


def _replace_calls(numba: Dialect, func_ir: Any, sites: dict[str, Site]) -> None:
    for block in func_ir.blocks.values():
        body: list[Any] = []
        for statement in block.body:
            if flow.is_a(statement, "Assign") and statement.target.name in sites:
                site, loc = sites[statement.target.name], statement.loc
                for name in site.operands:
                    if not flow.is_a(site.arguments[name], "Var"):
                        site.arguments[name] = flow.define(
                            numba, block, body, numba.ir.Const(site.arguments[name], loc)
                        )
                operands = [site.arguments[name] for name in site.operands]
                statement.value = flow.call_site(numba, block, body, site, operands, loc)
            body.append(statement)
        block.body = body


def _replace_arguments(func_ir: Any, current: Compilation) -> None:
    """Make specialised arguments constants, so that loops over a payload unroll into registers."""
    for statement in flow.assignments(func_ir):
        argument = statement.value
        if flow.is_a(argument, "Arg") and argument.index in current.specialised:
            statement.value = current.numba.ir.Global(
                argument.name, current.integers[argument.index], argument.loc
            )
