import hashlib
import os
import subprocess
import sys
from itertools import count
from pathlib import Path

import pytest

from headgen_plugin import files
from headgen_plugin.errors import UserError
from headgen_plugin.files import StagedFolder, checksum, fingerprint, read_versioned, verify, write_json

INDEX = "index.json"


def build(folder, **texts):
    staged = StagedFolder(folder, INDEX)
    for name, text in texts.items():
        (staged.path / name).write_text(text)
    checksums = {name: checksum(staged.path / name) for name in texts}
    write_json(staged.path / INDEX, {"format_version": 1, "checksums": checksums})
    return staged


def contents(folder):
    return {path.name: path.read_text() for path in folder.iterdir() if path.name != INDEX}


def test_a_small_files_checksum_is_its_sha256(tmp_path):
    (tmp_path / "a").write_bytes(b"abc")
    assert checksum(tmp_path / "a") == hashlib.sha256(b"abc").hexdigest()


def test_a_large_files_checksum_covers_its_size_and_both_ends(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "BLOCK", 4)
    sums = set()
    for content in bytes(1000), bytes(1001), b"x" + bytes(999), bytes(999) + b"x":
        (tmp_path / "a").write_bytes(content)
        sums.add(checksum(tmp_path / "a"))
    assert len(sums) == 4


def test_a_fingerprint_never_changes_since_checkpoints_hold_one():
    assert fingerprint({"b": [1], "a": "x"}) == hashlib.sha256(b'{"a": "x", "b": [1]}').hexdigest()[:16]


@pytest.mark.parametrize(("name", "cause"), [("changed", "is damaged or was replaced"), ("gone", "is missing")])
def test_verify_names_the_file_and_the_remedy(tmp_path, name, cause):
    (tmp_path / "changed").write_text("old")
    checksums = dict.fromkeys(["changed", "gone"], checksum(tmp_path / "changed"))
    (tmp_path / "changed").write_text("new")
    with pytest.raises(UserError, match=f"{name} {cause}.*; make it again"):
        verify(tmp_path, checksums, [name], "make it again")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (None, "is not a thing: it has no index.json"),
        ('{"format_vers', "index.json is damaged"),
        ("[]", "has no format_version"),
        ('{"format_version": 3}', "format version 3 and this headgen reads up to 2; upgrade"),
    ],
)
def test_an_unreadable_index_is_refused(tmp_path, text, message):
    if text:
        (tmp_path / INDEX).write_text(text)
    with pytest.raises(UserError, match=message):
        read_versioned(tmp_path / INDEX, 2, "thing")


def test_publishing_replaces_our_files_and_keeps_the_users(tmp_path):
    out = tmp_path / "new" / "out"
    build(out, a="1", b="1").publish()
    (out / "notes").write_text("mine")
    out.chmod(0o700)
    staged = build(out, a="2", c="2")
    (staged.path / "left by a killed run").mkdir()
    assert contents(out) == {"a": "1", "b": "1", "notes": "mine"}
    staged.publish()
    assert contents(out) == {"a": "2", "c": "2", "notes": "mine"}
    assert out.stat().st_mode & 0o777 == 0o700
    assert list(out.parent.iterdir()) == [out]


def test_a_link_to_the_folder_stays_a_link(tmp_path):
    (tmp_path / "real").mkdir()
    (tmp_path / "link").symlink_to("real")
    build(tmp_path / "link", a="1").publish()
    assert (tmp_path / "link").is_symlink()
    assert contents(tmp_path / "real") == {"a": "1"}


class Killed(BaseException):
    pass


def publish_killed(staged, step):
    """Publish, but stop before the `step`th change to the disk. Gives whether it finished first."""
    steps = count()

    def dying(function):
        def call(*arguments, **settings):
            if next(steps) == step:
                raise Killed
            return function(*arguments, **settings)

        return call

    with pytest.MonkeyPatch.context() as patch:
        for name in "rename", "replace", "unlink", "rmdir":
            patch.setattr(os, name, dying(getattr(os, name)))
        try:
            staged.publish()
        except Killed:
            return False
    return True


def test_a_kill_at_any_step_of_publishing_loses_nothing(tmp_path):
    old, new, notes = {"a": "1", "z": "1"}, {"a": "2"}, {"notes": "mine"}
    for step in count():
        out = tmp_path / str(step) / "out"
        build(out, **old).publish()
        (out / "notes").write_text("mine")
        if publish_killed(build(out, **new), step):
            break
        assert not out.exists() or contents(out) | notes in (old | notes, new | notes)
        again = build(out, a="3")
        assert contents(out) in (old | notes, new | notes)
        again.publish()
        assert contents(out) == {"a": "3"} | notes
        assert list(out.parent.iterdir()) == [out]
    assert step >= 7


@pytest.mark.parametrize("index", [None, "7", '{"name": "a web app"}', '{"checksums": {"notes": "0"}}'])
def test_someone_elses_folder_is_left_alone(tmp_path, index):
    out = tmp_path / "out"
    out.mkdir()
    (out / "notes").write_text("mine")
    if index:
        (out / INDEX).write_text(index)
    with pytest.raises(UserError, match="holds other files"):
        StagedFolder(out, INDEX)
    assert contents(out) == {"notes": "mine"}
    assert list(tmp_path.iterdir()) == [out]


def test_a_users_file_with_a_new_files_name_is_not_overwritten(tmp_path):
    out = tmp_path / "out"
    build(out, a="1").publish()
    (out / "b").write_text("mine")
    with pytest.raises(UserError, match="b would be overwritten"):
        build(out, a="2", b="2").publish()
    assert contents(out) == {"a": "1", "b": "mine"}


def test_a_users_folder_with_our_temporary_name_is_left_alone(tmp_path):
    (tmp_path / "out.replaced").mkdir()
    (tmp_path / "out.replaced" / "notes").write_text("mine")
    with pytest.raises(UserError, match="is in the way"):
        StagedFolder(tmp_path / "out", INDEX)
    assert contents(tmp_path / "out.replaced") == {"notes": "mine"}


@pytest.mark.parametrize(("place", "cause"), [("file", "a file"), (".", "the current folder"), ("mount", "a mount")])
def test_a_place_that_cannot_be_replaced_is_refused_before_any_work(tmp_path, monkeypatch, place, cause):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(Path, "is_mount", lambda path: path.name == "mount")
    Path("file").touch()
    with pytest.raises(UserError, match=f"is {cause}"):
        StagedFolder(Path(place), INDEX)


def test_a_second_process_is_refused_until_the_first_is_done(tmp_path):
    code = "import sys, pathlib, headgen_plugin.files as f; f.StagedFolder(pathlib.Path(sys.argv[1]), sys.argv[2])"
    second = [sys.executable, "-c", code, tmp_path / "out", INDEX]
    first = build(tmp_path / "out", a="1")
    assert "another run is writing" in subprocess.run(second, capture_output=True, text=True).stderr
    first.publish()
    assert subprocess.run(second).returncode == 0
