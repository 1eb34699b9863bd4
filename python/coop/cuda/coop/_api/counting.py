"""Histograms and run-length decoding."""

# mypy: disable-error-code="empty-body"

from typing import Any

from cuda.coop._api.declare import primitive
from cuda.coop._api.groups import ThreadGroup
from cuda.coop._api.payloads import TempStorage, ThreadData


@primitive
def histogram(
    group: ThreadGroup,
    samples: Any,
    /,
    *,
    bins: int,
    algorithm: str = "atomic",
    valid_items: int | None = None,
    temp_storage: TempStorage | None = None,
) -> ThreadData:
    """Count how often each bin number occurs in a tile.

    Each call counts from zero. For many tiles, add up the results.

    Calls :calls:`cub::BlockHistogram`.

    .. literalinclude:: ../../../../../examples/coop/histogram.py
       :language: python
       :start-after: example-begin histogram
       :end-before: example-end histogram
       :dedent:

    :param group: A block.
    :param samples: A :class:`ThreadData` of integers, or one in each thread. It is left unchanged.
        Each must be at least 0 and below ``bins``, which is not checked on a GPU.
    :param bins: The number of bins, known at compile time.
    :param algorithm: ``"atomic"``, or ``"sort"``, whose time does not depend on how the samples are
        distributed.
    :param valid_items: How many of the tile's first samples count, in a blocked arrangement. It is
        clamped to the tile.
    :param temp_storage: The scratch memory to use. By default it is managed for you.
    :returns: A new ``int32`` payload of ``ceil(bins / group.count())`` counts in each thread, in a
        :ref:`blocked arrangement <flexible-data-arrangement>`. Positions past the last bin hold 0.
    """


@primitive
def run_length_decode(
    group: ThreadGroup,
    run_values: ThreadData,
    run_lengths: ThreadData,
    /,
    *,
    decoded_items_per_thread: int,
    decoded_window_offset: int = 0,
    total_decoded_size: ThreadData | None = None,
    relative_offsets: ThreadData | None = None,
    temp_storage: TempStorage | None = None,
) -> ThreadData:
    """Repeat each run's value by its length, and return one window of the result.

    The window has ``group.count() * decoded_items_per_thread`` items.

    Calls :calls:`cub::BlockRunLengthDecode`.

    .. literalinclude:: ../../../../../examples/coop/run_length.py
       :language: python
       :start-after: example-begin run-length-decode
       :end-before: example-end run-length-decode
       :dedent:

    :param group: A block.
    :param run_values: The value of each run, in a blocked arrangement. They are left unchanged.
    :param run_lengths: The integer length of each run. Runs of length 0 may only come at the end of
        the tile, and the total must be below ``2**32``.
    :param decoded_items_per_thread: The size of the result, known at compile time.
    :param decoded_window_offset: Where the window starts in the decoded sequence, from 0 to the
        total. It is the same in all threads.
    :param total_decoded_size: A payload of one item, which receives the sum of all lengths in
        every thread.
    :param relative_offsets: A payload of the result's size, which receives each item's position
        within its run.
    :param temp_storage: The scratch memory to use. By default it is managed for you.
    :returns: A new payload in each thread, in a blocked arrangement. Items past the total are
        undefined.
    """


@primitive
def run_length_decode_into(
    group: ThreadGroup,
    run_values: ThreadData,
    run_lengths: ThreadData,
    destination: Any,
    /,
    *,
    decoded_items_per_thread: int,
    offset: int = 0,
    temp_storage: TempStorage | None = None,
) -> int:
    """Repeat each run's value by its length, and write the whole result to an array.

    Items that would pass the end of ``destination`` are not written. The returned total tells
    whether there were any.

    Calls :calls:`cub::BlockRunLengthDecode`.

    .. literalinclude:: ../../../../../examples/coop/run_length.py
       :language: python
       :start-after: example-begin run-length-into
       :end-before: example-end run-length-into
       :dedent:

    :param group: A block.
    :param run_values: The value of each run, in a blocked arrangement. They are left unchanged.
    :param run_lengths: The integer length of each run. Runs of length 0 may only come at the end of
        the tile, and the total must be below ``2**32``.
    :param destination: A one-dimensional array, which may be strided.
    :param decoded_items_per_thread: How many items each thread decodes in one step, known at
        compile time. It affects only speed.
    :param offset: Where in ``destination`` the first item goes: at least 0, and the same in all
        threads.
    :param temp_storage: The scratch memory to use. By default it is managed for you.
    :returns: The sum of all lengths, as an ``int64``, in every thread.
    """
