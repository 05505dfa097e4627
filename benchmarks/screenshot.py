"""Write the docs' pictures.

    python benchmarks/screenshot.py --model fast               # docs/editor.png: an example, pointing at a word
    python benchmarks/screenshot.py --report WORK/report.html  # docs/report.png: the top of that report

It needs chromium on PATH.
"""

import argparse
import shutil
from pathlib import Path

from playwright.sync_api import Page, sync_playwright
from serving import ROOT, running_server

from headgen_plugin.desk.corpus.readers import read_articles


def editor(page: Page, model: str, article: str, word: int, out: Path) -> None:
    with running_server(model) as address:
        page.goto(f"http://{address}/")
        page.get_by_label("Article", exact=True).fill(article)
        page.get_by_role("button", name="Write headlines").click()
        page.locator(".headline span").nth(word - 1).hover()
        page.screenshot(path=out, full_page=True)


def report(page: Page, file: Path, out: Path) -> None:
    """It ends with the first table, which quotes no article."""
    page.goto(file.resolve().as_uri())
    table = page.locator("section").first.bounding_box()
    top = {"x": 0, "y": 0, "width": page.viewport_size["width"], "height": table["y"] + table["height"] + 12}
    page.screenshot(path=out, full_page=True, clip=top)


def main() -> None:
    articles = {article.id: article.text for article in read_articles([ROOT / "examples" / "test.jsonl"])}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--model", default="fast", help="fast, best or a bundle's folder")
    parser.add_argument("--article", default="test-04", choices=articles, help="an id in examples/test.jsonl")
    parser.add_argument("--word", type=int, default=3, help="which word to point at, from 1")
    parser.add_argument("--report", type=Path, help="a report to show in place of the editor")
    parser.add_argument("--width", type=int, default=1200)
    parser.add_argument("--out", type=Path)
    args = parser.parse_args()
    out = args.out or ROOT / "docs" / ("report.png" if args.report else "editor.png")
    chromium = shutil.which("chromium")
    if chromium is None:
        parser.error("chromium isn't on PATH; install it, for instance with apt-get install chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_page(viewport={"width": args.width, "height": 680}, device_scale_factor=1.5)
        if args.report:
            report(page, args.report, out)
        else:
            editor(page, args.model, articles[args.article], args.word, out)
        browser.close()
    print(out)


if __name__ == "__main__":
    main()
