"""Sorting, ranking and selection."""

# mypy: disable-error-code="empty-body"

from collections.abc import Callable
from typing import Any

from cuda.coop._api.declare import primitive
from cuda.coop._api.groups import ThreadGroup
from cuda.coop._api.payloads import TempStorage, ThreadData


@primitive
def merge_sort_keys(
    group: ThreadGroup,
    keys: ThreadData,
    /,
    *,
    compare_op: str | Callable[[Any, Any], Any] = "less",
    descending: bool = False,
    valid_items: int | None = None,
    temp_storage: TempStorage | None = None,
) -> ThreadData:
    """Sort a tile of keys by comparing them.

    The sort is stable. The keys and the results are in a
    :ref:`blocked arrangement <flexible-data-arrangement>`.

    Calls :calls:`cub::BlockMergeSort` or :calls:`cub::WarpMergeSort`.

    .. literalinclude:: ../../../../../examples/coop/merge_sort.py
       :language: python
       :start-after: example-begin merge-sort-keys
       :end-before: example-end merge-sort-keys
       :dedent:

    :param group: A warp, a logical warp, or a block whose size is a power of two.
    :param keys: Real numbers or booleans, or with a device function any items. They are left
        unchanged.
    :param compare_op: ``"less"``, ``"greater"``, or a :ref:`device function <coop-operators>` that
        says whether its first key goes before its second. The names order floats as a radix sort
        does: both zeros are equal, and a NaN lies beyond the infinity of its sign. A function must
        be a strict weak ordering, which ``left < right`` is not if there are NaNs.
    :param descending: Whether to reverse the comparison. Equal keys still keep their order.
    :param valid_items: How many of the tile's first items take part, the same in all threads. It is
        clamped to the tile. Results past it are undefined.
    :param temp_storage: The scratch memory to use. By default it is managed for you.
    :returns: A new payload of sorted keys in each thread.
    """


@primitive
def merge_sort_pairs(
    group: ThreadGroup,
    keys: ThreadData,
    values: ThreadData,
    /,
    *,
    compare_op: str | Callable[[Any, Any], Any] = "less",
    descending: bool = False,
    valid_items: int | None = None,
    temp_storage: TempStorage | None = None,
) -> tuple[ThreadData, ThreadData]:
    """Sort a tile of keys by comparing them, and move a value with each.

    The sort is stable. The keys and the results are in a
    :ref:`blocked arrangement <flexible-data-arrangement>`.

    Calls :calls:`cub::BlockMergeSort` or :calls:`cub::WarpMergeSort`.

    .. literalinclude:: ../../../../../examples/coop/merge_sort.py
       :language: python
       :start-after: example-begin merge-sort-pairs
       :end-before: example-end merge-sort-pairs
       :dedent:

    :param group: A warp, a logical warp, or a block whose size is a power of two.
    :param keys: Real numbers or booleans, or with a device function any items. They are left
        unchanged.
    :param values: One value of any item type for each key. They are left unchanged.
    :param compare_op: ``"less"``, ``"greater"``, or a :ref:`device function <coop-operators>` that
        says whether its first key goes before its second. The names order floats as a radix sort
        does: both zeros are equal, and a NaN lies beyond the infinity of its sign. A function must
        be a strict weak ordering, which ``left < right`` is not if there are NaNs.
    :param descending: Whether to reverse the comparison. Equal keys still keep their order.
    :param valid_items: How many of the tile's first items take part, the same in all threads. It is
        clamped to the tile. Results past it are undefined.
    :param temp_storage: The scratch memory to use. By default it is managed for you.
    :returns: Two new payloads in each thread: the sorted keys, and their values.
    """


@primitive
def radix_sort_keys(
    group: ThreadGroup,
    keys: ThreadData,
    /,
    *,
    descending: bool = False,
    begin_bit: int = 0,
    end_bit: int | None = None,
    blocked_to_striped: bool = False,
    valid_items: int | None = None,
    temp_storage: TempStorage | None = None,
) -> ThreadData:
    """Sort a tile of numbers by their bits.

    The sort is stable, and takes one pass for every four bits of the range. Negative and positive
    zero are equal. A NaN sorts beyond the infinity of its sign. The tile has at most 65,535 keys.

    Calls :calls:`cub::BlockRadixSort`.

    .. literalinclude:: ../../../../../examples/coop/radix_sort.py
       :language: python
       :start-after: example-begin radix-sort-keys
       :end-before: example-end radix-sort-keys
       :dedent:

    :param group: A block.
    :param keys: Real numbers or booleans in a blocked arrangement. They are left unchanged.
    :param descending: Whether the largest key comes first.
    :param begin_bit: The least significant bit that is compared. Bits are those of the key once it
        is mapped to an unsigned integer of the same order.
    :param end_bit: One past the most significant bit that is compared. By default the key's width.
    :param blocked_to_striped: Whether the result is in a
        :ref:`striped arrangement <flexible-data-arrangement>`, ready for a coalesced :func:`store`.
    :param valid_items: How many of the tile's first items take part, the same in all threads. It is
        clamped to the tile. Results past it are undefined.
    :param temp_storage: The scratch memory to use. By default it is managed for you.
    :returns: A new payload of sorted keys in each thread.
    """


