"""Write docs/editor.png: the editor's page with an example article, pointing at a word of the first headline.

    python benchmarks/screenshot.py --model fast

It needs chromium on PATH.
"""

import argparse
import shutil
from pathlib import Path

from playwright.sync_api import sync_playwright
from serving import ROOT, running_server

from headgen_plugin.corpus.readers import read_articles


def main() -> None:
    articles = {article.id: article.text for article in read_articles([ROOT / "examples" / "test.jsonl"])}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--model", default="fast", help="fast, best or a bundle's folder")
    parser.add_argument("--article", default="test-04", choices=articles, help="an id in examples/test.jsonl")
    parser.add_argument("--word", type=int, default=3, help="which word to point at, from 1")
    parser.add_argument("--width", type=int, default=1200)
    parser.add_argument("--out", type=Path, default=ROOT / "docs" / "editor.png")
    args = parser.parse_args()
    chromium = shutil.which("chromium")
    if chromium is None:
        parser.error("chromium isn't on PATH; install it, for instance with apt-get install chromium")
    with running_server(args.model) as address, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_page(viewport={"width": args.width, "height": 680}, device_scale_factor=1.5)
        page.goto(f"http://{address}/")
        page.get_by_label("Article", exact=True).fill(articles[args.article])
        page.get_by_role("button", name="Write headlines").click()
        page.locator(".headline span").nth(args.word - 1).hover()
        page.screenshot(path=args.out, full_page=True)
        browser.close()
    print(args.out)


if __name__ == "__main__":
    main()
