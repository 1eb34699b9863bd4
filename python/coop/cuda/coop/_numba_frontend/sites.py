"""The places in a kernel that make a payload or call a primitive, and how each is typed."""

import functools
from collections.abc import Callable
from types import FunctionType
from typing import Any

from cuda.coop._core import dtypes
from cuda.coop._core.errors import Location, blame
from cuda.coop._core.operands import Items
from cuda.coop._core.roles import Constant, Integer, Operator
from cuda.coop._core.storage import check_alignment, require_gpu
from cuda.coop._core.table import PRIMITIVES
from cuda.coop._core.validation import ValidCall, validate
from cuda.coop._numba_frontend import flow, payload_type
from cuda.coop._numba_frontend.compilation import Compilation
from cuda.coop._numba_frontend.constants import (
    Constants,
    NotConstantError,
    NotTypedYetError,
    not_constant,
)
from cuda.coop._numba_frontend.dialect import Dialect
from cuda.coop._numba_frontend.payload_type import ItemsType, PayloadType


class Site:
    """A call in the kernel. Its arguments are variables of the IR, or the values of defaults."""

    def __init__(
        self, name: str, location: Location, arguments: dict[str, Any], constants: Constants
    ) -> None:
        self.location = location
        self.subject = f"coop.{name}"
        self.arguments = arguments
        self.operands: list[str] = []
        """The parameters that are passed at run time."""
        self.misuse: Exception | None = None
        """What was wrong with the call when it was last typed."""
        self._numba = constants.numba
        self._constants = constants

    def result_type(self, context: Any, operand_types: Any) -> Any:
        """Validate the call and return its type."""
        raise NotImplementedError

    def constant(self, name: str) -> Any:
        """Return an argument that must be known at compile time."""
        argument = self.arguments[name]
        if not flow.is_a(argument, "Var"):
            return argument
        try:
            return self._constants.require(argument)
        except NotTypedYetError:
            raise
        except NotConstantError:
            if name == "group":
                return None  # The validation has a better word for it.
            raise not_constant(name) from None

    @property
    def constant_names(self) -> list[str]:
        return [name for name in self.arguments if name not in self.operands]


class Allocation(Site):
    """A call to ThreadData."""

    item: Any = None
    """The type of its items, once it is stated or inferred."""

    @property
    def is_inferred(self) -> bool:
        try:
            return self.constant("dtype") is None
        except NotTypedYetError:
            return False

    def result_type(self, context: Any, operand_types: Any) -> Any:
        count, spec = self.constant("items_per_thread"), self.constant("dtype")
        Integer(1).check("items_per_thread", count, {})
        check_alignment(self.constant("alignment"))
        if spec is not None:
            self.item = payload_type.from_spec(self._numba, spec)
        if self.item is None:
            raise NotTypedYetError
        dtype = payload_type.to_dtype(self._numba, self.item)
        if dtype is None:
            raise TypeError(
                f"a ThreadData holds numbers, tuples of them or records, not {self.item}"
            )
        return self._numba.derive(PayloadType)(self.item, count)


class Copy(Site):
    """Makes a payload's items a value, or such a value a new payload. Merges insert it."""

    def result_type(self, context: Any, operand_types: Any) -> Any:
        (kind,) = operand_types
        return (
            self._numba.derive(ItemsType)(kind) if isinstance(kind, PayloadType) else kind.payload
        )


class Conversion(Site):
    """Converts a value that is about to be stored. ``conversions`` inserts it."""

    item: Any

    def result_type(self, context: Any, operand_types: Any) -> Any:
        return self.item


class Invocation(Site):
    """A call to a primitive or to a method of a group."""

    valid: ValidCall
    operator: Any = None
    """The signature and the device function of the call's Python operator, if it has one."""

    def __init__(
        self,
        function: Callable[..., Any],
        location: Location,
        arguments: dict[str, Any],
        constants: Constants,
        current: Compilation,
        number: int,
    ) -> None:
        super().__init__(function.__name__, location, arguments, constants)
        self.function = function
        self.current = current
        self.number = number
        self.roles = PRIMITIVES[function.__name__].roles
        self.operands = [
            name
            for name, role in self.roles.items()
            if name in arguments and not isinstance(role, Constant)
        ]

    def result_type(self, context: Any, operand_types: Any) -> Any:
        numba = self._numba
        kinds = dict(zip(self.operands, operand_types, strict=True))
        given = {name: self.constant(name) for name in self.constant_names}
        given |= {name: payload_type.describe(numba, kind) for name, kind in kinds.items()}
        self.valid = validate(self.function, given)
        require_gpu(self.current.capability, clusters=self.valid.call.group.kind == "cluster")
        for name, role in self.roles.items():
            if isinstance(role, Operator) and callable(function := self.valid.call[name]):
                item = payload_type.item_type(numba, kinds[role.over])
                self.operator = _compile_operator(numba, name, role, function, item)
        results = [_numba_type(numba, result, operand_types) for result in self.valid.plan.results]
        if len(results) > 1:
            return numba.types.BaseTuple.from_types(results)
        return results[0] if results else numba.types.none


def _compile_operator(numba: Dialect, name: str, role: Operator, function: Any, item: Any) -> Any:
    if not isinstance(function, (FunctionType, numba.Dispatcher)):
        raise TypeError(f"{name} must be a name or a device function, not {function!r}")
    function = numba.device_function(function)
    try:
        called = function._numba_type_.get_call_type(function.typingctx, (item, item), {})
    except (numba.Error, TypeError) as error:
        raise TypeError(f"{name} does not compile for two items of type {item}: {error}") from None
    if called is None:
        raise TypeError(f"the signature of {name} does not accept two items of type {item}")
    if len(called.args) != 2:
        return _compile_operator(numba, name, role, _with_two_parameters(function), item)
    returned = payload_type.to_dtype(numba, called.return_type)
    wanted = dtypes.INT64 if role.predicate else payload_type.to_dtype(numba, item)
    if returned is None or wanted is None or not dtypes.convertible(returned, wanted):
        expected = "a boolean" if role.predicate else item
        raise TypeError(f"{name} must return {expected}, not {called.return_type}")
    return called, function


@functools.lru_cache(maxsize=256)
def _with_two_parameters(function: Any) -> Any:
    """Leave it to Numba to fill in the defaults of an operator's further parameters."""
    return lambda first, second: function(first, second)


def _numba_type(numba: Dialect, result: Items, operand_types: Any) -> Any:
    # A dtype cannot tell a tuple from a record, nor the two bfloat16 types of numba-cuda-mlir
    # apart. So the operand that it came from decides.
    items = (payload_type.item_type(numba, kind) for kind in operand_types)
    same = [item for item in items if _has_dtype(numba, item, result.dtype)]
    item = same[0] if same else numba.numpy_support.from_dtype(result.dtype)
    return item if result.scalar else numba.derive(PayloadType)(item, result.count)


def _has_dtype(numba: Dialect, item: Any, dtype: dtypes.DType) -> bool:
    own = payload_type.to_dtype(numba, item)
    return own is not None and own == dtype  # To NumPy, None equals float64.


def located(site: Site) -> Any:
    """Return a context that blames a misuse on the site."""
    return blame(site.location, site.subject)
