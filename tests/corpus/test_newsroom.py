"""Feeds, agency XML, wire copy, e-mail, Word documents and the JSON of publishing systems."""

import gzip
import io
import json
import textwrap
import zipfile
from email.message import EmailMessage
from html import escape
from pathlib import Path

import pytest

from headgen_plugin.desk.corpus.article import Article
from headgen_plugin.desk.corpus.readers import read_articles, read_stream
from headgen_plugin.desk.stages.read import read as reading
from headgen_plugin.errors import UserError

SAMPLES = Path(__file__).parents[1] / "fixtures" / "newsroom"
LEAD = (
    "The town council of Brackwell voted on Tuesday to close the Orlen Street library after a flood destroyed its "
    "ground floor."
)
TITLE = "Roe & Li’s café reopens"
STORY = [
    "The harbour café reopened on Monday, six weeks after a flood ruined its kitchen & its stock.",
    "It cost £900.",
]
TEXT = "\n\n".join(STORY)
HTML = "".join(f"<p>{escape(sentence)}</p>" for sentence in STORY)


def seen(articles):
    return [(article.headlines, reading(article).sentences) for article in articles]


@pytest.mark.parametrize(
    ("name", "title", "count"),
    [
        ("feed.rss", "Draft", 1),
        ("ghost-export.json", "Draft", 1),
        ("hugo-shortcode.md", "Draft", 1),
        ("lead-in-h2.html", "Library news", 1),
        ("ninjs2.json", "Draft", 1),
        ("release.eml", "Library to close", 1),
        ("wire-anpa.txt", "Flooded Brackwell library to close", 1),
        ("wp-rest.json", "Draft", 1),
        ("wp-shortcodes.xml", "Draft", 3),
        ("wxr-bare-ampersand.xml", "Draft", 3),
    ],
)
def test_a_sample_opens_with_its_lead(name, title, count):
    found = seen(read_articles([SAMPLES / name]))
    assert [(titles, sentences[0]) for titles, sentences in found] == [((title,), LEAD)] * count


def test_the_other_samples():
    found = seen(read_articles([SAMPLES / "business-wire.txt", SAMPLES / "entities.jsonl"]))
    assert [" ".join(sentences[0].split()[:3]) for _, sentences in found] == [
        "Marden Foods today",
        "Marden & Sons",
        "Brackwell’s mayor resigned",
        "Marden Foods will",
    ]
    assert list(read_articles([SAMPLES / "wxr-bare-ampersand.xml"]))[1].fields["link"].endswith("?p=2&preview=1")


