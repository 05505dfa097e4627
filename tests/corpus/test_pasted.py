"""Pasted markup is text by every route, and spans are of the text as it was given."""

import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from headgen_plugin.desk.corpus.article import Article
from headgen_plugin.desk.corpus.pasted import pasted_text
from headgen_plugin.desk.corpus.readers import read_stream
from headgen_plugin.desk.stages.read import read as reading
from headgen_plugin.desk.text.spans import sentence_spans, word_spans

FIRST, SECOND = "Marden & Sons will close Brackwell’s bakery.", "It cuts 200 jobs."
STORY = f"{FIRST} {SECOND}"
PASTED = {
    "entities": "Marden &amp; Sons will close Brackwell&#8217;s bakery. It cuts 200&nbsp;jobs.",
    "entities twice": "Marden &amp;amp; Sons will close Brackwell&amp;rsquo;s bakery. It cuts 200 jobs.",
    "inline": '<a href="/?a=1&b=2">Marden & Sons</a> will <b>close</b> <i>Brackwell</i>’s bakery. It cuts 200 jobs.',
    "paragraphs": f"<p>{FIRST}</p><p>{SECOND}</p>",
    "unclosed": f"{FIRST}<P>{SECOND}",
    "escaped": f"&lt;p&gt;{FIRST}&lt;/p&gt;&lt;p&gt;{SECOND}&lt;/p&gt;",
    "Word": f'<p class=MsoNormal><span style="mso-x:1">{FIRST}<o:p></o:p></span></p><!--[if x]>No<![endif]-->{SECOND}',
    "blocks": f"<!-- wp:paragraph -->\n<p>{FIRST}</p>\n<!-- /wp:paragraph -->\n<h2>Jobs</h2><p>{SECOND}</p>",
    "repeated": f'<script>"{FIRST}"</script><img alt="{FIRST}"><figcaption>{FIRST}</figcaption>{STORY}',
    "hidden": f'<p hidden>Sign in.</p><p>{FIRST}</p><p>It cuts <span style="display: none">it all</span>200 jobs.</p>',
    "struck out": f"{FIRST} It cuts <del>300</del> <span class='sr-only'>now</span>200 jobs.",
    "embed": f'<blockquote class="twitter-tweet"><p>So sad.</p></blockquote>{STORY}',
    "shortcodes": f'[tweet 123]\n\n[ad /]{FIRST} It [pull align="left"]cuts[/pull] 200 jobs.\n\n[related]',
    "caption": f'[caption id="a"]<img src="a.jpg"> The ovens.[/caption]\n\nhttps://example.org/v\n\n{STORY}',
    "templates": f'{{{{<youtube id="a">}}}}\n\n{{% include ad.html %}}{STORY}',
    "e-mail": f"From: Ann Roe\r\nSent: Monday\r\nSubject: Bakery\r\n\r\n{STORY}",
    "wire": f"^BC-OH--Bakery,190<\n^Bakery to close<\n^By ANN ROE=\n\t{FIRST}\n\t{SECOND}",
}


def cut(text, spans):
    return [text[start:end] for start, end in spans]


@pytest.mark.parametrize("text", PASTED.values(), ids=PASTED)
def test_every_route_gives_the_plain_text_s_sentences(read, text):
    record = json.dumps({"article": text})
    kept = next(read_stream(io.BytesIO(record.encode()), "stdin", keep_markup=True))
    piped = next(read_stream(io.BytesIO(text.encode()), "stdin"))
    assert kept.text == text
    for article in (Article("1", text), kept, piped, *read("a.jsonl", record), *read("a.txt", text)):
        assert reading(article).sentences == [FIRST, SECOND]


@pytest.mark.parametrize("text", PASTED.values(), ids=PASTED)
def test_spans_are_of_the_text_with_its_markup(text):
    found = reading(Article("1", text))
    assert found.spans == [(words[0].start, words[-1].end) for words in found.word_spans]
    assert found.spans[0] == (text.rindex("Marden"), text.rindex("bakery.") + len("bakery."))
    assert cut(text, found.word_spans[1]) == SECOND.split()
    assert found.word_spans[1][2].start == text.rindex("200")


@pytest.mark.parametrize(
    "text",
    [
        "AT&T, B&Q; and cash&notes rose.",
        "If a <b and c> d, then x<3 and y>4.",
        "<unk> wrote to <press@example.org> about the <script> tag.",
        "He [the mayor] left [in 2019], [sic] she said.\n[inaudible] See [my_site](a).",
        "From: the start, it failed.\nTo: nobody's surprise.",
        "AM-FM radios sold out.",
    ],
)
def test_what_only_looks_like_markup_stays(text):
    assert pasted_text(text) == text
    assert pasted_text(f"<b>So.</b> {text}") == f"So. {text}"


def test_a_title_is_text_too(read):
    line = '{"title": "<em>Marden</em> &amp; Sons&#8217; loss", "text": "T"}'
    assert read("a.jsonl", line)[0].headlines == ("Marden & Sons’ loss",)


def test_html_too_deep_for_a_tree_is_still_read():
    assert reading(Article("1", "<div>" * 3000 + STORY)).sentences == [FIRST, SECOND]


def test_spans_allow_for_restored_case_and_a_corpus_s_own_spelling():
    text = "İZMIR WON. ``WE DID,'' HE SAID."
    sentences = ["Izmir won.", '"We did," he said.', "Absent."]
    assert [cut(text, words) for words in word_spans(text, sentences)] == [
        ["İZMIR", "WON."],
        ["", "", "HE", "SAID."],
        [""],
    ]


PIECES = [
    "It",
    "won.",
    " ",
    "\n\n",
    "<p>",
    "</p>",
    "<b hidden>",
    "</b>",
    "&amp;",
    "&#1;",
    "&",
    "<",
    "[ad /]",
    "e\u0301",
    "ß",
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=15).map("".join)


@given(TEXTS, st.none() | st.lists(TEXTS, max_size=3).map(tuple))
def test_spans_never_fail_and_are_in_order(text, split):
    found = reading(Article("1", text, sentences=split))
    assert list(map(len, found.word_spans)) == [len(sentence.split()) for sentence in found.sentences]
    assert len(sentence_spans(text, found.sentences)) == len(found.sentences)
    for spans in (found.spans, [span for words in found.word_spans for span in words]):
        assert all(0 <= start <= end <= len(text) for start, end in spans)
        assert [end for _, end in spans] == sorted(end for _, end in spans)
