"""Parquet, through pyarrow: one file, or the folder of shards that a Hugging Face data set is."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from headgen_plugin.desk.corpus import limits
from headgen_plugin.desk.corpus.archives import open_file
from headgen_plugin.desk.corpus.article import Article
from headgen_plugin.desk.corpus.columns import listed
from headgen_plugin.desk.corpus.folders import report_left_out, visible_files
from headgen_plugin.desk.corpus.libraries import blaming_file, import_extra
from headgen_plugin.desk.corpus.records import Records, json_value
from headgen_plugin.desk.corpus.source import Source
from headgen_plugin.errors import UserError

_SUFFIXES = (".parquet", ".pq")
_MAGIC = b"PAR1\x15"  # pandas suggests names such as news.parquet.gzip.
_SPLIT = re.compile(r"(?<![a-z])(train|validation|valid|val|dev|test)(?![a-z])")
# A value that is stored once is copied for every row of a batch.
_BATCH_ROWS = 8
_MEASURED_FIRST_BYTES = 1_000_000
_REMEDY = "save it as JSON Lines"


def is_file(source: Source) -> bool:
    return source.suffix in _SUFFIXES or source.magic.startswith(_MAGIC)


def is_folder(source: Source) -> bool:
    return bool(_shards(source))


def read_file(source: Source) -> Iterator[Article]:
    assert source.path is not None
    return _read([source.path], source)


def read_folder(source: Source) -> Iterator[Article]:
    assert source.path is not None
    shards = _shards(source)
    splits = {name for path in shards for name in _SPLIT.findall(str(path.relative_to(source.path)).lower())[-1:]}
    if len(splits) > 1:
        raise UserError(
            f"{source.name} holds the splits {listed(sorted(splits))}, which shouldn't be mixed by accident; "
            "name the files that you want, such as train-*.parquet"
        )
    report_left_out(source, shards, ".parquet")
    return _read(shards, source)


def _shards(source: Source) -> list[Path]:
    return [path for path in visible_files(source) if path.suffix.lower() in _SUFFIXES]


def _read(paths: Sequence[Path], source: Source) -> Iterator[Article]:
    library = import_extra("pyarrow.parquet", "parquet", source.name)
    records = Records.of(source)
    for path in paths:
        with open_file(path) as file, blaming_file(str(path), "a Parquet file"):
            table = library.ParquetFile(file, pre_buffer=False, buffer_size=1 << 20)
            names = table.schema_arrow.names
            if not any(field.type.num_fields for field in table.schema_arrow):  # Else a row shows what a path finds.
                records.expect(names, str(path))
            texts = {name for role in ("article", "headline", "id") for name in source.columns.candidates(role, names)}
            batch_rows = _batch_rows(table, path)
            rows = (row for batch in _batches(table, path, batch_rows) for row in _rows(batch, texts))
            for number, row in enumerate(rows, 1):
                yield records.article(row, f"{path}, row {number}")


def _batch_rows(table: Any, path: Path) -> int:
    """How many rows may be read at once. A file that unpacks to too much is refused."""
    groups = map(table.metadata.row_group, range(table.metadata.num_row_groups))
    chunks = [group.column(at) for group in groups for at in range(group.num_columns)]
    # A run of equal values takes no room in the file, but some for each value once it is read.
    stated = sum(max(chunk.total_uncompressed_size, 4 * chunk.num_values) for chunk in chunks)
    limits.check_ratio(str(path), path.stat().st_size, stated, _REMEDY)
    rows = 1 if stated > max(limits.MAX_ARTICLE_CHARS, limits.MAX_RATIO * path.stat().st_size) else _BATCH_ROWS
    if path.stat().st_size <= _MEASURED_FIRST_BYTES:
        # The stated size counts a repeated text once.
        for _ in _batches(table, path, rows):
            pass
    return rows


def _batches(table: Any, path: Path, rows: int) -> Iterator[Any]:
    packed, unpacked = path.stat().st_size, 0
    for batch in table.iter_batches(rows, use_threads=False):
        # The batches of a categorical column share one dictionary.
        unpacked += sum(getattr(column, "indices", column).nbytes for column in batch.columns)
        limits.check_ratio(str(path), packed, unpacked, _REMEDY)
        yield batch


def _without_nanoseconds(kind: Any) -> Any:
    """The type with text for each time in nanoseconds, at any depth, since Python's times can't hold them."""
    import pyarrow as pa

    if pa.types.is_struct(kind):
        return pa.struct([field.with_type(_without_nanoseconds(field.type)) for field in kind])
    if pa.types.is_map(kind):
        return pa.map_(_without_nanoseconds(kind.key_type), _without_nanoseconds(kind.item_type))
    if kind.num_fields:
        return pa.large_list(_without_nanoseconds(kind.value_type))
    return pa.string() if "[ns" in str(kind) else kind


def _rows(batch: Any, texts: set[str]) -> Iterator[dict[str, Any]]:
    columns = []
    for name, column in zip(batch.schema.names, batch.columns, strict=True):
        if name in texts and str(column.type) in ("binary", "large_binary"):  # As older programs store text.
            column = column.cast("string")
        elif "[ns" in str(column.type):
            column = column.cast(_without_nanoseconds(column.type))
        columns.append(json_value(column.to_pylist()))
    return (dict(zip(batch.schema.names, row, strict=True)) for row in zip(*columns, strict=True))
