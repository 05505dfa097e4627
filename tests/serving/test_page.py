"""The editor's page in headless Chromium, against a real server."""

import re

import pytest
from playwright.sync_api import expect

from tests.browsing import needs_chromium, visiting
from tests.bundle.stored import ARTICLES, headliner

pytestmark = [needs_chromium, pytest.mark.slow]
ARTICLE = ARTICLES[5]
STORM = "🌊 A storm hit Port Ansel on Monday. It injured 17 people, the harbour master said."
LATE = "The council closed the old bridge at Tarnwick."
LONG = f"🌊 The council met on Monday.\n\n{'The weather stayed mild all through the week. ' * 59}\n\n{LATE}"
PHONE = {"width": 360, "height": 640}
# The page's deadlines pass only when a test says so, however slow the machine is.
HELD_DEADLINES = """
const start = setTimeout;
window.deadlines = [];
window.setTimeout = (action, wait) => (wait > 5000 ? void deadlines.push(action) : start(action, wait));
"""


@pytest.fixture
def visit(serve, browser):
    """Opens the page. `desk` is laid over what the server says of itself."""

    def start(desk=None, url=None, **settings):
        if desk:
            context.route("**/v1/desk", lambda route: route.fulfill(json=route.fetch().json() | desk))
        return open_page(url or serve(**settings) + "/")

    with visiting(browser, permissions=["clipboard-read", "clipboard-write"]) as open_page:
        context = browser.contexts[-1]
        context.add_init_script(HELD_DEADLINES)
        yield start


def field(page, label):
    return page.get_by_role("textbox", name=label, exact=True)


def row(page, label="Your headline"):
    return page.get_by_role("group", name=label, exact=True)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def write(page, article=ARTICLE):
    field(page, "Article").fill(article)
    press(page, "Write headlines")
    expect(page.locator("#write-status")).to_have_text(re.compile(r"\d headline"))


def suggestions(page):
    return page.locator("#candidates textarea").evaluate_all("fields => fields.map((field) => field.value)")


def select(page, start, end):
    field(page, "Article").evaluate("(field, span) => field.setSelectionRange(...span)", [start, end])


def marked(page, kind):
    return "".join(page.locator(f"#sheet mark.{kind}").all_text_contents())


def test_the_settings_give_the_api_s_candidates_and_more_keeps_them(visit):
    page = visit()
    field(page, "Character limit").fill("55")
    field(page, "Required words").fill(" $640,000, mayor,")
    field(page, "Banned words").fill("bribes")
    page.get_by_label("Case").select_option("title")
    write(page, article := ARTICLE + " It was late." * 100)
    options = {"max_chars": 55, "require": ["$640,000", "mayor"], "ban": ["bribes"], "case": "title"}
    result = headliner().write(article, candidates=5, **options)
    first = suggestions(page)
    assert first == [each.text for each in result.candidates]
    assert page.locator("#candidates .count").all_text_contents() == [f"{len(text)} / 55 characters" for text in first]
    verdicts = page.locator("#candidates .row").evaluate_all("rows => rows.map((row) => row.dataset.verdict)")
    assert verdicts == [each.check.verdict for each in result.candidates]
    assert marked(page, "read") == "".join(article[start:end] for start, end in result.passage)
    expect(page.locator("#notes")).to_have_text("The article was too long, and only its opening was read.")

    press(page, "More suggestions")
    expect(page.locator("#write-status")).to_have_text(re.compile(r"\d+ more"))
    now = suggestions(page)
    assert now[:5] == first
    assert len(set(now)) == len(now) > 5


def test_typing_gives_the_count_the_verdict_and_the_doubtful_words(visit):
    page = visit()
    field(page, "Article").fill(STORM)
    field(page, "Character limit").fill("30")
    field(page, "Your headline").fill("🌊 Storm injures 70 in Port Ansel")
    expect(row(page).locator(".verdict")).to_have_text("Not supported")
    expect(row(page).locator(".count")).to_have_text("32 / 30 characters, 2 over")
    expect(row(page).locator("mark.doubt")).to_have_text("70")
    expect(row(page).locator("mark.overrun")).to_have_text("el")
    expect(field(page, "Your headline")).to_have_accessible_description(re.compile("Not supported.*the number “70”"))
    expect(page.locator("#spoken")).to_contain_text("Not supported")

    field(page, "Your headline").fill("Storm hits\nPort Ansel")
    expect(row(page).locator(".verdict")).to_have_text("Supported")
    expect(field(page, "Your headline")).to_have_value("Storm hits Port Ansel")
    expect(row(page).locator("mark.doubt, .notes li")).to_have_count(0)

    field(page, "Banned words").fill("hit")
    expect(row(page).locator("mark.breach")).to_have_text("hits")
    field(page, "Article").fill(STORM.replace("Port Ansel", "Eskby"))
    expect(row(page).locator(".verdict")).to_have_text("Not supported")