NITF = f"""<nitf xmlns="http://iptc.org/std/NITF/2006-10-18/"><head><title>Slug</title></head><body>
<body.head><hedline><hl1>{escape(TITLE)}</hl1></hedline><byline>By Bo Li</byline></body.head>
<body.content><media><media-caption><p>The door.</p></media-caption></media><block><hl2>Costs</hl2>
{HTML.replace("Monday", "<chron>Monday</chron>")}<note><body.content><p>Eds: fixes cost.</p></body.content></note>
</block></body.content></body></nitf>"""
G2 = f"""<n:newsMessage xmlns:n="http://iptc.org/std/nar/2006-10-01/"><n:itemSet>
<n:newsItem guid="p"><n:itemMeta><n:itemClass qcode="ninat:picture"/></n:itemMeta></n:newsItem>
<n:newsItem guid="c"><n:itemMeta><n:pubStatus qcode="stat:canceled"/></n:itemMeta></n:newsItem>
<n:newsItem guid="t"><n:itemMeta><n:itemClass qcode="ninat:text"/></n:itemMeta>
<n:contentMeta><n:headline role="x:short">Café</n:headline><n:headline>{escape(TITLE)}</n:headline></n:contentMeta>
<n:contentSet>%s</n:contentSet></n:newsItem></n:itemSet></n:newsMessage>"""
DECLARED = '<?xml version="1.0" encoding="ISO-8859-1"?>\n'
RSS = f"""{DECLARED}<rss version="2.0" xmlns:content="http://purl.org/rss/1.0/modules/content/"
xmlns:media="http://search.yahoo.com/mrss/"><channel><title>Post</title>
<item><title>{escape(TITLE)}</title>\n%s</item></channel></rss>"""
ATOM = f'<feed xmlns="http://www.w3.org/2005/Atom">\n<entry><title>{escape(TITLE)}</title>\n%s</entry></feed>'
WRAPPED = "\n".join(textwrap.fill(sentence, 50, initial_indent="\t   ") for sentence in STORY)
ANPA = (
    f"\x16\x16\x01a0412\x1f-----\nr n\x13\x11BC-Cafe 03-05 0210\n\x02^BC-OH--Cafe, 1st Ld,190<\n^{TITLE}<\n"
    f"^Eds: Adds the cost\nof repairs.<\n^By BO LI=\n{WRAPPED}\n\x03AP-NY-03-05-24 1210EST\x04"
)
FORMATS = {
    "summary.rss": RSS % f"<description>{escape(HTML)}</description>",
    "full.rss": RSS % f"<description>Short.</description><content:encoded><![CDATA[{HTML}]]></content:encoded>",
    "hidden.rss": RSS % f"<description><![CDATA[<p hidden>Sign in.</p>{HTML}]]></description>",
    "pictured.rss": RSS % f"<description>{escape(TEXT)}</description><media:description>A door.</media:description>",
    "careless.rss": RSS % f"<link>/?a=1&b=2</link><description>{TEXT.replace('£', '&pound;')}</description>",
    "rdf.xml": '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://purl.org/rss/1.0/">'
    f"<item><title>{escape(TITLE)}</title><description>{escape(TEXT)}</description></item></rdf:RDF>",
    "html.atom": ATOM % f'<content type="html">{escape(HTML)}</content>',
    "xhtml.atom": ATOM % f'<content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml">{HTML}</div></content>',
    "text.atom": ATOM % f"<summary>{escape(TEXT)}</summary>",
    "nitf.xml": f'{DECLARED}<!DOCTYPE nitf SYSTEM "nitf-3-4.dtd">\n{NITF.replace("£", "&pound;")}',
    "g2-nitf.xml": G2 % f"<n:inlineXML>{NITF}</n:inlineXML>",
    "g2-xhtml.xml": G2 % f"<n:inlineXML><html><head><title/></head><body>{HTML}</body></html></n:inlineXML>",
    "g2-text.xml": G2 % f"<n:inlineData>{escape(TEXT)}</n:inlineData>",
    "newsml1.xml": f"<NewsML><NewsItem><HeadLine>{escape(TITLE)}</HeadLine><DataContent>{HTML}</DataContent></NewsItem>"
    "</NewsML>",
    "wire.anpa": ANPA,
    "wire.txt": f"BC-OH--Cafe, 1st Ld-Writethru,190\n{TITLE}\nEds: Adds the cost.\nBy BO LI\n\n{TEXT}",
    "outlook.txt": f"From:\tBo Li\nSent:\t4 March 2024 09:30\nTo:\tDesk\nSubject:\t{TITLE}\n\n{TEXT}",
    "saved.eml": f"From: a@example.org\nSubject: {TITLE}\nContent-Type: text/plain; charset=iso-8859-1\n\n{TEXT}",
}


@pytest.mark.parametrize("name", FORMATS)
def test_a_format_reads_the_same_however_it_was_saved(read, name):
    content = FORMATS[name]
    for articles in (
        read(name, content),
        read(name.upper(), f"\ufeff\n{content}\n\n".replace("\n", "\r\n")),
        read("a.txt", content.replace("\n", "\r")),
        read(name, content, "utf-16"),
        read(name, content, "cp1252"),
        read(f"{name}.gz", gzip.compress(content.encode())),
        read_stream(io.BytesIO(content.encode()), "stdin"),
    ):
        assert seen(articles) == [((TITLE,), STORY)]


def test_a_capture_of_the_wire_and_a_mailbox_hold_many_stories(read):
    stories = read("a.txt", ANPA + ANPA.replace("a0412", "a0413"))
    letters = read("a.mbox", f"From - Mon Mar  4 09:30:00 2024\n{FORMATS['saved.eml']}\n\n" * 2)
    assert [article.id for article in stories + letters] == ["a0412", "a0413", "a.mbox#1", "a.mbox#2"]
    assert seen(stories + letters) == [((TITLE,), STORY)] * 4


def test_a_folder_of_agency_xml_is_read(tmp_path):
    (tmp_path / "1.xml").write_text(NITF, encoding="utf-8")
    assert list(read_articles([tmp_path])) == [Article("1.xml", TEXT, (TITLE,))]


def letter(text=TEXT, subject=TITLE, **options):
    message = EmailMessage()
    message["From"], message["Subject"] = "press@example.org", subject
    message.set_content(text, **options)
    return message


