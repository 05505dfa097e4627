"""The raters' page in headless Chromium, against a real server. The page's clock moves only when a test moves it."""

import socket
import threading
from contextlib import ExitStack
from functools import cache
from itertools import product
from types import SimpleNamespace

import pytest
import uvicorn
from playwright.sync_api import expect

from headgen_plugin.lab.survey.app import create_app
from headgen_plugin.lab.survey.results import QUESTIONS
from headgen_plugin.lab.survey.store import Item, Survey
from tests.browsing import needs_chromium, visiting
from tests.workdirs import FORMULA, SCRIPT

pytestmark = [needs_chromium, pytest.mark.slow]
DEVICES = {"phone": {"viewport": {"width": 390, "height": 720}, "has_touch": True, "is_mobile": True}, "desktop": {}}
LONG = f"It has {SCRIPT}.\n\n" + "The council met again on Monday. " * 90
SHEET, ANSWER = "**/raters/*", "**/answer"
EMPTY = [None] * 4


@pytest.fixture(scope="module")
def site():
    """One server, for whichever `app` is put on it."""

    async def app(scope, receive, send):
        await site.app(scope, receive, send)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        site = SimpleNamespace(url=f"http://127.0.0.1:{listener.getsockname()[1]}/")
        server = uvicorn.Server(uvicorn.Config(app, log_config=None, lifespan="off"))
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        yield site
        server.should_exit = True
        thread.join()


@pytest.fixture
def survey(site, tmp_path):
    """Three articles, with four questions each."""
    items = [Item(str(number), LONG, {"reference": FORMULA, "model": SCRIPT}) for number in range(3)]
    survey = Survey.create(tmp_path / "survey.db", items, seed=1)
    site.app = create_app(survey)
    return survey


@pytest.fixture(scope="module")
def tabs(browser, site):
    """Gives a device's tab. The tests share them, as a new tab costs more than most tests do."""

    @cache
    def tab(device):
        open_page = stack.enter_context(visiting(browser, **DEVICES[device]))
        clock = browser.contexts[-1].clock
        clock.install(time=0)
        clock.pause_at(10**6)
        return open_page(site.url)

    with ExitStack() as stack:
        yield tab


@pytest.fixture
def visit(tabs, site, survey):
    """Opens the page on a device that has never seen it."""

    def start(device):
        pages.append(page := tabs(device))
        page.goto(site.url)
        return page

    pages = []
    yield start
    for page in pages:
        page.unroute_all()
        page.evaluate("localStorage.clear(); sessionStorage.clear()")


def button(page, name):
    return page.locator("button:visible", has_text=name)


def score(page, question, value):
    return page.locator("[role=radiogroup]").nth(question).locator(f"[value='{value}']")


def join(page, name="Ann"):
    expect(page.locator("#name")).to_be_visible()
    page.locator("#name").fill(name)
    page.keyboard.press("Enter")
    at_article(page, 1)
    return page


def reopen(page, url):
    """As in a new tab."""
    page.evaluate("(url) => { sessionStorage.clear(); history.replaceState(null, '', url); }", url)
    page.reload()


def middle(target):
    return target.evaluate(
        """(target) => {
            target.scrollIntoView({ block: "nearest" });
            const box = target.getBoundingClientRect();
            return [box.x + box.width / 2, box.y + box.height / 2];
        }"""
    )


def press(target, times=1, by="mouse"):
    """A second after whatever came before."""
    page = target.page
    page.clock.run_for(1000)
    point = middle(target)
    for _ in range(times):
        page.touchscreen.tap(*point) if by == "touch" else page.mouse.click(*point)


def tap(target, times=1):
    press(target, times, by="touch")


def at_article(page, number):
    expect(page.locator("#place:visible")).to_have_text(f"Article {number} of 3")


def saved(page):
    expect(page.get_by_role("status")).to_contain_text("Saved.")


def questions(survey, name):
    return [list(product([number for number, _ in task.headlines], QUESTIONS)) for task in survey.tasks(name)]


def stored(survey, name="Ann"):
    """Each article's scores, in the order of the page."""
    scores = survey.scores(name)
    return [list(map(scores.get, article)) for article in questions(survey, name)]


def shown(page):
    return page.locator("[role=radiogroup]").evaluate_all(
        "(groups) => groups.map((group) => Number(group.querySelector(':checked')?.value) || null)"
    )


