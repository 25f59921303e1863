"""Threads for the queries that would hold up the event loop, and the bounds on what they take together."""

import asyncio
import threading
from collections.abc import AsyncIterator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, contextmanager

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.types import Receive

from wordcompany.app.server.answering.reply import Reply
from wordcompany.app.server.answering.route import Call
from wordcompany.interruption import interruptibly

_LARGE_RESULTS = 5_000  # this and the number of threads in each lane are judgements, not tuned


def busy(detail: str) -> HTTPException:
    return HTTPException(503, f"{detail}: try again", {"Retry-After": "1"})


class _Lane:
    def __init__(self, threads: int) -> None:
        self.threads, self.turns = ThreadPoolExecutor(threads), asyncio.Semaphore(threads)


class Lanes:
    """Each kind of work has threads of its own, so a costly kind holds up only its like."""

    def __init__(self, places: int) -> None:
        self._searches = _Lane(16)  # searches that wait together share one scan
        self._patterns = _Lane(8)  # enough that a quick pattern seldom waits behind costly ones
        self._bulk = _Lane(2)  # more would only take turns at the interpreter, and slow down the event loop
        self._large = _Lane(2)  # this bounds memory
        self._places, self._costly_places = places, max(places // 2, 1)
        self._taken = self._costly_taken = 0

    @asynccontextmanager
    async def reply(self, call: Call) -> AsyncIterator[Reply]:
        """Answer a call on a thread. Its turn lasts as long as the context, since a reply holds memory until it is
        sent.
        """
        lane, stop = self._lane_for(call), threading.Event()
        with self._place(is_costly=lane is not self._searches):
            async with lane.turns:
                try:
                    yield await asyncio.wrap_future(lane.threads.submit(interruptibly, call.reply, stop.is_set))
                finally:
                    stop.set()

    def _lane_for(self, call: Call) -> _Lane:
        if call.query.size(call.arguments) > _LARGE_RESULTS:
            return self._large
        if call.query.cost == "pattern":
            return self._patterns
        return self._bulk if call.query.batched or call.query.cost == "bulk" else self._searches

    @contextmanager
    def _place(self, is_costly: bool) -> Iterator[None]:
        if self._taken == self._places or (is_costly and self._costly_taken == self._costly_places):
            raise busy("too many queries are waiting")
        self._taken += 1
        self._costly_taken += is_costly
        try:
            yield
        finally:
            self._taken -= 1
            self._costly_taken -= is_costly


@asynccontextmanager
async def while_wanted(receive: Receive, seconds: float) -> AsyncIterator[None]:
    """Cancel the enclosed work if the client leaves (ClientDisconnect) or the time is up (TimeoutError)."""

    async def watch() -> None:
        while (await receive())["type"] != "http.disconnect":
            pass
        if not timeout.expired():
            timeout.reschedule(0)

    timeout, watching = asyncio.timeout(seconds), asyncio.create_task(watch())
    try:
        async with timeout:
            yield
    except TimeoutError:
        if watching.done():
            raise ClientDisconnect from None
        raise
    finally:
        watching.cancel()
