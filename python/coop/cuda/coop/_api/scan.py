"""Prefix scans."""

# mypy: disable-error-code="empty-body"

from collections.abc import Callable
from typing import Any

from cuda.coop._api.declare import primitive
from cuda.coop._api.groups import ThreadGroup
from cuda.coop._api.payloads import TempStorage, ThreadData


@primitive
def scan(
    group: ThreadGroup,
    items: Any,
    /,
    *,
    mode: str = "exclusive",
    scan_op: str | Callable[[Any, Any], Any] = "sum",
    initial_value: Any = None,
    running_prefix: ThreadData | None = None,
    aggregate_output: ThreadData | None = None,
    valid_items: int | None = None,
    algorithm: str | None = None,
    temp_storage: TempStorage | None = None,
) -> Any:
    """Compute a prefix scan of a tile, of the kind that ``mode`` selects.

    This is :func:`exclusive_scan` or :func:`inclusive_scan`, for code that is generic over both.

    Calls :calls:`cub::BlockScan` or :calls:`cub::WarpScan`.

    .. literalinclude:: ../../../../../examples/coop/scan_modes.py
       :language: python
       :start-after: example-begin scan-modes
       :end-before: example-end scan-modes
       :dedent:

    :param group: A block, a warp or a logical warp.
    :param items: A :class:`ThreadData` in a :ref:`blocked arrangement <flexible-data-arrangement>`,
        or one value in each thread. It is left unchanged.
    :param mode: ``"exclusive"`` or ``"inclusive"``.
    :param scan_op: ``"sum"``, ``"multiplies"``, ``"min"``, ``"max"``, ``"bit_and"``, ``"bit_or"``,
        ``"bit_xor"``, or an associative :ref:`device function <coop-operators>` of two items.
    :param initial_value: A value that comes before the first item, the same in all threads.
    :param running_prefix: A payload of one item, the same in all threads, for a scan of many tiles.
        It serves as the initial value, and is then advanced past this tile's items.
    :param aggregate_output: A payload of one item. In every thread it receives the reduction of
        this tile's items, without the initial value or the running prefix.
    :param valid_items: How many of the tile's items take part. It is clamped to the tile, and the
        other results are undefined. With none, the running prefix stays as it is, and the aggregate
        is 0 for a sum and otherwise undefined.
    :param algorithm: For a block, ``"raking"`` (the default), ``"raking_memoize"`` or
        ``"warp_scans"``.
    :param temp_storage: The scratch memory to use. By default it is managed for you.
    :returns: A new payload of the items' type in each thread, or one value if ``items`` is one.
    """


@primitive
def inclusive_scan(
    group: ThreadGroup,
    items: Any,
    /,
    *,
    scan_op: str | Callable[[Any, Any], Any] = "sum",
    initial_value: Any = None,
    running_prefix: ThreadData | None = None,
    aggregate_output: ThreadData | None = None,
    valid_items: int | None = None,
    algorithm: str | None = None,
    temp_storage: TempStorage | None = None,
) -> Any:
    """Combine each item of a tile with all items before it.

    Result ``i`` combines items 0 to ``i``. The operator takes the earlier operand first, and need
    not be commutative. Items may be tuples or records, as in this linear recurrence.

    Calls :calls:`cub::BlockScan` or :calls:`cub::WarpScan`.

    .. literalinclude:: ../../../../../examples/coop/linear_recurrence.py
       :language: python
       :start-after: example-begin linear-recurrence
       :end-before: example-end linear-recurrence
       :dedent:

    :param group: A block, a warp or a logical warp.
    :param items: A :class:`ThreadData` in a :ref:`blocked arrangement <flexible-data-arrangement>`,
        or one value in each thread. It is left unchanged.
    :param scan_op: ``"sum"``, ``"multiplies"``, ``"min"``, ``"max"``, ``"bit_and"``, ``"bit_or"``,
        ``"bit_xor"``, or an associative :ref:`device function <coop-operators>` of two items.
    :param initial_value: A value that comes before the first item, the same in all threads.
    :param running_prefix: A payload of one item, the same in all threads, for a scan of many tiles.
        It serves as the initial value, and is then advanced past this tile's items.
    :param aggregate_output: A payload of one item. In every thread it receives the reduction of
        this tile's items, without the initial value or the running prefix.
    :param valid_items: How many of the tile's items take part. It is clamped to the tile, and the
        other results are undefined. With none, the running prefix stays as it is, and the aggregate
        is 0 for a sum and otherwise undefined.
    :param algorithm: For a block, ``"raking"`` (the default), ``"raking_memoize"`` or
        ``"warp_scans"``.
    :param temp_storage: The scratch memory to use. By default it is managed for you.
    :returns: A new payload of the items' type in each thread, or one value if ``items`` is one.
    """


