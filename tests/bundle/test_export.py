import json
import os
import pickle
import shutil
from itertools import count

import onnx
import pytest
import torch
from safetensors.torch import load_file

from headgen_plugin import Headliner, UserError
from headgen_plugin.desk.bundle.folder import Bundle
from headgen_plugin.desk.text.subwords import Subwords
from headgen_plugin.lab.export.checkpoint import allow_flags
from headgen_plugin.lab.export.export import export
from tests.bundle.stored import ARTICLES, BUNDLE, CHECKPOINT, DATA, HEADLINES, headgen, headlines, killed_at

WEIGHTS = load_file(BUNDLE / "model.safetensors")


def changed_checkpoint(path, *, factor=1, **args):
    allow_flags()
    state = torch.load(CHECKPOINT, weights_only=True)
    state["model"] = {name: factor * tensor for name, tensor in state["model"].items()}
    vars(state["cfg"]["model"]).update(args)
    torch.save(state, path)
    return path


def refusal(out, *arguments):
    """The message of an export that must fail, and leave no bundle."""
    message = headgen("export", *arguments, "--data", DATA, "--out", out, status=2).err
    assert not out.exists()
    return message


@pytest.fixture
def bundle(tmp_path):
    return shutil.copytree(BUNDLE, tmp_path / "bundle")


def test_a_bundle_needs_neither_its_data_nor_its_first_place(tmp_path):
    data = shutil.copytree(DATA, tmp_path / "data")
    headgen("export", CHECKPOINT, "--data", data, "--out", tmp_path / "first")
    shutil.rmtree(data)
    moved = (tmp_path / "first").rename(tmp_path / "a new plâce")
    assert headlines(Headliner.load(moved)) == HEADLINES


def test_a_bundle_holds_no_pickle_and_no_path(tmp_path):
    data = shutil.copytree(DATA, tmp_path / "data")
    checkpoint = changed_checkpoint(tmp_path / "run.pt", data=str(data), save_dir=str(tmp_path))
    export([checkpoint], data, tmp_path / "bundle")
    readers = {
        ".json": lambda path: json.loads(path.read_bytes()),
        ".safetensors": load_file,
        ".onnx": lambda path: onnx.load(path).graph.node,
        ".model": lambda path: Subwords(path.read_bytes()),
        ".md": lambda path: path.read_text(encoding="utf-8"),
    }
    files = list((tmp_path / "bundle").iterdir())
    assert len(files) == 10
    for path in files:
        assert len(readers[path.suffix](path))
        assert tmp_path.name.encode() not in path.read_bytes()


def test_checkpoints_are_averaged(tmp_path):
    others = [changed_checkpoint(tmp_path / f"{factor}.pt", factor=factor) for factor in (2, 6)]
    headgen("export", CHECKPOINT, *others, "--data", DATA, "--out", tmp_path / "mean")
    expected = {name: 3 * tensor for name, tensor in WEIGHTS.items()}
    torch.testing.assert_close(load_file(tmp_path / "mean" / "model.safetensors"), expected)
    assert "the mean of 3 checkpoints" in (tmp_path / "mean" / "README.md").read_text()


def test_half_stores_float16_and_computes_in_float32(tmp_path):
    headgen("export", CHECKPOINT, "--data", DATA, "--out", tmp_path / "half", "--half")
    expected = {name: tensor.half() for name, tensor in WEIGHTS.items()}
    torch.testing.assert_close(load_file(tmp_path / "half" / "model.safetensors"), expected, rtol=0, atol=0)
    model = Headliner.load(tmp_path / "half")
    assert {weight.dtype for weight in model.network.parameters()} == {torch.float32}
    assert headlines(model) == HEADLINES


@pytest.mark.parametrize(
    ("changes", "flags", "message"),
    [
        ({"factor": 1e6}, ["--half"], "aren't finite as float16; leave out --half"),
        ({"factor": float("nan")}, [], "aren't finite; train again"),
        ({"hidden_dim": 17}, [CHECKPOINT], "are different models"),
        ({"pipeline": "another"}, [], "trained with other subwords"),
        ({"headgen_format": 2}, [], "has format version 2 and this headgen reads up to 1; upgrade"),
        ({"arch": "of_the_future"}, [], "no architecture of_the_future; install the package that adds it, or upgrade"),
    ],
)
def test_an_unusable_checkpoint_is_refused(changes, flags, message, tmp_path):
    assert message in refusal(tmp_path / "out", changed_checkpoint(tmp_path / "bad.pt", **changes), *flags)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda path: path.write_bytes(CHECKPOINT.read_bytes()[:250_000]), "is damaged"),
        (lambda path: path.touch(), "is damaged"),
        (lambda path: torch.save(WEIGHTS, path), "isn't a checkpoint of one of headgen's"),
        (lambda path: torch.save([1, 2], path), "isn't a checkpoint of one of headgen's"),
        (lambda path: None, "there is no checkpoint"),
    ],
)
def test_a_file_that_is_no_checkpoint_is_named(make, message, tmp_path):
    make(path := tmp_path / "bad.pt")
    error = refusal(tmp_path / "out", path)
    assert message in error
    assert str(path) in error


