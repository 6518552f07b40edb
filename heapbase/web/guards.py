"""What every request must pass: it comes from the page itself, and is of a sane size."""

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.types import Message as ServerEvent

from heapbase.web.wording import sentence
from heapbase_builder.messages import Message

MOST_UPLOAD_BYTES, MOST_TEXT_BYTES = 40_000_000, 2_000_000
UPLOAD_PATH, GRADE_PATH = "/uploads", "/jobs/grade"
_RESPONSE_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class Guard:
    """Refuses other sites, which can make a browser call loopback directly (see Origin) or by their name (Host)."""

    def __init__(self, app: ASGIApp, port: int) -> None:
        self._app = app
        self._hosts = {name if port == 80 else f"{name}:{port}" for name in ("127.0.0.1", "localhost")}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: ServerEvent) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_RESPONSE_HEADERS)
            await send(message)

        answer = self._app
        if refusal := self._refusal(scope):
            reason, status = refusal
            answer = PlainTextResponse(sentence(reason), status)
        await answer(scope, receive, send_with_headers)

    def _refusal(self, scope: Scope) -> tuple[Message, int] | None:
        headers = Headers(scope=scope)
        host = headers.get("host", "").lower()
        if host not in self._hosts:
            return Message("page.foreign_host"), 403
        is_foreign = headers.get("sec-fetch-site") in ("cross-site", "same-site") and scope["path"] != "/"
        if is_foreign or headers.get("origin", f"http://{host}") != f"http://{host}":
            return Message("page.foreign_site"), 403
        if "transfer-encoding" in headers:
            return Message("page.no_size"), 411
        most = MOST_UPLOAD_BYTES if scope["path"] in (UPLOAD_PATH, GRADE_PATH) else MOST_TEXT_BYTES
        if int(headers.get("content-length", 0)) > most:
            return Message("page.too_much_data", megabytes=most // 10**6), 413
        return None
