"""The routes."""

import secrets
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from fastapi import Depends, FastAPI, HTTPException, Request, Response
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from pydantic import BaseModel

from headgen_plugin.desk.bundle import BATCH_SIZE
from headgen_plugin.desk.house.style import HouseStyle, StyleSource
from headgen_plugin.desk.serving import limits, schemas
from headgen_plugin.desk.serving.house import DeskAnswer, desk_answer
from headgen_plugin.desk.serving.metrics import Measured
from headgen_plugin.desk.serving.pages import add_page
from headgen_plugin.desk.serving.service import Service
from headgen_plugin.desk.serving.tasks import ModelWorker
from headgen_plugin.desk.serving.uploads import FILE_TYPE, ArticlesAnswer

if TYPE_CHECKING:
    from headgen_plugin.desk.bundle.headliner import Headliner

STATIC = Path(__file__).parent / "static"
_REFUSALS = {
    401: "The server has an API key, and the request lacks it.",
    408: f"The body took over {limits.BODY_SECONDS:g} seconds to arrive.",
    413: f"The body is over {limits.BODY_BYTES:,} bytes.",
    415: "The body is compressed, or isn't application/json.",
    422: "The request is malformed, past a limit, or contradicts itself.",
    429: f"{limits.QUEUED_ARTICLES} articles or {limits.OPEN_REQUESTS} requests are waiting.",
    503: "The server is stopping, or the worker that had the request was killed.",
}
_REQUESTS: list[type[BaseModel]] = [
    schemas.HeadlinesRequest,
    schemas.ChecksRequest,
    schemas.EvidenceRequest,
    schemas.AttentionRequest,
]
_FILE_BODY = {"requestBody": {"required": True, "content": {FILE_TYPE: {}}}}
_SCHEMA_PLACE = "#/components/schemas/{model}"


def create_app(
    headliner: "Headliner | Sequence[ModelWorker]",
    *,
    api_key: str | None = None,
    batch_size: int = BATCH_SIZE,
    style: StyleSource = None,
    model: str = "",
) -> FastAPI:
    """The server's application. `model` is the model's name, which workers in other processes don't tell."""
    service = Service(headliner, batch_size, None if style is None else HouseStyle.load(style))

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        with service.batcher:
            yield

    # FastAPI's pages of documentation would load their scripts from another site.
    app = FastAPI(title="headgen", version=version("headgen"), lifespan=lifespan, docs_url=None, redoc_url=None)
    app.state.service = service
    app.add_middleware(Measured, metrics=service.metrics)
    guarded = [Depends(_key_check(api_key))] if api_key else []

    @app.post("/v1/headlines", dependencies=guarded, **_described(schemas.HeadlinesRequest))
    async def headlines(request: Request) -> schemas.HeadlinesAnswer:
        """One result per article, in order. One that gets no headline keeps its place, with the reason."""
        return schemas.HeadlinesAnswer(results=await service.headlines(request))

    @app.post("/v1/checks", dependencies=guarded, **_described(schemas.ChecksRequest))
    async def checks(request: Request) -> schemas.ChecksAnswer:
        """For each article and headline, in order, whether the one supports the other. Spans count code points."""
        return schemas.ChecksAnswer(results=await service.checks(request))

    @app.post("/v1/evidence", dependencies=guarded, **_described(schemas.EvidenceRequest))
    async def evidence(request: Request) -> schemas.EvidenceAnswer:
        """For each headline, where the article has each of its words. Spans count code points."""
        return schemas.EvidenceAnswer(results=await service.evidence(request))

    @app.post("/v1/articles", dependencies=guarded, openapi_extra=_FILE_BODY)
    async def articles(request: Request, name: str = "", encoding: str = "utf-8") -> ArticlesAnswer:
        """The articles in the file that is the body. `name` is the file's, and tells its format."""
        return await service.articles(request, name, encoding)

    @app.post("/v1/attention", dependencies=guarded, **_described(schemas.AttentionRequest))
    async def attention(request: Request) -> schemas.AttentionAnswer:
        """For each headline, what the model attends to at each of its words. Spans count code points."""
        return schemas.AttentionAnswer(results=await service.attention(request))

    @app.get("/v1/desk", dependencies=guarded)
    async def desk() -> DeskAnswer:
        """The server's model, checker, house style and slots."""
        name = model if isinstance(headliner, Sequence) else headliner.stages.name
        return desk_answer(name, service.workers[0].checker, HouseStyle.load(service.style))

    @app.get("/healthz", responses={503: {"model": schemas.Health, "description": "It is stalled or down."}})
    async def health(response: Response) -> schemas.Health:
        """What a request for one headline would meet. It answers at once, however busy the model is."""
        status = service.status()
        response.status_code = 503 if status in ("stalled", "down") else 200
        return schemas.Health(status=status)

    @app.get("/metrics", dependencies=guarded, response_class=Response)
    async def metrics() -> Response:
        """Prometheus's text format."""
        return Response(generate_latest(service.metrics.registry), media_type=CONTENT_TYPE_LATEST)

    add_page(app, STATIC)
    _add_request_schemas(app)
    return app


def _key_check(key: str) -> Callable[..., Awaitable[None]]:
    bearer = HTTPBearer(auto_error=False)

    async def check(given: Annotated[HTTPAuthorizationCredentials | None, Depends(bearer)]) -> None:
        if given is None or not secrets.compare_digest(given.credentials.encode(), key.encode()):
            detail = "the API key is missing or wrong; send the header Authorization: Bearer KEY"
            raise HTTPException(401, detail, {"WWW-Authenticate": "Bearer"})

    return check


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
