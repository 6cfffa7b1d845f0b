"""The app's addresses."""

import json
from collections.abc import AsyncIterator
from functools import partial
from pathlib import Path

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import (
    FileResponse,
    HTMLResponse,
    JSONResponse,
    PlainTextResponse,
    Response,
    StreamingResponse,
)
from starlette.routing import Route

from basketry import synthetic
from basketry.app import fields
from basketry.app.jobs import Job
from basketry.app.steps import MOST_RULES, Asked
from basketry.app.uploads import Uploads
from basketry.errors import BasketryError, flag
from basketry.explorer import page
from basketry.options.app import AppOptions
from basketry.output.files import explained

HERE = Path(__file__).parent
MEGABYTE = 10**6


def application(uploads: Uploads, options: AppOptions) -> Starlette:
    limit = options.upload_limit * MEGABYTE
    too_large = (
        f"The file is larger than the limit of {options.upload_limit:,} MB. Compress it, or start "
        f"the app with a higher {flag('upload_limit')}."
    )
    first_page = page.assemble(
        HERE / "templates" / "app.html",
        [*(page.HERE / "styles" / name for name in ("base.css", "dial.css")), HERE / "app.css"],
        "connect-src 'self'; frame-src 'self'",
        fields=fields,
        limit=limit,
        too_large=too_large,
        most_rules=MOST_RULES,
    )

    async def receive(request: Request) -> Response:
        upload = uploads.add(request.query_params.get("name", ""))
        try:
            with explained("The app's copy of the file"), upload.path.open("xb") as file:
                async for chunk in _body(request, limit, too_large):
                    file.write(chunk)
        except BaseException:
            uploads.remove(upload.key)
            raise
        return JSONResponse({"key": upload.key, "name": upload.path.name})

    async def sample(_: Request) -> Response:
        upload, orders = uploads.add("orders.csv"), await run_in_threadpool(synthetic.orders)
        orders.write_csv(upload.path, float_precision=2)
        return JSONResponse({"key": upload.key, "name": upload.path.name})

    async def remove(request: Request) -> Response:
        uploads.remove(request.path_params["key"])
        return Response(status_code=204)

    async def step(request: Request) -> Response:
        chunks = [chunk async for chunk in _body(request, MEGABYTE, "The settings are too long.")]
        try:
            sent = json.loads(b"".join(chunks))
            reading, mining = dict(sent["reading"]), dict(sent["mining"])
        except (ValueError, TypeError, KeyError):
            raise BasketryError("A step takes JSON with 'reading' and 'mining' options.") from None
        asked = Asked(uploads[request.path_params["key"]], reading, mining)
        job = Job(partial(asked.answer, request.path_params["step"]), options.threads)
        return StreamingResponse(job.lines(), media_type="application/x-ndjson")

    async def made(request: Request) -> Response:
        if path := uploads[request.path_params["key"]].made.get(request.path_params["file"]):
            return FileResponse(path)
        raise HTTPException(404)

    routes = [
        Route("/", lambda _: HTMLResponse(first_page)),
        Route("/sample", sample, methods=["POST"]),
        Route("/uploads", receive, methods=["POST"]),
        Route("/uploads/{key}", remove, methods=["DELETE"]),
        Route("/uploads/{key}/made/{file}", made),
        Route("/uploads/{key}/{step}", step, methods=["POST"]),
    ]
    return Starlette(
        routes=routes, exception_handlers={BasketryError: _refusal, ClientDisconnect: _refusal}
    )


async def _body(request: Request, limit: int, too_large: str) -> AsyncIterator[bytes]:
    """The body, refused at once if it says that it passes the limit, or else when it does."""
    if int(request.headers.get("content-length", 0)) > limit:
        raise HTTPException(413, too_large)
    size = 0
    async for chunk in request.stream():
        if (size := size + len(chunk)) > limit:
            raise HTTPException(413, too_large)
        yield chunk


def _refusal(_: Request, error: Exception) -> Response:
    return PlainTextResponse(str(error), 400)
