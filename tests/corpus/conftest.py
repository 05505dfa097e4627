import pytest

from headgen_plugin.desk.corpus.columns import Columns
from headgen_plugin.desk.corpus.readers import read_articles


@pytest.fixture
def read(tmp_path):
    """The articles in a file with this content, which is text, bytes or a function that writes to a path."""

    def read(name, content, encoding="utf-8", **columns):
        path = tmp_path / name
        if callable(content):
            content(path)
        else:
            path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return list(read_articles([path], encoding=encoding, columns=Columns(**columns)))

    return read
