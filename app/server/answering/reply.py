"""An answer, written out and ready to send."""

from starlette.types import Send

_HEADERS = (b"vary", b"Accept"), (b"x-content-type-options", b"nosniff")


class Reply:
    def __init__(self, media_type: str, pieces: list[bytes]) -> None:
        self._media_type, self._pieces = media_type, pieces
        self.length = sum(map(len, pieces))

    async def send(self, send: Send) -> None:
        """Send each piece once the client has read the one before, so that the server buffers no second copy."""
        headers = [(b"content-type", self._media_type.encode()), (b"content-length", b"%d" % self.length), *_HEADERS]
        await send({"type": "http.response.start", "status": 200, "headers": headers})
        for piece in self._pieces[:-1]:
            await send({"type": "http.response.body", "body": piece, "more_body": True})
        await send({"type": "http.response.body", "body": self._pieces[-1]})