def test_an_e_mail_reads_the_same_however_it_was_sent(read, caplog):
    both = letter("View this in a browser.")
    both.add_alternative(f'<div style="display:none">Preview.</div><table><tr><td>{HTML}</td></tr></table>', "html")
    both.add_attachment(b"PK", "application", "zip", filename="photos.zip")
    both.add_attachment(letter("An older letter."))
    attached = letter("See this.", f"Fwd: {TITLE}")
    attached.add_attachment(letter())
    forwarded = f"See this.\n\nFrom: Bo Li\nDate: Monday\nSubject: Café\n\n{TEXT}"
    for message in (
        *(letter(cte=cte, charset=charset) for cte in ("8bit", "base64", "quoted-printable") for charset in CHARSETS),
        letter(TEXT.replace("café", "café <https://example.org/>") + "\n-- \nBo Li, press office."),
        letter(TEXT.replace("harbour", "har \nbour"), params={"format": "flowed", "delsp": "yes"}),
        letter(forwarded, f"FW: {TITLE}"),
        letter(textwrap.indent(forwarded, "> ", bool), f"Fwd: {TITLE}"),
        both,
        attached,
    ):
        assert seen(read("a.eml", bytes(message))) == [((TITLE,), STORY)]
    assert ["photos.zip" in message for message in caplog.messages] == [True]


CHARSETS = ("utf-8", "iso-8859-1")
WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{escape(text)}</w:t></w:r>'


def paragraph(runs, style="Normal"):
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr>{runs}</w:p>'


def document(body, namespace=WORD, doctype=""):
    names = ("Title", "heading 1", "caption", "Normal")
    styles = (f'<w:style w:type="paragraph" w:styleId="{name}"><w:name w:val="{name}"/></w:style>' for name in names)
    parts = {
        "document": f"<w:body>{body}</w:body>",
        "styles": "".join(styles),
        "footnotes": f'<w:footnote w:id="2">{paragraph(run("A source."))}</w:footnote>',
    }
    with zipfile.ZipFile(out := io.BytesIO(), "w") as archive:
        for name, part in parts.items():
            archive.writestr(f"word/{name}.xml", f'{doctype}<w:{name} xmlns:w="{namespace}">{part}</w:{name}>')
    return out.getvalue()


@pytest.mark.parametrize("namespace", [WORD, "http://purl.oclc.org/ooxml/wordprocessingml/main"])
@pytest.mark.parametrize("style", ["Title", "heading 1", "Normal"])
def test_a_word_document_reads_as_it_would_print(read, namespace, style):
    edited = (
        f"{run('It co')}{run('st ', '<w:b/>')}<w:del><w:r><w:delText>£9</w:delText></w:r></w:del>"
        f"{run('£90', '<w:strike/>')}{run('(check this)', '<w:vanish/>')}<w:ins>{run('£900.')}</w:ins>"
        '<w:r><w:footnoteReference w:id="2"/></w:r>'
    )
    body = [
        (run(TITLE), style),
        (run("The door."), "caption"),
        (run(STORY[0]),),
        (run("Costs"), "heading 1"),
        (edited,),
    ]
    content = document("".join(paragraph(*each) for each in body), namespace)
    assert read("a.docx", content) == read("a.docx", content, "cp1252") == [Article("a.docx", TEXT, (TITLE,))]


def rich(kind, name, children, leaf):
    """Paragraphs as a tree, with the first words in a link."""
    return [{kind: name, children: [{children: [{leaf: each[:3]}]}, {leaf: each[3:]}]} for each in STORY]


