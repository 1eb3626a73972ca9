"""uvicorn's HTTP, with our error shape even for a request that it cannot parse."""

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from venuerec.app.api.responses import problem


class HttpWithProblems(HttpToolsProtocol):
    def send_400_response(self, msg: str) -> None:
        answer = problem(
            400, "The request is not valid HTTP. Its URL may be too long, or not percent-encoded."
        )
        headers = b"".join(b"%s: %s\r\n" % header for header in answer.raw_headers)
        self.transport.write(
            b"HTTP/1.1 400 Bad Request\r\nconnection: close\r\n%s\r\n%s" % (headers, answer.body)
        )
        self.transport.close()
