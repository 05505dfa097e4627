import pytest

from headgen_plugin.lab.evaluation.invented import invented

ARTICLE = "Nigeria's U.S. envoy said seventeen of 1,200 Russians paid $4.2 billion on May 3."


@pytest.mark.parametrize(
    ("headline", "missing"),
    [
        ("Police say US envoy met 17 in Nigeria", []),
        ("Russian pays $4.2bn to 1200", []),
        ("Envoy leaves Niger", ["Niger"]),
        ("Smith meets envoy", ["Smith"]),
        ("Russians pay $4.2 million", ["4.2 million"]),
        ("Envoy counts seventy", ["seventy"]),
        ("Envoy counts 200", ["200"]),
        ("UN envoy speaks", ["UN"]),
    ],
)
def test_the_check_finds_what_the_article_lacks(headline, missing):
    assert invented(headline, ARTICLE, {"police", "un"}) == missing
