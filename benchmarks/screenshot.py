"""Write the docs' pictures.

    python benchmarks/screenshot.py --model best               # docs/editor.png: an example, with a wrong number typed
    python benchmarks/screenshot.py --report WORK/report.html  # docs/report.png: the top of that report

It needs chromium on PATH.
"""

import argparse
import re
import shutil
from pathlib import Path

from playwright.sync_api import Page, sync_playwright
from serving import ROOT, running_server

# Model-written, about a place that doesn't exist.
ARTICLE = """\
Tarnwick council will close the Old Mill bridge for six months after engineers found cracks in two of its arches, it \
said on Tuesday.

The bridge, built in 1874, carries about 9,000 vehicles a day over the River Esk. Drivers face a detour of four miles \
by the ring road, and three bus routes will be diverted from Monday.

“We know how much this will hurt, but we cannot keep it open and keep people safe,” said Ines Halloran, who leads the \
council. A footbridge beside it will stay open.

Repairs are expected to cost £2.4 million. The council has asked the government to pay half, and awaits an answer.

Traders in Mill Street said the closure could cost them their summer. “Most of my customers come over that bridge,” \
said Tom Ferris, a butcher. He wants free parking in the town centre until the work is done.

Engineers first reported damage after the floods of last winter. A weight limit has been in force since February."""
TYPED = "Tarnwick bridge repairs to cost £4.2 million"


def fill_editor(page: Page) -> None:
    """All that it shows but the article and the typed headline is the server's own output."""
    page.get_by_role("textbox", name="Article", exact=True).fill(ARTICLE)
    for button, status in ("Write headlines", "#write-status"), ("Fill the slots", "#fill-status"):
        page.get_by_role("button", name=button).click()
        page.locator(status).filter(has_text=re.compile(r"\d")).wait_for()
    page.get_by_role("textbox", name="Your headline").fill(TYPED)
    page.locator("#sheet mark.evidence").first.wait_for()
    page.locator("[data-verdict=pending]").first.wait_for(state="detached")


def editor(page: Page, model: str, out: Path) -> None:
    with running_server(model) as address:
        page.goto(f"http://{address}/")
        fill_editor(page)
        height = page.locator("#bench").evaluate("bench => bench.offsetTop + bench.scrollHeight")
        page.set_viewport_size({"width": page.viewport_size["width"], "height": height})
        page.screenshot(path=out)


def report(page: Page, file: Path, out: Path) -> None:
    """It ends with the first table, which quotes no article."""
    page.goto(file.resolve().as_uri())
    table = page.locator("section").first.bounding_box()
    top = {"x": 0, "y": 0, "width": page.viewport_size["width"], "height": table["y"] + table["height"] + 12}
    page.screenshot(path=out, full_page=True, clip=top)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--model", default="fast", help="fast, best or a bundle's folder")
    parser.add_argument("--report", type=Path, help="a report to show in place of the editor")
    parser.add_argument("--width", type=int, help="1400 for the editor, and 1200 for a report")
    parser.add_argument("--out", type=Path)
    args = parser.parse_args()
    out = args.out or ROOT / "docs" / ("report.png" if args.report else "editor.png")
    chromium = shutil.which("chromium")
    if chromium is None:
        parser.error("chromium isn't on PATH; install it, for instance with apt-get install chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        width = args.width or (1200 if args.report else 1400)
        page = browser.new_page(viewport={"width": width, "height": 680}, device_scale_factor=1.5)
        page.set_default_timeout(180_000)
        if args.report:
            report(page, args.report, out)
        else:
            editor(page, args.model, out)
        browser.close()
    print(out)


if __name__ == "__main__":
    main()
