import bz2
import gzip
import lzma

import pytest

from headgen_plugin.desk.corpus.lines import read_lines
from headgen_plugin.errors import UserError

COMPRESSORS = {".gz": gzip.compress, ".bz2": bz2.compress, ".xz": lzma.compress, ".GZ": gzip.compress}


@pytest.mark.parametrize(
    ("content", "encoding", "lines"),
    [
        (b"", "utf-8", []),
        (b"a\n\nb", "utf-8", ["a", "", "b"]),
        (b"\xef\xbb\xbfa\r\nb\r\n", "UTF8", ["a", "b"]),
        ("a\rb\u2028c\x85d\x0ce\n".encode(), "utf-8", ["a\rb\u2028c\x85d\x0ce"]),
        ("Łódź\r\n東京".encode("utf-16"), "utf-16", ["Łódź", "東京"]),
        (b"\x93caf\xe9\x94", "cp1252", ["“café”"]),
    ],
)
@pytest.mark.parametrize("suffix", ["", *COMPRESSORS])
def test_lines(tmp_path, suffix, content, encoding, lines):
    path = tmp_path / f"a b?#.txt{suffix}"
    path.write_bytes(COMPRESSORS.get(suffix, bytes)(content))
    assert list(read_lines(path, encoding)) == lines


@pytest.mark.parametrize(
    ("content", "encoding", "message"),
    [
        (b"fine\n" * 5000 + b"caf\xe9\n", "utf-8", r"news.txt, line 5001: not utf-8 text \(byte 0xe9\).*--encoding"),
        ("text".encode("utf-16"), "utf-8", "news.txt, line 1: not utf-8 text"),
        ("text".encode("utf-16-le"), "utf-8", "news.txt, line 1: .*NUL"),
        (b"text", "utf-16", "news.txt.*not utf-16 text"),
        (b"text", "klingon", "unknown encoding 'klingon'"),
        (b"text", "hex", "unknown encoding 'hex'"),
    ],
    ids=["cp1252", "utf-16", "utf-16 without a mark", "utf-8", "unknown", "not for text"],
)
def test_a_wrong_encoding_is_named(tmp_path, content, encoding, message):
    path = tmp_path / "news.txt"
    path.write_bytes(content)
    with pytest.raises(UserError, match=message):
        list(read_lines(path, encoding))


@pytest.mark.parametrize("suffix", COMPRESSORS)
@pytest.mark.parametrize(
    "damage",
    [lambda data: data[: len(data) // 2], lambda data: b"", lambda data: b"never compressed, only named so"],
    ids=["half", "empty", "plain"],
)
def test_a_damaged_archive_is_named(tmp_path, suffix, damage):
    path = tmp_path / f"news{suffix}"
    path.write_bytes(damage(COMPRESSORS[suffix](str(list(range(1000))).encode())))
    with pytest.raises(UserError, match=f"news{suffix} is cut short"):
        list(read_lines(path))