def test_on_a_phone_a_scale_is_one_row_and_each_article_opens_at_its_top(visit, survey):
    page = join(visit("phone"))
    assert SCRIPT in page.locator("#text").text_content()
    assert sorted(page.locator("h3").all_text_contents()) == sorted([FORMULA, SCRIPT])

    def boxes():
        return page.locator("[type=radio]").evaluate_all(
            "(all) => all.map((one) => one.getBoundingClientRect()).map((b) => [b.x, b.y + scrollY, b.width, b.height])"
        )

    before = boxes()
    assert [len({y for _, y, _, _ in before[start : start + 10]}) for start in range(0, 40, 10)] == [1] * 4
    assert all(width >= 35 and height >= 44 and 0 <= x <= 390 - width for x, _, width, height in before)
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    for question, value in enumerate([1, 7, 10, 4]):
        tap(score(page, question, value))
    saved(page)
    assert boxes() == before
    for name, number in ("Next", 2), ("Previous", 1):
        tap(button(page, name))
        at_article(page, number)
        assert page.evaluate("scrollY") == 0
        expect(page.locator("#place")).to_be_in_viewport()
    tap(score(page, 1, 8), times=2)
    tap(button(page, "Clear").first)
    saved(page)
    assert stored(survey) == [shown(page), EMPTY, EMPTY] == [[None, 8, 10, 4], EMPTY, EMPTY]


@pytest.mark.parametrize(("device", "by"), [("phone", "touch"), ("desktop", "mouse")])
def test_a_double_tap_changes_only_the_article(visit, survey, device, by):
    page = join(visit(device))
    page.keyboard.type("5555")
    finger = page.touchscreen.tap if by == "touch" else page.mouse.click
    for name, number in ("Next", 2), ("Previous", 1):
        page.clock.run_for(1000)
        x, y = middle(button(page, name))
        finger(x, y)
        at_article(page, number)
        # Where the second tap lands depends on the article's length, so put a score there.
        under = score(page, 0, 2)
        left, top = middle(under)
        style = f"position: relative; z-index: 1; translate: {x - left}px {y - top}px"
        page.evaluate("(style) => (headlines.style.cssText = style)", style)
        assert under.evaluate("(score, point) => document.elementFromPoint(...point) === score", [x, y])
        page.clock.run_for(300)
        finger(x, y)
        assert shown(page) == ([5] * 4 if number == 1 else EMPTY)
        page.evaluate("headlines.style.cssText = ''")
    press(button(page, "Next"), times=2, by=by)
    at_article(page, 2)
    saved(page)
    assert stored(survey) == [[5] * 4, EMPTY, EMPTY]


def test_the_keyboard_alone_rates_and_10_is_ten(visit, survey):
    page = visit("desktop")
    expect(page.get_by_label("Your name")).to_be_focused()
    page.keyboard.type("Ann\n")
    at_article(page, 1)
    page.keyboard.type("10110109\n")
    at_article(page, 2)
    page.keyboard.type("70 ")
    assert shown(page) == [7, 10, None, None]
    for key in "3", "Backspace", "4", "ArrowUp", "ArrowRight", "ArrowUp", "ArrowRight", "ArrowUp", "Delete":
        page.keyboard.press(key)
    saved(page)
    assert stored(survey) == [[10, 1, 10, 10], [None, 10, 5, None], EMPTY]


def test_a_half_rated_article_gets_a_prompt_and_the_last_leads_to_an_end(visit, survey):
    page = join(visit("phone"))
    tap(score(page, 0, 6))
    tap(button(page, "Next"), times=2)
    expect(page.get_by_role("dialog")).to_contain_text("3 scores missing")
    tap(button(page, "Finish it now"), times=2)
    expect(page.get_by_role("radiogroup").nth(1)).to_be_focused()
    for name in "Next", "Skip for now":
        tap(button(page, name), times=2)
    at_article(page, 2)
    page.keyboard.type("2222\n3333\n")
    expect(page.locator("#outcome:visible")).to_have_text("1 article left to rate")
    tap(button(page, "Article 1 3 scores missing"))
    saved(page)
    held = []
    page.route(ANSWER, lambda route: held.append(route), times=1)
    with page.expect_request(ANSWER):
        page.keyboard.type("789\n")
    for name in "Next", "Finish":
        tap(button(page, name))
    expect(page.locator("#outcome:visible")).to_have_text("Nearly done")
    held[0].continue_()
    expect(page.locator("#outcome")).to_have_text("All rated. Thank you!")
    assert stored(survey) == [[6, 7, 8, 9], [2] * 4, [3] * 4]


