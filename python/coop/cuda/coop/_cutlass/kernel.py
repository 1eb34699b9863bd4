"""The kernel that is being traced, to which the public functions hand their calls."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import cutlass
from cutlass import cute

from cuda.coop._api.groups import ThreadGroup
from cuda.coop._api.payloads import TempStorage, ThreadData
from cuda.coop._api.wrapping import model_of, wrap
from cuda.coop._core.errors import Location, blame
from cuda.coop._core.groups import Group
from cuda.coop._core.storage import Region, require_gpu
from cuda.coop._cpp.source import Step
from cuda.coop._cutlass import calls, items, linking
from cuda.coop._cutlass.flow import Flow
from cuda.coop._cutlass.merges import Merges
from cuda.coop._cutlass.payload import LocalMemory, Payload
from cuda.coop._cutlass.seam import ir
from cuda.coop._cutlass.seam.frames import caller
from cuda.coop._cutlass.seam.launch import Launch
from cuda.coop._cutlass.tensors import ElementTypes


class Kernel:
    """One launch's trace of a kernel that uses cuda.coop."""

    constant = staticmethod(calls.constant)

    def __init__(self, launch: Launch) -> None:
        linking.require_linker()
        self._launch = launch
        with self._blamed():
            require_gpu(launch.capability)
            launch.require_standard_frontend()
            self.block = _block_of(launch)
        self._memory = LocalMemory(launch.function)
        self._element_types = ElementTypes(launch)
        self._regions: dict[Region, Location] = {}
        self._calls: dict[int, calls.Invocation] = {}
        self._library: linking.Library | None = None
        self.merges = Merges(self._memory)
        # A launcher's kernels are linked together, so their calls are numbered through.
        self._first = sum(len(kernel._calls) for kernel in launch.siblings)
        launch.siblings.append(self)
        launch.after_body(self._finish)

    @classmethod
    def current(cls) -> "Kernel | None":
        return Launch.current(cls)

    def payload(self, count: int, dtype: Any, alignment: int | None) -> Payload:
        self._require_body()
        kind = None if dtype is None else items.parse(dtype)
        return Payload.new(self._memory, count, kind, alignment)

    def is_payload(self, value: Any) -> bool:
        return isinstance(value, Payload)

    def declare(self, region: Region) -> None:
        self._regions[region] = caller()

    def run(self, function: Callable[..., Any], arguments: dict[str, Any]) -> Any:
        self._require_body()
        adopted = {name: self._adopted(value) for name, value in arguments.items()}
        call = calls.Invocation(function, adopted, self._element_types)
        group = call.valid.call.group
        require_gpu(self._launch.capability, clusters=group.kind == "cluster")
        if function.__name__ == "count" and not group.spans_blocks:
            return group.size
        number = self._first + len(self._calls)
        result = call.emit(self._launch.module, self._memory, number)
        self._calls[number] = call
        return result

    def _adopted(self, argument: Any) -> Any:
        """An object may keep these from one trace to the next, whose block is another."""
        if isinstance(argument, Group):
            return replace(argument, block=self.block)
        if isinstance(argument, Region) and argument not in self._regions:
            self.declare(argument)
        if isinstance(argument, Payload):
            argument.memory.require_open()
        return argument

    def from_tensor(self, tensor: Any) -> Payload:
        if not isinstance(tensor, cute.Tensor | cute.TensorSSA):
            raise TypeError(f"tensor must be a cute.Tensor or a cute.TensorSSA, not {tensor!r}")
        count = self.constant("the size of tensor", cute.size(tensor.shape))
        kind = self._element_types.of(tensor)
        payload = self.payload(count, kind, None)
        for index in range(count):
            payload[index] = tensor[index]
        return payload

    def to_tensor(self, payload: Any) -> Any:
        if not isinstance(payload, Payload) or isinstance(payload.dtype, tuple):
            raise TypeError(f"items must be a ThreadData of numbers, not {payload!r}")
        tensor = cute.make_rmem_tensor(len(payload), payload.dtype)
        for index in range(len(payload)):
            tensor[index] = payload[index]
        return tensor

    def _require_body(self) -> None:
        op = ir.InsertionPoint.current.block.owner.operation
        while op is not None and op != self._launch.function:
            op = op.parent
        if op is None:
            raise NotImplementedError(
                "this cannot be used in an operator, or in any other function that is compiled "
                "apart from the kernel"
            )

    def _finish(self) -> None:
        flow = Flow(self._launch.function)
        steps = [
            Step(number, call.valid, self._followers(call, flow))
            for number, call in self._calls.items()
        ]
        self.merges.give_storage(flow)
        self._memory.close()
        if steps:
            with self._blamed():
                self._library = linking.link(self._launch, steps, self._regions)

    def _followers(self, call: calls.Invocation, flow: Flow) -> frozenset[int]:
        return frozenset(n for n, other in self._calls.items() if flow.follows(other.op, call.op))

    def _blamed(self) -> Any:
        return blame(self._launch.location, f"kernel {self._launch.name}")


def _block_of(launch: Launch) -> tuple[int, int, int]:
    x, y, z = (int(calls.constant("the launch's block", size)) for size in launch.block)
    if 0 < launch.most_threads < math.prod((x, y, z)):
        raise ValueError(
            f"it is launched with {x * y * z} threads per block, but its max_number_threads allow "
            f"{launch.most_threads}. Launch a smaller block, or leave max_number_threads out"
        )
    return x, y, z


def _merges() -> Merges:
    kernel = Kernel.current()
    if kernel is None:
        raise cutlass.DSLUserCodeError("an object of cuda.coop cannot outlive its kernel")
    return kernel.merges


def _extract(public: Any) -> list[Any]:
    model = model_of(public)
    if isinstance(model, Payload):
        model.memory.require_open()
    return [_merges().value_of(model)]


def _rebuild(public: Any, values: list[Any]) -> Any:
    return wrap(type(public), _merges().model_of(values[0], model_of(public)))


# The DSL's protocol for objects that pass through its loops and branches.
for _class in (ThreadData, ThreadGroup, TempStorage):
    _class.__extract_mlir_values__ = _extract  # type: ignore[union-attr]
    _class.__new_from_mlir_values__ = _rebuild  # type: ignore[union-attr]
