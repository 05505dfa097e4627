"""Headless Chromium, for the tests of pages."""

import os
import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

CHROMIUM = shutil.which("chromium")
PATIENCE = 120_000
needs_chromium = pytest.mark.skipif(not CHROMIUM and "CI" not in os.environ, reason="chromium isn't on PATH")


@contextmanager
def visiting(browser, **settings):
    """Gives a function that opens a URL. Afterwards, no page may have had an error or a dialog, or asked elsewhere."""
    urls, requests, errors = ["data:"], [], []

    def open_page(url):
        page = context.new_page()
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", lambda error: errors.append(error))
        page.on("dialog", lambda dialog: (errors.append(dialog.message), dialog.dismiss()))
        urls.append(url.partition("#")[0])
        page.goto(url)
        return page

    expect.set_options(timeout=PATIENCE)
    with browser.new_context(**settings) as context:
        context.set_default_timeout(PATIENCE)
        yield open_page
    assert errors == []
    assert [url for url in requests if not url.startswith(tuple(urls))] == []