def test_with_the_model_typing_goes_on_and_only_the_last_verdict_is_shown(visit):
    page, held = visit(desk={"checker": "model"}), []

    def hold(route):
        if route.request.post_data_json["checker"] == "words":
            route.continue_()
        else:
            held.append(route)
            page.evaluate("(count) => (document.body.dataset.held = count)", len(held))

    def answer(route, verdict):
        check = {"verdict": verdict, "checker": "model", "evidence": [], "problems": [], "breaches": [], "fits": {}}
        route.fulfill(json={"results": [check]})

    page.route("**/v1/checks", hold)
    verdict = row(page).locator(".verdict")
    field(page, "Article").fill(STORM)
    field(page, "Your headline").fill("Storm injures 17")
    expect(page.locator("body")).to_have_attribute("data-held", "1")
    assert verdict.text_content() == "Checking…"
    page.keyboard.type("0")
    assert row(page).locator(".count").text_content() == "17 / 60 characters"
    answer(held[0], "supported")
    expect(page.locator("body")).to_have_attribute("data-held", "2")
    assert held[1].request.post_data_json["articles"][0]["headline"] == "Storm injures 170"
    assert (verdict.text_content(), row(page).locator("mark.doubt").text_content()) == ("Checking…", "170")
    answer(held[1], "doubtful")
    expect(verdict).to_have_text("Doubtful")
    field(page, "Article").fill(STORM + " More fell.")
    assert verdict.text_content() == "Checking…"


def test_a_word_from_late_in_a_long_article_lights_its_true_place_in_view(visit):
    page = visit()
    page.set_viewport_size({"width": 1000, "height": 500})
    field(page, "Article").fill(LONG)
    page.locator("#sheet").evaluate("sheet => (sheet.scrollTop = 0)")
    field(page, "Your headline").fill("Council closes bridge")
    expect(page.locator("#sheet mark.evidence").last).to_be_in_viewport()
    assert marked(page, "evidence") == LATE

    page.locator("#sheet").evaluate("sheet => (sheet.scrollTop = 0)")
    field(page, "Your headline").hover(position={"x": 30, "y": 20})
    pointed = page.locator("#sheet mark.pointed")
    expect(pointed).to_have_text("council")
    expect(pointed).to_have_class(re.compile("evidence"))
    expect(pointed).to_be_in_viewport(ratio=1)
    # The marks are behind the text, and stand at its words only if both break their lines alike.
    assert field(page, "Article").evaluate("field => field.scrollHeight - field.previousSibling.offsetHeight") in (
        -1,
        0,
        1,
    )


def test_work_survives_a_reload_and_back_and_can_be_cleared(visit):
    page = visit(api_key="test-key")
    expect(page.get_by_role("alert")).to_have_text("This server needs an API key.")
    page.keyboard.insert_text("test-key")
    field(page, "Banned words").fill("slam, boffin")
    field(page, "Character limit").fill("50")
    write(page)
    field(page, "Suggestion 2").fill("My own wording")
    field(page, "Your headline").fill("Mayor charged")
    field(page, "Print slot").fill("Mayor\ncharged")

    def work():
        expect(field(page, "Print slot")).to_be_visible()
        return page.locator("input, textarea, select").evaluate_all("fields => fields.map((field) => field.value)")

    before, url = work(), page.url
    page.reload()
    assert work() == before
    page.goto(url + "healthz")
    page.go_back()
    assert work() == before
    expect(row(page).locator(".verdict")).to_have_text("Supported")
    assert "test-key" not in page.evaluate("JSON.stringify(localStorage)")

    other = visit(url=url)
    expect(field(other, "Article")).to_have_value(ARTICLE)
    field(other, "Article").fill(STORM)
    other.close()
    page.reload()
    assert work() == before

    press(page, "Clear everything")
    assert set(work()) == {"", "60", "model"}
    assert page.evaluate("localStorage.length + sessionStorage.length") == 0
    press(page, "Undo")
    assert work() == before


def test_old_headlines_are_marked_stale_and_an_edited_one_outlives_them(visit):
    page = visit()
    write(page)
    note, stale = page.locator("#suggestions-stale"), page.locator("#candidates .stale")
    field(page, "Character limit").fill("50")
    expect(note).to_contain_text("Out of date: written before you changed the limit.")
    expect(stale).to_have_count(5)
    field(page, "Character limit").fill("60")
    expect(note).to_be_hidden()

    original = suggestions(page)[1]
    field(page, "Suggestion 2").fill("Mine")
    press(page, "Undo edits")
    expect(field(page, "Suggestion 2")).to_have_value(original)
    field(page, "Suggestion 2").fill("Mine")
    field(page, "Article").fill(ARTICLES[3])
    expect(note).to_contain_text("you changed the article.")
    press(page, "Write again")
    expect(note).to_be_hidden()
    fresh = headliner().write(ARTICLES[3], candidates=5, max_chars=60).candidates
    assert suggestions(page) == ["Mine", *(each.text for each in fresh)]


