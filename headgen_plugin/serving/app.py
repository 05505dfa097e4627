"""The routes."""

import secrets
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Any

from fastapi import Depends, FastAPI, HTTPException, Request, Response
from fastapi.responses import JSONResponse
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from pydantic import BaseModel
from starlette.requests import ClientDisconnect

from headgen_plugin.bundle import BATCH_SIZE
from headgen_plugin.bundle.headliner import Headliner
from headgen_plugin.errors import UserError
from headgen_plugin.serving import limits, schemas
from headgen_plugin.serving.metrics import Measured
from headgen_plugin.serving.service import Service

STATIC = Path(__file__).parent / "static"
_PAGE = {
    "/": ("index.html", "text/html"),
    "/editor.css": ("editor.css", "text/css"),
    "/editor.js": ("editor.js", "text/javascript"),
    "/icon.svg": ("icon.svg", "image/svg+xml"),
}
_PAGE_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}
_REFUSALS = {
    401: "The server has an API key, and the request lacks it.",
    408: f"The body took over {limits.BODY_SECONDS:g} seconds to arrive.",
    413: f"The body is over {limits.BODY_BYTES:,} bytes.",
    415: "The body is compressed, or isn't application/json.",
    422: "The request is malformed, past a limit, or contradicts itself.",
    429: f"{limits.QUEUED_ARTICLES} articles or {limits.OPEN_REQUESTS} requests are waiting.",
}
_REQUESTS: list[type[BaseModel]] = [schemas.HeadlinesRequest, schemas.AttentionRequest]
_SCHEMA_PLACE = "#/components/schemas/{model}"
_CLIENT_LEFT = 499  # nginx's code. Only the metrics see it.


def create_app(headliner: Headliner, *, api_key: str | None = None, batch_size: int = BATCH_SIZE) -> FastAPI:
    service = Service(headliner, batch_size)

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        with service.batcher:
            yield

    # FastAPI's pages of documentation would load their scripts from another site.
    app = FastAPI(title="headgen", version=version("headgen"), lifespan=lifespan, docs_url=None, redoc_url=None)
    app.add_middleware(Measured, metrics=service.metrics)
    app.add_exception_handler(UserError, _refuse)
    app.add_exception_handler(ClientDisconnect, _drop)
    guarded = [Depends(_key_check(api_key))] if api_key else []

    @app.post("/v1/headlines", dependencies=guarded, **_described(schemas.HeadlinesRequest))
    async def headlines(request: Request) -> schemas.HeadlinesAnswer:
        """One result per article, in order. One that gets no headline keeps its place, with the reason."""
        return schemas.HeadlinesAnswer(results=await service.headlines(request))

    @app.post("/v1/attention", dependencies=guarded, **_described(schemas.AttentionRequest))
    async def attention(request: Request) -> schemas.AttentionAnswer:
        """For each headline, what the model attends to at each of its words. Spans count code points."""
        return schemas.AttentionAnswer(results=await service.attention(request))

    @app.get("/healthz")
    async def health() -> schemas.Health:
        """Answers once the model is loaded, however busy it is."""
        return schemas.Health()

    @app.get("/metrics", dependencies=guarded, response_class=Response)
    async def metrics() -> Response:
        """Prometheus's text format."""
        return Response(generate_latest(service.metrics.registry), media_type=CONTENT_TYPE_LATEST)

    for path, (name, media_type) in _PAGE.items():
        app.get(path, include_in_schema=False)(_static(name, media_type))
    _add_request_schemas(app)
    return app


def _key_check(key: str) -> Callable[..., Awaitable[None]]:
    bearer = HTTPBearer(auto_error=False)

    async def check(given: Annotated[HTTPAuthorizationCredentials | None, Depends(bearer)]) -> None:
        if given is None or not secrets.compare_digest(given.credentials.encode(), key.encode()):
            detail = "the API key is missing or wrong; send the header Authorization: Bearer KEY"
            raise HTTPException(401, detail, {"WWW-Authenticate": "Bearer"})

    return check


def _static(name: str, media_type: str) -> Callable[[], Awaitable[Response]]:
    content = (STATIC / name).read_bytes()

    async def send() -> Response:
        return Response(content, media_type=media_type, headers=_PAGE_HEADERS)

    return send


async def _refuse(request: Request, error: Exception) -> Response:
    return JSONResponse({"detail": str(error)}, 422)


async def _drop(request: Request, error: Exception) -> Response:
    return Response(status_code=_CLIENT_LEFT)


def _described(body: type[BaseModel]) -> dict[str, Any]:
    """What FastAPI can't tell from a route that reads its own body."""
    schema = {"$ref": _SCHEMA_PLACE.format(model=body.__name__)}
    return {
        "openapi_extra": {"requestBody": {"required": True, "content": {"application/json": {"schema": schema}}}},
        "responses": {code: {"model": schemas.Refusal, "description": text} for code, text in _REFUSALS.items()},
    }


def _add_request_schemas(app: FastAPI) -> None:
    document = app.openapi()
    for body in _REQUESTS:
        schema = body.model_json_schema(ref_template=_SCHEMA_PLACE)
        document["components"]["schemas"] |= schema.pop("$defs", {}) | {body.__name__: schema}
    app.openapi = lambda: document  # type: ignore[method-assign]
