"""The editor's page in headless Chromium."""

import pytest
from playwright.sync_api import expect

from tests.browsing import needs_chromium, visiting
from tests.bundle.stored import ARTICLES, headliner

pytestmark = needs_chromium
ARTICLE = ARTICLES[5]


@pytest.fixture
def visit(serve, browser):
    with visiting(browser, permissions=["clipboard-read", "clipboard-write"]) as open_page:
        yield lambda **settings: open_page(serve(**settings) + "/")


def submit(page, article, status="5 headlines"):
    page.get_by_label("Article", exact=True).fill(article)
    page.get_by_role("button", name="Write headlines").click()
    if status:
        expect(page.get_by_role("status")).to_have_text(status)


def light(page, kind):
    return page.locator(f"#text .{kind}").evaluate_all(
        "nodes => nodes.map((node) => Number(node.style.getPropertyValue('--light')))"
    )


def check_lit(page, article, headline, number):
    attention = headliner().attention(article, headline, max_chars=60)
    word = attention.headline[number]
    assert light(page, "word") == pytest.approx([weight / max(word.words) for weight in word.words], abs=0.01)
    assert light(page, "sentence") == pytest.approx([each / max(word.sentences) for each in word.sentences], abs=0.01)
    assert page.locator("#text .word").all_text_contents() == [article[start:end] for start, end in attention.words]
    strongest = page.locator("#text .strongest")
    assert strongest.text_content() == article[slice(*attention.words[word.words.index(max(word.words))])]
    expect(strongest).to_have_css("background-color", "rgb(255, 193, 7)")


def test_the_settings_give_the_api_s_five_candidates_with_counts_and_warnings(visit):
    page = visit()
    page.get_by_label("Character limit").fill("55")
    page.get_by_label("Required words").fill(" $640,000, mayor,")
    page.get_by_label("Banned words").fill("bribes")
    page.get_by_label("Case").select_option("title")
    submit(page, article := ARTICLE + " It was late." * 100)
    options = {"max_chars": 55, "require": ["$640,000", "mayor"], "ban": ["bribes"], "case": "title"}
    candidates = headliner().write(article, candidates=5, **options).candidates
    assert page.locator(".headline").all_text_contents() == [each.text for each in candidates]
    assert page.locator(".count").all_text_contents() == [f"{len(each.text)} / 55 characters" for each in candidates]
    assert [row.locator("li").count() for row in page.locator("#candidates > li").all()] == [
        len(each.warnings) for each in candidates
    ]
    expect(page.locator("#notes")).to_have_text("The article was too long, and only its opening was read.")


def test_markup_stays_text_and_pointing_lights_the_right_words(visit):
    page = visit()
    markup = "<img src=x onerror=\"document.title='run'\"> </span><script>document.title='run'</script> &amp;"
    page.get_by_label("Required words").fill("<b>😀x</b>")
    submit(page, article := f"😀 The mayor of Cafe\u0301 Bay wrote {markup} today. {ARTICLE}")
    headline = page.locator(".headline").first
    text = headline.text_content()
    assert "<b>😀x</b>" in text.lower()
    assert page.locator(".count").first.text_content() == f"{len(text)} / 60 characters"
    assert page.locator("#text").text_content() == article
    assert page.locator("main img, main script, main b").count() == 0
    assert page.title() == "headgen"
    assert not any(light(page, "word"))
    headline.locator("span").last.hover()
    check_lit(page, article, text, -1)


def test_it_works_by_keyboard_alone(visit):
    page = visit()
    expect(page.get_by_label("Article", exact=True)).to_be_focused()
    page.keyboard.insert_text(ARTICLE)
    page.keyboard.press("Control+Enter")
    expect(page.get_by_role("heading", name="Headlines")).to_be_focused()
    first, second = page.locator(".headline").all_text_contents()[:2]
    for key in "Tab", "End", "Home", "ArrowLeft", "ArrowRight":
        page.keyboard.press(key)
    assert page.locator(":focus").text_content() == first.split()[1]
    check_lit(page, ARTICLE, first, 1)
    expect(page.locator("#spoken")).to_contain_text(page.locator("#text .strongest").text_content())
    for key in "Tab", "Tab", "Tab", "Enter":
        page.keyboard.press(key)
    expect(page.locator(":focus")).to_have_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == second
    check_lit(page, ARTICLE, second, 0)


def test_a_narrow_screen_shows_the_word_and_its_highlight_together(visit):
    page = visit()
    page.set_viewport_size({"width": 320, "height": 568})
    submit(page, f"{ARTICLE} See {'x' * 200}.")
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    for headline in page.locator(".headline").all():
        (word := headline.locator("span").last).focus()
        expect(word).to_be_in_viewport(ratio=0.9)
        expect(page.locator("#text .strongest")).to_be_in_viewport(ratio=0.9)
        assert word.bounding_box()["y"] + word.bounding_box()["height"] <= page.locator("#reading").bounding_box()["y"]


def test_a_key_is_asked_for_and_each_failure_is_explained(visit):
    page = visit(api_key="test-key")
    alert = page.get_by_role("alert")
    submit(page, ARTICLE, None)
    expect(alert).to_contain_text("needs an API key")
    page.keyboard.insert_text("test-key")
    page.keyboard.press("Enter")
    expect(page.locator(".headline")).to_have_count(5)

    page.get_by_label("Required words").fill("a" * 61)
    submit(page, ARTICLE, None)
    expect(alert).to_contain_text("require less or raise the limit")
    expect(page.locator("#results")).to_be_hidden()

    page.get_by_label("Required words").clear()
    submit(page, "...", "No headlines")
    expect(page.locator("#notes")).to_have_text("There are no words to write a headline from.")

    page.route("**/v1/headlines", lambda route: route.abort())
    submit(page, ARTICLE, None)
    expect(alert).to_contain_text("can't be reached")
    expect(page.get_by_label("Article", exact=True)).to_have_value(ARTICLE)


def test_headlines_can_be_copied_without_attention_or_a_clipboard(visit):
    page = visit()
    page.route("**/v1/attention", lambda route: route.fulfill(json={"results": [{"kind": "none"}] * 5}))
    page.evaluate("delete Navigator.prototype.clipboard")
    submit(page, ARTICLE)
    expect(page.locator("#legend")).to_have_text("This model doesn't report what it attends to.")
    page.locator(".copy").first.click()
    expect(page.get_by_role("status")).to_have_text("Press Ctrl+C")
    assert page.evaluate("getSelection().toString()") == page.locator(".headline").first.text_content()
