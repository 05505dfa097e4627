"""examples/wordpress.py, against a mock of WordPress's REST API on loopback."""

import base64
import copy
import html
import json
import runpy
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import pytest

from headgen_plugin import Headliner
from headgen_plugin.desk.stages.check.checker import Checker

main = runpy.run_path(str(Path(__file__).parents[1] / "examples" / "wordpress.py"))["main"]
STORY = "Marden &amp; Sons will close its Brackwell bakery in June, the company said."
BLOCKS = f"[gallery]\n\n<!-- wp:paragraph -->\n<p>{STORY}</p>\n<!-- /wp:paragraph -->"
PAGE = 2


class WordPress(BaseHTTPRequestHandler):
    def do_GET(self):
        query, posts = dict(parse_qsl(urlsplit(self.path).query)), self.server.posts
        number = query["rest_route"].removeprefix("/wp/v2/posts").strip("/")
        if self.path.startswith("/moved/"):
            self.reply(301, {}, Location=self.path.removeprefix("/moved"))
        elif self.headers["Authorization"] != f"Basic {base64.b64encode(b'ann:abcd efgh').decode()}":
            self.reply(401, {"code": "rest_forbidden_context"})
        elif self.command == "POST":
            self.server.written[int(number)] = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            self.reply(200, posts[int(number)])
        elif number:
            self.reply(200, posts[int(number)] | copy.deepcopy(self.server.edits.get(int(number), {})))
        else:
            found = [post for post in posts.values() if post["status"] == query["status"]]
            pages, page = -(-len(found) // PAGE), int(query["page"])
            self.reply(200 if page <= pages else 400, found[(page - 1) * PAGE :][:PAGE], **{"X-WP-TotalPages": pages})

    do_POST = do_GET

    def reply(self, status, body, **headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def site(monkeypatch):
    monkeypatch.setenv("WORDPRESS_PASSWORD", "abcd efgh")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    rows = [
        ("draft", "Ann's own", BLOCKS),
        ("publish", "", BLOCKS),
        ("draft", "", "<p></p>"),
        *[("draft", "", BLOCKS)] * 4,
    ]
    with HTTPServer(("127.0.0.1", 0), WordPress) as server:
        server.posts = {
            number: {"id": number, "status": status, "title": {"raw": title}, "content": {"raw": content}}
            for number, (status, title, content) in enumerate(rows, 1)
        }
        server.edits = {4: {"title": {"raw": "Typed"}}, 5: {"content": {"raw": "It stays."}}, 6: {"status": "publish"}}
        server.written, server.address = {}, f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def outcomes(capsys):
    return {int(number): rest for number, *rest in (line.split("\t") for line in capsys.readouterr().out.splitlines())}


def test_only_an_untitled_draft_that_nobody_touched_gets_a_title(site, capsys):
    assert main([site.address, "--user", "ann", "--save"]) == 0
    log = outcomes(capsys)
    assert [log[number][0] for number in log] == ["left untitled", *["left alone"] * 3, "titled"]
    headline = log[7][1]
    assert site.written == {7: {"title": html.escape(headline, quote=False)}}
    assert "Marden & Sons" in headline
    assert Checker.load("words").check(STORY, headline).verdict == "supported"


def test_a_headline_that_is_not_supported_is_not_written(site, capsys, monkeypatch):
    write = Headliner.write
    monkeypatch.setattr(Headliner, "write", lambda *given, **options: write(*given, require=["Ida Fenwick"], **options))
    assert main([site.address, "--user", "ann", "--save"]) == 0
    assert site.written == {}
    assert outcomes(capsys)[7][0] == "left untitled"


def test_nothing_is_saved_unless_asked(site, capsys):
    assert main([site.address, "--user", "ann"]) == 0
    assert (outcomes(capsys)[7][0], site.written) == ("proposed", {})


@pytest.mark.parametrize(("path", "user", "status"), [("", "bo", "401"), ("/moved", "ann", "301")])
def test_a_wrong_login_or_a_redirect_stops_it(site, capsys, path, user, status):
    assert main([site.address + path, "--user", user, "--save"]) == 2
    assert f"Error {status}" in capsys.readouterr().err
    assert site.written == {}


def test_an_address_without_https_is_refused(site, capsys):
    with pytest.raises(SystemExit, match="2"):
        main([site.address.removeprefix("http://"), "--user", "ann"])
    assert "https://" in capsys.readouterr().err
