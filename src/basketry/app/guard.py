"""Answer only this computer's own page. Any web site can make a browser call a local port."""

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_ON_EVERY_ANSWER = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'self'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def guarded(app: ASGIApp, port: int) -> ASGIApp:
    hosts = [name if port == 80 else f"{name}:{port}" for name in ("127.0.0.1", "localhost")]
    refusal = PlainTextResponse(f"This app answers only its own page, at http://{hosts[0]}.", 403)

    def allowed(headers: Headers, path: str) -> bool:
        own = f"http://{headers.get('host')}"
        # A link from another site may open the first page, which holds no data.
        from_here = headers.get("sec-fetch-site", "none") in ("same-origin", "none") or path == "/"
        return headers.get("host") in hosts and headers.get("origin", own) == own and from_here

    async def answer(scope: Scope, receive: Receive, send: Send) -> None:
        async def marked(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_ON_EVERY_ANSWER)
            await send(message)

        chosen = app if allowed(Headers(scope=scope), scope["path"]) else refusal
        await chosen(scope, receive, marked)

    return answer