def test_each_failure_is_explained_in_view_and_the_candidates_stay(visit):
    page = visit()
    page.set_viewport_size(PHONE)
    alert = page.get_by_role("alert")
    write(page)
    kept = suggestions(page)

    def fails(message):
        expect(alert).to_have_text(message)
        expect(alert).to_be_in_viewport(ratio=1)
        expect(page.locator("#write-status")).to_have_text("")
        expect(page.locator("#candidates")).to_be_visible()
        assert suggestions(page) == kept

    for label, typed, message in [
        ("Character limit", "400", "Character limit can be at most 300."),
        ("Character limit", "6o", "Character limit must be a whole number, or empty for none."),
        ("Required words", "a, b, c, d, e, f", "Required words can have at most 5 entries."),
        ("Required words", "a" * 61, re.compile("and the character limit is 60; require less")),
    ]:
        was = field(page, label).input_value()
        field(page, label).fill(typed)
        press(page, "Write headlines")
        fails(message)
        field(page, label).fill(was)

    for refuse, message in [
        (lambda route: route.abort(), "The server can't be reached."),
        (lambda route: route.fulfill(status=502, body="<h1>Bad gateway</h1>"), "The server failed (502)."),
    ]:
        page.route("**/v1/headlines", refuse, times=1)
        press(page, "Write headlines")
        fails(f"{message} Your work is still here.")

    page.route("**/v1/headlines", lambda route: page.evaluate("deadlines.at(-1)()"), times=1)
    press(page, "Write headlines")
    fails("The server didn't answer in 120 seconds. Your work is still here.")
    press(page, "Try again")
    expect(page.locator("#write-status")).to_have_text("5 headlines")

    page.route("**/v1/checks", lambda route: route.abort(), times=1)
    field(page, "Your headline").fill("Mayor charged")
    expect(row(page).locator(".verdict")).to_have_text("Not checked")
    press(page, "Check again")
    expect(row(page).locator(".verdict")).to_have_text("Supported")
    expect(row(page).locator(".quotation")).to_contain_text("charged")
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


def test_the_page_shows_how_it_read_the_phrases_and_markup_stays_text(visit):
    page = visit()
    field(page, "Banned words").fill("council bridge, 1,900,, ?")
    expect(page.locator("#ban-read li")).to_have_text(["council bridge as one phrase Split", "1,900"])
    press(page, "Split “council bridge” into words")
    expect(page.locator("#ban-read li")).to_have_text(["council", "bridge", "1,900"])

    markup = "<img src=x onerror=\"document.title='run'\"> </mark><script>document.title='run'</script> &amp;"
    field(page, "Required words").fill("<b>😀x</b>")
    field(page, "Article").fill(article := f"😀 The mayor of Cafe\u0301 Bay wrote {markup} today.")
    candidate = {"text": markup, "warnings": [f"extracted: {markup}"], "check": None}
    result = {"candidates": [candidate], "warnings": [f"note: {markup}."], "passage": [[0, len(article)]]}
    page.route("**/v1/headlines", lambda route: route.fulfill(json={"results": [result]}))
    write(page, article)
    assert suggestions(page) == [markup]
    expect(page.locator("#candidates .notes")).to_contain_text(markup)
    field(page, "Your headline").fill(f"“{markup}” 77")
    expect(row(page).locator(".verdict")).to_have_text("Not supported")
    assert page.locator("#sheet .backdrop").text_content() == article
    assert (page.locator("main img, main script, main b").count(), page.title()) == (0, "headgen")


def test_the_chosen_passage_is_written_from_and_follows_edits(visit):
    page = visit()
    field(page, "Article").fill(article := f"🌊🌊 {STORM} {LATE} It was late.")
    start = article.index(LATE)
    select(page, start + 3, start + 3 + len(LATE))
    with page.expect_request("**/v1/headlines") as asked:
        press(page, "Write from selection")
    assert asked.value.post_data_json["passage"] == [[start, start + len(LATE)]]
    expect(page.locator("#sheet mark.read")).to_have_text(LATE)
    field(page, "Article").fill("Early. " + article)
    assert marked(page, "chosen") == LATE
    with page.expect_request("**/v1/headlines") as asked:
        press(page, "Use the whole article")
    assert asked.value.post_data_json["passage"] == []


