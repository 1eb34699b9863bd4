"""The one validation that every back end puts a call through."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from cuda.coop._core.call import Call, Plan
from cuda.coop._core.groups import Group
from cuda.coop._core.roles import Arguments, Operator
from cuda.coop._core.storage import Region
from cuda.coop._core.table import PRIMITIVES, Primitive


@dataclass(frozen=True)
class ValidCall:
    """A call that passed, with all that is needed to generate or to model it."""

    primitive: Primitive
    call: Call
    plan: Plan
    region: Region | None


def bind(function: Callable[..., Any], args: Any, kwargs: Arguments) -> dict[str, Any]:
    """Match arguments to a public function's parameters, and add the defaults."""
    bound = inspect.signature(function).bind(*args, **kwargs)
    bound.apply_defaults()
    return {"group" if name == "self" else name: value for name, value in bound.arguments.items()}


def validate(function: Callable[..., Any], given: Arguments) -> ValidCall:
    """Check a call whose run-time arguments are described as operands."""
    primitive = PRIMITIVES[function.__name__]
    group, region = given["group"], given.get("temp_storage")
    _check_group(primitive, group)
    if not isinstance(region, Region | None):
        raise TypeError(f"temp_storage must be a TempStorage, not {region!r}")
    call = Call(group, _checked_arguments(function, primitive, given))
    plan = primitive.rules(call)
    results = tuple(replace(result, value=None) for result in plan.results)
    return ValidCall(primitive, call, replace(plan, results=results), region)


def _check_group(primitive: Primitive, group: Any) -> None:
    if not isinstance(group, Group):
        raise TypeError(
            "the first argument must be a group, such as coop.this_block(), "
            "and the same one on every path to this call"
        )
    if group.kind not in primitive.groups:
        kinds = " or a ".join(primitive.groups)
        raise NotImplementedError(f"CUB has this primitive for a {kinds}, not for a {group.kind}")
    if not primitive.is_method and group.block_threads % group.size:
        raise ValueError(
            f"a block of {group.block_threads} threads does not divide into warps of {group.size}. "
            f"Launch a multiple of {group.size}, or use group_by"
        )


def _checked_arguments(
    function: Callable[..., Any], primitive: Primitive, given: Arguments
) -> Arguments:
    parameters = inspect.signature(function).parameters
    arguments: dict[str, Any] = {}
    for name, role in primitive.roles.items():
        value = primitive.fixed.get(name, given.get(name))
        if isinstance(role, Operator):
            value = role.named(value)
        required = name in parameters and parameters[name].default is not None
        if value is not None or required:
            role.check(name, value, arguments)
        arguments[name] = value
    return arguments
