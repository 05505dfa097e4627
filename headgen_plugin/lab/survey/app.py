"""The raters' page and its routes. A browser knows a headline only by its text and its place in that rater's order."""

import logging
from pathlib import Path
from typing import Annotated, Any

from fastapi import FastAPI, HTTPException, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field, StringConstraints

from headgen_plugin.desk.output.escaping import printable
from headgen_plugin.desk.serving.listening import bind, run_server
from headgen_plugin.desk.serving.pages import add_page
from headgen_plugin.desk.serving.reading import read_body
from headgen_plugin.lab.survey.results import QUESTIONS
from headgen_plugin.lab.survey.store import Question, Survey

logger = logging.getLogger(__name__)

STATIC = Path(__file__).parent / "static"


class Joining(BaseModel):
    name: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=80)]


class Rating(BaseModel, strict=True):
    article: int = Field(ge=0)
    headline: int = Field(ge=0)
    question: Question
    score: int = Field(ge=1, le=10)


def serve(survey: Survey, host: str, port: int) -> None:
    with bind(host, port) as listener:
        for token, name in survey.raters().items():
            logger.info("%s continues at /#%s", printable(name), token)
        run_server(create_app(survey), listener)


def create_app(survey: Survey) -> FastAPI:
    app = FastAPI(openapi_url=None)
    add_page(app, STATIC)

    def rater(token: str) -> str:
        if (name := survey.raters().get(token)) is None:
            raise HTTPException(404, "This link isn't one of this survey's. Give your name to start.")
        return name

    @app.exception_handler(OSError)
    async def unavailable(request: Request, error: OSError) -> Response:
        logger.error("%s", error)
        return JSONResponse({"detail": "The survey's file can't be used. Tell the organiser."}, 503)

    @app.post("/raters")
    async def join(request: Request) -> dict[str, str]:
        name = (await read_body(request, Joining)).name
        token = await run_in_threadpool(survey.join, name)
        logger.info("%s continues at /#%s", printable(name), token)
        return {"token": token}

    @app.get("/raters/{token}")
    def sheet(token: str, response: Response) -> dict[str, Any]:
        response.headers["Cache-Control"] = "no-store"
        return _sheet(survey, rater(token))

    @app.put("/raters/{token}/answer", status_code=204)
    async def answer(token: str, request: Request) -> None:
        rating = await read_body(request, Rating)
        await run_in_threadpool(lambda: _record(survey, rater(token), rating))

    return app


def _sheet(survey: Survey, name: str) -> dict[str, Any]:
    scores = survey.scores(name)
    articles = [
        {
            "text": task.text,
            "headlines": [
                {"text": text, **{question: scores.get((number, question)) for question in QUESTIONS}}
                for number, text in task.headlines
            ],
        }
        for task in survey.tasks(name)
    ]
    return {"name": name, "articles": articles}


def _record(survey: Survey, name: str, rating: Rating) -> None:
    try:
        number, _ = survey.tasks(name)[rating.article].headlines[rating.headline]
    except IndexError:
        raise HTTPException(422, "The survey has no such headline. Load the page again.") from None
    survey.answer(name, number, rating.question, rating.score)
