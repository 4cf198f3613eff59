"""A limit on a request's line and headers, which uvicorn's fast parser would gather without end."""

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

LONGEST_HEAD = 65_536  # in bytes


class BoundedHeads(HttpToolsProtocol):
    """It counts what comes between two parts that the app is handed, so a body's trailers are bounded too."""

    _gathered = 0

    def data_received(self, data: bytes) -> None:
        self._gathered += len(data)
        super().data_received(data)
        if self._gathered > LONGEST_HEAD and not self.transport.is_closing():
            self.send_400_response(f"A request's headers may have {LONGEST_HEAD:,} bytes at most.")

    def on_headers_complete(self) -> None:
        self._gathered = 0
        super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        self._gathered = 0
        super().on_body(body)
