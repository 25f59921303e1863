"""Recent replies. Words are asked for as unevenly as they occur."""

from collections import OrderedDict

from wordcompany.app.server.answering.reply import Reply

type Key = tuple[str, bytes, bytes]
"""A request is known by its path, its query string and its Accept header."""
_OVERHEAD_BYTES = 700  # an estimate of the Python objects around one reply
_FEWEST_REPLIES = 16  # a judgement: no reply may push out more than its share of the others


class ReplyCache:
    """Holds replies of one generation of the served models."""

    def __init__(self, capacity: int, generation: int) -> None:
        self.generation = generation
        self._capacity, self._size = capacity, 0
        self._replies: OrderedDict[Key, tuple[Reply, int]] = OrderedDict()

    def get(self, key: Key) -> Reply | None:
        if (entry := self._replies.get(key)) is None:
            return None
        self._replies.move_to_end(key)
        return entry[0]

    def keep(self, key: Key, reply: Reply) -> None:
        size = reply.length + sum(map(len, key)) + _OVERHEAD_BYTES
        if key in self._replies or size > self._capacity // _FEWEST_REPLIES:
            return
        self._replies[key] = reply, size
        self._size += size
        while self._size > self._capacity:
            _, (_, freed) = self._replies.popitem(last=False)
            self._size -= freed