@primitive
def radix_sort_pairs(
    group: ThreadGroup,
    keys: ThreadData,
    values: ThreadData,
    /,
    *,
    descending: bool = False,
    begin_bit: int = 0,
    end_bit: int | None = None,
    blocked_to_striped: bool = False,
    valid_items: int | None = None,
    temp_storage: TempStorage | None = None,
) -> tuple[ThreadData, ThreadData]:
    """Sort a tile of numbers by their bits, and move a value with each.

    The sort is stable, and takes one pass for every four bits of the range. Negative and positive
    zero are equal. A NaN sorts beyond the infinity of its sign. The tile has at most 65,535 keys.

    Calls :calls:`cub::BlockRadixSort`.

    .. literalinclude:: ../../../../../examples/coop/radix_sort.py
       :language: python
       :start-after: example-begin radix-sort-pairs
       :end-before: example-end radix-sort-pairs
       :dedent:

    :param group: A block.
    :param keys: Real numbers or booleans in a blocked arrangement. They are left unchanged.
    :param values: One value of any item type for each key. They are left unchanged.
    :param descending: Whether the largest key comes first.
    :param begin_bit: The least significant bit that is compared. Bits are those of the key once it
        is mapped to an unsigned integer of the same order.
    :param end_bit: One past the most significant bit that is compared. By default the key's width.
    :param blocked_to_striped: Whether the result is in a
        :ref:`striped arrangement <flexible-data-arrangement>`, ready for a coalesced :func:`store`.
    :param valid_items: How many of the tile's first items take part, the same in all threads. It is
        clamped to the tile. Results past it are undefined.
    :param temp_storage: The scratch memory to use. By default it is managed for you.
    :returns: Two new payloads in each thread: the sorted keys, and their values.
    """


@primitive
def radix_rank_keys(
    group: ThreadGroup,
    keys: ThreadData,
    /,
    *,
    descending: bool = False,
    begin_bit: int = 0,
    end_bit: int | None = None,
    temp_storage: TempStorage | None = None,
) -> ThreadData:
    """Find the position that each key would have in a stable sort by one digit.

    This is one pass of a radix sort, without the move, which :func:`exchange` can make. The tile
    has at most 65,535 keys. Scratch memory doubles with each bit of the digit.

    Calls :calls:`cub::BlockRadixRank`.

    .. literalinclude:: ../../../../../examples/coop/radix_rank.py
       :language: python
       :start-after: example-begin radix-rank
       :end-before: example-end radix-rank
       :dedent:

    :param group: A block.
    :param keys: Real numbers or booleans in a blocked arrangement. They are left unchanged.
    :param descending: Whether the largest digit comes first.
    :param begin_bit: The digit's least significant bit, known at compile time. Bits are counted as
        in :func:`radix_sort_keys`.
    :param end_bit: One past its most significant bit, known at compile time. A digit has at most
        eight bits, and by default four.
    :param temp_storage: The scratch memory to use. By default it is managed for you.
    :returns: A new ``int32`` payload in each thread, with the position of each of its keys.
    """


@primitive
def topk_min_keys(
    group: ThreadGroup,
    keys: ThreadData,
    /,
    k: int,
    *,
    valid_items: int | None = None,
    temp_storage: TempStorage | None = None,
) -> ThreadData:
    """Select the ``k`` smallest keys of a tile.

    They come first in the resulting tile, in a blocked arrangement and in no particular order. The
    other positions are undefined. Which keys win a tie for the last place may vary between runs.

    Calls the radix selection of CUB's ``cub/block/block_topk.cuh``, through :calls:`coop::TopK`.

    .. literalinclude:: ../../../../../examples/coop/topk.py
       :language: python
       :start-after: example-begin topk-min-keys
       :end-before: example-end topk-min-keys
       :dedent:

    :param group: A one-dimensional block.
    :param keys: Real numbers or booleans in a blocked arrangement. They are left unchanged.
    :param k: How many keys to select, the same in all threads. It may be computed in the kernel.
    :param valid_items: How many of the tile's first items take part, the same in all threads. It is
        clamped to the tile. Results past it are undefined.
    :param temp_storage: The scratch memory to use. By default it is managed for you.
    :returns: A new payload of selected keys in each thread.
    """


