"""Give WordPress's untitled drafts a headline that their text supports. See docs/publishing.md."""

import argparse
import base64
import html
import json
import os
import sys
from collections.abc import Iterator, Sequence
from itertools import count
from typing import Any
from urllib.parse import urlencode, urlsplit
from urllib.request import HTTPRedirectHandler, Request, build_opener

from headgen_plugin import Headliner
from headgen_plugin.errors import UserError

Post = dict[str, Any]


class NoRedirects(HTTPRedirectHandler):
    """A redirect would take the password to another address, and turn a write into a read."""

    def redirect_request(self, *_: Any) -> None:
        return None


class Site:
    """The posts of one site, through its REST API."""

    def __init__(self, address: str, user: str, password: str) -> None:
        self._address = address.rstrip("/")
        login = base64.b64encode(f"{user}:{password}".encode()).decode()
        self._headers = {"Authorization": f"Basic {login}", "Content-Type": "application/json"}

    def drafts(self) -> Iterator[Post]:
        for page in count(1):
            posts, headers = self._call("", status="draft", orderby="id", order="asc", per_page=100, page=page)
            yield from posts
            if page >= int(headers.get("X-WP-TotalPages", 1)):
                return

    def post(self, number: int) -> Post:
        return self._call(f"/{number}")[0]

    def set_title(self, number: int, title: str) -> None:
        # WordPress prints a title as HTML.
        self._call(f"/{number}", {"title": html.escape(title, quote=False)})

    def _call(self, route: str, body: Post | None = None, **query: Any) -> tuple[Any, Any]:
        # Unlike /wp-json, rest_route works with any setting of permalinks. The edit context gives the raw text.
        query |= {"rest_route": f"/wp/v2/posts{route}", "context": "edit"}
        request = Request(f"{self._address}/?{urlencode(query)}", body and json.dumps(body).encode(), self._headers)
        with build_opener(NoRedirects).open(request, timeout=30) as response:
            return json.load(response), response.headers


def title_draft(site: Site, headliner: Headliner, draft: Post, max_chars: int, save: bool) -> str:
    """What became of the draft, for the log."""
    result = headliner.write(draft["content"]["raw"], only_supported=True, max_chars=max_chars)
    if not result.headline:
        return f"left untitled\t{'; '.join(result.warnings)}"
    if not save:
        return f"proposed\t{result.headline}"
    # Its writer may have been at work meanwhile.
    now = site.post(draft["id"])
    if now["status"] != "draft" or any(now[part]["raw"] != draft[part]["raw"] for part in ("title", "content")):
        return "left alone\tit was edited meanwhile"
    site.set_title(draft["id"], result.headline)
    return f"titled\t{result.headline}"


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("site", help="the site's address, such as https://news.example.org")
    parser.add_argument("--user", required=True, help="a user who may edit the drafts")
    parser.add_argument("--model", default="fast", help="fast, best or a bundle's folder")
    parser.add_argument("--max-chars", type=int, default=65)
    parser.add_argument("--save", action="store_true", help="save the titles; without this, only print them")
    options = parser.parse_args(arguments)
    address, password = urlsplit(options.site), os.environ.get("WORDPRESS_PASSWORD", "")
    if not password:
        parser.error("set WORDPRESS_PASSWORD to an application password, from Users > Profile")
    if address.scheme != "https" and (address.scheme != "http" or address.hostname not in ("localhost", "127.0.0.1")):
        parser.error("give the site's https:// address, since the password and the drafts are sent over it")

    site = Site(options.site, options.user, password)
    try:
        untitled = [draft for draft in site.drafts() if not draft["title"]["raw"].strip()]
        headliner = Headliner.load(options.model)
        for draft in untitled:
            print(draft["id"], title_draft(site, headliner, draft, options.max_chars, options.save), sep="\t")
    except (OSError, json.JSONDecodeError) as error:
        print(f"{options.site}: {error}; check the address, the user and the password", file=sys.stderr)
        return 2
    except UserError as error:
        print(error, file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
