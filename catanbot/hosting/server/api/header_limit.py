"""Limits the size of a request's line and headers, which uvicorn's httptools parser would buffer without end."""

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

MAX_HEADER_BYTES = 65_536


class HeaderLimitProtocol(HttpToolsProtocol):
    """Counts the bytes received since the parser last passed data to the app, so it limits trailers too."""

    _buffered = 0

    def data_received(self, data: bytes) -> None:
        self._buffered += len(data)
        super().data_received(data)
        if self._buffered > MAX_HEADER_BYTES and not self.transport.is_closing():
            self.send_400_response(f"A request's headers may have {MAX_HEADER_BYTES:,} bytes at most.")

    def on_headers_complete(self) -> None:
        self._buffered = 0
        super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        self._buffered = 0
        super().on_body(body)