RENDERED = {"id": "a", "title": {"rendered": escape(TITLE)}, "content": {"rendered": HTML, "protected": False}}
POST = {"id": "a", "title": TITLE, "html": HTML, "plaintext": TEXT}
SYSTEMS = {
    "WordPress": [RENDERED],
    "WordPress, one post": RENDERED,
    "Ghost": {"posts": [POST], "meta": {}},
    "Ghost export": {"db": [{"data": {"posts": [POST, {**POST, "type": "page"}], "tags": [{"id": 1}]}}]},
    "JSON Feed": {"title": "Post", "items": [{"id": "a", "title": TITLE, "summary": "S", "content_html": HTML}]},
    "ninjs 1": {"uri": "a", "headline": TITLE, "body_html": HTML},
    "ninjs 2": {
        "uri": "a",
        "headlines": [{"role": "short", "value": "Café"}, {"role": "main", "value": TITLE}],
        "bodies": [{"value": HTML}],
    },
    "Arc XP": {
        "_id": "a",
        "headlines": {"basic": TITLE},
        "content_elements": [{"type": "image"}, *({"type": "text", "content": each} for each in STORY)],
    },
    "Drupal JSON:API": {"data": {"id": "a", "attributes": {"title": TITLE, "body": {"value": HTML}}}, "links": {}},
    "Drupal REST": [{"nid": [{"value": "a"}], "title": [{"value": TITLE}], "body": [{"value": HTML}]}],
    "Strapi": {"data": [{"id": "a", "title": TITLE, "content": rich("type", "paragraph", "children", "text")}]},
    "Contentful": {
        "items": [
            {
                "sys": {"id": "a"},
                "fields": {"title": TITLE, "body": {"content": rich("nodeType", "paragraph", "content", "value")}},
            }
        ]
    },
    "Sanity": {
        "result": [
            {
                "_id": "a",
                "title": TITLE,
                "body": [{"_type": "block", "style": "normal", "children": [{"text": each}]} for each in STORY],
            }
        ]
    },
}


@pytest.mark.parametrize("export", SYSTEMS.values(), ids=SYSTEMS)
def test_a_publishing_system_s_json_needs_no_option(read, export):
    for name, indent in (("a.json", None), ("a.txt", 2)):
        assert read(name, json.dumps(export, indent=indent)) == [Article("a", TEXT, (TITLE,))]


def test_an_empty_draft_keeps_its_place_and_a_record_its_fields(read):
    posts = [{"id": "b", "title": "", "html": None}, POST]
    articles = read("a.json", json.dumps({"posts": posts}))
    assert articles == [Article("b", ""), Article("a", TEXT, (TITLE,))]
    assert [article.fields for article in articles] == posts


@pytest.mark.parametrize("post", [{"title": {"rendered": None}, "html": "T"}, {"summary": "S", "content_text": "T"}])
def test_an_untitled_post_has_no_headline(read, post):
    assert read("a.json", json.dumps([post])) == [Article("1", "T")]


NESTED = {"stories": [{"x": {"full-copy": [{"v": TEXT}], "parts": STORY, "hed": TITLE}}, {"x": None}]}


@pytest.mark.parametrize(
    "path", ["x.full-copy.0.v", '.x."full-copy"[0].v', "$.x.parts", "stories[].x.parts", ".stories[*].x.parts"]
)
def test_a_column_may_be_a_path(read, path):
    articles = read("a.json", json.dumps(NESTED), article=path, headline="x.hed")
    assert articles == [Article("1", TEXT, (TITLE,)), Article("2", "")]


@pytest.mark.parametrize("path", [None, "x.part", "x[", "x"])
def test_a_refusal_shows_paths_that_work(read, path):
    with pytest.raises(UserError, match=r"record 1: .*'x\.full-copy\[0\]\.v'") as refusal:
        read("a.json", json.dumps(NESTED), article=path)
    assert "--article-column" in str(refusal.value)
    assert read("a.json", json.dumps(NESTED), article="x.full-copy[0].v")[0].text == TEXT


ENTITY = '<!DOCTYPE x [<!ENTITY b SYSTEM "other.txt">]>\n'


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.rss", FORMATS["full.rss"][:-30], "cut short"),
        ("a.xml", NITF[:-30], "cut short"),
        ("a.atom", ENTITY + ATOM % "<summary>&b;</summary>", "declares entities"),
        ("a.xml", ENTITY + NITF, "declares entities"),
        ("a.docx", document("", doctype=ENTITY), "has a DOCTYPE"),
        ("a.docx", b"PK\x03\x04", "damaged or not a Word document"),
        ("a.docx", b"\xd0\xcf\x11\xe0", "has a password"),
        ("a.eml", FORMATS["outlook.txt"].encode("cp1252"), "--encoding"),
        ("a.eml", FORMATS["saved.eml"].encode("utf-16"), "--encoding utf-16"),
    ],
    ids=lambda value: value if len(value) < 20 and isinstance(value, str) else "",
)
def test_a_fault_is_named(read, name, content, message):
    with pytest.raises(UserError, match=f"{name}.*{message}"):
        read(name, content)


def test_a_damaged_wordpress_export_is_refused_before_its_first_post(tmp_path):
    (tmp_path / "a.xml").write_bytes((SAMPLES / "wp-shortcodes.xml").read_bytes()[:-40])
    with pytest.raises(UserError, match="cut short"):
        next(read_articles([tmp_path / "a.xml"]))
