"""What the editor's server and the survey's share: a page of static files, and how a mistake is answered."""

from collections.abc import Awaitable, Callable
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.responses import JSONResponse
from starlette.requests import ClientDisconnect

from headgen_plugin.errors import UserError

_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}
_ICON = Path(__file__).parent / "static" / "icon.svg"
_CLIENT_LEFT = 499  # nginx's code. Only the metrics see it.


def add_page(app: FastAPI, folder: Path) -> None:
    """Serve the folder's index.html at /, and its other files by name."""
    app.add_exception_handler(UserError, _refuse)
    app.add_exception_handler(ClientDisconnect, _drop)
    for path in sorted(path for path in {_ICON, *folder.iterdir()} if path.suffix in _TYPES):
        app.get("/" if path.name == "index.html" else f"/{path.name}", include_in_schema=False)(_static(path))


def _static(path: Path) -> Callable[[], Awaitable[Response]]:
    content = path.read_bytes()

    async def send() -> Response:
        return Response(content, media_type=_TYPES[path.suffix], headers=_HEADERS)

    return send


async def _refuse(request: Request, error: Exception) -> Response:
    return JSONResponse({"detail": str(error)}, 422)


async def _drop(request: Request, error: Exception) -> Response:
    return Response(status_code=_CLIENT_LEFT)
