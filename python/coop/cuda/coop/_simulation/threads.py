"""Simulated threads, and the meeting of a group's threads at a primitive."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from cuda.coop._core.groups import Group

_PATIENCE_SECONDS = 0.25
_STALLS_IN_A_DEADLOCK = 4


@dataclass(frozen=True)
class Thread:
    """What the model needs from a simulator about one running thread."""

    block_identity: object
    rank: int
    block: tuple[int, int, int]
    block_index: tuple[int, int, int]
    grid: tuple[int, int, int]
    sync_block: Callable[[], None]
    aborted: Callable[[], bool]
    running: Callable[[], int]
    """Counts the block's threads that have neither ended nor got stuck at the block's barrier."""


@dataclass
class _Meeting:
    brought: dict[int, Any] = field(default_factory=dict)
    over: threading.Event = field(default_factory=threading.Event)
    shares: list[Any] = field(default_factory=list)
    failure: Exception | None = None


_lock = threading.Lock()
_meetings: dict[tuple[object, int, int], _Meeting] = {}


def meet(thread: Thread, group: Group, brought: Any, work: Callable[[list[Any]], list[Any]]) -> Any:
    """Wait for the group, do the work once on what all brought, and return this thread's share."""
    index, rank = divmod(thread.rank, group.size)
    members = min(group.size, group.block_threads - index * group.size)
    key = (thread.block_identity, group.size, index)
    with _lock:
        meeting = _meetings.setdefault(key, _Meeting())
        meeting.brought[rank] = brought
        if is_last := len(meeting.brought) == members:
            del _meetings[key]
    if is_last:
        try:
            meeting.shares = work([meeting.brought[member] for member in range(members)])
        except Exception as error:  # Every member raises it, so that none is left waiting.
            meeting.failure = error
    elif not _wait(thread, meeting):
        with _lock:
            _meetings.pop(key, None)
        meeting.failure = ValueError(
            f"only {len(meeting.brought)} of the {group.kind}'s {members} threads reached this "
            "call. All must, so move it out of the branch or ahead of the return"
        )
    meeting.over.set()
    if meeting.failure:
        raise meeting.failure
    return meeting.shares[rank]


def _wait(thread: Thread, meeting: _Meeting) -> bool:
    """Return whether the meeting took place, or False once it no longer can."""
    stalls = 0
    while not meeting.over.wait(_PATIENCE_SECONDS):
        with _lock:
            ours = [m for key, m in _meetings.items() if key[0] is thread.block_identity]
            waiting = sum(len(other.brought) for other in ours)
        stalls = stalls + 1 if waiting >= thread.running() else 0
        if thread.aborted() or stalls == _STALLS_IN_A_DEADLOCK:
            return False
    return True