class MakesFolder:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return os.mkdir, (str(self.path),)


@pytest.mark.parametrize("save", [torch.save, lambda value, path: path.write_bytes(pickle.dumps(value))])
def test_a_pickle_s_code_is_not_run(save, tmp_path):
    sign = tmp_path / "it ran"
    save({"model": MakesFolder(sign)}, tmp_path / "hostile.pt")
    assert "hostile.pt" in refusal(tmp_path / "out", tmp_path / "hostile.pt")
    assert not sign.exists()
    pickle.loads(pickle.dumps(MakesFolder(sign)))
    assert sign.exists()


@pytest.mark.slow
def test_an_export_killed_at_any_step_leaves_a_whole_bundle_or_none(tmp_path):
    newer = changed_checkpoint(tmp_path / "newer.pt", factor=2)
    export([newer], DATA, tmp_path / "new")
    names = {Bundle(BUNDLE).fingerprint: "old", Bundle(tmp_path / "new").fingerprint: "new"}
    seen = []
    for step in count(1):
        out = shutil.copytree(BUNDLE, tmp_path / f"step {step}" / "bundle")
        (out / "notes.txt").write_text("mine")
        if not killed_at(step, out.parent, lambda out=out: export([newer], DATA, out)):
            break
        # Between two renames, the earlier bundle is whole under another name.
        seen.append(names[Bundle(out if out.exists() else out.with_name("bundle.replaced")).fingerprint])
        export([newer], DATA, out)
        assert names[Bundle(out).fingerprint] == "new"
        assert (out / "notes.txt").read_text() == "mine"
        assert [path.name for path in out.parent.iterdir()] == ["bundle"]
    assert seen.count("old") > 8
    assert seen[-1] == "new"


def test_an_edited_card_outlives_later_exports(bundle):
    (bundle / "README.md").write_text("Trained on our archive.")
    for _ in range(2):
        export([CHECKPOINT], DATA, bundle)
        assert (bundle / "README.md").read_text() == "Trained on our archive."
    assert headlines(Headliner.load(bundle), ARTICLES[:1]) == HEADLINES[:1]


def test_another_subword_model_of_equal_size_is_refused(bundle):
    stored = Subwords((bundle / "subwords.model").read_bytes())
    other = Subwords.train([line[::-1] for article in ARTICLES for line in article.splitlines()], len(stored))
    assert len(other) == len(stored)
    (bundle / "subwords.model").write_bytes(other.serialized)
    with pytest.raises(UserError, match=r"subwords\.model is damaged or was replaced"):
        Headliner.load(bundle)


@pytest.mark.parametrize("name", sorted(path.name for path in BUNDLE.iterdir() if path.name != "README.md"))
def test_a_cut_or_missing_file_is_named(name, bundle):
    content = (bundle / name).read_bytes()
    (bundle / name).write_bytes(content[: len(content) // 2])
    with pytest.raises(UserError, match=f"{name} is damaged"):
        Headliner.load(bundle)
    (bundle / name).unlink()
    with pytest.raises(UserError, match=name):
        Headliner.load(bundle)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"format_version": 6, "checksums": None}, "has format version 6 and this headgen reads up to 5; upgrade"),
        ({"arch": "of_the_future"}, "no architecture of_the_future; install the package that adds it, or upgrade"),
        ({"checksums": []}, "is damaged: it has no checksums"),
        ({"config": {"hidden_dim": "wide"}}, "has a config that this headgen can't build"),
        ({"config": {"encoder": "of_the_future"}}, "has a config that this headgen can't build"),
        ({"config": {"hidden_dim": 3, "embed_dim": 3}}, "model.safetensors has no encoder.embedding.weight of shape"),
    ],
)
def test_an_index_that_this_release_cannot_follow_is_refused(changes, message, bundle):
    index = bundle / "bundle.json"
    index.write_text(json.dumps(json.loads(index.read_text()) | changes))
    assert message in headgen("write", "--model", bundle, status=2).err


def test_a_newer_data_directory_is_refused(tmp_path):
    (tmp_path / "manifest.json").write_text('{"format_version": 5}')
    with pytest.raises(UserError, match="has format version 5"):
        export([CHECKPOINT], tmp_path, tmp_path / "out")


@pytest.mark.parametrize("model", [CHECKPOINT, DATA, "fats"])
def test_what_is_no_bundle_gets_the_remedy(model):
    with pytest.raises(UserError, match=r"is not a bundle: .*give fast, best or a folder from headgen export"):
        Headliner.load(model)