def test_slots_are_filled_side_by_side_and_a_typed_one_is_fitted(visit):
    page = visit()
    field(page, "Article").fill(ARTICLE)
    field(page, "Web slot").fill("Mine")
    with page.expect_response("**/v1/headlines") as answered:
        press(page, "Fill the slots")
    slots = answered.value.json()["results"][0]["slots"]
    expect(page.locator("#fill-status")).to_contain_text("of 4 filled")
    values = [field(page, f"{name} slot").input_value() for name in ("Web", "SEO", "Print", "Push")]
    assert values == ["Mine", *(slots[name]["headline"] for name in ("seo", "print", "push"))]
    assert len({card.bounding_box()["y"] for card in page.locator(".card").all()}) == 2
    row(page, "Web slot").get_by_role("button", name="Another").click()
    expect(field(page, "Web slot")).to_have_value(slots["web"]["headline"])

    card = page.locator(".card.print")
    field(page, "Print slot").fill("Former mayor is charged\nwith taking large bribes")
    expect(card.locator(".fit")).to_have_text("Fits")
    expect(card.locator(".line")).to_have_text(["Former mayor is charged", "with taking large bribes"])
    field(page, "Print slot").fill("Former mayor is charged with taking many\nbribes")
    expect(card.locator(".fit")).to_have_text("Doesn't fit")
    expect(card.locator(".line.over")).to_have_text("Former mayor is charged with taking many")
    field(page, "Article").fill(STORM)
    expect(page.locator("#slots-stale")).to_have_text("Out of date: filled before you changed the article.")


def test_a_breach_of_house_style_is_apart_from_truth_and_is_mended_at_a_press(visit):
    page = visit(style={"spell": {"Port Ansel": "Ansel"}})
    page.evaluate("delete Navigator.prototype.clipboard")  # As on plain HTTP from another machine.
    field(page, "Article").fill(STORM)
    field(page, "Your headline").fill("🌊 Storm hits Port Ansel")
    expect(row(page).locator("mark.breach")).to_have_text("Port Ansel")
    expect(row(page).locator(".verdict")).to_have_text("Supported")
    press(page, "Use “Ansel”")
    expect(field(page, "Your headline")).to_have_value("🌊 Storm hits Ansel")
    expect(row(page).locator(".verdict")).to_have_text("Supported")
    press(page, "Copy")
    field(page, "Required words").press("Control+v")
    expect(field(page, "Required words")).to_have_value("🌊 Storm hits Ansel")


def test_a_file_is_dropped_or_chosen(visit):
    page = visit()
    field(page, "Article").fill(STORM)
    dropped = page.evaluate_handle(
        "(html) => { const data = new DataTransfer(); data.items.add(new File([html], 'a.html')); return data; }",
        f"<h1>Council closes bridge</h1><p>{LATE}</p>",
    )
    page.dispatch_event("#sheet", "drop", {"dataTransfer": dropped})
    expect(field(page, "Article")).to_have_value(LATE)
    expect(field(page, "Your headline")).to_have_value("Council closes bridge")
    press(page, "Undo")

    def choose(name, content):
        page.locator("#file").set_input_files({"name": name, "mimeType": "text/plain", "buffer": content})

    choose("a.docx", b"PK\x03\x04")
    expect(page.get_by_role("alert")).to_contain_text("a.docx")
    expect(field(page, "Article")).to_have_value(STORM)
    choose("a.csv", "article\nThe café opened.\nThe café shut.\n".encode("cp1252"))
    press(page, "Open as Windows Western")
    page.get_by_label("Article in the file").select_option(index=1)
    expect(field(page, "Article")).to_have_value("The café shut.")


def test_it_works_by_keyboard_alone(visit):
    page = visit()
    expect(field(page, "Article")).to_be_focused()
    page.keyboard.insert_text(ARTICLE)
    page.keyboard.press("Control+Enter")
    expect(page.get_by_role("heading", name="Suggestions")).to_be_focused()
    for key in "Tab", "Tab", "Control+a":
        page.keyboard.press(key)
    expect(field(page, "Suggestion 1")).to_be_focused()
    page.keyboard.insert_text("Mayor charged")
    expect(row(page, "Suggestion 1").locator(".verdict")).to_have_text("Supported")
    page.keyboard.press("ArrowLeft")
    expect(page.locator("#sheet mark.pointed")).to_have_text("charged")
    expect(page.locator("#spoken")).to_contain_text("“charged” is in the article")
    for key in "Tab", "Tab", "Enter":
        page.keyboard.press(key)
    expect(page.locator(":focus")).to_have_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == "Mayor charged"
    for key in "Tab", "Enter":
        page.keyboard.press(key)
    expect(field(page, "Suggestion 1")).to_be_focused()
    assert len(suggestions(page)) == 4
    assert not re.search(r"- (button|textbox|combobox|img)(:|$)", page.locator("body").aria_snapshot(), re.M)
