"""The groups of threads that primitives run on."""

# mypy: disable-error-code="empty-body"

from cuda.coop._api.declare import primitive
from cuda.coop._api.interpreters import interpreted_call
from cuda.coop._api.wrapping import wrap
from cuda.coop._core.groups import Group


class ThreadGroup:
    """Threads that work together. :func:`this_block` and its siblings return one.

    A group is known at compile time and costs nothing while the kernel runs. It can be passed to
    device functions. Primitives are :ref:`collective <collective-primitives>`: every thread of the
    group must make the same call.

    .. literalinclude:: ../../../../../examples/coop/groups.py
       :language: python
       :start-after: example-begin groups
       :end-before: example-end groups
       :dedent:
    """

    _model: Group

    def group_by(self, threads: int) -> "ThreadGroup":
        """Return the logical warp of ``threads`` consecutive threads that holds the caller.

        :param threads: 1, 2, 4, 8, 16 or 32, known at compile time. It must divide this group,
            which is a warp or a block.
        """
        with interpreted_call("group_by") as interpreter:
            return wrap(ThreadGroup, self._model.group_by(interpreter.constant("threads", threads)))

    @primitive
    def rank(self) -> int:
        """Return the calling thread's position in the group, from 0.

        Within a block, x varies fastest and z slowest. In a cluster or a grid, each block's threads
        are consecutive. The result is an ``int64`` for a grid and an ``int32`` otherwise.
        """

    @primitive
    def count(self) -> int:
        """Return the number of threads in the group.

        For a thread, a warp or a block it is known at compile time, so it can size a payload.
        """

    @primitive
    def sync(self) -> None:
        """Wait for all threads of the group, and make their writes to memory visible to it.

        A kernel that synchronises its grid is launched cooperatively, so all its blocks must fit
        on the GPU at once.
        """


def this_thread() -> ThreadGroup:
    """Return the group that holds only the calling thread. It has no primitives."""
    with interpreted_call("this_thread") as interpreter:
        return wrap(ThreadGroup, Group("thread", interpreter.block))


def this_warp() -> ThreadGroup:
    """Return the calling thread's warp: 32 threads of consecutive rank in the block.

    Primitives on it need a block whose size is a multiple of 32. Use
    :meth:`ThreadGroup.group_by` for fewer threads.

    .. literalinclude:: ../../../../../examples/coop/warp_sum.py
       :language: python
       :start-after: example-begin warp-sum
       :end-before: example-end warp-sum
       :dedent:
    """
    with interpreted_call("this_warp") as interpreter:
        return wrap(ThreadGroup, Group("warp", interpreter.block))


def this_block() -> ThreadGroup:
    """Return the calling thread's block, of one, two or three dimensions.

    Its shape is taken from the launch, and the kernel is compiled once for each shape.

    .. literalinclude:: ../../../../../examples/coop/prefix_sum.py
       :language: python
       :start-after: example-begin prefix-sum
       :end-before: example-end prefix-sum
       :dedent:
    """
    with interpreted_call("this_block") as interpreter:
        return wrap(ThreadGroup, Group("block", interpreter.block))


def this_cluster() -> ThreadGroup:
    """Return the calling thread's cluster, which has a rank, a count and a barrier.

    It needs compute capability 9.0. Unless the launch asks for clusters, each block is one.
    """
    with interpreted_call("this_cluster") as interpreter:
        return wrap(ThreadGroup, Group("cluster", interpreter.block))


def this_grid() -> ThreadGroup:
    """Return all threads of the launch, which have a rank, a count and a barrier."""
    with interpreted_call("this_grid") as interpreter:
        return wrap(ThreadGroup, Group("grid", interpreter.block))


KINDS = {
    this_thread: "thread",
    this_warp: "warp",
    this_block: "block",
    this_cluster: "cluster",
    this_grid: "grid",
}