@primitive
def exclusive_scan(
    group: ThreadGroup,
    items: Any,
    /,
    *,
    scan_op: str | Callable[[Any, Any], Any] = "sum",
    initial_value: Any = None,
    running_prefix: ThreadData | None = None,
    aggregate_output: ThreadData | None = None,
    valid_items: int | None = None,
    algorithm: str | None = None,
    temp_storage: TempStorage | None = None,
) -> Any:
    """Combine, for each item of a tile, all items before it.

    Result ``i`` combines the initial value and items 0 to ``i - 1``. With neither an initial value
    nor a running prefix, result 0 is 0 for ``"sum"`` and undefined for any other operator.

    Calls :calls:`cub::BlockScan` or :calls:`cub::WarpScan`.

    .. literalinclude:: ../../../../../examples/coop/running_maximum.py
       :language: python
       :start-after: example-begin running-maximum
       :end-before: example-end running-maximum
       :dedent:

    :param group: A block, a warp or a logical warp.
    :param items: A :class:`ThreadData` in a :ref:`blocked arrangement <flexible-data-arrangement>`,
        or one value in each thread. It is left unchanged.
    :param scan_op: ``"sum"``, ``"multiplies"``, ``"min"``, ``"max"``, ``"bit_and"``, ``"bit_or"``,
        ``"bit_xor"``, or an associative :ref:`device function <coop-operators>` of two items.
    :param initial_value: A value that comes before the first item, the same in all threads.
    :param running_prefix: A payload of one item, the same in all threads, for a scan of many tiles.
        It serves as the initial value, and is then advanced past this tile's items.
    :param aggregate_output: A payload of one item. In every thread it receives the reduction of
        this tile's items, without the initial value or the running prefix.
    :param valid_items: How many of the tile's items take part. It is clamped to the tile, and the
        other results are undefined. With none, the running prefix stays as it is, and the aggregate
        is 0 for a sum and otherwise undefined.
    :param algorithm: For a block, ``"raking"`` (the default), ``"raking_memoize"`` or
        ``"warp_scans"``.
    :param temp_storage: The scratch memory to use. By default it is managed for you.
    :returns: A new payload of the items' type in each thread, or one value if ``items`` is one.
    """


@primitive
def inclusive_sum(
    group: ThreadGroup,
    items: Any,
    /,
    *,
    initial_value: Any = None,
    running_prefix: ThreadData | None = None,
    aggregate_output: ThreadData | None = None,
    valid_items: int | None = None,
    algorithm: str | None = None,
    temp_storage: TempStorage | None = None,
) -> Any:
    """Add up each item of a tile and all items before it.

    Result ``i`` is the sum of items 0 to ``i``, and has the items' own type.

    Calls :calls:`cub::BlockScan` or :calls:`cub::WarpScan`.

    .. literalinclude:: ../../../../../examples/coop/running_prefix.py
       :language: python
       :start-after: example-begin running-prefix
       :end-before: example-end running-prefix
       :dedent:

    :param group: A block, a warp or a logical warp.
    :param items: A :class:`ThreadData` in a :ref:`blocked arrangement <flexible-data-arrangement>`,
        or one value in each thread. It is left unchanged.
    :param initial_value: A value that comes before the first item, the same in all threads.
    :param running_prefix: A payload of one item, the same in all threads, for a scan of many tiles.
        It serves as the initial value, and is then advanced past this tile's items.
    :param aggregate_output: A payload of one item. In every thread it receives the reduction of
        this tile's items, without the initial value or the running prefix.
    :param valid_items: How many of the tile's items take part. It is clamped to the tile, and the
        other results are undefined. With none, the running prefix stays as it is, and the aggregate
        is 0 for a sum and otherwise undefined.
    :param algorithm: For a block, ``"raking"`` (the default), ``"raking_memoize"`` or
        ``"warp_scans"``.
    :param temp_storage: The scratch memory to use. By default it is managed for you.
    :returns: A new payload of the items' type in each thread, or one value if ``items`` is one.
    """


@primitive
def exclusive_sum(
    group: ThreadGroup,
    items: Any,
    /,
    *,
    initial_value: Any = None,
    running_prefix: ThreadData | None = None,
    aggregate_output: ThreadData | None = None,
    valid_items: int | None = None,
    algorithm: str | None = None,
    temp_storage: TempStorage | None = None,
) -> Any:
    """Add up, for each item of a tile, all items before it.

    Result 0 is the initial value, or 0. Result ``i`` adds items 0 to ``i - 1`` to that, in the
    items' own type.

    Calls :calls:`cub::BlockScan` or :calls:`cub::WarpScan`.

    .. literalinclude:: ../../../../../examples/coop/prefix_sum.py
       :language: python
       :start-after: example-begin prefix-sum
       :end-before: example-end prefix-sum
       :dedent:

    :param group: A block, a warp or a logical warp.
    :param items: A :class:`ThreadData` in a :ref:`blocked arrangement <flexible-data-arrangement>`,
        or one value in each thread. It is left unchanged.
    :param initial_value: A value that comes before the first item, the same in all threads.
    :param running_prefix: A payload of one item, the same in all threads, for a scan of many tiles.
        It serves as the initial value, and is then advanced past this tile's items.
    :param aggregate_output: A payload of one item. In every thread it receives the reduction of
        this tile's items, without the initial value or the running prefix.
    :param valid_items: How many of the tile's items take part. It is clamped to the tile, and the
        other results are undefined. With none, the running prefix stays as it is, and the aggregate
        is 0 for a sum and otherwise undefined.
    :param algorithm: For a block, ``"raking"`` (the default), ``"raking_memoize"`` or
        ``"warp_scans"``.
    :param temp_storage: The scratch memory to use. By default it is managed for you.
    :returns: A new payload of the items' type in each thread, or one value if ``items`` is one.
    """
