"""Comparing each item with its neighbour."""

# mypy: disable-error-code="empty-body"

from collections.abc import Callable
from typing import Any

from cuda.coop._api.declare import primitive
from cuda.coop._api.groups import ThreadGroup
from cuda.coop._api.payloads import TempStorage


@primitive
def adjacent_difference(
    group: ThreadGroup,
    items: Any,
    /,
    *,
    direction: str = "left",
    difference_op: str | Callable[[Any, Any], Any] = "minus",
    valid_items: int | None = None,
    tile_predecessor_item: Any = None,
    tile_successor_item: Any = None,
    temp_storage: TempStorage | None = None,
) -> Any:
    """Subtract its neighbour from each item of a tile.

    Result ``i`` is ``difference_op(items[i], neighbour)``. The item at the tile's edge is copied,
    unless its neighbour is passed.

    Calls :calls:`cub::BlockAdjacentDifference`.

    .. literalinclude:: ../../../../../examples/coop/adjacent_difference.py
       :language: python
       :start-after: example-begin adjacent-difference
       :end-before: example-end adjacent-difference
       :dedent:

    :param group: A block.
    :param items: A :class:`ThreadData` in a blocked arrangement, or one value in each thread. It is
        left unchanged.
    :param direction: The neighbour is item ``i - 1`` for ``"left"``, and ``i + 1`` for ``"right"``.
    :param difference_op: ``"minus"``, a name that :func:`reduce` takes, or a
        :ref:`device function <coop-operators>` that returns an item.
    :param valid_items: How many of the tile's first items take part. The rest are copied. It cannot
        be combined with ``tile_successor_item``.
    :param tile_predecessor_item: The item before the tile. The value in the first thread counts.
    :param tile_successor_item: The item after the tile. The value in the last thread counts.
    :param temp_storage: The scratch memory to use. By default it is managed for you.
    :returns: A new payload of the items' type in each thread, or one value if ``items`` is one.
    """


@primitive
def discontinuity(
    group: ThreadGroup,
    items: Any,
    /,
    *,
    mode: str = "heads",
    flag_op: str | Callable[[Any, Any], Any] = "not_equal",
    tile_predecessor_item: Any = None,
    tile_successor_item: Any = None,
    temp_storage: TempStorage | None = None,
) -> Any:
    """Flag the items of a tile at which runs begin or end.

    Where ``flag_op(items[i], items[i + 1])`` holds, item ``i`` is a tail and item ``i + 1`` a head.
    The tile's first item is a head and its last a tail, unless the item beyond is passed.

    Calls :calls:`cub::BlockDiscontinuity`.

    .. literalinclude:: ../../../../../examples/coop/unique.py
       :language: python
       :start-after: example-begin unique
       :end-before: example-end unique
       :dedent:

    :param group: A block.
    :param items: A :class:`ThreadData` in a blocked arrangement, or one value in each thread. It is
        left unchanged.
    :param mode: ``"heads"``, ``"tails"`` or ``"heads_and_tails"``.
    :param flag_op: ``"not_equal"``, ``"less"``, ``"greater"``, or a
        :ref:`device function <coop-operators>` that returns a boolean.
    :param tile_predecessor_item: The item before the tile. The value in the first thread counts.
    :param tile_successor_item: The item after the tile. The value in the last thread counts.
    :param temp_storage: The scratch memory to use. By default it is managed for you.
    :returns: A new ``int32`` payload of zeros and ones in each thread, or one value if ``items`` is
        one. For ``"heads_and_tails"``, a pair of these.
    """
