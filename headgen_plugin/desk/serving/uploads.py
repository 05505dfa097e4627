"""The articles in a file that an editor dropped on the page, read as `headgen write` would read it."""

from itertools import islice
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory
from typing import NamedTuple

from pydantic import BaseModel, Field

from headgen_plugin.desk.corpus.readers import read_articles
from headgen_plugin.desk.serving import limits
from headgen_plugin.errors import UserError

FILE_TYPE = "application/octet-stream"
_MAX_NAME_BYTES = 255


class Upload(NamedTuple):
    name: str
    content: bytes
    encoding: str


class FiledArticle(BaseModel):
    id: str
    article: str
    headline: str = Field(description="The file's own, or empty.")


class ArticlesAnswer(BaseModel):
    results: list[FiledArticle]
    more: bool = Field(description="Whether the file goes on after these.")


def articles_in(upload: Upload) -> ArticlesAnswer:
    """An uploaded file's first articles.

    The readers tell formats by name, so the file is kept under its own, in a private folder, while it is read.
    """
    name = PureWindowsPath(upload.name).name  # Either kind of slash ends a folder's name.
    if not name.strip(".") or not name.isprintable() or len(name.encode()) > _MAX_NAME_BYTES:
        raise UserError("name must be the file's name, as in ?name=story.docx")
    results: list[FiledArticle] = []
    with TemporaryDirectory(prefix="headgen-") as folder:
        path = Path(folder, name)
        path.write_bytes(upload.content)
        room = limits.FILE_CHARS
        try:
            for article in islice(read_articles([path], encoding=upload.encoding), limits.ARTICLES + 1):
                if len(results) == limits.ARTICLES or (room := room - len(article.text)) < 0:
                    return ArticlesAnswer(results=results, more=True)
                headline = next(iter(article.headlines), "")
                results.append(FiledArticle(id=article.id, article=article.text, headline=headline))
        except UserError as error:
            raise UserError(str(error).replace(str(path), name)) from None
    return ArticlesAnswer(results=results, more=False)
