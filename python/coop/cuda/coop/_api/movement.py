"""Moving items between memory and threads, and among threads."""

# mypy: disable-error-code="empty-body"

from typing import Any

from cuda.coop._api.declare import primitive
from cuda.coop._api.groups import ThreadGroup
from cuda.coop._api.payloads import TempStorage, ThreadData


@primitive
def load(
    group: ThreadGroup,
    source: Any,
    items: ThreadData,
    /,
    *,
    algorithm: str = "direct",
    valid_items: int | None = None,
    oob_default: Any = None,
    offset: int = 0,
    temp_storage: TempStorage | None = None,
) -> None:
    """Read a tile of consecutive items from an array into the group's payloads.

    The tile has ``group.count() * len(items)`` items and starts at ``source[offset]``. Each thread
    receives its part in ``items``, which takes the type of ``source`` unless it states another
    or has been :ref:`assigned a wider one <coop-conversions>`.
    Bounds are not checked: pass ``valid_items`` wherever the tile may pass the end of the array.

    Calls :calls:`cub::BlockLoad` or :calls:`cub::WarpLoad`.

    .. literalinclude:: ../../../../../examples/coop/partial_tiles.py
       :language: python
       :start-after: example-begin partial-tiles
       :end-before: example-end partial-tiles
       :dedent:

    :param group: A block, a warp or a logical warp.
    :param source: A one-dimensional array, which may be strided.
    :param items: The payload to fill.
    :param algorithm: How memory is read. ``"striped"`` gives a
        :ref:`striped arrangement <flexible-data-arrangement>`, and the others a blocked one.
        ``"direct"`` and ``"vectorize"`` are the same: each thread reads its own items, up to 16
        bytes at once if the tile is contiguous and aligned. ``"transpose"``,
        ``"warp_transpose"`` and ``"warp_transpose_timesliced"`` make coalesced reads and reorder
        them in scratch memory. The last two need a block whose size is a multiple of 32.
    :param valid_items: How many of the tile's items to read, the same in all threads. It is clamped
        to the tile, so ``len(source) - offset`` is always right. The other items are undefined.
    :param oob_default: A value for the items past ``valid_items``.
    :param offset: Where the tile starts, the same in all threads of the group. Nothing is added
        for the group's position, so each block or warp passes its own.
    :param temp_storage: The scratch memory to use. By default it is managed for you.
    """


@primitive
def store(
    group: ThreadGroup,
    destination: Any,
    items: Any,
    /,
    *,
    algorithm: str = "direct",
    valid_items: int | None = None,
    offset: int = 0,
    temp_storage: TempStorage | None = None,
) -> None:
    """Write the group's payloads to a tile of consecutive items in an array.

    The tile starts at ``destination[offset]``. Numbers are :ref:`converted <coop-conversions>` to
    the array's type, and ``items`` is left unchanged. Bounds are not checked: pass ``valid_items``
    wherever the tile may pass the end of the array.

    Calls :calls:`cub::BlockStore` or :calls:`cub::WarpStore`.

    .. literalinclude:: ../../../../../examples/coop/partial_tiles.py
       :language: python
       :start-after: example-begin partial-tiles
       :end-before: example-end partial-tiles
       :dedent:

    :param group: A block, a warp or a logical warp.
    :param destination: A one-dimensional array, which may be strided.
    :param items: A :class:`ThreadData`, or one value in each thread.
    :param algorithm: How memory is written, with the choices and constraints of :func:`load`.
        ``"striped"`` takes a striped arrangement, and the others a blocked one.
    :param valid_items: How many of the tile's items to write, the same in all threads. It is
        clamped to the tile.
    :param offset: Where the tile starts, the same in all threads of the group.
    :param temp_storage: The scratch memory to use. By default it is managed for you.
    """


@primitive
def exchange(
    group: ThreadGroup,
    items: ThreadData,
    /,
    *,
    mode: str = "striped_to_blocked",
    ranks: ThreadData | None = None,
    warp_time_slicing: bool = False,
    temp_storage: TempStorage | None = None,
) -> ThreadData:
    """Move a tile from one :ref:`arrangement <flexible-data-arrangement>` to another.

    Calls :calls:`cub::BlockExchange` or :calls:`cub::WarpExchange`.

    .. literalinclude:: ../../../../../examples/coop/exchange.py
       :language: python
       :start-after: example-begin exchange
       :end-before: example-end exchange
       :dedent:

    :param group: A block, a warp or a logical warp.
    :param items: The payload to rearrange, which is left unchanged.
    :param mode: ``"striped_to_blocked"``, ``"blocked_to_striped"`` or ``"scatter_to_striped"``.
        A block also has ``"scatter_to_blocked"`` and, if its size is a multiple of 32,
        ``"warp_striped_to_blocked"`` and ``"blocked_to_warp_striped"``.
    :param ranks: For a scatter, each item's new position in the tile. Together they must name
        every position once.
    :param warp_time_slicing: Whether a block's warps take turns, which is slower and needs scratch
        memory for only one warp. The block's size must be a multiple of 32.
    :param temp_storage: The scratch memory to use. By default it is managed for you.
    :returns: A new payload in each thread.
    """


@primitive
def shuffle(
    group: ThreadGroup,
    items: Any,
    /,
    *,
    mode: str = "down",
    distance: int = 1,
    temp_storage: TempStorage | None = None,
) -> Any:
    """Shift a tile along the block. A position that nothing moves to keeps its own item.

    Calls :calls:`cub::BlockShuffle`.

    .. literalinclude:: ../../../../../examples/coop/shuffle.py
       :language: python
       :start-after: example-begin shuffle
       :end-before: example-end shuffle
       :dedent:

    :param group: A block.
    :param items: A :class:`ThreadData` in a blocked arrangement, or one value in each thread. It is
        left unchanged.
    :param mode: With ``"up"``, position ``i`` receives item ``i - 1``, and with ``"down"`` item
        ``i + 1``. ``"offset"`` and ``"rotate"`` take one item per thread: rank ``r`` receives that
        of rank ``r + distance``, which for ``"rotate"`` wraps around the block.
    :param distance: For ``"offset"`` and ``"rotate"``. It may be negative, and differ by thread.
    :param temp_storage: The scratch memory to use. By default it is managed for you.
    :returns: A new payload, or one value if ``items`` is one.
    """
