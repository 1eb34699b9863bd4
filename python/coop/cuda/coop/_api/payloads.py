"""The items that a thread holds, and the scratch memory that primitives work in."""

from typing import Any

from cuda.coop._api.interpreters import interpreted_call
from cuda.coop._core.roles import Integer
from cuda.coop._core.storage import Region, check_alignment
from cuda.coop._numba.simulator import unwrap


class ThreadData:
    """The items that one thread holds, normally in registers.

    A payload is indexed like a one-dimensional array, and ``len`` gives its size. Its items start
    undefined. The payloads of a group's threads together make a *tile*, in a
    :ref:`blocked arrangement <flexible-data-arrangement>` unless a primitive says otherwise.

    The item type is inferred. A primitive that writes the payload, such as :func:`load`, decides
    it. Failing that, the typed values that are assigned to it do: ``np.float32(0)`` is typed, and
    so is an element of an array. Bare Python numbers give ``int64`` or ``float64`` only if nothing
    else is assigned. A typed value that is assigned ahead of a load
    :ref:`widens <coop-conversions>` what it reads.

    .. literalinclude:: ../../../../../examples/coop/thread_data.py
       :language: python
       :start-after: example-begin thread-data
       :end-before: example-end thread-data
       :dedent:

    :param items_per_thread: The number of items, known at compile time. An integer parameter of
        the kernel will do: the kernel is compiled for each value that it is launched with.
    :param dtype: The item type, if it is not to be inferred: a type of
        :doc:`number </coop/types>`, a structured dtype, or a tuple of types for items that are
        tuples.
    :param alignment: A power of two that the address of the items is a multiple of, should they
        be placed in local memory. It is never less than 16.
    :raises TypeError: If the size is not known at compile time, or the type cannot be inferred.
    """

    def __init__(
        self, items_per_thread: int, dtype: Any = None, alignment: int | None = None
    ) -> None:
        with interpreted_call("ThreadData") as interpreter:
            count = interpreter.constant("items_per_thread", items_per_thread)
            alignment = interpreter.constant("alignment", alignment)
            Integer(1).check("items_per_thread", count, {})
            check_alignment(alignment)
            self._model = interpreter.payload(count, dtype, alignment)

    @property
    def items_per_thread(self) -> int:
        """The number of items, which is known at compile time."""
        return len(self)

    size = items_per_thread

    @property
    def dtype(self) -> Any:
        """The item type, which another payload can take as its ``dtype``."""
        return self._model.dtype

    def __len__(self) -> int:
        return len(self._model)

    def __getitem__(self, index: int) -> Any:
        return self._model[index]

    def __setitem__(self, index: int, value: Any) -> None:
        self._model[index] = unwrap(value)


class TempStorage:
    """Scratch memory that you control, to pass to primitives as ``temp_storage``.

    Without it, a kernel's primitives share one piece of shared memory, and a barrier follows each
    call after which that memory may be used again. Each ``TempStorage`` in the source is a separate
    piece. If all scratch memory and the kernel's own shared arrays exceed 48 KB, the scratch goes
    to dynamic shared memory, and the launch is given the extra bytes for you.

    .. literalinclude:: ../../../../../examples/coop/temp_storage.py
       :language: python
       :start-after: example-begin temp-storage
       :end-before: example-end temp-storage
       :dedent:

    :param size_in_bytes: The bytes to reserve. By default, as many as the calls that use it need.
    :param alignment: A power of two that its address is a multiple of. It is never less than 16.
    :param auto_sync: Whether barriers are placed for you. If not, call :meth:`ThreadGroup.sync`
        between any two calls that use the same bytes, including one call's turns in a loop.
    :param sharing: With ``"shared"``, the calls use the same bytes in turn. With ``"exclusive"``,
        each call in the source has its own, and needs no barrier unless it is in a loop.
    :raises ValueError: If ``size_in_bytes`` is less than the calls need, or the kernel needs more
        shared memory than the GPU has.
    """

    def __init__(
        self,
        size_in_bytes: int | None = None,
        *,
        alignment: int | None = None,
        auto_sync: bool = True,
        sharing: str = "shared",
    ) -> None:
        with interpreted_call("TempStorage") as interpreter:
            self._model = Region(
                interpreter.constant("size_in_bytes", size_in_bytes),
                interpreter.constant("alignment", alignment),
                interpreter.constant("auto_sync", auto_sync),
                sharing,
            )
            interpreter.declare(self._model)