def test_whoever_comes_to_a_used_browser_is_asked_who_they_are(visit, survey):
    page = join(visit("desktop"))
    page.keyboard.type("5555\n")
    saved(page)
    page.reload()
    at_article(page, 2)
    link = page.url
    page.clock.fast_forward("31:00")
    expect(button(page, "Continue as Ann")).to_be_visible()

    reopen(page, link)
    expect(page.get_by_role("heading", name="Who is rating?")).to_be_focused()
    join(page, "Bo").keyboard.type("9")
    saved(page)
    press(button(page, "Not you?"))
    expect(button(page, "Continue as")).to_have_count(2)
    press(button(page, "Continue as Ann"))
    at_article(page, 2)
    assert (stored(survey)[0], stored(survey, "Bo")[0]) == ([5] * 4, [9, None, None, None])


def test_a_browser_that_an_earlier_release_knew_is_offered_its_rater(visit, survey):
    page = visit("desktop")
    page.evaluate("(token) => localStorage.setItem('rater', token)", survey.join("Ann"))
    reopen(page, "#unknown")
    expect(page.get_by_role("alert")).to_contain_text("This link isn't one of this survey's")
    expect(button(page, "Continue as Ann")).to_be_visible()


def test_a_stale_tab_saves_its_checked_score_and_catches_up_when_it_is_looked_at(visit, survey):
    stale = join(visit("desktop"))
    stale.keyboard.type("3")
    saved(stale)
    other = stale.context.new_page()
    other.goto(stale.url)
    press(button(other, "Continue as Ann"))
    at_article(other, 1)
    for question in 0, 1:
        press(score(other, question, 8))
    saved(other)
    other.close()
    assert (shown(stale), stored(survey)[0]) == ([3, None, None, None], [8, 8, None, None])
    press(score(stale, 0, 3))
    saved(stale)
    assert stored(survey)[0] == [3, 8, None, None]
    stale.evaluate("dispatchEvent(new Event('focus'))")  # Headless tabs never lose the focus.
    expect(score(stale, 1, 8)).to_be_checked()


def test_start_joins_once_on_a_slow_line_even_if_the_reply_is_lost(visit, survey):
    page, held = visit("desktop"), []
    page.route("**/raters", lambda route: held.append(route))
    page.get_by_label("Your name").fill("Ann")
    with page.expect_request("**/raters"):
        press(button(page, "Start"), times=2)
    expect(button(page, "Start")).to_be_disabled()
    [request] = held
    request.fetch()
    page.clock.run_for(30_000)
    expect(page.get_by_role("alert")).to_have_text("The server took too long to answer. Press Start to try again.")
    request.abort()
    page.unroute("**/raters")
    page.reload()
    join(page)
    assert list(survey.raters().values()) == ["Ann"]


def test_a_bad_name_and_a_failed_sheet_get_plain_words_and_a_way_on(visit, survey):
    survey.join("Émile")
    page = visit("phone")
    for name, refusal in ("   ", "Type your name to start."), ("émile", "That name is taken."):
        page.get_by_label("Your name").fill(name)
        tap(button(page, "Start"))
        expect(page.get_by_role("alert")).to_contain_text(refusal)
    page.route(SHEET, lambda route: route.fulfill(body="<h1>Sign in to the Wi-Fi</h1>"), times=1)
    page.route(SHEET, lambda route: route.abort(), times=1)
    page.get_by_label("Your name").fill("Ann")
    tap(button(page, "Start"))
    for cause in "The server can't be reached.", "The server isn't answering as it should.":
        expect(page.locator("#cause:visible")).to_have_text(cause)
        tap(button(page, "Try again"))
    at_article(page, 1)
    assert list(survey.raters().values()) == ["Émile", "Ann"]


def test_unsent_scores_outlive_their_tab_but_replace_no_later_one(visit, survey):
    phone = visit("phone")
    page = phone.context.new_page()
    page.goto(phone.url)
    join(page)
    page.route(ANSWER, lambda route: route.fulfill(body="<h1>Sign in to the Wi-Fi</h1>"))
    page.keyboard.type("1034")
    expect(page.get_by_role("status")).to_contain_text("Not saved yet")
    page.close()
    survey.answer("Ann", *questions(survey, "Ann")[0][1], 9)
    phone.reload()
    tap(button(phone, "Continue as Ann"))
    expect(phone.get_by_role("status")).to_have_text("0 of 3 articles rated.")
    assert stored(survey)[0] == shown(phone) == [10, 9, 4, None]


def test_a_score_that_failed_is_sent_again_even_if_the_browser_can_store_nothing(visit, survey):
    page = visit("desktop")
    page.evaluate("Storage.prototype.setItem = () => { throw new Error('full'); }; null")
    page.route(ANSWER, lambda route: route.abort(), times=1)
    join(page).keyboard.type("2")
    expect(page.get_by_role("status")).to_contain_text("Not saved yet. The server can't be reached.")
    page.clock.run_for(2000)
    saved(page)
    assert stored(survey)[0] == [2, None, None, None]
