"""A request's body, read within the limits.

FastAPI's own reading would take in the whole body before checking the key, and would quote it back in an error.
"""

import asyncio
from typing import Any, TypeVar

from fastapi import HTTPException, Request
from pydantic import BaseModel, ValidationError

from headgen_plugin.desk.serving import limits

Schema = TypeVar("Schema", bound=BaseModel)
_SHOWN_ERRORS = 3


async def read_body(request: Request, schema: type[Schema]) -> Schema:
    body = await read_bytes(request, "application/json", "JSON", limits.BODY_BYTES)
    try:
        return schema.model_validate_json(body.removeprefix(b"\xef\xbb\xbf"))  # PowerShell writes a byte order mark.
    except ValidationError as error:
        found = error.errors(include_url=False, include_input=False)[:_SHOWN_ERRORS]
        raise HTTPException(422, "; ".join(_describe(each, schema) for each in found)) from None


async def read_bytes(request: Request, media_type: str, what: str, limit: int) -> bytes:
    _check_headers(request, media_type, what, limit)
    body = bytearray()
    try:
        async with asyncio.timeout(limits.BODY_SECONDS):
            async for block in request.stream():
                body += block
                _check_size(len(body), limit)
    except TimeoutError:
        raise HTTPException(408, f"the body took over {limits.BODY_SECONDS:g} s to arrive; send it again") from None
    return bytes(body)


def _check_headers(request: Request, media_type: str, what: str, limit: int) -> None:
    if request.headers.get("content-encoding", "identity").lower() != "identity":
        raise HTTPException(415, f"compressed bodies aren't unpacked; send plain {what}")
    _check_size(int(request.headers.get("content-length", 0)), limit)
    # A browser lets no other site send these types without asking first.
    if request.headers.get("content-type", "").partition(";")[0].strip().lower() != media_type:
        raise HTTPException(415, f"send {what}, with the header Content-Type: {media_type}")


def _check_size(size: int, limit: int) -> None:
    if size > limit:
        raise HTTPException(413, f"the body is over {limit:,} bytes; send fewer or shorter articles")


def _describe(error: Any, schema: type[BaseModel]) -> str:
    if error["type"] == "json_invalid":
        return f"the body must be a JSON object in UTF-8 ({error['msg']})"
    place = ".".join(map(str, error["loc"]))[:100] or "the body"
    if error["type"] == "extra_forbidden" and len(error["loc"]) == 1:
        return f"there is no field {place}; choose from {', '.join(schema.model_fields)}"
    return f"{place}: {error['msg']}"
