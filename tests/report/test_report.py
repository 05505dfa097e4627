import json
import shutil

import numpy as np
import pytest
from playwright.sync_api import expect

from headgen_plugin.lab.report.curves import read_curves
from tests.browsing import needs_chromium, visiting
from tests.fairseq_layer.commands import headgen
from tests.workdirs import FORMULA, RECORDS, SCRIPT, SYSTEMS, write_headlines


@pytest.fixture(scope="module")
def page_file(work_dir, tmp_path_factory):
    out = tmp_path_factory.mktemp("report") / "new folder" / "report.html"
    headgen("report", work_dir, "--out", out)
    return out


@pytest.fixture(scope="module")
def figures(page_file):
    return json.loads(page_file.with_suffix(".json").read_bytes())


@pytest.fixture
def plain(work_dir, tmp_path):
    """A copy with headlines alone, as other tools would leave them."""
    return shutil.copytree(work_dir, tmp_path / "work", ignore=shutil.ignore_patterns("checkpoints", "train.log"))


def test_scores_are_those_of_headgen_score_in_every_format(work_dir, page_file, figures):
    assert figures["rouge"]["baseline"] == "headgen_baseline"
    assert figures["rouge"]["systems"].keys() == {"lead", *SYSTEMS}
    for name in SYSTEMS:
        arguments = work_dir / name / "test.hyp", work_dir / "data" / "test.records.jsonl"
        for figure, mean in json.loads(headgen("score", *arguments, "--json").text)["rouge2"].items():
            estimate = figures["rouge"]["systems"][name]["rouge2"][figure]
            assert estimate["low"] <= estimate["mean"] == pytest.approx(mean)
            shown = f"{mean:.2f} {{}}{estimate['low']:.1f}, {estimate['high']:.1f}]"
            for suffix, bracket in (".html", "["), (".md", "["), (".tex", "{[}"):
                assert shown.format(bracket) in page_file.with_suffix(suffix).read_text()


def test_one_headline_for_every_article_is_shown_beside_the_lead_and_warned_of(figures):
    assert figures["profiles"]["lead"]["distinct"] == 100
    assert figures["profiles"]["stuck $x_$"]["distinct"] == pytest.approx(100 / len(RECORDS))
    [warning] = figures["warnings"]
    assert "16.7% of the headlines of stuck $x_$ are distinct, against 100.0%" in warning


def test_experiments_are_paired_with_their_own_system(figures, page_file):
    ablated, longer = (figures[kind]["dual_att_concat"]["systems"] for kind in ("ablations", "recall"))
    assert ablated["ablate-zero"]["rouge1"]["f1"]["difference"] == pytest.approx(-500 / 6)
    assert longer["min-75"]["rouge1"]["recall"]["p"] == 1
    assert "-100.0%" in page_file.with_suffix(".md").read_text()


def test_each_headline_word_has_one_distribution_over_the_sentences(figures):
    model = figures["models"]["dual_att_concat"]
    first = model["attention"][0]
    assert first["sentences"] == [f"Hackers put {SCRIPT} on a council page.", "It was taken down."]
    assert np.shape(first["on_words"]) == (3, 7)
    np.testing.assert_allclose(np.sum(first["on_sentences"], axis=1), 1, atol=1e-3)
    assert np.shape(model["pca"]["places"]) == (len(RECORDS), 2)


@needs_chromium
def test_the_page_shows_text_as_text_and_sorts_by_keyboard(browser, page_file):
    with visiting(browser) as visit:
        page = visit(page_file.as_uri())
        assert page.locator("script").count() == 1
        expect(page.get_by_role("alert")).to_contain_text("stuck $x_$")
        expect(page.locator(".sentences").first).to_contain_text(SCRIPT)
        assert page.locator("#curves img").evaluate("image => image.naturalWidth") > 0

        def keys(column):
            cells = page.locator(f".articles tbody td:nth-child({column})")
            return cells.evaluate_all("cells => cells.map((cell) => Number(cell.dataset.key))")

        assert keys(2) == sorted(keys(2), reverse=True) != sorted(keys(2))
        page.get_by_role("button", name="Article").press("Enter")
        assert keys(1) == [1, 2, 3, 4, 5, 6]
        for text in "<b>odd</b>", FORMULA, f"Page shows {SCRIPT}":
            expect(page.locator(".articles tbody tr").first).to_contain_text(text)
        page.get_by_role("button", name="Article").press("Enter")
        assert keys(1) == [6, 5, 4, 3, 2, 1]


def test_a_second_work_folder_adds_its_systems(plain, tmp_path):
    other = shutil.copytree(plain, tmp_path / "minilm")
    printed = headgen("report", plain, other, "--baseline", "lead").text
    assert "minilm/dual_att_concat" in printed and "against lead" in printed
    assert (plain / "report.html").is_file()


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--baseline", "none"], "there is no system none; choose from lead, dual_att_concat"),
        (["--article", "none"], "has no article 'none'"),
        (["--out", "report.json"], "ends in .html"),
        (["--test-set", "duc2004"], "duc2004 is not a data directory"),
    ],
)
def test_bad_flags_are_refused(plain, flags, message):
    assert message in headgen("report", plain, *flags, status=2).errors


def test_headlines_or_articles_of_another_test_set_are_refused(plain, news_data, tmp_path):
    shutil.copytree(news_data, tmp_path / "other" / "data")
    assert "has no SYSTEM/test.hyp" in headgen("report", tmp_path / "other", status=2).errors
    assert "another test set" in headgen("report", plain, tmp_path / "other", status=2).errors
    write_headlines(plain / "short" / "test.hyp", ["One"])
    assert "has 1 lines but the test set has 6" in headgen("report", plain, status=2).errors


def test_curves_follow_a_run_that_was_resumed_in_another_log_format(tmp_path):
    lines = [
        "train | epoch 001 | loss 9 | num_updates 10",
        "valid | epoch 001 | valid on 'valid' subset | loss 8 | gate_mean -0.5 | ppl inf | num_updates 10",
        "train_inner | epoch 002: 5 / 10 loss=7, num_updates=15",
        "train | epoch 002 | loss 7 | num_updates 20",
        'train | {"epoch": 2, "train_loss": "6", "train_num_updates": "20"}',
        'train | {"epoch": 3, "train_lo',
    ]
    write_headlines(tmp_path / "train.log", [f"2026-01-01 10:00:00 | INFO | {line}" for line in lines])
    assert read_curves(tmp_path / "train.log") == {
        "train": [{"epoch": 1, "loss": 9, "num_updates": 10}, {"epoch": 2, "loss": 6, "num_updates": 20}],
        "valid": [{"epoch": 1, "loss": 8, "gate_mean": -0.5, "num_updates": 10}],
    }