@primitive
def topk_min_pairs(
    group: ThreadGroup,
    keys: ThreadData,
    values: ThreadData,
    /,
    k: int,
    *,
    valid_items: int | None = None,
    temp_storage: TempStorage | None = None,
) -> tuple[ThreadData, ThreadData]:
    """Select the ``k`` smallest keys of a tile, with their values.

    They come first in the resulting tile, in a blocked arrangement and in no particular order. The
    other positions are undefined. Which keys win a tie for the last place may vary between runs.

    Calls the radix selection of CUB's ``cub/block/block_topk.cuh``, through :calls:`coop::TopK`.

    .. literalinclude:: ../../../../../examples/coop/topk.py
       :language: python
       :start-after: example-begin topk-min-pairs
       :end-before: example-end topk-min-pairs
       :dedent:

    :param group: A one-dimensional block.
    :param keys: Real numbers or booleans in a blocked arrangement. They are left unchanged.
    :param values: One value of any item type for each key. They are left unchanged.
    :param k: How many keys to select, the same in all threads. It may be computed in the kernel.
    :param valid_items: How many of the tile's first items take part, the same in all threads. It is
        clamped to the tile. Results past it are undefined.
    :param temp_storage: The scratch memory to use. By default it is managed for you.
    :returns: Two new payloads in each thread: the selected keys, and their values.
    """


@primitive
def topk_max_keys(
    group: ThreadGroup,
    keys: ThreadData,
    /,
    k: int,
    *,
    valid_items: int | None = None,
    temp_storage: TempStorage | None = None,
) -> ThreadData:
    """Select the ``k`` largest keys of a tile.

    They come first in the resulting tile, in a blocked arrangement and in no particular order. The
    other positions are undefined. Which keys win a tie for the last place may vary between runs.

    Calls the radix selection of CUB's ``cub/block/block_topk.cuh``, through :calls:`coop::TopK`.

    .. literalinclude:: ../../../../../examples/coop/topk.py
       :language: python
       :start-after: example-begin topk-max-keys
       :end-before: example-end topk-max-keys
       :dedent:

    :param group: A one-dimensional block.
    :param keys: Real numbers or booleans in a blocked arrangement. They are left unchanged.
    :param k: How many keys to select, the same in all threads. It may be computed in the kernel.
    :param valid_items: How many of the tile's first items take part, the same in all threads. It is
        clamped to the tile. Results past it are undefined.
    :param temp_storage: The scratch memory to use. By default it is managed for you.
    :returns: A new payload of selected keys in each thread.
    """


@primitive
def topk_max_pairs(
    group: ThreadGroup,
    keys: ThreadData,
    values: ThreadData,
    /,
    k: int,
    *,
    valid_items: int | None = None,
    temp_storage: TempStorage | None = None,
) -> tuple[ThreadData, ThreadData]:
    """Select the ``k`` largest keys of a tile, with their values.

    They come first in the resulting tile, in a blocked arrangement and in no particular order. The
    other positions are undefined. Which keys win a tie for the last place may vary between runs.

    Calls the radix selection of CUB's ``cub/block/block_topk.cuh``, through :calls:`coop::TopK`.

    .. literalinclude:: ../../../../../examples/coop/topk.py
       :language: python
       :start-after: example-begin topk-max-pairs
       :end-before: example-end topk-max-pairs
       :dedent:

    :param group: A one-dimensional block.
    :param keys: Real numbers or booleans in a blocked arrangement. They are left unchanged.
    :param values: One value of any item type for each key. They are left unchanged.
    :param k: How many keys to select, the same in all threads. It may be computed in the kernel.
    :param valid_items: How many of the tile's first items take part, the same in all threads. It is
        clamped to the tile. Results past it are undefined.
    :param temp_storage: The scratch memory to use. By default it is managed for you.
    :returns: Two new payloads in each thread: the selected keys, and their values.
    """
