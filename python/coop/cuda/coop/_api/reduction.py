"""Reductions."""

# mypy: disable-error-code="empty-body"

from collections.abc import Callable
from typing import Any

from cuda.coop._api.declare import primitive
from cuda.coop._api.groups import ThreadGroup
from cuda.coop._api.payloads import TempStorage, ThreadData


@primitive
def reduce(
    group: ThreadGroup,
    items: Any,
    /,
    *,
    binary_op: str | Callable[[Any, Any], Any] = "sum",
    valid_items: int | None = None,
    algorithm: str | None = None,
    temp_storage: TempStorage | None = None,
) -> Any:
    """Combine a tile's items into one value, which only rank 0 receives.

    The operator need not be commutative. To give every thread the result, use a :func:`scan` with
    ``aggregate_output``.

    Calls :calls:`cub::BlockReduce` or :calls:`cub::WarpReduce`.

    .. literalinclude:: ../../../../../examples/coop/argmax.py
       :language: python
       :start-after: example-begin argmax
       :end-before: example-end argmax
       :dedent:

    :param group: A block, a warp or a logical warp.
    :param items: A :class:`ThreadData` in a blocked arrangement, or one value in each thread. It is
        left unchanged.
    :param binary_op: ``"sum"``, ``"multiplies"``, ``"min"``, ``"max"``, ``"bit_and"``,
        ``"bit_or"``, ``"bit_xor"``, or an associative :ref:`device function <coop-operators>` of
        two items.
    :param valid_items: How many of the tile's first items take part: at least 1, and the same in
        all threads. It is clamped to the tile.
    :param algorithm: For a block, ``"warp_reductions"`` (the default), ``"raking"`` or
        ``"raking_commutative_only"``. The last may reorder the operands.
    :param temp_storage: The scratch memory to use. By default it is managed for you.
    :returns: The result, of the items' type, in the thread of rank 0. In every other thread it is
        undefined.
    """


@primitive
def sum(
    group: ThreadGroup,
    items: Any,
    /,
    *,
    valid_items: int | None = None,
    algorithm: str | None = None,
    temp_storage: TempStorage | None = None,
) -> Any:
    """Add up a tile's items. Only rank 0 receives the sum.

    The sum has the items' own type, and integers wrap around. Floating-point items are added
    :ref:`in a fixed order <coop-floating-point>`, which is not left to right, and 16-bit ones in
    ``float32``. To count booleans, :ref:`widen <coop-conversions>` them first.

    Calls :calls:`cub::BlockReduce` or :calls:`cub::WarpReduce`.

    .. literalinclude:: ../../../../../examples/coop/block_sum.py
       :language: python
       :start-after: example-begin block-sum
       :end-before: example-end block-sum
       :dedent:

    :param group: A block, a warp or a logical warp.
    :param items: A :class:`ThreadData` in a blocked arrangement, or one value in each thread. It is
        left unchanged.
    :param valid_items: How many of the tile's first items take part: at least 1, and the same in
        all threads. It is clamped to the tile.
    :param algorithm: For a block, ``"warp_reductions"`` (the default), ``"raking"`` or
        ``"raking_commutative_only"``. The last may reorder the operands.
    :param temp_storage: The scratch memory to use. By default it is managed for you.
    :returns: The result, of the items' type, in the thread of rank 0. In every other thread it is
        undefined.
    """


@primitive
def reduce_batched(
    group: ThreadGroup,
    items: ThreadData,
    /,
    *,
    binary_op: str | Callable[[Any, Any], Any] = "sum",
    output_layout: str = "blocked",
    temp_storage: TempStorage | None = None,
) -> ThreadData:
    """Run ``len(items)`` reductions across a warp at once.

    Result ``i`` combines ``items[i]`` of every thread. This takes fewer shuffles than separate
    calls to :func:`reduce`. The results are spread over the warp: with no more of them than
    threads, rank ``i`` holds result ``i``, so rank 0 holds only the first.

    Calls :calls:`cub::WarpReduceBatched`.

    .. literalinclude:: ../../../../../examples/coop/reduce_batched.py
       :language: python
       :start-after: example-begin reduce-batched
       :end-before: example-end reduce-batched
       :dedent:

    :param group: A warp or a logical warp.
    :param items: The calling thread's contribution to each reduction, which is left unchanged.
    :param binary_op: As for :func:`reduce`, but it must be commutative too.
    :param output_layout: The :ref:`arrangement <flexible-data-arrangement>` of the results:
        ``"blocked"`` or ``"striped"``.
    :param temp_storage: The scratch memory to use. By default it is managed for you.
    :returns: A new payload of ``ceil(len(items) / group.count())`` items in each thread. Positions
        past the last result are undefined.
    """
