import datetime
import decimal
import json
from functools import partial

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from headgen_plugin.desk.corpus import limits
from headgen_plugin.desk.corpus.article import Article
from headgen_plugin.desk.corpus.readers import read_articles
from headgen_plugin.errors import UserError


def saved(columns, **options):
    return partial(pq.write_table, pa.table(columns), **options)


@pytest.mark.parametrize("name", ["a.parquet", "a.parquet.gzip", "a.parquet.gz"])
def test_every_row_is_read_across_batches_and_groups(read, name):
    columns = {"document": [f"T{n}" for n in range(50)], "summary": [f"H{n}" for n in range(50)]}
    articles = read(name, saved(columns, row_group_size=20))
    assert articles == [Article(str(n + 1), f"T{n}", (f"H{n}",)) for n in range(50)]


def test_fields_are_what_json_can_hold(read):
    columns = {
        "text": ["é".encode()],
        "title": [["H", "I"]],
        "day": [datetime.date(2024, 3, 4)],
        "filed": pa.array([1], pa.timestamp("ns")),
        "fee": [decimal.Decimal("1.50")],
        "score": [float("nan")],
        "picture": [{"bytes": b"\xff", "path": None}],
        "desk": pa.array(["city"]).dictionary_encode(),
    }
    (article,) = read("a.parquet", saved(columns))
    assert article == Article("1", "é", ("H", "I"))
    assert json.loads(json.dumps(article.fields, allow_nan=False)) == {
        "text": "é",
        "title": ["H", "I"],
        "day": "2024-03-04",
        "filed": "1970-01-01 00:00:00.000000001",
        "fee": "1.50",
        "score": None,
        "picture": {"bytes": "/w==", "path": None},
        "desk": "city",
    }


def test_a_data_sets_folder_is_its_shards_if_they_are_of_one_split(tmp_path, caplog):
    (tmp_path / "data").mkdir()
    (tmp_path / "README.md").write_text("The data set's card.")
    (tmp_path / "extra.txt").write_text("V")
    for number, text in enumerate("TU"):
        saved({"text": [text]})(tmp_path / "data" / f"train-0000{number}-of-00002.parquet")
    assert list(read_articles([tmp_path])) == [Article("1", "T"), Article("2", "U")]
    assert caplog.messages == [f"{tmp_path}: only .parquet files are read, which leaves out 'extra.txt'"]
    saved({"text": ["V"]})(tmp_path / "data" / "test-00000-of-00001.parquet")
    with pytest.raises(UserError, match="holds the splits 'test', 'train'"):
        list(read_articles([tmp_path]))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is damaged or not a Parquet file"),
        (b"PAR1\x15 and cut", "is damaged"),
        (saved({"copy": ["T"]}), "no article column or key among 'copy'"),
        (saved({"text": [["T"]]}), 'row 1: "text" is .*one string'),
    ],
)
def test_a_fault_is_named(read, content, message):
    with pytest.raises(UserError, match=f"a.parquet.*{message}"):
        read("a.parquet", content)


@pytest.mark.parametrize(
    "column",
    [
        lambda: pa.array(["x" * 3_000_000]),
        lambda: pa.DictionaryArray.from_arrays([0] * 5000, ["word " * 100_000]),
        lambda: pa.nulls(1_000_000, pa.string()),
    ],
    ids=["one value", "a repeated value", "empty rows"],
)
def test_a_file_that_unpacks_to_far_more_is_refused_before_its_first_row(tmp_path, monkeypatch, column):
    monkeypatch.setattr(limits, "FREE_UNPACKED_BYTES", 2_000_000)
    saved({"text": column()}, compression="zstd", store_schema=False)(tmp_path / "a.parquet")
    with pytest.raises(UserError, match="unpacks to over 200 times its size"):
        next(read_articles([tmp_path / "a.parquet"]))


def test_a_path_reaches_into_a_struct_and_nanoseconds_may_be_anywhere(read):
    time = pa.timestamp("ns")
    kind = pa.struct({"copy": pa.string(), "at": time, "edits": pa.list_(time), "by": pa.map_(pa.string(), time)})
    story = pa.array([{"copy": "T", "at": 1, "edits": [1], "by": [("a", 1)]}, None], kind)
    first, second = read("a.parquet", saved({"story": story}), article="story.copy")
    assert (first, second) == (Article("1", "T"), Article("2", ""))
    at = "1970-01-01 00:00:00.000000001"
    assert first.fields == {"story": {"copy": "T", "at": at, "edits": [at], "by": [["a", at]]}}
