import textwrap

import pytest

from headgen_plugin.desk.text.sentences import split_sentences

STORY = ["The harbour café in Tarnwick reopened on Monday, six weeks after a flood.", "Its owner thanked the town."]


def wrapped(text, width):
    return "\n".join(textwrap.fill(line, width) for line in text.split("\n"))


@pytest.mark.parametrize(
    "top",
    [
        "By Ann Roe",
        "BY ANN ROE",
        "by Élodie van der Berg and Bo O'Li",
        "**By Ann Roe**",
        "By Ann B. Roe Jr., Staff Writer",
        "By Ann Roe, political editor",
        "By Ann Roe in Paris for the Tarnwick Gazette",
        "By our own correspondent",
        "By Ann Roe (ann@example.org)",
        "By Ann Roe | March 4, 2024 | 3 min read",
        "By Ann Roe\nTarnwick Gazette",
        "Ann Roe\nStaff Writer",
        "Ann Roe, Associated Press",
        "Ann Roe, transport correspondent",
        "Author: Ann Roe\nDate: 2024-03-04",
        "Posted on March 4, 2024 by admin",
        "Posted by Ann Roe on 4 March 2024",
        "Monday, March 4, 2024",
        "4th March 2024",
        "04/03/2024 10:30",
        "Tarnwick, 4 March 2024",
        "Published: Mar. 4, 2024 at 5:30 p.m. EST | Updated 2 hours ago",
        "Last updated at 10:30 GMT",
        "FOR IMMEDIATE RELEASE\nContact: Ann Roe, 555-0100",
        "Photo: Bo Li/Getty Images",
        "Photograph by Bo Li for the Gazette",
        "(Image credit: Bo Li)",
        "Credit: Fenshire County Council",
        "© 2024 Bo Li",
        "Caption: The queue reached the slipway by nine.",
        "Photo: the queue at nine",
        "[Image: a queue]",
        "The queue reached the slipway by nine. (AP Photo/Bo Li)",
        "The queue reached the slipway. Photograph: Bo Li/Gazette",
        "A queue forms in Tarnwick, March 4, 2024. REUTERS/Bo Li",
        "The queue reached the slipway.\nPhoto: Bo Li",
        "Is the café back?\nBy Ann Roe",
        "Café chain comes to the U.S.\n\nBy Ann Roe",
        "LOCAL NEWS\n\nCafé reopens after flood\nBy Ann Roe\n\n4 March 2024\n\nPhoto: Bo Li",
    ],
)
@pytest.mark.parametrize("gap", ["\n", "\n\n", "\r\n\r\n* * *\r\n\r\n"], ids=ascii)
def test_what_stands_above_the_story_goes(top, gap):
    for dateline in ("", "TARNWICK (AP) - "):
        assert split_sentences(top + gap + dateline + gap.join(STORY)) == STORY


@pytest.mark.parametrize(
    "top",
    [
        "By Ann Roe and Bo Li, Senior Political Correspondents",
        "The queue outside the harbour café reached the slipway by nine on Monday. (Photo: Bo Li/Tarnwick Gazette)",
    ],
)
def test_it_goes_however_it_is_wrapped(top):
    for width in range(30, 100):
        assert split_sentences(wrapped("\n\n".join([top, *STORY]), width)) == STORY


@pytest.mark.parametrize("top", ["By Ann Roe. ", "By Ann B. Roe and Bo Lim | ", "By Ann Roe TARNWICK (Reuters) - "])
def test_a_byline_that_runs_into_the_story_goes(top):
    assert split_sentences(top + " ".join(STORY)) == STORY


@pytest.mark.parametrize(
    "opening",
    [
        "By a vote of nine to two, the council shut the bridge.",
        "By Monday, Ann Roe had left.",
        "By Christmas Eve the bridge was shut.",
        "By March 2025, Tarnwick Council will have a new hall.",
        "By Lt. Gov. Ann Roe's count, nine boats sank.",
        "BY NOON THE FIRE WAS OUT.",
        "BY SELLING BOATS, TARNWICK MADE MILLIONS LAST YEAR.",
        "March 4, 2024 was the wettest day on record.",
        "On Monday, March 4, 2024, Tarnwick Mayor Ann Roe resigned.",
        "Corvin (March 4, 2024) Tarnwick County Council Leader Ann Roe resigned.",
        "Written by Ann Roe, the play opened on Monday.",
        "Photos by Bo Li went on show on Monday.",
        "Credit Union Bank shut nine branches.",
        "Updated: The bridge has reopened.",
        "Staff Writer Ann Roe won a prize.",
        "Reuters reported a fire.",
        "Ann Roe, a political editor, resigned.",
        "Mayor sues reporter",
        "Nobody came.",
        "Is the café back?",
    ],
)
def test_a_real_first_sentence_stays_however_it_is_wrapped(opening):
    for width in (*range(30, 80), 200):
        assert split_sentences(wrapped("\n\n".join([opening, *STORY]), width)) == [opening, *STORY]


def test_a_credit_below_the_first_paragraph_leaves_it_alone():
    assert split_sentences(f"{STORY[0]}\n\nPhoto: Bo Li\n\n{STORY[1]}")[0] == STORY[0]


def test_the_only_sentence_stays_even_with_a_credit():
    assert split_sentences(f"{STORY[0]} (Photo: Bo Li)")[0].startswith(STORY[0])


def test_a_byline_alone_is_no_story():
    assert split_sentences("By Ann Roe\nMarch 4, 2024") == []
