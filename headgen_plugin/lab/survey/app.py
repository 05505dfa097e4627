"""The raters' page and its routes. A browser knows a headline only by its text and its place in that rater's order."""

import logging
import threading
from pathlib import Path
from typing import Annotated, Any

from fastapi import FastAPI, HTTPException, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field

from headgen_plugin.desk.output.escaping import printable
from headgen_plugin.desk.serving.listening import bind, run_server
from headgen_plugin.desk.serving.pages import add_page
from headgen_plugin.desk.serving.reading import read_body
from headgen_plugin.desk.text.cleaning import clean_line
from headgen_plugin.errors import UserError
from headgen_plugin.lab.survey.results import QUESTIONS
from headgen_plugin.lab.survey.store import Question, Survey

logger = logging.getLogger(__name__)

STATIC = Path(__file__).parent / "static"
MAX_NAME_CHARS = 80
Secret = Annotated[str, Field(min_length=16, max_length=64)]


class Joining(BaseModel):
    name: str
    secret: Secret | None = None
    """A random text that lets a browser ask again when the reply was lost."""


class Rating(BaseModel, strict=True):
    article: int = Field(ge=0)
    headline: int = Field(ge=0)
    question: Question
    score: int | None = Field(ge=1, le=10)
    """None takes the answer back."""
    sender: Secret | None = None
    serial: int = 0
    """A browser names itself and numbers its ratings, since one that it gave up on may yet arrive after a later one."""


class Recorder:
    """Stores ratings, unless their sender has since answered the same question again."""

    def __init__(self, survey: Survey) -> None:
        self.survey = survey
        self._lock = threading.Lock()
        self._serials: dict[tuple[str, str | None, int, Question], int] = {}

    def record(self, name: str, rating: Rating) -> None:
        try:
            number, _ = self.survey.tasks(name)[rating.article].headlines[rating.headline]
        except IndexError:
            raise HTTPException(422, "The survey has no such headline. Load the page again.") from None
        key = name, rating.sender, number, rating.question
        with self._lock:
            if rating.sender and rating.serial < self._serials.get(key, 0):
                return
            if rating.score is None:
                self.survey.clear(name, number, rating.question)
            else:
                self.survey.answer(name, number, rating.question, rating.score)
            self._serials[key] = rating.serial


def serve(survey: Survey, host: str, port: int) -> None:
    with bind(host, port) as listener:
        for token, name in survey.raters().items():
            logger.info("%s continues at /#%s", printable(name), token)
        run_server(create_app(survey), listener)


def create_app(survey: Survey) -> FastAPI:
    app = FastAPI(openapi_url=None)
    add_page(app, STATIC)
    recorder = Recorder(survey)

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
        joining = await read_body(request, Joining)
        if len(name := clean_line(joining.name)) > MAX_NAME_CHARS:
            raise UserError(f"That name is too long. Use at most {MAX_NAME_CHARS} characters.")
        token = await run_in_threadpool(survey.join, name, joining.secret)
        logger.info("%s continues at /#%s", printable(name), token)
        return {"token": token}

    @app.get("/raters/{token}")
    def sheet(token: str, response: Response) -> dict[str, Any]:
        response.headers["Cache-Control"] = "no-store"
        return _sheet(survey, rater(token))

    @app.put("/raters/{token}/answer", status_code=204)
    async def answer(token: str, request: Request) -> None:
        rating = await read_body(request, Rating)
        await run_in_threadpool(lambda: recorder.record(rater(token), rating))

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
