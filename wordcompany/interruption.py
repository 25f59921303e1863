"""How whoever runs a query can stop it. A thread cannot be killed, so long work asks whether to go on."""

from collections.abc import Callable
from contextvars import ContextVar

_should_stop: ContextVar[Callable[[], bool]] = ContextVar("should_stop", default=lambda: False)


class Interrupted(BaseException):
    """Only the caller of `interruptibly` should catch this, so it passes `except Exception`."""


def checkpoint() -> None:
    """Call this before a step that may take a millisecond or more, and in each turn of a long loop.

    The service stops here if the client has left or the deadline has passed. A lookup that it is trying on its
    event loop stops at the first checkpoint, and starts again on a thread. So leave nothing shared half done.
    """
    if _should_stop.get()():
        raise Interrupted


def interruptibly[Outcome](work: Callable[[], Outcome], should_stop: Callable[[], bool]) -> Outcome:
    """Do some work, which raises `Interrupted` at the first checkpoint in this thread where it should stop."""
    token = _should_stop.set(should_stop)
    try:
        return work()
    finally:
        _should_stop.reset(token)
