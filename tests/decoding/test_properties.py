"""The guarantees hold for random weights. The checks here share no code with the search."""

import re
from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from headgen_plugin.desk.stages.options import Options
from tests.decoding.toys import ARTICLES, LEXICON, RandomModel, source, write_sources

WORD = re.compile(r"\w+(?:[.,'’]\w+)*")
# Every way to write the articles' numbers, acronyms and irregular verbs that the articles don't use themselves.
RESPELLINGS = {
    "17": {"seventeen"},
    "three": {"3"},
    "1,000": {"1000", "1k", "1", "one", "thousand"},
    "4.2": {"4.2bn", "4.2b", "bn", "4200000000", "4,200,000,000"},
    "u.s": {"us"},
    "left": {"leave", "leaves"},
    "said": {"say", "says"},
}
NUMBER_WORDS = {"one", "two", "three", "second", "seventeen", "thousand", "million", "billion"}
GRAMMAR = set(
    re.findall(
        r"[\w']+",
        """a about across after again against all also although am amid amidst among an and any are aren't around as at
        back be because been before being between both but by can can't cannot could couldn't despite did didn't do does
        doesn't don't down during each every for from had has hasn't have haven't he her here him his how i if in
        including into is isn't it its just may me might more most must my near neither never no nobody none nor not
        nothing now of off on only onto or other our out over per shall she should shouldn't since so some still such
        than that the their them then there these they this those though through to too toward towards under unless
        until up upon us v versus very via vs was wasn't we were weren't what when where whether which while who whom
        whose why will with within without won't would wouldn't yet you your""",
    )
)
UNFINISHED = {"a", "an", "the", "of", "to", "in", "for", "and", "at", "with", "its", "that", "as", "on", "but", "will"}


def words_of(text):
    return [re.sub(r"['’]s$", "", word, flags=re.I) for word in WORD.findall(text)]


def check_grounded(headline, article, lexicon, sentence_case):
    in_article = {word.lower() for word in words_of(article)}
    in_article |= {other for word in in_article for other in RESPELLINGS.get(word, ())}
    for index, word in enumerate(words_of(headline)):
        key = word.lower()
        if key in in_article:
            continue
        assert key not in NUMBER_WORDS and not re.search(r"\d", key), f"invented number {word}"
        inflected = any(known[: max(3, len(known) - 3)] == key[: max(3, len(known) - 3)] for known in in_article)
        bare = any(key + ending in in_article for ending in ("s", "d", "ed"))
        assert key in lexicon or key in GRAMMAR or (inflected and (key[-1] == "s" or bare)), word
        if sentence_case and index and not re.search(rf"[.?!]\W* \W*{word}", headline):
            assert word.islower(), f"invented name {word}"
    assert not re.search(r"4\.2(?![ -]?b)", headline, re.I)
    assert not set(headline) & set("#<>⁇\ufffd")


def check_well_formed(headline):
    words = [word.lower() for word in words_of(headline)]
    assert len(headline.split()) > 1
    assert words[-1] not in UNFINISHED
    assert headline[-1] not in ",:;-("
    pairs = list(pairwise(words))
    assert len(set(pairs)) == len(pairs)
    content = [word for word in words if word not in GRAMMAR]
    assert len(set(content)) == len(content)
    assert headline.count('"') % 2 == 0
    for opener, closer in ("()", "[]", "“”"):
        depths = [headline[:end].count(opener) - headline[:end].count(closer) for end in range(len(headline) + 1)]
        assert min(depths) == depths[-1] == 0


@st.composite
def requests(draw):
    require = draw(st.lists(st.sampled_from(["Łódź port", "mayor", "Zyxtel"]), max_size=2, unique=True))
    max_chars = draw(st.none() | st.integers(14, 60).map(lambda limit: limit + len(" ".join(require))))
    return Options(
        max_chars=max_chars,
        min_chars=draw(st.none() | st.integers(0, min(22, (max_chars or 99) - 3))),
        require=require,
        ban=draw(st.lists(st.sampled_from(["the", "fire", "deal", "a new"]), max_size=2)),
        candidates=draw(st.sampled_from([1, 1, 3])),
        case=draw(st.sampled_from(["model", "title"])),
        grounding=draw(st.sampled_from([True, True, True, False])),
        well_formed=draw(st.sampled_from([True, True, True, False])),
        boost=draw(st.sampled_from([0.0, 20.0])),
        beam=draw(st.integers(1, 4)),
        max_tokens=32,
    )


models = st.builds(
    RandomModel, st.integers(0, 10_000), sharpness=st.sampled_from([0.3, 1, 6]), eagerness=st.sampled_from([-20, 0, 4])
)


@settings(max_examples=30)
@given(models, st.sampled_from(ARTICLES), st.sampled_from([LEXICON, []]), requests())
def test_every_guarantee_holds_for_random_weights(model, article, lexicon, options):
    (result,) = write_sources(model, [source(article)], options, lexicon=lexicon)
    assert result.headline
    folded = [re.sub(r"\W", "", candidate.text.lower()) for candidate in result.candidates]
    assert len(set(folded)) == len(folded)
    for headline in (candidate.text for candidate in result.candidates):
        assert (options.min_chars or 0) <= len(headline) <= (options.max_chars or 999)
        for phrase in options.require:
            assert re.search(rf"(?<!\w){phrase}(?!\w)", headline, re.I)
        spaced = " ".join(["", *words_of(headline.lower()), ""])
        assert not any(f" {phrase} " in spaced for phrase in options.ban)
        if options.grounding:
            check_grounded(headline, " ".join([article, *options.require]), lexicon, options.case == "model")
        if options.well_formed:
            check_well_formed(headline)
