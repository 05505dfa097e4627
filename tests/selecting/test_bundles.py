"""Which models write from the selector's passage."""

import json
import shutil

from headgen_plugin import Headliner
from headgen_plugin.desk.bundle.folder import BUILT_IN, INDEX, Bundle
from headgen_plugin.lab.export.export import export
from tests.fairseq_layer.commands import examples, prepare, train

WIRE = """By Elena Sorokin and James Achterberg

Rescue workers carry a survivor ashore at Port Kessa, Maravia, on Tuesday, Dec. 8, 2026. (GNA Photo/Luka Demir)

PORT KESSA, Maravia (GNA) — At least 14 people died and 37 were missing after an overloaded ferry capsized off the \
coast of Maravia early Tuesday, officials said.

Coast guard crews rescued 112 people, 20 of whom were taken to hospitals. The vessel was licensed to carry 90 \
passengers, Transport Minister Oren Balik told reporters."""
DELAYED = (
    "Edna Moss has borrowed a book every week since 1974. She likes the ones with maps.\n\n"
    "The town council of Brackwell voted on Tuesday to close the Orlen Street library after a flood.\n\n"
    "Mayor Ida Fenwick said the library's books would move to the school."
)


def passage_start(headliner, article, **options):
    return article[headliner.write(article, **options).passage[0][0] :]


def test_fast_writes_from_the_news_or_about_the_required_person():
    fast = Headliner.load(checker="none")
    assert passage_start(fast, WIRE).startswith("At least 14 people")
    assert passage_start(fast, DELAYED).startswith("The town council")
    assert passage_start(fast, WIRE, require=["Balik"]).startswith("The vessel")
    assert "library" in fast.write(DELAYED).headline.lower()
    assert Bundle("best").selects


def test_a_bundle_stored_without_the_key_reads_the_opening(tmp_path):
    folder = shutil.copytree(BUILT_IN / "fast", tmp_path / "stored")
    index = json.loads((folder / INDEX).read_text())
    del index["select"]
    (folder / INDEX).write_text(json.dumps(index))
    assert passage_start(Headliner.load(folder, checker="none"), DELAYED, require=["Fenwick"]) == DELAYED
    assert Bundle(folder).fingerprint != Bundle("fast").fingerprint


def test_a_tuned_model_selects_as_its_bundle_did_unless_export_says_not(tmp_path):
    data = prepare(tmp_path / "data", "--like", "fast", train=examples("valid")[:4], valid=examples("valid")[4:6])
    flags = ("--from-bundle", "fast", "--max-update", 1, "--disable-validation")
    train(data, Bundle("fast").arch, tmp_path, *flags)
    for select, selects in (None, True), (False, False):
        export([tmp_path / "checkpoint_last.pt"], data, tmp_path / "bundle", select=select)
        assert Bundle(tmp_path / "bundle").selects is selects
        assert Bundle(tmp_path / "bundle").plain
