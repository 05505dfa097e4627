import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from headgen_plugin.desk.text.cleaning import clean_line
from headgen_plugin.desk.text.sentences import split_sentences

STORY = [
    "A well-known baker won the first- and second-round votes on Monday.",
    '"I am glad," Lt. Gov. Ann Roe said.',
    "The count took 3.5 hours.",
]
RAW = f"CORVIN, Ohio (AP) _ {STORY[0]} {STORY[1]}\n\n{STORY[2]}"


@pytest.mark.parametrize(
    "marked",
    [
        "Lt. Gov. Ann Roe met Rep. Al B. Cole at No. 10 on Jan. 5.|They agreed.",
        "The U.S. Senate paid $4.2 million.|J. K. Roe left the U.S.|The rest stayed.",
        "Ms. Roe, Atty. Gen. Wu and Maj.-Gen. Li flew to Ft. Corvin.|It rained.",
        "Voters backed Prop. 8.|It was only a prop.|Nobody minded.",
        "It rained in May.|Rovers won the cup.|It ended in mid-May.|Fans fell ill.|Roe blamed me.|I said no.|Wu left.",
        'Banks wrote to the Fed.|Roe said, "It is only art."|Critics say it may.|Shops want ID.|Rovers fans are OK.',
        "Roe is no. 2 under art. IV and fig. 3, says Gov. Wu of Ore. State since May. 5.",
        "The B.C. Greens met in Corvin, Wash.|The hall was full.",
        "Polls shut at 5 p.m. Monday.|They open at 7 a.m. EST.|We left at 9 p.m.|Nobody stayed.",
        '"We won the vote by a very wide margin.|Now the real work begins," she said.|"Go home."',
        "“It is over,” said Roe.|“We can all go home.”|They left.",
        '"Why?" he asked.|"Who knows?" Ann Roe said.|Nobody did.',
        'The play "Help! The Goat Is Loose" opened.|It sold out.',
        'A 12" pipe burst.|The street flooded.|"It was cold," he said.',
        "The farmers' union met.|It's split.|The members' vote is today.",
        "Sales at example.com rose.|iPhones sold best.",
        "He moved to Mass. to run for office.",
        "It fell (by 2 pct. or so).|Then it rose.",
        "... It ended. ...|Then it began.",
        "police said `` stay away . ''|u.s. officials left at #:## .",
        "An article with no sentence end",
    ],
)
def test_breaks(marked):
    assert split_sentences(marked.replace("|", " ")) == marked.split("|")


@pytest.mark.parametrize("gap", ["\n\n", "\r\n\r\n", "\r\r", "\n \t\n\n", "\u2029", "\n\n* * *\n\n"], ids=ascii)
def test_a_blank_line_ends_a_sentence(gap):
    assert split_sentences(f"No stop here{gap}nor here") == ["No stop here", "nor here"]


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r", "\r\r\n", "\u2028", "\x85"], ids=ascii)
def test_wrapping_and_line_endings_change_nothing(ending):
    for width in range(12, 80):
        wrapped = "\n\n".join(textwrap.fill(paragraph, width) for paragraph in RAW.split("\n\n"))
        assert split_sentences(f"\ufeff{wrapped}\n".replace("\n", ending)) == STORY


def test_only_the_leading_dateline_goes_even_from_a_paragraph_of_its_own():
    assert split_sentences("\nLONDON (Reuters) -\n\nFares rose.\n\nPARIS - Fares fell.") == [
        "Fares rose.",
        "PARIS - Fares fell.",
    ]


@pytest.mark.parametrize("text", ["", "  \n ", "...", "\ufeff", "_ — ?!", "LONDON (Reuters) - "], ids=ascii)
def test_text_without_words_has_no_sentences(text):
    assert split_sentences(text) == []


@given(
    st.lists(st.sampled_from(["Roe", "won", "Ms.", "é", "。", *".?!\"'“”()", "''", "...", " ", " ", ". "]), max_size=30)
)
def test_no_text_is_lost_or_changed(parts):
    text = "so " + "".join(parts)
    sentences = split_sentences(text)
    assert " ".join(sentences) == clean_line(text)
    assert all(any(map(str.isalnum, sentence)) for sentence in sentences)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("unit", "times", "sentences"),
    [
        ("The cat sat down again. ", 10_000, 10_000),
        ("x", 10_000_000, 1),
        ("a.", 200_000, 1),
        ('"Go on. ', 25_000, 25_000),
        ("Ms. ", 50_000, 1),
        ("\r", 200_000, 0),
        ("é" + "\u200d" * 200_000, 1, 1),
    ],
    ids=["prose", "no space", "stops", "open quotes", "titles", "returns", "joiners"],
)
def test_huge_input_is_split(unit, times, sentences):
    assert len(split_sentences(unit * times)) == sentences
