"""Web pages, Markdown, WordPress exports and MediaWiki dumps."""

import bz2
import io
from pathlib import Path

import pytest

from headgen_plugin.desk.corpus.article import Article
from headgen_plugin.desk.corpus.markup import html_text
from headgen_plugin.desk.corpus.readers import read_stream
from headgen_plugin.desk.corpus.wikitext import story
from headgen_plugin.desk.text.sentences import split_sentences
from headgen_plugin.errors import UserError

HEADLINE = "Harbour café reopens after flood"
STORY = [
    "The harbour café in Tarnwick reopened on Monday, six weeks after a flood ruined its kitchen.",
    "Its owner, Bo Li, said that repairs cost £12,000 & took 300 hours.",
]
BODY = "".join(f"<p>{sentence}</p>" for sentence in STORY)


def fixture(name):
    return (Path(__file__).parents[1] / "fixtures" / "documents" / name).read_text(encoding="utf-8")


@pytest.mark.parametrize("name", ["story.html", "story.md", "wordpress.xml", "wikinews.xml"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"], ids=ascii)
def test_every_format_gives_the_story_and_nothing_else(read, name, ending):
    content = f"\ufeff\n{fixture(name)}".replace("\n", ending)
    for article in (
        read(name, content)[0],
        read(f"{name}.bz2", bz2.compress(content.encode()))[0],
        next(read_stream(io.BytesIO(content.encode("utf-8")), "stdin")),
    ):
        assert (article.headlines, split_sentences(article.text)) == ((HEADLINE,), STORY)


@pytest.mark.parametrize(
    "page",
    [
        f"<h1>{HEADLINE}</h1>{BODY}",
        f"<title>Gazette - {HEADLINE}</title><h1>Gazette</h1><div>{BODY}</div>",
        f"<title>{HEADLINE} | Gazette</title><h1>Gazette</h1><h2>{HEADLINE}</h2>{BODY}",
        f"<title>Where to eat in Tarnwick | Gazette</title><article><h1>{HEADLINE}</h1>{BODY}</article>",
        f'<meta property="og:title" content="{HEADLINE}"><title>Gazette</title><p><b>{HEADLINE}</b></p>{BODY}',
        f"<h1>{HEADLINE}</h1><table><tr><td><a href=/>Home</a></td><td>{BODY}</td></tr></table>",
        f"<h1>{HEADLINE}</h1><article><div>By Ann Roe<br>{STORY[0]}<br><br>{STORY[1]}</div></article>",
        f"<h1>{HEADLINE}</h1><form><div class=story>{BODY}</div></form>",
    ],
    ids=["bare", "site first", "logo", "search title", "social title", "table", "breaks", "form"],
)
def test_page_layouts(read, page):
    (article,) = read("a.html", page)
    assert (article.headlines, split_sentences(article.text)) == ((HEADLINE,), STORY)


@pytest.mark.parametrize("page", ["", "<!-- Nothing. -->", "<html><body><script>load()</script></body></html>"])
def test_a_page_with_no_story_keeps_its_place(read, page):
    assert read("a.html", page) == [Article("a.html", "")]


@pytest.mark.parametrize(
    ("content", "headline"),
    [
        ("# Dam *holds*\nIt held.", "Dam holds"),
        ("Dam holds\n===\n\n    It held.", "Dam holds"),
        ("![](dam.jpg)\n\n_The dam at dawn._\n\n## Dam holds\n\nIt held.", "Dam holds"),
        ("**Dam holds**\n\nIt held.", "Dam holds"),
        ('+++\ntitle = "Dam holds"\n+++\nIt held.', "Dam holds"),
        ("---\nTitle: No\n---\n# Other\nIt held.", "No"),
        ("---\n\nIt held.\n\n---", None),
        ("It held.\n\n## Later", None),
        ("\n\nIt \x1b[32mheld.\x1b[0m\0", None),
    ],
)
def test_markdown_titles(read, content, headline):
    assert read("a.md", content) == [Article("a.md", "It held.", (headline,) if headline else ())]


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<p>One\n\n<i>two</i>.</p>Three.<br>\nFour.<br><br>Five.", "One\ntwo.\n\nThree.\nFour.\n\nFive."),
        ("<ul><li>One<li>Two</ul>", "One\n\nTwo"),
        ('<p class="wp-caption-text">A dam.</p><p class="dateline">ROME - It held.</p>', "ROME - It held."),
        ('<div class="has-caption"><p>It held.</p></div>', "It held."),
        ('<p><b class="author">Ann Roe</b> won.</p>', "Ann Roe won."),
        ("<p><img src=a><em>Nature</em> wrote of it.</p>", "Nature wrote of it."),
        ("<p>It&#1;<b>held.</b></p>&#xb;", "It held."),
        ("<p><em>It held.</em></p>", "It held."),
        ("<p>It\x0b held.\0</p>", "It held."),
    ],
)
def test_html(html, text):
    assert html_text(html, "a") == text


