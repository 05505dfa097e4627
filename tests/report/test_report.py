import json
import shutil

import numpy as np
import pytest
from playwright.sync_api import expect

from headgen_plugin.desk.stages.check.checker import Checker
from headgen_plugin.lab.evaluation.workdir import Results
from headgen_plugin.lab.report.curves import read_curves
from headgen_plugin.lab.survey.sample import draw
from headgen_plugin.lab.survey.store import Item, Survey
from tests.browsing import needs_chromium, visiting
from tests.fairseq_layer.commands import headgen
from tests.workdirs import FORMULA, OPEN_TAG, RECORDS, SCRIPT, SYSTEMS, write_headlines


@pytest.fixture(scope="module")
def survey_file(work_dir, tmp_path_factory):
    """Two raters, who differ by a point. Both skip one question of the last article."""
    path, results = tmp_path_factory.mktemp("survey") / "survey.db", Results([work_dir])
    items = draw(results, (), len(RECORDS), 1)
    survey = Survey.create(path, items, 1)
    marks = {"stuck $x_$": 2, "headgen_baseline": 5, "dual_att_concat": 8, "reference": 8}
    authors = {text: name for item in items for name, text in item.headlines.items()}
    for bonus, rater in enumerate(["Ada", "Ben"]):
        survey.join(rater)
        for number, text in (headline for task in survey.tasks(rater) for headline in task.headlines):
            survey.answer(rater, number, "relevance", marks[authors[text]] + bonus)
            if text != items[-1].headlines["headgen_baseline"]:
                survey.answer(rater, number, "readability", 7)
    return path


@pytest.fixture(scope="module")
def page_file(work_dir, survey_file, tmp_path_factory):
    out = tmp_path_factory.mktemp("report") / "new folder" / "report.html"
    headgen("report", work_dir, "--out", out, "--survey", survey_file)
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
    assert first["sentences"] == [f"Hackers put {OPEN_TAG} on a council page.", "It was taken down."]
    assert np.shape(first["on_words"]) == (3, 7)
    np.testing.assert_allclose(np.sum(first["on_sentences"], axis=1), 1, atol=1e-3)
    assert np.shape(model["pca"]["places"]) == (len(RECORDS), 2)


@pytest.mark.slow
@needs_chromium
def test_the_page_shows_text_as_text_and_sorts_by_keyboard(browser, page_file):
    with visiting(browser) as visit:
        page = visit(page_file.as_uri())
        assert page.locator("script").count() == 1
        expect(page.get_by_role("alert")).to_contain_text("stuck $x_$")
        expect(page.locator(".sentences").first).to_contain_text(OPEN_TAG)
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


def test_every_format_leads_with_the_answer(figures, page_file):
    assert figures["answer"][0].startswith(
        "No system is clearly best by ROUGE-1 F1. dual_att_concat is highest at 83.3"
    )
    assert page_file.with_suffix(".md").read_text().startswith(figures["answer"][0])
    assert "one run of dual_att_concat" in figures["caveat"]


def test_support_is_the_share_that_the_checker_passes(figures):
    checker = Checker.load("words")
    for name, headlines in SYSTEMS.items():
        checks = checker.check_many(zip([record["article"] for record in RECORDS], headlines, strict=True))
        faulted = [number for number, check in enumerate(checks, 1) if check.verdict != "supported"]
        assert figures["support"]["systems"][name]["mean"] == pytest.approx(100 - 100 * len(faulted) / len(RECORDS))
        assert sorted(row["number"] for row in figures["articles"] if name in row["checks"]) == faulted
    assert figures["support"]["signature"] == checker.signature


def test_ratings_are_tested_in_pairs_over_the_articles_that_were_rated_whole(figures):
    relevance, readability = figures["measures"]["Relevance"], figures["measures"]["Readability"]
    assert (relevance["articles"], readability["articles"], figures["survey"]["raters"]) == (6, 5, 2)
    assert relevance["systems"]["stuck $x_$"]["mean"] == 2.5
    test = relevance["pairs"]["dual_att_concat"]["stuck $x_$"]
    assert (test["difference"], test["p"]) == (6, pytest.approx(2 / 2**6, abs=0.006))
    assert relevance["best"] == "dual_att_concat" and "tie at 7.0" in readability["answer"]
    assert {(entry["rating"], *entry["systems"]) for entry in figures["worst_rated"]} == {(4.75, "stuck $x_$")}
    agreement = {tuple(row["measures"]): row for row in figures["agreement"]}
    assert agreement["ROUGE-1 F1", "Relevance"]["ordered_alike"] == 3
    assert agreement["ROUGE-1 F1", "Readability"]["spearman"] is None


def test_ratings_of_other_headlines_or_articles_are_not_passed_off_as_these(plain, survey_file, tmp_path):
    write_headlines(plain / "dual_att_concat" / "test.hyp", ["Retrained"] * len(RECORDS))
    headgen("report", plain, "--survey", survey_file, "--checker", "none")
    figures = json.loads((plain / "report.json").read_bytes())
    assert "The ratings of dual_att_concat are left out" in figures["warnings"][0]
    assert "dual_att_concat" not in figures["measures"]["Relevance"]["systems"] and figures["support"] is None

    other = Survey.create(tmp_path / "other.db", [Item("elsewhere", "Text.", {"lead": "Text"})], 1)
    assert "has no answers yet" in headgen("report", plain, "--survey", other.path, status=2).errors
    other.join("Ada")
    other.answer("Ada", 1, "relevance", 3)
    assert "which this test set lacks" in headgen("report", plain, "--survey", other.path, status=2).errors


def test_the_lead_alone_makes_a_report(plain):
    for name in SYSTEMS:
        shutil.rmtree(plain / name)
    write_headlines(plain / "lead" / "test.hyp", SYSTEMS["headgen_baseline"])
    assert "of lead, the only system" in headgen("report", plain).text


@pytest.mark.slow
@needs_chromium
def test_the_page_compares_any_two_and_shows_the_worst_in_one_click(browser, page_file, figures):
    with visiting(browser, viewport={"width": 390, "height": 720}) as visit:
        page = visit(page_file.as_uri())
        expect(page.locator(".answer")).to_be_in_viewport(ratio=1)
        assert page.evaluate("document.documentElement.scrollWidth") == 390
        assert page.locator("#table-1 tr:has(.best) th").all_inner_texts() == ["dual_att_concat"]
        headline, scores = (page.locator(f".articles .{name}").first.bounding_box() for name in ("headline", "scores"))
        assert scores["y"] >= headline["y"] + headline["height"]

        page.locator("#pair select").first.select_option("stuck $x_$")
        page.locator("#pair select").last.select_option("dual_att_concat")
        test = figures["measures"]["Relevance"]["pairs"]["stuck $x_$"]["dual_att_concat"]
        cells = page.locator("#pair .figures tbody tr").last.locator("td").all_inner_texts()
        assert cells == ["2.50", "8.50", "−6.00", "−6.00 to −6.00", f"{test['p']:.3f}", "dual_att_concat"]
        assert page.locator(".extremes td:nth-child(2) .headline").all_text_contents() == ["Police probe crash"] * 5

        page.get_by_role("button", name="Worst headlines of dual_att_concat").click()
        worst = page.locator(":popover-open .case").nth(-5)
        expect(worst.locator(".headline")).to_have_text(f"Page shows {SCRIPT}")
        expect(worst.locator(".text")).to_have_text(RECORDS[0]["article"])
        page.keyboard.press("Escape")
        expect(page.locator(":popover-open")).to_have_count(0)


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