def test_wordpress_gives_posts_and_drafts_with_their_fields(read, caplog):
    post, draft = read("a.xml", fixture("wordpress.xml").replace("The dam held", "The dam\x0bheld"))
    assert draft == Article("12", "The dam held [sic], said [the mayor].")
    assert [post.fields[name] for name in ("id", "link", "date", "author", "status")] == [
        "11",
        "https://example.org/cafe",
        "2024-03-04 09:30:00",
        "ann",
        "publish",
    ]
    assert [message.rpartition(": ")[2] for message in caplog.messages] == ["'form'"]


@pytest.mark.parametrize(("wiki", "ids"), [("enwikinews", ["11"]), ("townwiki", ["11", "14"])])
def test_a_dump_gives_articles_and_of_wikinews_the_published_ones(read, wiki, ids):
    assert [each.id for each in read("a.xml", fixture("wikinews.xml").replace("enwikinews", wiki))] == ids


@pytest.mark.parametrize(
    ("wikitext", "text"),
    [
        (
            "[[w:Ann Roe]] and [[:Category:Fenshire|Fenshire]] [[boat]]s [[de:Zwei|too]]",
            "Ann Roe and Fenshire boats too",
        ),
        ("{{W|Ann Roe|anchor=Life}}{{'s}} {{nowrap|[[old]] boat}}", "Ann Roe’s old boat"),
        ("''Nature'''s '''''big''''' day", "Nature's big day"),
        ("{{convert|5|to|9|km|mi}} or {{convert|3|m|ft}}", "5 to 9 km or 3 m"),
        ("[https://example.org A report][https://example.org] came on the 8<sup>th</sup>", "A report came on the 8th"),
        ("__NOTOC__\nOne:\n* two\n* three\n[[de:Eins]] [[Bild:A b.jpg|thumb|Ein Boot]]", "One:\n\ntwo\n\nthree"),
        ('<div style="float:right">A box</div>It held.\n==Related news==\nMore', "It held."),
    ],
)
def test_wikitext(wikitext, text):
    assert story(wikitext, "a") == text


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        (
            "a.xml",
            "\n" + fixture("wordpress.xml").replace("</link>", "</a>"),
            "line 13: the XML is cut short or damaged",
        ),
        ("a.xml", fixture("wikinews.xml")[:-15], "the XML is cut short"),
        (
            "a.xml",
            fixture("wikinews.xml").replace("{{Food}}", "}}" * 500 + "{{" * 500),
            "line 6: over the limit of 200 unclosed",
        ),
        ("a.md", "---\ndate: today\ntitle: Dam: it holds\n---\nT", "line 3: the front matter.*double quotes"),
        ("a.html", "<div>" * 3000 + BODY, "the HTML can't be read"),
    ],
    ids=["tags", "cut", "braces", "front matter", "depth"],
)
def test_a_fault_is_named(read, name, content, message):
    with pytest.raises(UserError, match=f"{name}.*{message}"):
        read(name, content)
